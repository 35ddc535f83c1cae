"""What an instruction in a conversation says."""

from dataclasses import dataclass
from typing import Literal

RuleKind = Literal["withhold", "allow", "only", "delete"]
Extent = Literal["this", "named", "all"]


@dataclass(frozen=True, slots=True)
class Rule:
    """`who` holds names, roles or relations. Without any, it means whoever was not there and is not on the team.

    It is about its `topics` and `words`. `extent` "this" adds what was just said, and "all" everything.
    `sentence` is the instruction's number within its message, from 0. `reviewer` is set once somebody corrected it.
    """

    kind: RuleKind
    who: tuple[str, ...] = ()
    topics: tuple[str, ...] = ()
    words: tuple[str, ...] = ()
    extent: Extent = "named"
    sentence: int = 0
    reviewer: str = ""
