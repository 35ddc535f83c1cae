"""Where several label sets of one message agree, and where they conflict."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspector.core.conversation import LabelSet, Message, Span


@dataclass(frozen=True, slots=True)
class Conflict:
    """A stretch of overlapping labels that not everybody gave. `sides` are each set's labels there, perhaps none."""

    start: int
    end: int
    sides: tuple[tuple[Span, ...], ...]


def people(message: Message) -> list[LabelSet]:
    """Each annotator's latest labels, by name."""
    latest = {version.author: version for version in message.versions if version.kind == "person"}
    return [latest[name] for name in sorted(latest)]


def compare(versions: Sequence[LabelSet]) -> tuple[list[Span], list[Conflict]]:
    """The labels that every set has, and the conflicts in order."""
    shared = set.intersection(*({span.label for span in version.spans} for version in versions))
    disputed = [(span, side) for side, each in enumerate(versions) for span in each.spans if span.label not in shared]
    groups: list[list[tuple[Span, int]]] = []
    ends: list[int] = []
    for span, side in sorted(disputed, key=lambda pair: pair[0].label):
        if not ends or span.start >= ends[-1]:
            groups.append([])
            ends.append(span.end)
        groups[-1].append((span, side))
        ends[-1] = max(ends[-1], span.end)
    conflicts = [
        Conflict(group[0][0].start, end, tuple(tuple(s for s, by in group if by == i) for i in range(len(versions))))
        for group, end in zip(groups, ends, strict=True)
    ]
    return [span for span in versions[0].spans if span.label in shared], conflicts
