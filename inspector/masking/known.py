"""An owner's private values, which are hidden wherever they stand, in any form."""

from collections import Counter, defaultdict
from itertools import repeat

from inspector.core.conversation import Message, Range, Span
from inspector.core.matcher import Matcher
from inspector.core.repeats import Mention, mentions
from inspector.core.taxonomy import Level

ECHO = "echo"
_REASON = "The same value is labelled elsewhere."


class KnownValues:
    """The values that labels mark, and those `detected` in text that is not stored, such as a Shield's.

    Each is known, and so are its cores, at the highest level that anything gives it. `changes` lists each text as
    it comes to be sought, ceases to be, or changes its type or level.
    """

    def __init__(self) -> None:
        self.detected: dict[str, tuple[str, Level]] = {}
        self.changes: list[str] = []
        self._labels: defaultdict[str, Counter[tuple[str, Level]]] = defaultdict(Counter)
        self._mentions: dict[str, list[Mention]] = {}
        self._by_text: defaultdict[str, Counter[Mention]] = defaultdict(Counter)
        self._matcher: Matcher[Mention] = Matcher()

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

    def knows(self, value: str) -> bool:
        return bool(self._mentions.get(value))

    def release(self, value: str) -> bool:
        """Stop knowing a detected value, unless a label still marks it. Says whether that happened."""
        if released := value in self.detected and not +self._labels[value]:
            del self.detected[value]
            self._update(value)
        return released

    def _update(self, value: str) -> None:
        claims = [*+self._labels[value], *filter(None, [self.detected.get(value)])]
        old = self._mentions.get(value, [])
        new = self._mentions[value] = mentions(value, *max(claims, key=lambda claim: claim[1])) if claims else []
        for mention, change in [*zip(new, repeat(1)), *zip(old, repeat(-1))] if new != old else ():
            self._by_text[mention.text][mention] += change
            self.changes.append(mention.text)
            if left := +self._by_text[mention.text]:
                self._matcher.add(mention.text, max(left, key=lambda each: (each.level, not each.is_core)))
            else:
                self._matcher.remove(mention.text)

    def spans(self, message: Message) -> list[Span]:
        """The message's labels, then its echoes: known values that no label of the same level or above marks.

        There is no echo on a range whose label a person removed or changed: there, their decision stands.
        """
        labels, settled = message.in_force or (), message.settled
        levels = {(span.start, span.end): span.level for span in sorted(labels, key=lambda span: span.level)}
        echoes: dict[Range, Span] = {}
        found = self._matcher.find_certain(message.content)
        hidden, taken = (each for each in levels if levels[each] > Level.PL1), bytearray(len(message.content))
        for start, end in (*hidden, *settled, *(each[:2] for each in found if not each[2].is_core)):
            taken[start:end] = b"\1" * (end - start)
        for start, end, mention in found:
            is_open = mention.level > levels.get((start, end), Level.PL1) and (start, end) not in settled
            is_part = mention.is_core and all(taken[start:end])
            if is_open and not is_part and mention.holds_at(message.content, start, end):
                levels[start, end] = mention.level
                echoes[start, end] = Span(start, end, mention.type, mention.level, 1.0, ECHO, _REASON)
        return [*labels, *echoes.values()]
