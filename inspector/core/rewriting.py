"""A text with some parts replaced, in which a range can still be traced to the text as it was."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable


class Rewritten:
    """`before` and `after` are where each replacement stands in `source` and in `text`. An empty one is not made."""

    def __init__(self, source: str, pattern: re.Pattern[str], replace: Callable[[re.Match[str]], str]) -> None:
        self.source = source
        self.before: list[tuple[int, int]] = []
        self.after: list[tuple[int, int]] = []
        self.text = pattern.sub(lambda match: self._note(match, replace(match) or match[0]), source)

    def _note(self, match: re.Match[str], new: str) -> str:
        if new != match[0]:
            start = match.start() - (self.before[-1][1] - self.after[-1][1] if self.after else 0)
            self.before.append(match.span())
            self.after.append((start, start + len(new)))
        return new

    def back(self, start: int, end: int) -> tuple[int, int]:
        return _moved(start, end, self.after, self.before)

    def forward(self, start: int, end: int) -> tuple[int, int]:
        return _moved(start, end, self.before, self.after)


def _moved(start: int, end: int, here: list[tuple[int, int]], there: list[tuple[int, int]]) -> tuple[int, int]:
    """Carry a range across a rewriting, in either direction. It takes in every replacement that it touches."""
    first, last = bisect_right(here, start, key=lambda each: each[1]), bisect_left(here, end, key=lambda each: each[0])
    if first < len(here) and here[first][0] <= start:
        start = there[first][0]
    elif first:
        start += there[first - 1][1] - here[first - 1][1]
    return start, there[last - 1][1] + max(end - here[last - 1][1], 0) if last else end
