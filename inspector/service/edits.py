"""Committing a person's edits and rulings."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Literal

from inspector.core.conversation import LabelSet, Message, Range, Span
from inspector.core.errors import InputError
from inspector.core.matcher import matcher_of
from inspector.labels.adjudication import ruling_of, sides, stamp
from inspector.labels.editing import Annotator, Edit, edited
from inspector.workspace import Workspace


def apply(workspace: Workspace, annotator: Annotator, edits: Sequence[Edit], action: str) -> list[int]:
    """Commit the edits, at most one a message, as one step. Returns the messages that changed."""
    with workspace.writing():
        messages = {
            message.id: message for message in workspace.store.conversations.messages(e.message_id for e in edits)
        }
        changes = {}
        for edit in edits:
            message = messages.get(edit.message_id)
            if message is None or len(message.content) != edit.length:
                raise InputError("Text was forgotten from that message after you opened it; reload and label it again.")
            old = annotator.start(message)
            if old is None:
                raise InputError("That message is still being analysed; wait a moment, or label it in blind mode.")
            if new := edited(old, edit, annotator, action):
                changes[message.id] = new
        if changes:
            workspace.store.steps.clear([annotator.name], only_undone=True)
            _push(workspace, annotator.name, changes, [messages[id] for id in changes])
    return list(changes)


def take_back(workspace: Workspace, author: str, action: Literal["undo", "redo"], after: int = 0) -> list[int]:
    """Undo the author's last step, or redo the last one undone, if it is newer than `after`. Returns its messages.

    An undone step is as if it had never been made. Its copy, which counts as little, waits to be redone.
    """
    store = workspace.store
    with workspace.writing():
        if not (last := store.steps.last(author, undone=action == "redo", after=after)):
            return []
        step, ids = last
        before, history = store.conversations.messages(ids), store.labels.history(ids)
        events = {id: event for id in ids for event in history[id] if event.step == step}
        store.steps.pop(step)
        copies = {id: replace(event, action=action, time="", undone=action == "undo") for id, event in events.items()}
        _push(workspace, author, copies, before)
    return ids


def _push(workspace: Workspace, author: str, events: Mapping[int, LabelSet], before: Sequence[Message]) -> None:
    """Record events by message id as the author's newest step. `before` are those messages as they were."""
    stored, step = workspace.store.conversations, workspace.store.steps.new()
    workspace.store.labels.add([(id, replace(event, step=step)) for id, event in events.items()])
    conversation_of, pairs = stored.by_message(events), defaultdict(list)
    for old, new in zip(sorted(before, key=lambda message: message.id), stored.messages(events), strict=True):
        info = conversation_of[old.id]
        pairs[info].append((old, new))
        if not new.version("adjudicated"):
            workspace.retype(info.owner_id, new, _newly_shown(author, old, new))
    for info, changed in pairs.items():
        workspace.follow(info, changed)


def _newly_shown(author: str, old: Message, new: Message) -> list[Span]:
    had, has = (
        {span.label: span for span in own.spans} if (own := Annotator(author).start(m)) else {} for m in (old, new)
    )
    return [span for label, span in has.items() if label not in had]


def occurrences(workspace: Workspace, value: str, conversation_ids: Iterable[int]) -> list[tuple[Message, list[Range]]]:
    """The messages in which the value stands in any form, each with the places."""
    find, stored = matcher_of([value]).find_certain, workspace.store.conversations
    with workspace.lock:
        messages = stored.messages(stored.may_hold([value], conversation_ids))
    found = ((message, [(start, end) for start, end, _ in find(message.content)]) for message in messages)
    return [(message, ranges) for message, ranges in found if ranges]


def adjudicate(
    workspace: Workspace, author: str, message_id: int, seen: int, choices: Sequence[int | None], *, admin: bool = True
) -> None:
    """Rule on a message. `seen` is its `stamp` as the adjudicator saw it."""
    with workspace.writing():
        message, info = workspace.store.conversations.message(message_id)
        if (earlier := message.version("adjudicated")) and earlier.author != author and not admin:
            raise InputError("Somebody else has ruled on that message; only they or an admin can change the ruling.")
        if stamp(message) != seen or not (versions := sides(message)):
            raise InputError("That message has changed since you opened it; look at it again.")
        ruling = ruling_of(versions, choices, author)
        workspace.retype(info.owner_id, message, ruling.spans)
        workspace.record(info, [(message, [ruling])])
