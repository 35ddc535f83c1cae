"""The short, readable stretch of a message that shows a fact, and never cuts a label."""

import re

from inspector.core.segments import Clause

# Callers lower the case and blank each label with one of these, so that nothing in it reads as punctuation or a cue.
VALUE, PERSON = "\x01", "\x02"

_OPENING = re.compile(r"(?:[\s*#>•_`,，、)）”\-–—]|\d{1,2}[.)、] |(?:and|but|so|because|while|although|since|also) )*")
# Where a run-on is cut: at a joint if there is one in reach, else between words.
_JOINT = re.compile(r"[、(（]| (?:and|that|to|for|with|when|after|before|as|so|in|from|by) |以及|并且")
# Two values joined by "and" are shown apart, unless the second would stand bare.
_FIRST = re.compile(f"[^{VALUE}]*?( and |[、和])[^{VALUE}]*{VALUE}")
_SECOND = re.compile(f"{VALUE}(?: and |[、和])([^{VALUE}]{{4,}})$")
_CUT_WORD = re.compile(f"[{VALUE}{PERSON}a-z0-9'’\\[\\]]*")
_ENOUGH = 20  # bytes around the labels: in UTF-8, a Chinese character says about as much as three letters
_RADIUS = 130  # bytes on either side of a value


def _size(blanked: str) -> int:
    """How much a text says outside its labels."""
    return len(blanked.encode(errors="replace").translate(None, b"\x01\x02*_ "))


def trim(blanked: str, start: int, end: int) -> tuple[int, int]:
    """The range without bullets, linking words and stray marks at its ends."""
    start = _past(_OPENING, blanked, start, end)
    return start, start + len(blanked[start:end].rstrip(" \t*_`(（、,，:："))


def shown_range(blanked: str, parts: list[Clause], index: int, start: int, end: int) -> tuple[int, int]:
    """The range to show for `start..end` of clause `index`: a fragment takes in its neighbours, a run-on is cut."""
    first = last = parts[index]
    around = blanked[max(start - _RADIUS, 0) : start] + blanked[end : end + _RADIUS]
    radius = _RADIUS * (len(around) + 1) // (len(around.encode(errors="replace")) + 1)
    low, high = max(start - radius, 0), end + radius
    for step in (-1, 1, -2, 2):
        said = _size(blanked[max(first.start, low) : min(last.end, high)])
        if said + (end - start) // 2 >= _ENOUGH and said:
            break
        other = parts[index + step] if 0 <= index + step < len(parts) else None
        near = other and other.sentence == first.sentence and low <= other.start and other.end <= high
        # A neighbour with a value of its own is another statement.
        if other and near and not (said > 3 and VALUE in blanked[other.start : other.end]):
            first, last = min(first, other), max(last, other)
    left, right = first.start, last.end
    if found := _SECOND.search(blanked, max(left, low), start):
        left = found.start(1)
    if found := _FIRST.match(blanked, end, min(right, high)):
        right = found.start(1)
    if left < low:
        joint = _JOINT.search(blanked, low, start - radius // 4)
        left = joint.end() if joint else _past(_CUT_WORD, blanked, low, start)
    if right > high:
        joints = [joint.start() for joint in _JOINT.finditer(blanked, end, high)]
        right = joints[-1] if joints else high - _past(_CUT_WORD, blanked[end:high][::-1], 0, radius)
    return trim(blanked, left, right)


def _past(pattern: re.Pattern[str], text: str, start: int, end: int) -> int:
    found = pattern.match(text, start, end)
    return found.end() if found else start
