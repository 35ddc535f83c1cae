"""The memory graph: its nodes, and the links that one message gives it.

The links depend on that message alone, so updating memory a message at a time equals rebuilding it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from hashlib import blake2b
from typing import Literal, NamedTuple

from inspector.core.conversation import Message
from inspector.core.taxonomy import TYPES, Level
from inspector.memory.statements import statements
from inspector.memory.values import person, plain, topic

NodeKind = Literal["episode", "fact", "entity", "reflection"]
KINDS: dict[str, NodeKind] = {"m": "episode", "f": "fact", "e": "entity", "r": "reflection"}
"""A node's id starts with the letter of its kind."""


# What a picture can hold and still be read.
FACTS_DRAWN = 8
SOURCES_DRAWN = 3


class Link(NamedTuple):
    """`node` rests on `source` because of one range of one message."""

    owner_id: int
    node: str
    source: str
    message_id: int
    start: int
    end: int
    by_person: bool
    about: str
    level: str


class Quote(NamedTuple):
    message_id: int
    start: int
    end: int


@dataclass(frozen=True, slots=True)
class Derived:
    """A fact, entity or reflection: how many sources and ranges support it, and the ranges that its text comes from."""

    id: str
    owner_id: int
    about: str
    level: str
    sources: int
    links: int
    quotes: tuple[Quote, ...]


@dataclass(frozen=True, slots=True)
class Node:
    """`about` is an episode's speaker, a fact's or reflection's topic, or an entity's type.

    `value` is what a fact is about, where that is labelled and was asked for: in its `text` it may come last.
    """

    id: str
    kind: NodeKind
    text: str
    about: str
    level: Level
    sources: int = 0
    links: int = 0
    value: str = ""


def episode(message_id: int) -> str:
    return f"m{message_id}"


def _node(owner_id: int, letter: str, key: str) -> str:
    return letter + blake2b(f"{owner_id} {key}".encode(), digest_size=8).hexdigest()


def topic_reflection(owner_id: int, topic: str) -> str:
    return _node(owner_id, "r", f"topic {topic}")


def speaker_entity(owner_id: int, speaker: str) -> str:
    """The entity that a speaker is where a message names them."""
    return _node(owner_id, "e", f"person:{''.join(person(plain(speaker))[1]) or plain(speaker)}")


def values(message: Message, owner_id: int, owner: str) -> dict[str, Quote]:
    """Where the value of each of a message's facts stands. Some, such as "I teach piano", have no labelled one."""
    return {
        _node(owner_id, "f", said.fact): Quote(message.id, said.mentions[0].start, said.mentions[0].end)
        for said in statements(message, message.in_force or (), owner)
        if said.mentions and topic(said.mentions[0].type) == said.topic
    }


def links(message: Message, owner_id: int, owner: str, *, repeats: bool = False) -> Iterator[Link]:
    """The store keeps one for each fact. With `repeats`, they come for every time that the message states it."""
    node = partial(_node, owner_id)

    def link(node: str, source: str, start: int, end: int, about: str, level: Level) -> Link:
        return Link(owner_id, node, source, message.id, start, end, message.role == "user", about, level)

    for said in statements(message, message.in_force or (), owner, repeats=repeats):
        fact = node("f", said.fact)
        level = max((mention.level for mention in said.mentions), default=Level.PL1)
        yield link(fact, episode(message.id), said.start, said.end, said.topic, level)
        yield link(topic_reflection(owner_id, said.topic), fact, said.start, said.end, said.topic, level)
        for mention in {mention.entity: mention for mention in reversed(said.mentions)}.values():
            if mention.level > Level.PL1:
                entity = node("e", mention.entity)
                yield link(entity, fact, mention.start, mention.end, mention.type, mention.level)
                if mention.type in TYPES and TYPES[mention.type].topic == "people":
                    yield link(node("r", f"entity {mention.entity}"), fact, said.start, said.end, entity, level)
