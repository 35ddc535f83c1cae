"""A dump of a LangGraph store, in which LangMem keeps its memories: items with a namespace, a key and a value.

They come as `Item.dict()` gives them, under "items" as the LangGraph server does, or as rows of the table `store`.
"""

import json
from collections import defaultdict
from contextlib import suppress
from typing import Any

from inspector.core.conversation import Message
from inspector.core.fields import langmem_text
from inspector.formats.dumps import Dump
from inspector.formats.reading import Reading, Unreadable


def is_item(record: object) -> bool:
    return (
        isinstance(record, dict) and record.keys() >= {"key", "value"} and bool(record.keys() & {"namespace", "prefix"})
    )


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("items"), list) and any(map(is_item, record["items"][:1]))


def read(record: dict[str, Any], reading: Reading) -> None:
    """Each namespace becomes a conversation."""
    by_namespace = defaultdict(list)
    for item in reading.messages(record, "items"):
        if not is_item(item):
            raise Unreadable('this item lacks its "namespace", "key" or "value"; export the store again')
        if text := reading.clean(_text(reading.kept(item["value"]))).strip():
            message = Message("user", text, time=reading.time(item))
            by_namespace[_namespace(item, reading)].append((reading.text(item, "key"), message))
        else:
            reading.note("Messages without text, skipped")
    for namespace, items in by_namespace.items():
        dump = Dump()
        source = dump.node("namespace", "episode", "/".join(namespace))
        for key, message in sorted(items, key=lambda item: item[1].time):
            dump.link(source, dump.said("/".join([*namespace, key]), "fact", message))
        dump.add_to(reading, _owner(namespace, reading), f"LangMem: {'/'.join(namespace)}")


def _text(value: Any) -> str:
    """A table's row has the value as JSON text."""
    if isinstance(value, str):
        with suppress(ValueError, RecursionError):
            value = json.loads(value)
    return langmem_text(value if isinstance(value, dict) else {"content": value})


def _namespace(item: dict[str, Any], reading: Reading) -> tuple[str, ...]:
    key = "namespace" if "namespace" in item else "prefix"
    return tuple(reading.text(item, key).split(".")) if isinstance(item[key], str) else reading.names(item, key)


def _owner(namespace: tuple[str, ...], reading: Reading) -> str:
    """Only LangMem's default namespace says which label is the user. Any other is its own owner, so no two merge."""
    is_default = len(namespace) > 1 and namespace[0] == "memories"
    return namespace[1] if is_default else reading.owner or "/".join(namespace)
