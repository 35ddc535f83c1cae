"""What is usual among a set of messages: how each value is labelled, and how often the detector is borne out."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterator, Sequence

from inspector.core.conversation import Message, Span
from inspector.core.taxonomy import Level
from inspector.core.text import finder

_LONGEST_VALUE = 512


def second_opinion(message: Message) -> tuple[Span, ...]:
    """The detector's spans, if somebody else's labels are the current ones."""
    found = message.version("detector")
    if not found or all(version.kind == "detector" for version in message.versions):
        return ()
    return tuple(span for span in found.spans if span.level > Level.PL1)


def claim(span: Span) -> tuple[str, str, int]:
    """Findings that are about as reliable as one another."""
    return span.source, span.type, (span.score >= 0.8) + (span.score >= 0.95)


class Survey:
    """Values are counted once a message. `advance` is told of each message, twice."""

    def __init__(self, messages: Sequence[Message], advance: Callable[[], object]) -> None:
        self.types: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """For each value, the types that it is labelled with."""
        self.bare: Counter[str] = Counter()
        """For each value, the messages that hold it outside any label."""
        self.levels: defaultdict[str, Counter[Level]] = defaultdict(Counter)
        """For each type, the levels that it is labelled with."""
        self.ruled: dict[str, str] = {}
        """For each value that a rule found, the rule's type."""
        self.labelled_as: defaultdict[str, Counter[str]] = defaultdict(Counter)
        """For each of the detector's types, the types that the same range is labelled with."""
        self.outcomes: defaultdict[tuple[str, str, int], Counter[str]] = defaultdict(Counter)
        """For each claim of the detector, how often a label has the "same" range, a "near" one, or there is "none"."""
        for message in messages:
            self._count(message)
            advance()
        self._find = finder(value for value in self.types if 1 < len(value.strip()) <= _LONGEST_VALUE)
        for message in messages:
            self.bare.update({value for value, _, _ in self.unlabelled(message)})
            advance()

    def _count(self, message: Message) -> None:
        content, labels = message.content, message.labels or ()
        for value, type, level in {(span.text(content), span.type, span.level) for span in labels}:
            self.types[value][type] += 1
            self.levels[type][level] += 1
        if found := message.version("detector"):
            self.ruled |= {span.text(content): span.type for span in found.spans if span.source.startswith("rule")}
        by_range = {(span.start, span.end): span for span in labels}
        for span in {span.text(content): span for span in second_opinion(message)}.values():
            if same := by_range.get((span.start, span.end)):
                self.labelled_as[span.type][same.type] += 1
            near = not same and any(label.overlaps(span.start, span.end) for label in labels)
            self.outcomes[claim(span)]["same" if same else "near" if near else "none"] += 1

    def occurrences(self, content: str) -> Iterator[tuple[str, int, int]]:
        """Where labelled values stand as words."""
        return ((content[start:end], start, end) for start, end in self._find(content))

    def unlabelled(self, message: Message) -> Iterator[tuple[str, int, int]]:
        """The occurrences that no label covers."""
        for value, start, end in self.occurrences(message.content) if message.labels is not None else ():
            if not any(span.start <= start and end <= span.end for span in message.labels or ()):
                yield value, start, end
