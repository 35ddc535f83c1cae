"""Always hide and never hide: two lists of words, which outrank every label. The policy file adds to both."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from inspector.core.conversation import LabelSet, Message, Span
from inspector.core.cutting import MARK
from inspector.core.in_force import is_within, uncovered
from inspector.core.matcher import Matcher
from inspector.core.taxonomy import Level, Policy
from inspector.detect.merge import resolve
from inspector.detect.patterns import Patterns

SOURCE = "always hide"
_REASON = "These words are on the list to always hide."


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

    def __init__(self, pins: Iterable[Pin], policy: Policy | None = None) -> None:
        # One from which a forgotten value was cut no longer says what was meant.
        self.listed = [pin for pin in pins if MARK not in pin.text]
        policy = policy or Policy()
        everything = [*self.listed, *(Pin(word, False) for word in policy.allowed)]
        everything += (Pin(word, True, name, type.level) for name, type in policy.types.items() for word in type.words)
        self._words: Matcher[Pin] = Matcher((pin.text, pin) for pin in everything)
        self._patterns = Patterns(policy)
        self._is_empty = not (everything or self._patterns.types)

    def find(self, content: str) -> list[tuple[int, int, Pin]]:
        return self._words.find_certain(content)

    def over(self, content: str, found: LabelSet) -> LabelSet:
        """A detector's labels with the lists applied. Through that set they hold against everybody's labels."""
        listed, matches = self.find(content), list(self._patterns.find(content))
        if not (listed or matches or found.pinned or found.settled):
            return found
        clear = tuple(sorted({(start, end) for start, end, pin in listed if not pin.hide}))
        pinned = (
            *(Span(start, end, pin.type, pin.level, 1.0, SOURCE, _REASON) for start, end, pin in listed if pin.hide),
            *(match for match in dict.fromkeys(matches) if not is_within(match, clear)),
        )
        ordered = {(span.start, span.end) for span in pinned}
        kept = [span for span in found.spans if (span.start, span.end) in ordered or not is_within(span, clear)]
        return replace(found, spans=resolve([*uncovered(pinned, kept), *kept]), settled=clear, pinned=pinned)

    def until_analysed(self, message: Message) -> Message:
        """The lists also hold for a message that has a file's labels, and none yet from a detector."""
        if self._is_empty or not message.versions or message.in_force is None or message.version("detector"):
            return message
        return message.with_added([self.over(message.content, LabelSet("detector", SOURCE))])
