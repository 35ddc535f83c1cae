"""Cutting text out of a message while the rest keeps its labels."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from inspector.core.conversation import LabelSet, Message, Range, Span
from inspector.core.matcher import matcher_of

MARK = "[forgotten]"
_MARKS = re.compile(re.escape(MARK) + "(?:#[0-9a-f]{6})?")  # In a name it has a tag, which keeps people apart.


def outside_marks(text: str, ranges: Iterable[Range]) -> list[Range]:
    """Leave out the ranges inside a mark, so that a value such as "forgotten" does not match its own trace."""
    marked = {place for mark in _MARKS.finditer(text) for place in range(*mark.span())}
    return [(start, end) for start, end in ranges if not (start in marked and end - 1 in marked)]


def occurrences(values: Iterable[str], text: str) -> list[Range]:
    return outside_marks(text, ((start, end) for start, end, _ in matcher_of(values).find(text)))


class Cut:
    """A text with some ranges replaced by the mark."""

    def __init__(self, text: str, ranges: Iterable[Range]) -> None:
        self._starts: list[int] = []
        self._ends: list[int] = []
        for start, end in sorted(ranges):
            if self._ends and start <= self._ends[-1]:
                self._ends[-1] = max(end, self._ends[-1])
            else:
                self._starts.append(start)
                self._ends.append(end)
        growth = (len(MARK) - (end - start) for start, end in zip(self._starts, self._ends, strict=True))
        self._shifts = [0, *accumulate(growth)]
        self.text = MARK.join(text[a:b] for a, b in zip([0, *self._ends], [*self._starts, len(text)], strict=True))

    @property
    def ranges(self) -> list[Range]:
        """What was cut, in order and joined where it overlapped."""
        return list(zip(self._starts, self._ends, strict=True))

    def range(self, start: int, end: int) -> Range | None:
        """Where a range now stands, taking in any mark that it touches; None if no letter or digit of it is left."""
        first, last = bisect_right(self._ends, start), bisect_left(self._starts, end)
        if first < last:
            start, end = min(start, self._starts[first]), max(end, self._ends[last - 1])
        start, end = start + self._shifts[first], end + self._shifts[last]
        if first < last and not any(map(str.isalnum, self.text[start:end].replace(MARK, ""))):
            return None
        return start, end

    def spans(self, spans: Iterable[Span]) -> tuple[Span, ...]:
        moved = (replace(s, start=new[0], end=new[1]) for s in spans if (new := self.range(s.start, s.end)))
        return tuple({span.label: span for span in moved}.values())

    def versions(self, versions: Sequence[LabelSet]) -> list[LabelSet]:
        return [
            replace(
                v,
                spans=self.spans(v.spans),
                pinned=self.spans(v.pinned),
                settled=tuple(filter(None, (self.range(*old) for old in v.settled))),
            )
            for v in versions
        ]

    def message(self, message: Message) -> Message:
        labels = None if message.labels is None else self.spans(message.labels)
        return replace(message, content=self.text, labels=labels, versions=tuple(self.versions(message.versions)))
