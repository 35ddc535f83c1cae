"""What the trained reader finds in a conversation, before it is turned into rules."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal

from inspector.memory.graph import Quote

FindingKind = Literal["nobody", "friends", "anybody", "except", "not", "only", "also", "delete", "revoke"]
"""corpus/confidences/README.md says what each means."""

SURE = 0.6
"""A finding with less confidence is doubtful: it waits for a reviewer, and permits nothing meanwhile."""


@dataclass(frozen=True, slots=True)
class Finding:
    """An instruction at `place`. It holds no text, only places in messages.

    `covers` are the sentences that it surely means, and `may_cover` those that it might. `allowed` and `barred` name
    people, and `what` are its own words for what it is about.
    """

    place: Quote
    kind: FindingKind
    confidence: float
    covers: tuple[Quote, ...] = ()
    may_cover: tuple[Quote, ...] = ()
    allowed: tuple[Quote, ...] = ()
    barred: tuple[Quote, ...] = ()
    what: tuple[Quote, ...] = ()

    def moved(self, move: Callable[[Quote], Quote]) -> "Finding":
        lists = (tuple(map(move, each)) for each in (self.covers, self.may_cover, self.allowed, self.barred, self.what))
        return Finding(move(self.place), self.kind, self.confidence, *lists)

    @property
    def messages(self) -> set[int]:
        """The ids of all that it has a place in."""
        places = self.place, *self.covers, *self.may_cover, *self.allowed, *self.barred, *self.what
        return {place.message_id for place in places}


Findings = Mapping[int, Sequence[Finding]]
"""By the id of the message that gives them."""
