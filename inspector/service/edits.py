"""Committing a person's edits and rulings."""

from collections import defaultdict
from collections.abc import Iterable, Sequence

from inspector.core.conversation import Message, Range, current
from inspector.core.errors import InputError
from inspector.core.text import Lexicon
from inspector.labels.adjudication import ruling_of, sides, stamp
from inspector.labels.editing import Annotator, Edit, edit_between, edited
from inspector.workspace import Workspace


def apply(workspace: Workspace, annotator: Annotator, edits: Sequence[Edit], action: str) -> list[Edit]:
    """Commit the edits, at most one a message, together. Returns the edits that undo them."""
    stored = workspace.store.conversations
    undo, changes = [], defaultdict(list)
    with workspace.writing():
        ids = [edit.message_id for edit in edits]
        messages, conversation_of = {message.id: message for message in stored.messages(ids)}, stored.by_message(ids)
        for edit in edits:
            message = messages.get(edit.message_id)
            if message is None or len(message.content) != edit.length:
                raise InputError("Text was forgotten from that message after you opened it; reload and label it again.")
            old = annotator.start(message)
            if old is None:
                raise InputError("That message is still being analysed; wait a moment, or label it in blind mode.")
            new = edited(old, edit, annotator.name, action)
            inverse = edit_between(new, old, edit)
            if inverse != Edit(edit.message_id, edit.length):
                undo.append(inverse)
                changes[conversation_of[message.id]].append((message, [new]))
                if not message.version("adjudicated"):
                    workspace.retype(conversation_of[message.id].owner_id, message, edit.add)
        for info, changed in changes.items():
            workspace.record(info, changed)
        stored.adopt(info.id for info in changes if info.sample)
    return undo


def occurrences(workspace: Workspace, value: str, conversation_ids: Iterable[int]) -> list[tuple[Message, list[Range]]]:
    """The messages in which the value stands as a word, each with the places."""
    lexicon: Lexicon[None] = Lexicon()
    lexicon.add(value, None)
    stored = workspace.store.conversations
    with workspace.lock:
        messages = stored.messages(stored.holding(value, conversation_ids))
    found = ((message, [(start, end) for start, end, _ in lexicon.find(message.content)]) for message in messages)
    return [(message, ranges) for message, ranges in found if ranges]


def adjudicate(workspace: Workspace, author: str, message_id: int, seen: int, choices: Sequence[int | None]) -> None:
    """Rule on a message. `seen` is its `stamp` as the adjudicator saw it."""
    with workspace.writing():
        message, info = workspace.store.conversations.message(message_id)
        if stamp(message) != seen or not (versions := sides(message)):
            raise InputError("That message has changed since you opened it; look at it again.")
        ruling = ruling_of(versions, choices, author)
        workspace.retype(info.owner_id, message, ruling.spans)
        workspace.record(info, [(message, [ruling])])


def apply_pins(workspace: Workspace, message_ids: Sequence[int], author: str) -> None:
    """Where the current labels are not the detector's, the lists are applied as edits by that author."""
    annotator, edits = Annotator(author), []
    for message in workspace.store.conversations.messages(message_ids):
        used, own = current(message.versions), annotator.start(message)
        if used and own and used.kind != "detector" and (edit := workspace.pins.edit(message, own)):
            edits.append(edit)
    if edits:
        apply(workspace, annotator, edits, "list")
