"""What the proxy keeps in memory, so that a history which clients send again and again is read only once.

Whoever uses it holds the workspace's lock. It lives in the workspace's cache, so forgetting empties it.
"""

import json
from collections import OrderedDict, deque
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any

from inspector.core.conversation import Message, Span
from inspector.masking.wire.draft import Draft
from inspector.store.traffic import Swaps
from inspector.workspace import Workspace

TITLE = "Live traffic"
_NAME = "traffic"
_MOST_CHARACTERS = 20_000_000
_WEIGHT_OF_A_TEXT = 500


@dataclass
class SeenText:
    """A text with its labels, and the ranges that were `restored` into it.

    It `is_new` if its labels are not yet those of a stored message, and `is_blocked` if it must never be stored.
    `draft` holds for `drafted_for` and for the first `changes` to the owner's known values.
    """

    message: Message
    restored: tuple[Span, ...] = ()
    is_new: bool = True
    is_blocked: bool = False
    draft: Draft | None = None
    drafted_for: tuple[object, ...] = ()
    changes: int = 0
    letters: str = ""


@dataclass
class Line:
    """One owner's recorded conversation. Its `identity` is its digest, and `stored` its messages' ids by theirs."""

    owner_id: int
    uuid: str
    identity: str
    conversation_id: int
    stored: dict[str, int]
    notes: dict[str, str]
    sendings: dict[tuple[int, Swaps], int] = field(default_factory=dict)

    def note(self, digest: str) -> Any:
        return json.loads(self.notes.get(digest, "null"))


@dataclass(frozen=True)
class Bodies:
    """An exchange's request and reply, as the cloud got and wrote them."""

    request: bytes
    reply: bytearray


class TrafficMemory:
    def __init__(self, workspace: Workspace) -> None:
        self._workspace = workspace
        self._lines: dict[str, Line] = {}
        self._texts: OrderedDict[str, SeenText] = OrderedDict()
        self._digest_of: dict[int, str] = {}
        self._bodies: deque[tuple[int, Bodies]] = deque(maxlen=200)
        self._characters, self._read_by = 0, object()
        self._event = workspace.store.labels.last_event()

    def line(self, owner: str) -> Line:
        if owner not in self._lines:
            traffic, digest = self._workspace.store.traffic, self._workspace.blocklist.digest
            owner_id, uuid = self._workspace.owner_id(owner), digest("live", owner)
            identity = digest("conversation", owner, uuid)
            line = Line(owner_id, uuid, identity, *traffic.conversation(identity), traffic.notes(owner_id))
            self._lines[owner] = line
            self._digest_of |= {id: each for each, id in line.stored.items()}
        return self._lines[owner]

    def follow_labels(self) -> None:
        """Let go of the texts whose labels have changed."""
        labels = self._workspace.store.labels
        if (event := labels.last_event()) != self._event:
            for id in labels.changed_since(self._event):
                self._drop(self._digest_of.get(id, ""))
            self._event = event

    def read_by(self, reader: object) -> None:
        """Let go of every text if the detector or the word lists are others than before."""
        if reader != self._read_by:
            self._texts, self._characters, self._read_by = OrderedDict(), 0, reader

    def get(self, digest: str) -> SeenText | None:
        if seen := self._texts.get(digest):
            self._texts.move_to_end(digest)
        return seen

    def put(self, digest: str, seen: SeenText) -> None:
        self._drop(digest)
        self._texts[digest] = seen
        self._characters += len(seen.message.content) + _WEIGHT_OF_A_TEXT
        while self._characters > _MOST_CHARACTERS:
            self._drop(next(iter(self._texts)))

    def _drop(self, digest: str) -> None:
        if seen := self._texts.pop(digest, None):
            self._characters -= len(seen.message.content) + _WEIGHT_OF_A_TEXT

    def were_stored(self, line: Line, ids: Iterable[tuple[str, int]]) -> None:
        """These messages, by digest, have just been stored with the labels that they have here."""
        for digest, id in ids:
            line.stored[digest], self._digest_of[id] = id, digest
        self._event = self._workspace.store.labels.last_event()

    def keep_bodies(self, exchange_id: int, bodies: Bodies) -> None:
        self._bodies.append((exchange_id, bodies))
        while sum(len(each.request) + len(each.reply) for _, each in self._bodies) > _MOST_CHARACTERS:
            self._bodies.popleft()

    def bodies(self, exchange_id: int) -> Bodies | None:
        return dict(self._bodies).get(exchange_id)


def traffic_memory(workspace: Workspace) -> TrafficMemory:
    return workspace.cache.get(_NAME, lambda: TrafficMemory(workspace))


def drop_traffic_memory(workspace: Workspace) -> None:
    """After a rollback, it may name rows that were never saved."""
    workspace.cache.drop(_NAME)
