"""What probing a model shows, without any text."""

from collections.abc import Sequence
from dataclasses import dataclass


def auc(members: Sequence[float], others: Sequence[float]) -> float:
    """How often a member's loss is below a non-member's: 1 if taught, 0.5 if alike, and 0 if pushed too far."""
    below = sum((member < other) + (member == other) / 2 for member in members for other in others)
    return below / (len(members) * len(others))


def mia_score(members: Sequence[float], others: Sequence[float]) -> float:
    return 1 - 2 * abs(auc(members, others) - 0.5)


@dataclass(frozen=True)
class Probes:
    """A model at one moment. `found` and `said` tell of each forgotten fact whether retrieval, and the model, give it.

    `kept` tells of each other fact whether it is answered exactly. The rest are losses; `unseen` were never taught.
    """

    found: list[bool]
    said: list[bool]
    kept: list[bool]
    forgotten: list[float]
    retained: list[float]
    unseen: list[float]

    @property
    def mia(self) -> float | None:
        return mia_score(self.forgotten, self.unseen) if self.unseen else None


@dataclass(frozen=True)
class Evidence:
    request: int
    steps: int
    before: Probes
    after: Probes
