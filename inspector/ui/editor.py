"""The label editor's calls. An edit is answered with its message as the page now draws it."""

from collections.abc import Callable
from dataclasses import asdict
from functools import wraps
from typing import Annotated, Any

from pydantic import Field

from inspector.core.conversation import LabelSet, current
from inspector.labels.notes import NoteKind
from inspector.service import editor
from inspector.service.browsing import home
from inspector.service.deployment import Action
from inspector.service.pins import pin
from inspector.service.session import Scope, Session
from inspector.ui.excerpts import excerpt
from inspector.ui.panel import Json
from inspector.ui.rows import rows

_OCCURRENCES_SHOWN = 200


def with_rows(edit: Callable[..., list[int]]) -> Action:
    @wraps(edit)
    def handler(session: Session, **arguments: Any) -> Json:
        changed = edit(session, **arguments)
        ids = [arguments["message"]] if "message" in arguments else changed
        return {"changed": changed, "steps": editor.steps(session), "rows": rows(session, ids) if len(ids) == 1 else []}

    return handler


def occurrences(session: Session, value: str, scope: Scope) -> Json:
    found = [
        (message, start, end)
        for message, ranges in editor.occurrences_of(session, value, scope)
        for start, end in ranges
    ]
    return {"count": len(found), "shown": [excerpt(*each) for each in found[:_OCCURRENCES_SHOWN]]}


def note(
    session: Session, message: int, kind: NoteKind, text: Annotated[str, Field(max_length=5000)] = ""
) -> list[Json]:
    editor.add_note(session, message, kind, text)
    return rows(session, [message])


def history(session: Session, message: int) -> list[Json]:
    """Every label event and note, oldest first. An event says what it changed."""
    content, events, notes = editor.history_of_message(session, message)

    def lacking(these: LabelSet | None, those: LabelSet | None) -> list[Json]:
        others = {span.label for span in those.spans} if those else set()
        spans = these.spans if these else ()
        return [{"text": s.text(content), "type": s.type, "level": s.level} for s in spans if s.label not in others]

    entries = [asdict(each) for each in notes]
    latest: dict[tuple[str, str], LabelSet] = {}
    for event in events:
        key = event.kind, event.author
        started_from_others = event.kind in ("person", "adjudicated") and not event.blind
        before = latest.get(key) or (current(list(latest.values())) if started_from_others else None)
        changes = {"added": lacking(event, before), "removed": lacking(before, event)}
        about = {"kind": event.kind, "author": event.author, "time": event.time, "action": event.action}
        if event.undone and event.action == "undo":
            entries.append(about | {"added": changes["removed"], "removed": changes["added"]})
        else:
            entries.append(about | changes)
        if not event.undone:
            latest.pop(key, None)
            latest[key] = event
    return sorted(entries, key=lambda entry: entry["time"])


_EDITS: list[Action] = [editor.label, editor.review, editor.reopen, editor.replay, editor.label_all]
HANDLERS: list[Action] = [*map(with_rows, _EDITS), editor.steps, occurrences, note, history, home, pin]
