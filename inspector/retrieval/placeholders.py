"""Searching masked text: the placeholders that a question is about, without naming their values word for word."""

import re
from collections import Counter
from collections.abc import Mapping
from math import log1p

from inspector.core.text import UNSPACED
from inspector.retrieval.terms import PLACEHOLDER, terms

_ENOUGH = 0.5  # of a value's words
_MOST = 3
_PIECE = re.compile(f"{PLACEHOLDER.pattern}|[{UNSPACED}]+|[^\\W_{UNSPACED}]+")


def with_placeholders(question: str, masked: str, values: Mapping[str, str], names: frozenset[str]) -> str:
    """The `masked` form of the question, followed by the placeholders whose `values` share most words with it.

    "Which ankle did Ana hurt most?" thus finds the placeholder of "hurt my left ankle". `names` are the placeholders
    of people: a question that names Ana is not therefore about "Ana's diabetes".
    """
    present = set(PLACEHOLDER.findall(masked))
    named = {word for each in names & present for word in _words(values[each])}
    asked, held = _words(question) - named, {placeholder: _words(value) for placeholder, value in values.items()}
    holding = Counter(word for words in held.values() for word in words)

    def weight(words: set[str]) -> float:
        return sum(log1p(len(held) / holding[word]) for word in sorted(words))

    shares = {each: weight(words & asked) / weight(words) for each, words in held.items() if words & asked}
    added = [each for each in sorted(shares, key=lambda each: -shares[each]) if shares[each] >= _ENOUGH]
    added = [each for each in added if each not in present][:_MOST]
    # All of a value's words beside its placeholder would spell it out, so then the placeholder goes in their place.
    clear = _words(masked)
    spelled = {word for each in added if held[each] <= clear for word in held[each]}
    return " ".join([_PIECE.sub(lambda piece: _without(piece[0], spelled), masked), *added])


def _words(text: str) -> set[str]:
    """One Chinese character stands in too many words to count."""
    return {term for term in terms(PLACEHOLDER.sub(" ", text)) if len(term) > 1 or term.isascii()}


def _without(piece: str, words: set[str]) -> str:
    if not re.match(f"[{UNSPACED}]", piece):
        return "" if _words(piece) & words else piece
    gone = {at + step for at in range(len(piece)) if _words(piece[at : at + 2]) & words for step in (0, 1)}
    return "".join(" " if at in gone else character for at, character in enumerate(piece))
