"""The review queue: its order, and whose share each message is."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import count
from math import prod

from inspector.core.conversation import Message
from inspector.core.errors import InputError
from inspector.core.taxonomy import PrivacyType
from inspector.labels.editing import Annotator
from inspector.labels.reasons import Reason, reasons
from inspector.labels.survey import Survey

_REPORT_EVERY = 500
# Multiples of these spread evenly over [0, 1), so that even a short run of ids is divided fairly.
_FOR_ANNOTATOR, _FOR_OVERLAP, _FOR_PARTNER = 5**0.5 / 2 + 0.5, 2**0.5, 3**0.5


def rank(
    messages: Sequence[Message], types: Mapping[str, PrivacyType], report: Callable[[float], object] = lambda _: None
) -> dict[int, list[Reason]]:
    """The reasons by message id, the message likeliest to be mislabelled first. `report` is told the share done."""
    steps = count()

    def advance() -> None:
        if (step := next(steps)) % _REPORT_EVERY == 0:
            report(step / (3 * len(messages)))

    survey = Survey(messages, advance)
    found = {}
    for message in messages:
        found[message.id] = reasons(message, survey, types)
        advance()
    return dict(sorted(found.items(), key=lambda item: _chance_of_no_mistake(item[1])))


def _chance_of_no_mistake(found: Sequence[Reason]) -> float:
    """Each further reason counts for less, or a long message would lead on many weak ones."""
    return prod(1 - reason.weight / place for place, reason in enumerate(found, 1))


@dataclass(frozen=True, slots=True)
class Split:
    """Annotators, and the percentage of messages that two of them get. A share depends on the message's id alone."""

    names: tuple[str, ...] = ()
    overlap: int = 0

    def __post_init__(self) -> None:
        for name in self.names:
            Annotator(name)
        if len(set(self.names)) < len(self.names) or len(self.names) == 1:
            raise InputError("A split takes two or more different names; separate them with commas.")

    def shares(self, message_ids: Iterable[int]) -> dict[str, set[int]]:
        size = len(self.names)
        shares: list[set[int]] = [set() for _ in self.names]
        for id in message_ids if size else ():
            first = int(id * _FOR_ANNOTATOR % 1 * size)
            shares[first].add(id)
            if id * _FOR_OVERLAP % 1 * 100 < self.overlap:
                shares[(first + 1 + int(id * _FOR_PARTNER % 1 * (size - 1))) % size].add(id)
        return dict(zip(self.names, shares, strict=True))
