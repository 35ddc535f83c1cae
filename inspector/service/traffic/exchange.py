"""One request on its way to the cloud and back."""

import json
from collections import Counter
from dataclasses import dataclass, field, replace
from typing import NamedTuple

from inspector.core.conversation import LabelSet, Message, Span
from inspector.core.taxonomy import Level, Policy
from inspector.masking.mask import Masked
from inspector.masking.wire.draft import beyond_echoes
from inspector.masking.wire.reply import Reply
from inspector.store.database import now
from inspector.workspace import Workspace
from inspector.workspace.traffic import Bodies, Line

HUNG_UP = 499
"""The status of an exchange whose client left before the reply had ended."""


class Sending(NamedTuple):
    """A turn as the cloud got or wrote it. One that must not be stored has no `digest`."""

    digest: str
    masked: Masked


@dataclass(eq=False)
class Exchange:
    """`turns` are the request's as they came. `forgettings` is the workspace's count when it was masked.

    `status` is 0 until it has ended, `added` is the time that the proxy took in seconds, and `id` is 0 until recorded.
    """

    workspace: Workspace
    owner: str
    line: Line
    policy: Policy
    detector: str
    reply: Reply
    bodies: Bodies
    turns: list[Message]
    sent: list[Sending]
    hidden: Counter[Level]
    clear: Counter[Level]
    forgettings: int
    time: str = field(default_factory=now)
    replies: list[Masked] = field(default_factory=list)
    notes: dict[str, str] = field(default_factory=dict)
    lost: list[str] = field(default_factory=list)
    status: int = 0
    added: float = 0
    id: int = 0
    _followed: int = 0

    @property
    def is_behind(self) -> bool:
        """Whether something was forgotten while the reply was on its way. It takes no lock."""
        return self.workspace.forgettings > max(self.forgettings, self._followed)

    def follow_forgetting(self) -> None:
        """Restore nothing that has been forgotten."""
        with self.workspace.lock:
            vault, sent = self.workspace.vault(self.line.owner_id), self.reply.sent
            sent.entries = {key: each for key, each in sent.entries.items() if vault.lookup(each.placeholder) == each}
            self._followed = self.workspace.forgettings

    def received(self) -> list[Sending]:
        """The reply's turns, with the digests that they will have as history. Call it under the workspace's lock.

        It narrows their labels and notes to what no echo hides.
        """
        blocklist, known = self.workspace.blocklist, self.workspace.known(self.line.owner_id)
        digests = blocklist.message_digests(self.line.uuid, [*self.turns, *(each.message for each in self.replies)])
        sendings = []
        for digest, each in zip(digests[len(self.turns) :], self.replies, strict=True):
            spans = beyond_echoes(each.message.content, each.spans, known)
            self._note(each.message.content, spans)
            found = LabelSet("detector", self.detector, tuple(spans), action="detect")
            sendings.append(Sending(digest, replace(each, message=each.message.with_versions([found]))))
        return sendings

    def _note(self, reply: str, restored: list[Span]) -> None:
        self.notes[self.workspace.blocklist.digest("reply", reply)] = json.dumps([span.label for span in restored])

    def end(self, status: int) -> None:
        """Note what was restored where, before the client can send it back. It takes no lock."""
        blocklist, written = self.workspace.blocklist, list(self.reply.written())
        self.replies = [each.masked for each in written if each.is_turn]
        for masked, *_ in written:
            self._note(masked.message.content, masked.spans)
        if self.reply.handles:
            sent = json.dumps(list(self.reply.sent.entries))
            self.notes |= {blocklist.digest("handle", handle): sent for handle in self.reply.handles}
        self.line.notes.update(self.notes)
        self.lost = list(dict.fromkeys(placeholder for each in written for placeholder in each.lost))
        self.status = status
