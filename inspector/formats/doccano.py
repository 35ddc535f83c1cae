"""doccano's JSON Lines: a text with `label` triples, or with `entities` or `annotations` objects."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from inspector.core.conversation import Conversation, LabelSet
from inspector.formats import labels
from inspector.formats.names import name_of
from inspector.formats.reading import Reading, Unreadable
from inspector.formats.rows import Row, message_of, rows_of

_KEYS = ("label", "labels", "entities", "annotations")


def recognises(record: dict[str, Any]) -> bool:
    return any(isinstance(record.get(key), str) for key in ("text", "data")) and any(
        isinstance(record.get(key), list) for key in _KEYS
    )


def row(record: dict[str, Any], reading: Reading) -> Row | None:
    text = reading.text(record, "text", "data")
    if not text:
        reading.note("Messages without text, skipped")
        return None
    message = message_of(text, record, reading)
    entries = next((record[key] for key in _KEYS if isinstance(record.get(key), list)), None)
    if entries is None or (record.get("versions") == [] and not entries):  # It left here unlabelled, and still is.
        return record, message
    by_author = defaultdict(list)
    for entry in entries:
        if isinstance(entry, list) and len(entry) == 3:
            entry = dict(zip(("start_offset", "end_offset", "label"), entry, strict=True))
        if isinstance(entry, str):
            reading.note("Labels of a whole text, skipped")
        elif isinstance(entry, dict):
            given = entry.get("start_offset"), entry.get("end_offset"), reading.text(entry, "label"), None
            by_author[labels.author_name(reading.text(entry, "user"))].append(given)
        else:
            raise Unreadable('a label is not a span; write it as [start, end, "name"]')
    found = {author: labels.spans(text, given, reading) for author, given in by_author.items()}
    if any(found):
        versions = [LabelSet("person", author or "doccano", spans, reviewed=True) for author, spans in found.items()]
        return record, message.with_versions(versions)
    if entries and not found:
        return record, message
    return record, labels.with_carried(replace(message, labels=found.get("", ())), record, reading, "doccano")


def records(conversations: Iterable[Conversation]) -> Iterator[dict[str, Any]]:
    """doccano shows one set of labels, the current one. It keeps the other fields as metadata, and exports them."""
    for fields, message in rows_of(conversations):
        triples = [[span.start, span.end, name_of(span.type, span.level)] for span in message.labels or ()]
        yield {"text": message.content, "label": triples} | fields | {"versions": labels.carried(message)}
