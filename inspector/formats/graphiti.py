"""A Graphiti dump: `edges` that hold facts, and optionally the `episodes` and the entity `nodes` that they name."""

from typing import Any

from inspector.core.conversation import Message
from inspector.formats.dumps import Dump
from inspector.formats.reading import Reading


def is_edge(record: object) -> bool:
    return isinstance(record, dict) and "fact" in record and "source_node_uuid" in record


def recognises(record: dict[str, Any]) -> bool:
    edges = record.get("edges")
    return isinstance(edges, list) and (any(map(is_edge, edges[:1])) or "episodes" in record)


def read(record: dict[str, Any], reading: Reading) -> None:
    dump, by_time = Dump(), {}
    for episode in reading.messages(record, "episodes"):
        if text := reading.text(episode, "content"):
            time = reading.text(episode, "valid_at", "created_at")
            by_time[time] = dump.said(reading.text(episode, "uuid"), "episode", Message("user", text, time=time))
    for node in reading.objects(record, "nodes") or reading.objects(record, "entities"):
        name, summary = reading.text(node, "name"), reading.text(node, "summary")
        if name:
            message = Message("tool", f"{name}: {summary}" if summary else name)
            dump.said(reading.text(node, "uuid"), "entity", message, name)
    for edge in reading.messages(record, "edges"):
        text, time = reading.text(edge, "fact"), reading.text(edge, "valid_at", "created_at")
        if not text:
            reading.note("Messages without text, skipped")
            continue
        if edge.get("invalid_at") or edge.get("expired_at"):
            reading.note("Facts that are no longer current, scanned because the dump still holds them")
        fact = dump.said(reading.text(edge, "uuid"), "fact", Message("user", text, time=time))
        sources = reading.names(edge, "episodes")
        for source in sources:
            dump.link(dump.node(source, "episode", ""), fact)
        if not sources and time and time in by_time:
            dump.link(by_time[time], fact, inferred=True)
        for end in filter(None, (reading.text(edge, key) for key in ("source_node_uuid", "target_node_uuid"))):
            dump.link(fact, dump.node(end, "entity", ""))
    dump.add_to(reading, "", "Graphiti facts")
