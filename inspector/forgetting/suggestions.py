"""What a request in a person's own words, such as "my diabetes", may mean."""

import re
from collections import Counter
from dataclasses import dataclass

from inspector.core.conversation import Message, Range
from inspector.core.taxonomy import Level
from inspector.core.text import fold, language, spellings
from inspector.memory.values import gist, plain, telling, topic
from inspector.store import Store

_MOST = 30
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
class Suggestions:
    """The best matches. Each message comes with the place where it holds one."""

    values: list[Value]
    messages: list[tuple[Message, Range]]


def _terms(text: str) -> set[str]:
    """Stems, and the pairs of characters in Chinese."""
    words = telling(plain(text))
    pairs = {word[i : i + 2] for word in words if language(word) == "zh" for i in range(len(word) - 1)}
    return pairs | {gist(word) for word in words if language(word) != "zh"}


def suggest(store: Store, owner_id: int, description: str) -> Suggestions:
    """The owner's values that share words with the description, or whose type or topic it names, and their messages."""
    description = _ASKING.sub(" ", plain(description))
    wanted = _terms(description)
    theirs = [info.id for info in store.conversations.of_owner(owner_id)]
    scores: Counter[Value] = Counter()
    for text, type, level, count in store.labels.values(owner_id):
        by_type = len(wanted & _terms(type)) or 0.5 * bool(wanted & _terms(topic(type)))
        scores[Value(text, type, level, count)] = int(4 * len(wanted & _terms(text)) + 2 * by_type)
    values = list({fold(value.text): value for value, _ in reversed((+scores).most_common(_MOST))}.values())[::-1]

    words = [word for word in telling(description) if fold(word) not in {fold(value.text) for value in values}]
    found: dict[int, tuple[Message, Range]] = {}
    for text in [*(value.text for value in values), *words]:
        messages = store.conversations.messages(store.conversations.holding(text, theirs)[: 10 * _MOST])
        holding = [(message, place) for message in messages if (place := next(spellings(text, message.content), None))]
        found = {message.id: (message, place) for message, place in holding} | found
        if holding and text in words:
            values.append(Value(text, "", None, len(holding)))
    return Suggestions(values, [found[id] for id in sorted(found)][:_MOST])
