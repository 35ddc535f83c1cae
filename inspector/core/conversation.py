"""The plain data that every part shares. An offset counts code points in a message as it is stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from typing import Any, Literal

from inspector.core.in_force import settled, spans_in_force
from inspector.core.taxonomy import Level

Role = Literal["user", "assistant", "tool", "system"]
LabelKind = Literal["detector", "imported", "person", "adjudicated"]
Range = tuple[int, int]
ROLES: dict[str, Role] = {
    **dict.fromkeys(["user", "human", "用户"], "user"),
    **dict.fromkeys(["assistant", "ai", "bot", "chatbot", "chatgpt", "gpt", "model", "助手", "ai助手"], "assistant"),
    **dict.fromkeys(["tool", "function", "function_call", "tool_call", "observation", "工具"], "tool"),
    **dict.fromkeys(["system", "developer", "系统"], "system"),
}

DEFAULT_OWNER = "me"
PRECEDENCE: tuple[LabelKind, ...] = ("detector", "imported", "person", "adjudicated")


@dataclass(frozen=True, slots=True)
class Span:
    """A private stretch of a message, from the code point `start` up to `end`.

    `score` is the finder's confidence, from 0 to 1. Neither `source` nor `reason` ever quotes the message.
    """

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
        """The value that it marks in its message's content."""
        return content[self.start : self.end]

    def moved(self, start: int, end: int) -> "Span":
        return self if (start, end) == (self.start, self.end) else replace(self, start=start, end=end)

    def overlaps(self, start: int, end: int) -> bool:
        """Whether it shares a code point with that range."""
        return self.start < end and start < self.end


Findings = list[tuple[Span, ...] | None]
"""The spans of each message, in order and without overlaps; None where a message could not be analysed."""


@dataclass(frozen=True, slots=True)
class Item:
    """A label without offsets, as MemPrivacy-Bench writes them."""

    text: str
    type: str
    level: Level


@dataclass(frozen=True, slots=True)
class LabelSet:
    """One author's labels for one message, as they stood after an `action`.

    `settled` are the ranges whose label the author removed or changed. `reviewed` says that they checked it all, and
    `blind` that they did not see the others' labels. In a detector's set, `pinned` are the words on the list to always
    hide and `settled` those to never hide. The sets of one `step` are undone together, and then count no more.
    """

    kind: LabelKind
    author: str
    spans: tuple[Span, ...] = ()
    settled: tuple[Range, ...] = ()
    reviewed: bool = False
    action: str = ""
    time: str = ""
    blind: bool = False
    pinned: tuple[Span, ...] = ()
    step: int | None = None
    undone: bool = False


def current(versions: Sequence[LabelSet]) -> LabelSet | None:
    """Of label sets, oldest first: the adjudicated one, else the latest person's, the imported, or the detector's."""
    return max(reversed(versions), key=lambda version: PRECEDENCE.index(version.kind), default=None)


@dataclass(frozen=True, slots=True)
class Message:
    """One turn.

    `time` is ISO 8601, a date alone or with a time, or empty. `labels` is None when nobody has labelled the message and
    empty when it holds nothing private. `unplaced` are a file's labels whose text the message does not hold.
    `versions` are each author's latest labels, oldest first, where the authors are known; `labels` are then the
    current one's, for exports and scores. `id` is 0 until the message is stored.
    """

    role: Role
    content: str
    speaker: str = ""
    time: str = ""
    audience: tuple[str, ...] = ()
    labels: tuple[Span, ...] | None = None
    unplaced: tuple[Item, ...] = ()
    versions: tuple[LabelSet, ...] = ()
    id: int = 0

    def with_versions(self, versions: Sequence[LabelSet]) -> "Message":
        winner = current(versions)
        return replace(self, versions=tuple(versions), labels=winner.spans if winner else None)

    def with_added(self, versions: Sequence[LabelSet]) -> "Message":
        """Each new set takes the place of its author's earlier one of that kind."""
        newest = {(version.kind, version.author): version for version in versions}
        return self.with_versions([*(v for v in self.versions if (v.kind, v.author) not in newest), *newest.values()])

    @property
    def in_force(self) -> tuple[Span, ...] | None:
        """The labels that masking and the memory go by: everybody's together. None while nothing of it may be sent."""
        return spans_in_force(self.versions) if self.versions else self.labels

    @property
    def settled(self) -> set[Range]:
        """The ranges on which somebody has decided."""
        return settled(self.versions)

    def version(self, kind: LabelKind, author: str | None = None) -> LabelSet | None:
        """The latest label set of that kind, by that author if one is named."""
        return next((v for v in reversed(self.versions) if v.kind == kind and author in (None, v.author)), None)


@dataclass(frozen=True, slots=True)
class Conversation:
    """Messages with one owner. `extra` keeps a file's other fields, such as a benchmark's questions, for export."""

    messages: tuple[Message, ...]
    owner: str = DEFAULT_OWNER
    title: str = ""
    uuid: str = ""
    extra: dict[str, Any] = field(default_factory=dict)
    id: int = 0


@dataclass(frozen=True, slots=True)
class ConversationInfo:
    """A stored conversation without its messages."""

    id: int
    title: str
    owner: str
    owner_id: int
    sample: bool
    size: int


def is_name(speaker: str) -> bool:
    """Whether a speaker or an owner is called by a name, and not by a role such as "user"."""
    return speaker.lower() not in {"", DEFAULT_OWNER, *ROLES}


def name_span(name: str) -> Span:
    """The label of a text that is somebody's name and nothing else."""
    return Span(0, len(name), "Real Name", Level.PL2)


def labelled_count(conversations: Iterable[Conversation]) -> int:
    return sum(message.labels is not None for each in conversations for message in each.messages)


def within(spans: Iterable[Span], start: int, end: int) -> list[Span]:
    """The spans cut to a range, and counted from its start."""
    return [
        replace(span, start=max(span.start, start) - start, end=min(span.end, end) - start)
        for span in spans
        if span.overlaps(start, end)
    ]
