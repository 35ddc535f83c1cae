"""An owner's private values, which are hidden wherever they stand, in any form."""

from collections import Counter, defaultdict

from inspector.core.conversation import Message, Range, Span
from inspector.core.matcher import Matcher
from inspector.core.taxonomy import Level

ECHO = "echo"


class KnownValues:
    """The values that labels mark, and those `detected` in text that is not stored, such as a Shield's.

    Each is known at the highest level that anything gives it.
    """

    def __init__(self) -> None:
        self.detected: dict[str, tuple[str, Level]] = {}
        self._labels: defaultdict[str, Counter[tuple[str, Level]]] = defaultdict(Counter)
        self._matcher: Matcher[tuple[str, Level]] = Matcher()

    def count(self, value: str, type: str, level: Level, change: int = 1) -> None:
        """Note that labels of the value were added, or with a negative `change` removed."""
        self._labels[value][type, level] += change
        self._update(value)

    def detect(self, value: str, type: str, level: Level) -> bool:
        """Note a value from text that is not stored. Says whether it, or its level, is new."""
        if is_new := level > self.detected.get(value, ("", Level.PL1))[1]:
            self.detected[value] = type, level
            self._update(value)
        return is_new

    def release(self, value: str) -> bool:
        """Stop knowing a detected value, unless a label still marks it. Says whether that happened."""
        if released := value in self.detected and not +self._labels[value]:
            del self.detected[value]
            self._update(value)
        return released

    def _update(self, value: str) -> None:
        if claims := [*+self._labels[value], *filter(None, [self.detected.get(value)])]:
            self._matcher.add(value, max(claims, key=lambda claim: claim[1]))
        else:
            self._matcher.remove(value)

    def spans(self, message: Message) -> list[Span]:
        """The message's labels, then its echoes: known values that no label of the same level or above marks.

        There is no echo on a range whose label a person removed or changed: there, their decision stands.
        """
        labels, settled = message.in_force or (), message.settled
        levels = {(span.start, span.end): span.level for span in sorted(labels, key=lambda span: span.level)}
        echoes: dict[Range, Span] = {}
        for start, end, (type, level) in self._matcher.find_certain(message.content):
            if level > levels.get((start, end), Level.PL1) and (start, end) not in settled:
                levels[start, end] = level
                echoes[start, end] = Span(start, end, type, level, 1.0, ECHO, "The same value is labelled elsewhere.")
        return [*labels, *echoes.values()]
