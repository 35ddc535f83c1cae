"""presidio-research's data sets: a `full_text` with its `spans`."""

from typing import Any

from inspector.core.conversation import Message
from inspector.formats import labels
from inspector.formats.reading import Reading
from inspector.formats.rows import Row


def recognises(record: dict[str, Any]) -> bool:
    return "full_text" in record and "spans" in record


def row(record: dict[str, Any], reading: Reading) -> Row | None:
    text = reading.text(record, "full_text")
    if not text:
        reading.note("Messages without text, skipped")
        return None
    given = [
        (
            s.get("start_position"),
            s.get("end_position"),
            reading.text(s, "entity_type"),
            reading.text(s, "entity_value") or None,
        )
        for s in reading.objects(record, "spans")
    ]
    return {}, Message("user", text, labels=None if record.get("spans") is None else labels.spans(text, given, reading))
