"""From one message to the links that it gives the memory graph.

The links depend on that message alone, so updating memory a message at a time equals rebuilding it.
"""

from collections.abc import Iterator
from hashlib import blake2b
from typing import Literal

from inspector.core.conversation import Message
from inspector.core.taxonomy import TYPES, Level
from inspector.memory.statements import statements
from inspector.store.links import Link

NodeKind = Literal["episode", "fact", "entity", "reflection"]
KINDS: dict[str, NodeKind] = {"m": "episode", "f": "fact", "e": "entity", "r": "reflection"}
"""A node's id starts with the letter of its kind."""


def episode(message_id: int) -> str:
    return f"m{message_id}"


def links(message: Message, owner_id: int, owner: str) -> Iterator[Link]:
    def node(letter: str, key: str) -> str:
        return letter + blake2b(f"{owner_id} {key}".encode(), digest_size=8).hexdigest()

    def link(node: str, source: str, start: int, end: int, about: str, level: Level) -> Link:
        return Link(owner_id, node, source, message.id, start, end, message.role == "user", about, level)

    for said in statements(message, message.labels or (), owner):
        fact = node("f", said.fact)
        level = max((mention.level for mention in said.mentions), default=Level.PL1)
        yield link(fact, episode(message.id), said.start, said.end, said.topic, level)
        yield link(node("r", f"topic {said.topic}"), fact, said.start, said.end, said.topic, level)
        for mention in {mention.entity: mention for mention in reversed(said.mentions)}.values():
            if mention.level > Level.PL1:
                entity = node("e", mention.entity)
                yield link(entity, fact, mention.start, mention.end, mention.type, mention.level)
                if mention.type in TYPES and TYPES[mention.type].topic == "people":
                    yield link(node("r", f"entity {mention.entity}"), fact, said.start, said.end, entity, level)
