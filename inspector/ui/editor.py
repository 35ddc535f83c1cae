"""The label editor's calls. Each edit is committed before it is answered, and comes back with its undoing."""

import re
from dataclasses import asdict, replace
from typing import Annotated, Literal

from pydantic import Field

from inspector.core.conversation import LabelSet, Message, Range, Span, current
from inspector.core.errors import InputError
from inspector.labels import editing
from inspector.labels.editing import Edit
from inspector.masking.mask import ECHO
from inspector.store.labels import Note
from inspector.ui.panel import Call, Handler, Json
from inspector.ui.rows import rows

Scope = Literal["conversation", "workspace"]
_CONTEXT = 50
_OCCURRENCES_SHOWN = 200


def _commit(call: Call, edits: list[Edit], action: str) -> Json:
    with call.workspace.lock:
        undo = editing.apply(call.workspace, call.annotator, edits, action)
        return {"undo": undo, "rows": rows(call, [edits[0].message_id]) if len(edits) == 1 else []}


def label(call: Call, message: int, length: int, old: Span | None = None, new: Span | None = None) -> Json:
    """Add, change or delete one label."""
    action = "change" if old and new else "add" if new else "delete"
    return _commit(call, [editing.relabel(message, length, [old] if old else [], [new] if new else [])], action)


def review(call: Call, message: int, length: int, seen: list[Span]) -> Json:
    """Accept the spans that the page showed: its echoes become labels. Nothing unseen is ever accepted."""
    with call.workspace.lock:
        start = call.annotator.start(stored_message(call, message))
        if start and {span.label for span in start.spans} != {span.label for span in seen if span.source != ECHO}:
            raise InputError("The labels of that message have changed since you opened it; look at them again.")
        edit = editing.relabel(message, length, [], [span for span in seen if span.source == ECHO])
        return _commit(call, [replace(edit, reviewed=True)], "review")


def reopen(call: Call, message: int, length: int) -> Json:
    return _commit(call, [Edit(message, length, reviewed=False)], "reopen")


def replay(call: Call, edits: list[Edit], action: Literal["undo", "redo"]) -> Json:
    return _commit(call, edits, action)


def _found(call: Call, value: str, scope: Scope) -> list[tuple[Message, list[Range]]]:
    infos = [call.info] if scope == "conversation" else call.store.conversations.infos()
    # Editing a sample makes it the user's own, which only the open one should become.
    ids = [info.id for info in infos if not info.sample or info.id == call.view.conversation]
    return editing.occurrences(call.workspace, value, ids)


def occurrences(call: Call, value: str, scope: Scope) -> Json:
    found = [(message, start, end) for message, ranges in _found(call, value, scope) for start, end in ranges]
    return {"count": len(found), "shown": [excerpt(*each) for each in found[:_OCCURRENCES_SHOWN]]}


def excerpt(message: Message, start: int, end: int) -> Json:
    """A range with the words around it, as `quoted` in assets/js/marks.js draws it."""
    text = message.content
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "…" + re.sub("^[A-Za-z]{1,15} ", "", before)
    if end + _CONTEXT < len(text):
        after = re.sub(" [A-Za-z]{1,15}$", "", after) + "…"
    return {
        "message": message.id,
        "start": start,
        "end": end,
        "before": before,
        "text": text[start:end],
        "after": after,
    }


def label_all(call: Call, value: str, scope: Scope, like: Span | None) -> Json:
    with call.workspace.lock:
        return _commit(call, editing.relabel_all(call.annotator, _found(call, value, scope), like), "every occurrence")


def stored_message(call: Call, id: int) -> Message:
    for message in call.store.conversations.messages([id]):
        return message
    raise InputError("That message was forgotten; reload the page.")


def note(
    call: Call,
    message: int,
    kind: Literal["comment", "flag", "unflag"],
    text: Annotated[str, Field(max_length=5000)] = "",
) -> list[Json]:
    with call.workspace.writing():
        said = Note(kind, call.annotator.name, call.workspace.blocklist.cut(text.strip()))
        call.store.labels.add_note(stored_message(call, message).id, said)
    return rows(call, [message])


def history(call: Call, message: int) -> list[Json]:
    """Every label event and note, oldest first. An event says what it changed."""
    annotator = call.annotator
    with call.workspace.lock:
        content = stored_message(call, message).content
        events, notes = call.store.labels.history([message])[message], call.store.labels.notes([message])[message]
    if annotator.blind:
        events = [event for event in events if (event.kind, event.author) == ("person", annotator.name)]
        notes = [each for each in notes if each.author == annotator.name]

    def lacking(these: LabelSet | None, those: LabelSet | None) -> list[Json]:
        others = {span.label for span in those.spans} if those else set()
        spans = these.spans if these else ()
        return [{"text": s.text(content), "type": s.type, "level": s.level} for s in spans if s.label not in others]

    entries = [asdict(each) for each in notes]
    latest: dict[tuple[str, str], LabelSet] = {}
    for event in events:
        key = event.kind, event.author
        before = latest.pop(key, None) or (
            current(list(latest.values())) if event.kind in ("person", "adjudicated") else None
        )
        changes = {"added": lacking(event, before), "removed": lacking(before, event)}
        entries.append(
            {"kind": event.kind, "author": event.author, "time": event.time, "action": event.action} | changes
        )
        latest[key] = event
    return sorted(entries, key=lambda entry: entry["time"])


def home(call: Call, message: int) -> int:
    """The conversation that holds a message."""
    with call.workspace.lock:
        return call.store.conversations.by_message([stored_message(call, message).id])[message].id


HANDLERS: list[Handler] = [label, review, reopen, replay, occurrences, label_all, note, history, home]
