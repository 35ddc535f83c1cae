"""What an annotator does in the label editor. Each edit is committed at once, and gives what it changed."""

from dataclasses import replace
from functools import partial
from typing import Literal, NamedTuple

from inspector.core.conversation import LabelSet, Message, Range, Span
from inspector.core.errors import InputError
from inspector.core.in_force import same, uncovered
from inspector.labels.editing import Edit, relabel, relabel_all
from inspector.labels.notes import Note, NoteKind
from inspector.masking.known import ECHO
from inspector.service.edits import apply, occurrences, take_back
from inspector.service.session import Scope, Session


def label(session: Session, message: int, length: int, old: Span | None = None, new: Span | None = None) -> list[int]:
    """Add, change or delete one label. A new one on the very range of another takes its place."""
    if new and not old:
        start = session.annotator.start(session.workspace.store.conversations.message(message)[0])
        old = next((s for s in (start.spans if start else ()) if (s.start, s.end) == (new.start, new.end)), None)
    action = "change" if old and new else "add" if new else "delete"
    return _commit(session, [relabel(message, length, [old] if old else [], [new] if new else [])], action)


def review(session: Session, message: int, length: int, seen: list[Span]) -> list[int]:
    """Accept the spans that the page showed: its echoes become labels. Nothing unseen is ever accepted."""
    with session.workspace.lock:
        found, _ = session.workspace.store.conversations.message(message)
        start = session.annotator.start(found)
        own = [span for span in seen if span.source != ECHO]
        if start and (not same(start.spans, own) or uncovered(session.annotator.unseen(found), seen)):
            raise InputError("The labels of that message have changed since you opened it; look at them again.")
        edit = relabel(message, length, [], [span for span in seen if span.source == ECHO])
        return _commit(session, [replace(edit, reviewed=True)], "review")


def reopen(session: Session, message: int, length: int) -> list[int]:
    return _commit(session, [Edit(message, length, reviewed=False)], "reopen")


def replay(session: Session, action: Literal["undo", "redo"]) -> list[int]:
    return take_back(session.workspace, session.annotator.name, action, session.view.undo_after)


def steps(session: Session) -> dict[str, bool]:
    """Whether the annotator has something to undo, and something to redo."""
    last = partial(session.workspace.store.steps.last, session.annotator.name, after=session.view.undo_after)
    return {"undo": bool(last(undone=False)), "redo": bool(last(undone=True))}


def newest_step(session: Session) -> int:
    """As the view's `undo_after`, it puts all that was done so far out of undo's reach."""
    return session.workspace.store.steps.newest()


def label_all(session: Session, value: str, scope: Scope, like: Span | None) -> list[int]:
    with session.workspace.lock:
        changes = relabel_all(session.annotator, occurrences_of(session, value, scope), like)
        return _commit(session, changes, "every occurrence")


def _commit(session: Session, changes: list[Edit], action: str) -> list[int]:
    return apply(session.workspace, session.annotator, changes, action)


def occurrences_of(session: Session, value: str, scope: Scope) -> list[tuple[Message, list[Range]]]:
    infos = [] if scope == "conversation" else session.workspace.store.conversations.own()
    return occurrences(session.workspace, value, [session.view.conversation, *(info.id for info in infos)])


def add_note(session: Session, message: int, kind: NoteKind, text: str) -> None:
    workspace = session.workspace
    with workspace.writing():
        _, info = workspace.store.conversations.message(message)
        workspace.store.labels.add_note(
            message, Note(kind, session.annotator.name, workspace.blocklist.cut(text.strip(), info.owner_id))
        )


class MessageHistory(NamedTuple):
    content: str
    events: list[LabelSet]
    notes: list[Note]


def history_of_message(session: Session, id: int) -> MessageHistory:
    """Oldest first. A blind annotator gets only their own."""
    store, annotator = session.workspace.store, session.annotator
    with session.workspace.lock:
        message, _ = store.conversations.message(id)
        events, notes = store.labels.history([id])[id], store.labels.notes([id])[id]
    if annotator.blind:
        events = [event for event in events if (event.kind, event.author) == ("person", annotator.name)]
    return MessageHistory(message.content, events, annotator.visible(notes))
