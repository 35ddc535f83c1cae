"""Telling text in a language on which the detector has not been measured."""

from collections.abc import Iterable

import regex

from inspector.core.conversation import Conversation
from inspector.core.frequency import commonest
from inspector.core.words import Phrase

# Chinese, Japanese and Korean are known by their scripts. The other eight share theirs with many languages.
_SHARING = ("en", "de", "fr", "es", "pt", "ru", "hi", "ar")
_SPACED = r"\p{Latin}\p{Cyrillic}\p{Devanagari}\p{Arabic}"
_OTHER_SCRIPT = regex.compile(rf"[^\P{{L}}{_SPACED}\p{{Han}}\p{{Hiragana}}\p{{Katakana}}\p{{Hangul}}\p{{Common}}]")
_PROSE = regex.compile(rf"(?<![^ ])(?!\p{{Lu}})[{_SPACED}]++(?=[,.?!]?(?: |$))")
_CODE = regex.compile(r"[{}=<>|$_/\\]|--")
_SAMPLE, _FEWEST_WORDS, _FEWEST_LETTERS = 600, 6, 8
_NEIGHBOURS = "it nl sv da nb fi pl cs sk sl sh ro hu tr id vi fil ca lt lv is uk bg mk fa ur".split()
# Shares of a sentence's words that are among a language's commonest.
_SURELY, _BARELY, _LEAD = 0.7, 0.2, 0.1


def is_unmeasured(text: str) -> bool:
    sample = text[:_SAMPLE]
    if not sample.isascii() and len(_OTHER_SCRIPT.findall(sample)) >= max(_FEWEST_LETTERS, len(sample) / 4):
        return True
    words = [word.casefold() for line in sample.splitlines() if not _CODE.search(line) for word in _PROSE.findall(line)]
    if len(words) < _FEWEST_WORDS:
        return False

    def share(language: str) -> float:
        return sum(map(commonest(language).__contains__, words)) / len(words)

    if any(share(language) >= _SURELY for language in _SHARING):
        return False
    best = max(map(share, _SHARING))
    return best < _BARELY or any(share(language) > max(best + _LEAD, 0.5) for language in _NEIGHBOURS)


def language_notices(conversations: Iterable[Conversation]) -> list[str]:
    count = sum(is_unmeasured(message.content) for each in conversations for message in each.messages)
    notice = Phrase(
        "Messages that seem to be in a language on which the detector was not measured: {n}. It may miss more there.",
        n=count,
    )
    return [notice] if count else []
