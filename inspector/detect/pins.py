"""Always hide and never hide: two lists of words, which outrank any detector."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from inspector.core.conversation import LabelSet, Message, Range, Span
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.core.text import Lexicon
from inspector.detect.merge import resolve
from inspector.labels.editing import Edit

SOURCE = "always hide"


@dataclass(frozen=True, slots=True)
class Pin:
    """Words to hide always, as that type and level, or never. It is forgotten with the message that it came from."""

    text: str
    hide: bool
    type: str = ""
    level: Level = Level.PL2
    author: str = ""
    message_id: int | None = None
    id: int = 0


class Pins:
    """Never hide lifts only spans within the words: a longer span around them stays, and so does always hide."""

    def __init__(self, pins: Iterable[Pin]) -> None:
        # One from which a forgotten value was cut no longer says what was meant.
        self.listed = [pin for pin in pins if MARK not in pin.text]
        self._words: Lexicon[Pin] = Lexicon()
        for pin in self.listed:
            self._words.add(pin.text, pin)

    def find(self, content: str) -> list[tuple[int, int, Pin]]:
        return list(self._words.find(content))

    def _changes(self, content: str, spans: Sequence[Span]) -> tuple[list[Span], list[Span], list[Range]]:
        """The spans to add, those to remove, and the ranges to leave in clear."""
        found = self.find(content)
        clear = [(start, end) for start, end, pin in found if not pin.hide]
        ordered = {(start, end) for start, end, pin in found if pin.hide}
        within = (span for span in spans if any(start <= span.start and span.end <= end for start, end in clear))
        lifted = [span for span in within if (span.start, span.end) not in ordered]
        kept = [span for span in spans if span not in lifted]
        added = [
            Span(start, end, pin.type, pin.level, 1.0, SOURCE, "These words are on the list to always hide.")
            for start, end, pin in found
            if pin.hide and not any(s.start <= start and end <= s.end and s.level >= pin.level for s in kept)
        ]
        return added, lifted, clear

    def over(self, content: str, found: LabelSet) -> LabelSet:
        """A detector's labels with the lists applied."""
        added, lifted, clear = self._changes(content, found.spans)
        if not (added or clear):
            return found
        spans = resolve([*added, *(span for span in found.spans if span not in lifted)])
        return replace(found, spans=spans, settled=tuple(sorted({*found.settled, *clear})))

    def edit(self, message: Message, labels: LabelSet) -> Edit | None:
        """The edit that applies the lists to labels that are not the detector's, if anything has to change."""
        added, lifted, _ = self._changes(message.content, labels.spans)
        settled = tuple((span.start, span.end) for span in lifted)
        return Edit(message.id, len(message.content), tuple(added), tuple(lifted), settled) if added or lifted else None
