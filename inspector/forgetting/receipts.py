"""What a forgetting request did. Nothing here ever holds private text."""

from dataclasses import asdict, dataclass, field
from typing import Any, Literal

from inspector.core.words import tally

State = Literal["blocked", "pruned", "erasing", "done"]

OUT_OF_REACH = (
    "Backups, earlier exports, the imported files themselves, what a cloud was already sent, and copies that the "
    "disk or the file system keeps of a replaced file."
)
STILL_PENDING = "Until the last step, the forgotten text stays in one pending record, which no retrieval reads."


@dataclass(frozen=True)
class Check:
    """`passed` is None where it could not be verified."""

    what: str
    passed: bool | None
    detail: str = ""


def counted_check(what: str, faults: int, noun: str) -> Check:
    return Check(what, not faults, tally(noun, faults) if faults else "")


@dataclass
class Receipt:
    """`asked` counts the request's targets by kind, and `nodes` the nodes of each fate by kind.

    `unticked` counts the matches that were left. `owner_ids` are the owners whom it touched, and `one_owner` says that
    it blocked only for the owner whom it named. `waiting` names the connected stores whose step is pending.
    """

    request: int
    time: str
    state: State
    asked: dict[str, int]
    nodes: dict[str, dict[str, int]]
    deleted_messages: list[int]
    cut_messages: list[int]
    blocked: int
    checks: list[Check] = field(default_factory=list)
    chain_head: str = ""
    pending: str = STILL_PENDING
    out_of_reach: str = OUT_OF_REACH
    unticked: int = 0
    one_owner: bool = False
    owner_ids: list[int] = field(default_factory=list)
    waiting: list[str] = field(default_factory=list)

    def record(self) -> dict[str, Any]:
        """As it is printed and hashed. A receipt of format 1 reads as it always did, without the later fields."""
        later = "unticked", "one_owner", "owner_ids"
        fields = {name: each for name, each in asdict(self).items() if each or name != "waiting"}
        return fields if any(map(fields.get, later)) else {name: fields[name] for name in fields if name not in later}
