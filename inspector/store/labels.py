"""Label events and notes. Each event is one author's whole set for one message; none is ever overwritten."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from inspector.core.conversation import LabelSet, Span
from inspector.core.taxonomy import Level
from inspector.labels.notes import Note
from inspector.store.database import Tables, among, now

_COLUMNS = "message_id, kind, author, spans, settled, reviewed, action, time"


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
    }


class Labels(Tables):
    def add(self, events: Sequence[tuple[int, LabelSet]]) -> None:
        """Record label sets by message id."""
        ids = self._db.ids("event", len(events))
        self._db.insert("label_events", [_row(id, *event) for id, event in zip(ids, events, strict=True)])

    def history(self, message_ids: Iterable[int]) -> defaultdict[int, list[LabelSet]]:
        """Every event of each message, oldest first."""
        events = defaultdict(list)
        rows = self._db.run(f"SELECT {_COLUMNS} FROM label_events WHERE {among('message_id', message_ids)} ORDER BY id")
        for message_id, kind, author, spans, settled, *rest in rows:
            events[message_id].append(LabelSet(kind, author, spans_of(spans), tuple(map(tuple, settled)), *rest))
        return events

    def latest(self, message_ids: Iterable[int]) -> defaultdict[int, list[LabelSet]]:
        """Each author's last event on each message, oldest first."""
        events = self.history(message_ids)
        for message_id, history in events.items():
            last = {(event.kind, event.author): event for event in history}
            events[message_id] = [event for event in history if last[event.kind, event.author] is event]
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

    def values(self, owner_id: int) -> list[tuple[str, str, Level, int]]:
        """The text, type, level and count of the owner's current labels, in order of first appearance."""
        rows = self._db.run(
            """SELECT text, type, level, count(*) FROM current_spans
               WHERE conversation_id IN (SELECT id FROM conversations WHERE owner_id = ?)
               GROUP BY ALL ORDER BY min((message_id, start)), type, level""",
            owner_id,
        )
        return [(text, type, Level(level), count) for text, type, level, count in rows]

    def last_event(self) -> int:
        """Grows with every change to any label."""
        return self._db.setting("last event") or 0

    def add_note(self, message_id: int, note: Note) -> None:
        with self._db.transaction():
            row = {"id": self._db.ids("note")[0], "message_id": message_id, "time": now()}
            self._db.insert("notes", [row | {"kind": note.kind, "author": note.author, "text": note.text}])

    def notes(self, message_ids: Iterable[int]) -> defaultdict[int, list[Note]]:
        notes = defaultdict(list)
        where = among("message_id", message_ids)
        for message_id, *fields in self._db.run(
            f"SELECT message_id, kind, author, text, time FROM notes WHERE {where} ORDER BY id"
        ):
            notes[message_id].append(Note(*fields))
        return notes
