"""Cutting a message into short readable clauses without cutting a label."""

import re
from collections.abc import Iterator
from typing import NamedTuple

# Callers blank each label with one of these, so that nothing inside it reads as punctuation or as a cue.
VALUE, PERSON = "\x01", "\x02"

_BREAK = re.compile(
    r"(?P<stop>[\n\r。！？；;]|[.!?](?<!\b[A-Z]\.)(?<!\b[DMS][rst]\.)(?<!Mrs\.)(?<!\.g\.)(?=[\"”’')*]{0,3}(?:\s|$))|[!?](?!\w=))"
    r"|[，—…|]|[,:：](?!\d|//)| (?=[-–] |(?:but|because|while|whereas|although|which)\b|(?:and|so) (?:I|my|s?he|we|your?)\b)"
)
_OPENING = re.compile(r"(?:[\s*#>•_`,，、)）”\-–—]|\d{1,2}[.)、] |(?:and|but|so|because|while|although|also) )*", re.I)
_CUT_WORD = re.compile(f"[{VALUE}{PERSON}A-Za-z0-9'’]*")
_ENOUGH = 24  # bytes around the labels: in UTF-8, a Chinese character says about as much as three letters
_REACH = 110


class Clause(NamedTuple):
    """`sentence` is where its sentence starts, and `asks` is whether that ends in a question mark."""

    start: int
    end: int
    sentence: int
    asks: bool


def clauses(blanked: str) -> Iterator[Clause]:
    parts: list[tuple[int, int]] = []
    start = 0
    for found in _BREAK.finditer(blanked + "\n"):
        if start < found.start():
            parts.append((start, found.start()))
        start = found.end()
        if found["stop"]:
            yield from (Clause(*part, parts[0][0], found[0] in "?？") for part in parts)
            parts = []


def size(blanked: str) -> int:
    """How much a text says outside its labels."""
    return len(blanked.encode(errors="replace").translate(None, b"\x01\x02*_ "))


def excerpt(blanked: str, parts: list[Clause], index: int, start: int, end: int) -> tuple[int, int]:
    """The range to show for `start..end` of clause `index`: a fragment takes in its neighbours, and a run-on is cut."""
    first = last = parts[index]
    low, high = max(start - _REACH, 0), end + _REACH
    for step in (-1, 1, -2, 2):
        if size(blanked[max(first.start, low) : min(last.end, high)]) >= _ENOUGH:
            break
        other = parts[index + step] if 0 <= index + step < len(parts) else None
        if other and other.sentence == first.sentence and low <= other.start and other.end <= high:
            first, last = min(first, other), max(last, other)
    left = first.start if first.start >= low else _past(_CUT_WORD, blanked, low, start)
    right = last.end if last.end <= high else high - _past(_CUT_WORD, blanked[end:high][::-1], 0, _REACH)
    return _past(_OPENING, blanked, left, start), end + len(blanked[end:right].rstrip(" \t*_`(（、"))


def _past(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start
