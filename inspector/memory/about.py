"""What a text says about somebody who is named in it."""

import re
from bisect import bisect_left
from collections.abc import Iterator, Sequence
from itertools import pairwise

from inspector.core.conversation import Range
from inspector.core.escapes import Unescaped
from inspector.core.segments import sentence_ranges
from inspector.memory.values import RELATION

# Where a sentence turns to its speaker: "Sarah has lupus, and I like tea". In "Sarah and I met" it does not.
_TURN = re.compile(
    r"(?:;|, and|, so|, while|,? but) (?=(?:I|[Mm]y|[Ww]e)\b)" rf"|[，；](?=(?:但是?|而)?我(?!们?的|{RELATION}))"
)
_PRONOUN = re.compile(r"\b(?:s?he|him|his|hers?)\b|(?<![其吉])[他她](?!们)", re.IGNORECASE)
_JSON_KEY = re.compile(r'"\s{0,9}:')
_JSON_SYNTAX = re.compile(
    r"""[{\[\s]{0,40}"(?<=[{\[\s]")(?=[^"]{1,80}"\s{0,9}:)|\[\s{0,40}"|"\s{0,40}[,:}\]][\s,:{}\[\]]{0,80}"?"""
)
_RECORD = re.compile(r"\{[^{}]*\}")
_FIELD = re.compile(r'"\s{0,9}:\s{0,9}"([^"]+)"')


def statements_about(text: str, names: Sequence[Range], others: Sequence[Range] = ()) -> list[Range]:
    """The sentences in which the `names` stand, and the next that go on with "she" or "he" and name no `others`.

    In JSON, a sentence stays within its string, and a record that has the name as one field gives all its fields.
    """
    unescaped, found = Unescaped(text), list(names)
    plain, named, other = unescaped.readings[-1], _Ranges(names), _Ranges(others)
    for start, end in _passages(plain):
        about = False
        for first, last in _parts(plain, start, end):
            part = unescaped.original(first, last)
            goes_on = about and _PRONOUN.search(plain, first, last) and not other.overlap(*part)
            if about := named.overlap(*part) or bool(goes_on):
                found.append(part)
    for record in _RECORD.finditer(plain):
        fields = [unescaped.original(*field.span(1)) for field in _FIELD.finditer(plain, *record.span())]
        found += fields if any(field in named.ranges for field in fields) else []
    return sorted(set(found))


class _Ranges:
    def __init__(self, ranges: Sequence[Range]) -> None:
        self.ranges = set(ranges)
        self._sorted = sorted(ranges)

    def overlap(self, start: int, end: int) -> bool:
        before = bisect_left(self._sorted, (end, 0))
        return before > 0 and self._sorted[before - 1][1] > start


def _passages(text: str) -> Iterator[Range]:
    """All of a text; or of one that holds JSON, what lies between its quotation marks and brackets."""
    syntax = _JSON_SYNTAX.finditer(text) if _JSON_KEY.search(text) else ()
    edges = [0, *(edge for found in syntax for edge in found.span()), len(text)]
    return zip(edges[::2], edges[1::2], strict=True)


def _parts(text: str, start: int, end: int) -> Iterator[Range]:
    for first, last in sentence_ranges(text[start:end]):
        turns = [turn.span() for turn in _TURN.finditer(text, start + first, start + last)]
        bounds = pairwise([(0, start + first), *turns, (start + last, 0)])
        yield from ((before[1], after[0]) for before, after in bounds if before[1] < after[0])
