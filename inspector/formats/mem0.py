"""What Mem0's `get_all()` returns. No memory points to its source, so sources are inferred from who wrote and when."""

from collections import defaultdict
from typing import Any

from inspector.core.conversation import ROLES, Message
from inspector.formats.dumps import Dump
from inspector.formats.reading import Reading


def is_memory(record: object) -> bool:
    return isinstance(record, dict) and "memory" in record


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("results"), list) and all(map(is_memory, record["results"][:1]))


def read(record: dict[str, Any], reading: Reading) -> None:
    by_user = defaultdict(list)
    for memory in reading.messages(record, "results"):
        if reading.text(memory, "memory").strip():
            by_user[reading.text(memory, "user_id")].append(memory)
        else:
            reading.note("Messages without text, skipped")
    relations = reading.objects(record, "relations")
    if len(by_user) != 1:
        reading.note("Relations that belong to no single user, skipped", len(relations))
    for user, memories in by_user.items():
        dump, entities = Dump(), dict[str, str]()
        sources: dict[tuple[str, ...], str] = {}
        for memory in sorted(memories, key=reading.time):
            role = ROLES.get(reading.text(memory, "role", "attributed_to"), "user")
            actor, time = reading.text(memory, "actor_id"), reading.time(memory)
            message = Message(role, reading.text(memory, "memory"), actor if role == "user" else "", time)
            fact = dump.said(reading.text(memory, "id"), "fact", message)
            source = (run,) if (run := reading.text(memory, "run_id")) else (user, time[:19])
            dump.link(
                dump.node(sources.setdefault(source, f"source {len(sources) + 1}"), "episode", ""), fact, inferred=True
            )
            if name := actor or user:
                dump.link(fact, dump.node(entities.setdefault(name, f"entity {len(entities) + 1}"), "entity", name))
        for relation in relations if len(by_user) == 1 else ():
            ends = reading.text(relation, "source"), reading.text(relation, "target", "destination")
            words = f"{ends[0]} {reading.text(relation, 'relationship')} {ends[1]}".replace("_", " ")
            fact = dump.said("", "fact", Message("tool", words))
            for name in ends:
                dump.link(fact, dump.node(entities.setdefault(name, f"entity {len(entities) + 1}"), "entity", name))
        dump.add_to(reading, user, "Mem0 memories")
