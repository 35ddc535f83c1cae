"""A release: the gold labels, frozen under a name.

A release points to messages and label events. Only forgetting changes those, so only forgetting changes a release.
"""

import json
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from hashlib import sha256
from typing import Any

from inspector.core.conversation import Conversation, Message

SPLITS = ("train", "dev", "test")
MEASURES = {
    "span_f1": "Span F1",
    "kappa_level": "Cohen's kappa, levels",
    "kappa_type": "Cohen's kappa, types",
    "alpha_level": "Krippendorff's alpha, levels",
    "alpha_type": "Krippendorff's alpha, types",
}


@dataclass(frozen=True, slots=True)
class Release:
    """`hash` and `figures` are as they were at the freezing. The figures are numbers only."""

    id: int
    name: str
    author: str
    time: str
    hash: str
    figures: dict[str, Any]


@dataclass(frozen=True)
class Contents:
    """Conversations that hold only their gold messages, each with its one gold label set, and their splits by id."""

    conversations: list[Conversation]
    splits: dict[int, str]

    def of(self, *splits: str) -> list[Conversation]:
        return [each for each in self.conversations if self.splits[each.id] in splits]

    @property
    def messages(self) -> list[Message]:
        return [message for each in self.conversations for message in each.messages]

    def counts(self) -> dict[str, int]:
        return {
            "people": len({each.owner for each in self.conversations}),
            "conversations": len(self.conversations),
            "messages": len(self.messages),
            "spans": sum(len(message.labels or ()) for message in self.messages),
        }

    def checksum(self) -> str:
        """Never shown without a key: a reader of the card could try guesses at what was forgotten since."""
        plain = sha256()
        for each in self.conversations:
            turns = [
                (m.role, m.speaker, m.time, m.audience, m.content, sorted(span.label for span in m.labels or ()))
                for m in each.messages
            ]
            fields = self.splits[each.id], each.owner, each.title, each.uuid, each.extra, turns
            plain.update(json.dumps(fields, sort_keys=True).encode())
        return plain.hexdigest()


@dataclass(frozen=True)
class Leftover:
    """How many real values of each type a message still holds. `position` counts from 1; `message` is its stored id."""

    split: str
    conversation: str
    position: int
    message: int
    types: dict[str, int]


def by_type(left: Iterable[Leftover]) -> dict[str, int]:
    return dict(sum((Counter(each.types) for each in left), Counter[str]()).most_common())
