"""What a request in a person's own words, such as "my diabetes", may mean."""

import re
from collections import Counter
from collections.abc import Container
from dataclasses import dataclass
from typing import Literal

from inspector.core.conversation import Message, Range
from inspector.core.cutting import MARK
from inspector.core.matcher import spellings
from inspector.core.taxonomy import Level
from inspector.core.text import fold, language
from inspector.memory.topics import Named, named
from inspector.memory.values import gist, plain, telling, topic
from inspector.store import Store

_ASKING = re.compile(
    r"\b(?:forget|delete|remove|erase|please|everything|anything|about)\b|忘[记掉了]?|删除|删掉|关于|所有|一切|请"
)


@dataclass(frozen=True, slots=True)
class Value:
    """`level` is None for words of the request that nobody has labelled."""

    text: str
    type: str
    level: Level | None
    count: int


@dataclass(frozen=True, slots=True)
class Group:
    """A whole topic or type. Its facts (`nodes`) and its `values` go together: a value left would be a fact again."""

    kind: Literal["topic", "type"]
    name: str
    nodes: tuple[str, ...]
    values: tuple[str, ...]


@dataclass(frozen=True, slots=True)
class Suggestions:
    """All matches, the best values first. Each message comes with the place where it holds one."""

    values: list[Value]
    messages: list[tuple[Message, Range]]
    groups: list[Group]


def _terms(text: str) -> set[str]:
    """Stems, and the pairs of characters in Chinese."""
    words = telling(plain(text))
    pairs = {word[i : i + 2] for word in words if language(word) == "zh" for i in range(len(word) - 1)}
    return pairs | {gist(word) for word in words if language(word) != "zh"}


def suggest(store: Store, owner_id: int, description: str) -> Suggestions:
    """The topics and types that the description names, all their values, and the values that share words with it."""
    description = _ASKING.sub(" ", plain(description))
    wanted, meant = _terms(description), named(description)
    labelled = [Value(*row) for row in store.labels.values(owner_id) if fold(row[0].replace(MARK, ""))]
    groups = _groups(store, owner_id, meant, labelled)
    grouped = {text for group in groups for text in group.values}
    scores: Counter[Value] = Counter()
    for value in labelled:
        scores[value] = 4 * len(wanted & _terms(value.text)) + 2 * len(wanted & _terms(value.type))
        scores[value] += value.text in grouped
    best: dict[str, Value] = {}
    for value, _ in (+scores).most_common():
        best.setdefault(fold(value.text), value)

    words = [word for word in telling(meant.rest) if fold(word) not in best]
    texts = [*(value.text for value in best.values()), *words]
    holding = store.conversations.holding_any(texts, (info.id for info in store.conversations.of_owner(owner_id)))
    messages: list[tuple[Message, Range]] = []
    counts: Counter[str] = Counter()
    for message in store.conversations.messages(holding):
        places = {
            text: place for text in holding[message.id] if (place := next(iter(spellings(text, message.content)), None))
        }
        counts.update(places.keys())
        if places:
            messages.append((message, next(iter(places.values()))))
    unlabelled = [Value(word, "", None, counts[word]) for word in words if counts[word]]
    return Suggestions([*best.values(), *unlabelled], messages, groups)


def _groups(store: Store, owner_id: int, meant: Named, labelled: list[Value]) -> list[Group]:
    """A named topic is offered whole, and type by type."""

    def values(types: Container[str]) -> tuple[str, ...]:
        return tuple(dict.fromkeys(value.text for value in labelled if value.type in types))

    groups, types = [], sorted({value.type for value in labelled})
    for name in sorted(meant.topics):
        facts = store.links.facts_about(owner_id, name)
        groups.append(Group("topic", name, tuple(facts), values({type for type in types if topic(type) == name})))
    for type in types:
        if type in meant.types or topic(type) in meant.topics:
            groups.append(Group("type", type, tuple(store.links.facts_about(owner_id, type)), values({type})))
    return [group for group in groups if group.nodes or group.values]
