"""Titles that are made of a message's first words."""

import regex

from inspector.core.cutting import MARK

_CHINESE = r"[\p{Han}\p{Hiragana}\p{Katakana}]"
_WORD = r"[\p{L}\p{M}'’-]{1,24}(?=[,.:;!?]*(?:\s|$)|[，。：；！？、])"
_OPENING = regex.compile(rf"""[\s"“‘*#>(]*({_CHINESE}{{1,14}}|{_WORD}(?:[,.:;!?]?[ \u00a0]{_WORD}){{0,5}})""")


def first_words(text: str) -> str:
    """They end before a number, an address or a code, which a list of titles should not show. There may be none."""
    if not (opening := _OPENING.match(text)):
        return ""
    return opening[1] + "…" * any(map(str.isalnum, text[opening.end() :]))


def retitled(title: str, before: str, after: str) -> str:
    """The title after a message was cut or emptied. If it quoted that message, it keeps no word that is gone."""
    return (first_words(after) or MARK) if title and before != after and title == first_words(before) else title
