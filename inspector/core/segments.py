"""Cutting English and Chinese text into sentences and clauses."""

import re
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

from inspector.core.conversation import Range

_END = re.compile(
    r"[\r\n]+|[。！？][”’」）]*|(?:[!?]|\.(?<!\b[a-z]\.)(?<!\b[dms][rst]\.)(?<!mrs\.)(?<!prof\.)(?<!\bext\.))"
    r"[\"”’')]{0,2}(?=\s)",
    re.IGNORECASE,
)
_LONGEST = 600
_BREAK = re.compile(
    r"(?=[\n\r。！？；;.!?，—…|,:： ])(?:(?P<stop>[\n\r。！？；;]|[!?](?!\w+=)"
    r"|\.(?<!\b[a-z]\.)(?<!\b[dms][rst]\.)(?<!mrs\.)(?=[\"”’')*]{0,3}\s))|[，—…|]|[,:：](?!(?<=\d.)\d|//)"
    r"| (?=[-–] |(?:but|because|while|whereas|although|which|since)\b|(?:and|so) (?:i|my|s?he|we|your?)\b))"
)


_COMPLETES = re.compile(r"[:：—…|]| (?:[-–] |which|since)|, (?:19|20)\d\d\b|[,.!?]\S")


class Clause(NamedTuple):
    """`sentence` is where its sentence starts, and `asks` is whether that ends in a question mark."""

    start: int
    end: int
    sentence: int
    asks: bool


def sentence_ranges(text: str) -> list[Range]:
    """A run-on is cut at a space, so that no single quotation is a whole page. Corrected rules store their numbers."""
    start, ranges = 0, []
    for end in [*(found.end() for found in _END.finditer(text)), len(text)]:
        while start < end:
            stop = end
            if end - start > _LONGEST:
                space = text.rfind(" ", start + _LONGEST // 2, start + _LONGEST)
                stop = space if space > 0 else start + _LONGEST
            piece = text[start:stop]
            if any(map(str.isalnum, piece)):
                ranges.append((stop - len(piece.lstrip()), start + len(piece.rstrip())))
            start = stop
    return ranges


def clauses(text: str) -> Iterator[Clause]:
    """Of a `lowered` text, without the marks between them. The stored memory graph rests on these offsets."""
    parts: list[tuple[int, int]] = []
    start = 0
    for found in _BREAK.finditer(text + "\n"):
        if start < found.start():
            parts.append((start, found.start()))
        start = found.end()
        if found["stop"]:
            yield from (Clause(*part, parts[0][0], found[0] in "?？") for part in parts)
            parts = []


def clause_ranges(sentence: str) -> list[Range]:
    """The `clauses` of a sentence, each with the marks that follow it, so that together they cover all of it.

    A clause that only completes the one before stays with it: "HIV test: positive" and "May 2, 2026" are not cut.
    """
    lower = lowered(sentence)
    starts = [after.start for before, after in pairwise(clauses(lower)) if not _COMPLETES.match(lower, before.end)]
    return list(zip([0, *starts], [*starts, len(sentence)], strict=True))


def lowered(text: str) -> str:
    """In lower case, with the same offsets: "İ" is the one letter whose lower case is longer."""
    return text.replace("İ", "i").lower()
