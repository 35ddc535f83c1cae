"""Label events and notes. An event is one author's whole set for one message; undoing only marks it."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from inspector.core.conversation import LabelKind, LabelSet, Message, Span
from inspector.core.taxonomy import Level
from inspector.labels.notes import Note
from inspector.store.database import Tables, among, now

_COLUMNS = "message_id, kind, author, spans, settled, reviewed, action, time, blind, pinned, step, undone"


def span_rows(spans: Iterable[Span]) -> list[dict[str, Any]]:
    return [{name: getattr(span, name) for name in Span.__slots__} for span in spans]


def spans_of(rows: Iterable[dict[str, Any]]) -> tuple[Span, ...]:
    return tuple(Span(**{**row, "level": Level(row["level"])}) for row in rows)


def _row(id: int, message_id: int, version: LabelSet) -> dict[str, Any]:
    fields = {name: getattr(version, name) for name in LabelSet.__slots__}
    return fields | {
        "id": id,
        "message_id": message_id,
        "time": version.time or now(),
        "spans": span_rows(version.spans),
        "pinned": span_rows(version.pinned) or None,
    }


def _event(kind: LabelKind, author: str, spans: Any, settled: Any, *rest: Any) -> LabelSet:
    reviewed, action, time, blind, pinned, step, undone = rest
    return LabelSet(
        kind,
        author,
        spans_of(spans),
        tuple(map(tuple, settled)),
        reviewed,
        action,
        time,
        blind,
        spans_of(pinned or ()),
        step,
        undone,
    )


class Labels(Tables):
    def add(self, events: Sequence[tuple[int, LabelSet]]) -> None:
        """Record label sets by message id."""
        ids = self._db.ids("event", len(events))
        self._db.insert("label_events", [_row(id, *event) for id, event in zip(ids, events, strict=True)])

    def history(self, message_ids: Iterable[int]) -> defaultdict[int, list[LabelSet]]:
        """Every event of each message, oldest first."""
        events = defaultdict(list)
        rows = self._db.run(f"SELECT {_COLUMNS} FROM label_events WHERE {among('message_id', message_ids)} ORDER BY id")
        for message_id, *fields in rows:
            events[message_id].append(_event(*fields))
        return events

    def latest(self, message_ids: Iterable[int]) -> defaultdict[int, list[LabelSet]]:
        """Each author's last event on each message that is not undone, oldest first."""
        events = self.history(message_ids)
        for message_id, history in events.items():
            last = {(event.kind, event.author): event for event in history if not event.undone}
            events[message_id] = [event for event in history if last.get((event.kind, event.author)) is event]
        return events

    def move(self, histories: Mapping[int, Sequence[LabelSet]]) -> None:
        """Give every event of these messages the offsets that it has after a cut. Only forgetting does this."""
        where = among("message_id", histories)
        rows = self._db.run(f"SELECT message_id, list(id ORDER BY id) FROM label_events WHERE {where} GROUP BY ALL")
        moved = [
            _row(id, message_id, version)
            for message_id, ids in rows
            for id, version in zip(ids, histories[message_id], strict=True)
        ]
        self._db.run(f"DELETE FROM label_events WHERE {where}")
        self._db.insert("label_events", moved)

    def combine(self, messages: Sequence[Message]) -> None:
        """Keep the views in step with what is in force on these messages."""
        if messages:
            self._db.run(f"DELETE FROM combined_labels WHERE {among('message_id', (m.id for m in messages))}")
            rows = [
                {"message_id": m.id, "spans": span_rows(m.in_force or ())} for m in messages if m.in_force != m.labels
            ]
            self._db.insert("combined_labels", rows)

    def with_several_sets(self) -> list[int]:
        """The messages on which what is in force may be more, or less, than one author's labels."""
        return self._db.column(
            """SELECT DISTINCT message_id FROM label_events
               WHERE kind IN ('person', 'adjudicated') OR len(pinned) > 0 OR len(settled) > 0 ORDER BY ALL"""
        )

    def values(self, owner_id: int) -> list[tuple[str, str, Level, int]]:
        """The text, type, level and count of the owner's labels in force, in order of first appearance."""
        rows = self._db.run(
            """SELECT text, type, level, count(*) FROM current_spans
               WHERE conversation_id IN (SELECT id FROM conversations WHERE owner_id = ?)
               GROUP BY ALL ORDER BY min((message_id, start)), type, level""",
            owner_id,
        )
        return [(text, type, Level(level), times) for text, type, level, times in rows]

    def changed_since(self, event: int) -> list[int]:
        """The messages that have a later event."""
        return self._db.column("SELECT DISTINCT message_id FROM label_events WHERE id > ? ORDER BY ALL", event)

    def last_event(self) -> int:
        """Grows with every change to any label."""
        return self._db.last_id("event")

    def add_note(self, message_id: int, note: Note) -> None:
        with self._db.transaction():
            row = {"id": self._db.ids("note")[0], "message_id": message_id, "time": note.time or now()}
            self._db.insert("notes", [row | {"kind": note.kind, "author": note.author, "text": note.text}])

    def notes(self, message_ids: Iterable[int]) -> defaultdict[int, list[Note]]:
        notes = defaultdict(list)
        where = among("message_id", message_ids)
        for message_id, *fields in self._db.run(
            f"SELECT message_id, kind, author, text, time FROM notes WHERE {where} ORDER BY id"
        ):
            notes[message_id].append(Note(*fields))
        return notes
