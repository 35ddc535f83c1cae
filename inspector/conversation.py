"""The plain data that every part shares. An offset counts code points in a message as it is stored."""

from dataclasses import dataclass, field
from typing import Any, Literal

from inspector.taxonomy import Level

Role = Literal["user", "assistant", "tool", "system"]
DEFAULT_OWNER = "me"


@dataclass(frozen=True, slots=True)
class Span:
    """A private stretch of a message. Neither `source` nor `reason` ever quotes the message."""

    start: int
    end: int
    type: str
    level: Level
    score: float = 1.0
    source: str = ""
    reason: str = ""

    @property
    def label(self) -> tuple[int, int, str, Level]:
        """What the span claims, whoever found it."""
        return self.start, self.end, self.type, self.level

    def text(self, content: str) -> str:
        return content[self.start : self.end]

    def overlaps(self, start: int, end: int) -> bool:
        return self.start < end and start < self.end


@dataclass(frozen=True, slots=True)
class Item:
    """A label without offsets, as MemPrivacy-Bench writes them."""

    text: str
    type: str
    level: Level


@dataclass(frozen=True, slots=True)
class Message:
    """One turn.

    `time` is ISO 8601, a date alone or with a time, or empty. `labels` is None when nobody has labelled the message and
    empty when it holds nothing private. `unplaced` are a file's labels whose text the message does not hold.
    `id` is 0 until the message is stored.
    """

    role: Role
    content: str
    speaker: str = ""
    time: str = ""
    audience: tuple[str, ...] = ()
    labels: tuple[Span, ...] | None = None
    unplaced: tuple[Item, ...] = ()
    id: int = 0


@dataclass(frozen=True, slots=True)
class Conversation:
    """Messages with one owner. `extra` keeps a file's other fields, such as a benchmark's questions, for export."""

    messages: tuple[Message, ...]
    owner: str = DEFAULT_OWNER
    title: str = ""
    uuid: str = ""
    extra: dict[str, Any] = field(default_factory=dict)
    id: int = 0
