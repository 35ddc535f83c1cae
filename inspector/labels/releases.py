"""Freezing the gold labels as a named version, and reading one back.

A release points to messages and label events. Only forgetting changes those, so only forgetting changes a release.
"""

import json
import re
from collections import Counter
from collections.abc import Collection, Iterator, Sequence
from dataclasses import dataclass
from hashlib import sha256
from itertools import groupby
from typing import TypeVar

from inspector.core.conversation import Conversation, Message
from inspector.core.errors import InputError
from inspector.labels.gold import gold
from inspector.store.releases import Member, Release, Releases
from inspector.workspace import Workspace

T = TypeVar("T")

SPLITS = ("train", "dev", "test")
MEASURES = {
    "span_f1": "Span F1",
    "kappa_level": "Cohen's kappa, levels",
    "kappa_type": "Cohen's kappa, types",
    "alpha_level": "Krippendorff's alpha, levels",
    "alpha_type": "Krippendorff's alpha, types",
}
# People are dealt out in this order: 80, 10 and 10 in a hundred, and four people already fill every split.
_DEAL = ("train", "test", "train", "dev", *["train"] * 6)
_NAME = re.compile(r"\w[\w .-]{0,39}")
_AT_ONCE = 1000


@dataclass(frozen=True)
class Contents:
    """Conversations that hold only their gold messages, each with its one gold label set, and their splits by id."""

    conversations: list[Conversation]
    splits: dict[int, str]

    def of(self, *splits: str) -> list[Conversation]:
        return [each for each in self.conversations if self.splits[each.id] in splits]

    @property
    def messages(self) -> list[Message]:
        return [message for each in self.conversations for message in each.messages]

    def counts(self) -> dict[str, int]:
        return {
            "people": len({each.owner for each in self.conversations}),
            "conversations": len(self.conversations),
            "messages": len(self.messages),
            "spans": sum(len(message.labels or ()) for message in self.messages),
        }

    def hash(self, workspace: Workspace) -> str:
        """Keyed: against a plain hash, a reader of the card could try guesses at what was forgotten since."""
        plain = sha256()
        for each in self.conversations:
            turns = [
                (m.role, m.speaker, m.time, m.audience, m.content, sorted(span.label for span in m.labels or ()))
                for m in each.messages
            ]
            fields = self.splits[each.id], each.owner, each.title, each.uuid, each.extra, turns
            plain.update(json.dumps(fields, sort_keys=True).encode())
        return workspace.blocklist.digest("release", Releases(workspace.store.db).secret(), plain.hexdigest())


def release_names(workspace: Workspace) -> list[str]:
    """Oldest first."""
    return [release.name for release in Releases(workspace.store.db).all()]


def release_conversations(workspace: Workspace, name: str, splits: Collection[str] = SPLITS) -> list[Conversation]:
    """Messages keep their stored ids, and have the frozen labels as `labels`."""
    return contents(workspace, find(workspace, name)).of(*splits)


def find(workspace: Workspace, name: str) -> Release:
    for release in Releases(workspace.store.db).all():
        if release.name == name:
            return release
    raise InputError("No release has that name; `inspector release list` and the Benchmark tab show those that exist.")


def contents(workspace: Workspace, release: Release | None) -> Contents:
    """What a release holds now; with None, what a new one would."""
    return _read(workspace, Releases(workspace.store.db).members(release.id) if release else _gold(workspace)[0])


def freeze(workspace: Workspace, name: str, author: str) -> Release:
    from inspector.labels.agreement import agreement

    name = name.strip()
    if not _NAME.fullmatch(name) or workspace.blocklist.find(name):
        raise InputError("That name cannot be used; give up to 40 letters, digits, dots and dashes, such as v1.0.")
    reloads = workspace.revision[0]
    members, messages, left_out = _gold(workspace)
    if not members:
        raise InputError("No message has gold labels yet; mark some as reviewed, or import a labelled file.")
    frozen = _read(workspace, members)
    agreed = agreement(messages)
    measured = {name: getattr(agreed, name) for name in ("messages", *MEASURES)}
    figures = frozen.counts() | {"left_out": left_out, "agreement": measured}
    hash = frozen.hash(workspace)
    with workspace.lock:
        if name.casefold() in map(str.casefold, release_names(workspace)):
            raise InputError("A release of that name exists and never changes; choose a new name.")
        if workspace.revision[0] != reloads:
            raise InputError("Something was forgotten while the release was being made; make it again.")
        return Releases(workspace.store.db).add(name, workspace.blocklist.cut(author), hash, figures, members)


def _batches(items: Sequence[T]) -> Iterator[Sequence[T]]:
    """The lock is let go between them."""
    return (items[first : first + _AT_ONCE] for first in range(0, len(items), _AT_ONCE))


def _gold(workspace: Workspace) -> tuple[list[Member], list[Message], int]:
    """What a new release would hold, those messages with every author's labels, and how many others there are."""
    table, stored = Releases(workspace.store.db), workspace.store.conversations
    found = []
    for batch in _batches(table.candidates()):
        conversation_of = {id: (conversation, owner) for id, conversation, owner in batch}
        with workspace.lock:
            messages, events = stored.messages(conversation_of), table.latest_events(conversation_of)
        found += [
            (*conversation_of[m.id], m, events[m.id, best.kind, best.author]) for m in messages if (best := gold(m))
        ]
    splits = table.splits()
    for owner, _ in Counter(owner for _, owner, _, _ in found).most_common():
        splits.setdefault(owner, _DEAL[len(splits) % len(_DEAL)])
    members = sorted(Member(conversation, m.id, event, splits[owner]) for conversation, owner, m, event in found)
    total = sum(info.size for info in stored.infos() if not info.sample)
    return members, [message for _, _, message, _ in found], total - len(members)


def _read(workspace: Workspace, members: Sequence[Member]) -> Contents:
    table, reloads = Releases(workspace.store.db), workspace.revision[0]
    frozen: dict[int, Message] = {}
    for batch in _batches(members):
        chosen = {member.message_id: member.event_id for member in batch}
        with workspace.lock:
            messages, events = workspace.store.conversations.messages(chosen), table.events(chosen.values())
        frozen |= {message.id: message.with_versions([events[chosen[message.id]]]) for message in messages}
    covers = table.covers(member.conversation_id for member in members)
    if workspace.revision[0] != reloads:  # The first batches may hold what has been forgotten since.
        return _read(workspace, members)
    members = [member for member in members if member.message_id in frozen]
    conversations = [
        Conversation(tuple(frozen[member.message_id] for member in group), *covers[id], id)
        for id, group in groupby(members, lambda member: member.conversation_id)
    ]
    return Contents(conversations, {member.conversation_id: member.split for member in members})
