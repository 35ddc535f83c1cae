"""Freezing the gold labels as a release, and reading one back."""

import re
from collections import Counter
from collections.abc import Sequence
from functools import partial
from itertools import groupby

from inspector.core.conversation import Conversation, Message
from inspector.core.errors import InputError
from inspector.core.progress import batched
from inspector.disclosure.closeness import EDITED
from inspector.labels.agreement import agreement
from inspector.labels.gold import gold
from inspector.labels.releases import MEASURES, Contents, Release
from inspector.store.releases import Member
from inspector.workspace import Workspace

# People are dealt out in this order: 80, 10 and 10 in a hundred, and four people already fill every split.
_DEAL = ("train", "test", "train", "dev", *["train"] * 6)
_NAME = re.compile(r"\w[\w .-]{0,39}")
_AT_ONCE = 1000


def listed(workspace: Workspace) -> list[Release]:
    """Oldest first."""
    return workspace.store.releases.all()


def find(workspace: Workspace, name: str) -> Release:
    for release in workspace.store.releases.all():
        if release.name == name:
            return release
    raise InputError("No release has that name; `inspector release list` and the Benchmark tab show those that exist.")


def contents(workspace: Workspace, release: Release | None) -> Contents:
    """What a release holds now; with None, what a new one would."""
    members = workspace.store.releases.members(release.id) if release else _gold(workspace)[0]
    return workspace.read_consistently(partial(_read, workspace, members))


def freeze(workspace: Workspace, name: str, author: str) -> Release:

    name = name.strip()
    if not _NAME.fullmatch(name) or workspace.blocklist.find(name):
        raise InputError("That name cannot be used; give up to 40 letters, digits, dots and dashes, such as v1.0.")
    check = workspace.watch_forgetting("make the release again")
    members, messages, left_out = _gold(workspace)
    if not members:
        raise InputError("No message has gold labels yet; mark some as reviewed, or import a labelled file.")
    frozen = workspace.read_consistently(partial(_read, workspace, members))
    agreed = agreement(messages)
    measured = {name: getattr(agreed, name) for name in ("messages", *MEASURES)}
    figures = frozen.counts() | {"left_out": left_out, "agreement": measured}
    hash = hash_of(workspace, frozen)
    with workspace.lock:
        if name.casefold() in (each.name.casefold() for each in listed(workspace)):
            raise InputError("A release of that name exists and never changes; choose a new name.")
        check()
        return workspace.store.releases.add(name, workspace.blocklist.cut_name(author), hash, figures, members)


def _gold(workspace: Workspace) -> tuple[list[Member], list[Message], int]:
    """What a new release would hold, those messages with every author's labels, and how many others there are."""
    table, stored = workspace.store.releases, workspace.store.conversations
    found = []
    for batch in batched(table.candidates(), _AT_ONCE):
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
    return members, [message for _, _, message, _ in found], message_count(workspace) - len(members)


def _read(workspace: Workspace, members: Sequence[Member]) -> Contents:
    table = workspace.store.releases
    frozen: dict[int, Message] = {}
    for batch in batched(members, _AT_ONCE):
        chosen = {member.message_id: member.event_id for member in batch}
        with workspace.lock:
            messages, events = workspace.store.conversations.messages(chosen), table.events(chosen.values())
        frozen |= {message.id: message.with_versions([events[chosen[message.id]]]) for message in messages}
    covers = table.covers(member.conversation_id for member in members)
    for *_, extra in covers.values():
        extra.pop(EDITED, None)
    members = [member for member in members if member.message_id in frozen]
    conversations = [
        Conversation(tuple(frozen[member.message_id] for member in group), *covers[id], id)
        for id, group in groupby(members, lambda member: member.conversation_id)
    ]
    return Contents(conversations, {member.conversation_id: member.split for member in members})


def hash_of(workspace: Workspace, held: Contents) -> str:
    return workspace.blocklist.digest("release", workspace.store.releases.secret(), held.checksum())


def message_count(workspace: Workspace) -> int:
    """Outside the samples."""
    return workspace.store.conversations.totals()[0]
