"""How well the review queue finds labels that were spoiled on purpose."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from random import Random

from inspector.core.conversation import Conversation, Findings, LabelSet, Message, Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import TYPES
from inspector.core.text import UNSPACED
from inspector.labels.queue import rank

FAULTS = ("dropped", "shifted", "retyped")
SHARE = 0.05
_WORD = re.compile(f"[^\\W{UNSPACED}]+|\\w")


@dataclass(frozen=True, slots=True)
class Trial:
    """The messages spoiled by each fault, and the first tenth of the queue."""

    spoiled: dict[str, set[int]]
    first: set[int]

    def ids(self, faults: Iterable[str] = FAULTS) -> set[int]:
        return set().union(*(self.spoiled[fault] for fault in faults))

    def found(self, faults: Iterable[str] = FAULTS) -> float:
        ids = self.ids(faults)
        return len(ids & self.first) / (len(ids) or 1)


def as_stored(pairs: Iterable[tuple[Conversation, Findings]]) -> list[Message]:
    """The labelled messages as a workspace would hold them, numbered from 0, with the detector's output."""
    found = [(m, spans) for each, findings in pairs for m, spans in zip(each.messages, findings, strict=True)]
    return [
        replace(message, id=id).with_versions(
            [LabelSet("detector", "", spans or ()), LabelSet("imported", "", message.labels or ())]
        )
        for id, (message, spans) in enumerate(pair for pair in found if pair[0].labels is not None)
    ]


def trial(messages: Sequence[Message], seed: int) -> Trial:
    """A label is a value in a message, with all its occurrences there, so that none is left to give the fault away."""
    random = Random(seed)
    labels: defaultdict[tuple[int, str, str], list[Span]] = defaultdict(list)
    for message in messages:
        for span in message.labels or ():
            labels[message.id, span.text(message.content), span.type].append(span)
    if len(labels) * SHARE < len(FAULTS):
        raise InputError(f"There are too few labels to spoil; name a file with at least {len(FAULTS) / SHARE:.0f}.")
    changed = list(messages)
    spoiled: dict[str, set[int]] = {fault: set() for fault in FAULTS}
    for number, key in enumerate(random.sample(list(labels), round(len(labels) * SHARE))):
        fault, message = FAULTS[number % len(FAULTS)], changed[key[0]]
        kept = [span for span in message.labels or () if span not in labels[key]]
        spans = (*kept, *_spoil(labels[key], message.content, fault, random))
        changed[message.id] = message.with_versions([message.versions[0], LabelSet("imported", "", spans)])
        spoiled[fault].add(message.id)
    return Trial(spoiled, set(list(rank(changed, TYPES))[: len(messages) // 10]))


def _spoil(spans: Sequence[Span], content: str, fault: str, random: Random) -> list[Span]:
    """Half the shifts are by a word and half by 1 to 3 characters; half the new types bring their own level."""
    if fault == "dropped":
        return []
    subtle = random.random() < 0.5
    if fault == "retyped":
        type = random.choice([name for name in TYPES if name != spans[0].type])
        return [replace(span, type=type, level=TYPES[type].level if subtle else span.level) for span in spans]
    step = random.choice((-1, 1)) * (1 if subtle else random.randint(1, 3))
    units = [match.span() for match in (_WORD.finditer(content) if subtle else re.finditer("(?s).", content))]
    return [moved for span in spans if (moved := _moved(span, units, step) or _moved(span, units, -step))]


def _moved(span: Span, units: Sequence[tuple[int, int]], step: int) -> Span | None:
    places = [place + step for place, unit in enumerate(units) if span.overlaps(*unit)]
    if not places or places[0] < 0 or places[-1] >= len(units):
        return None
    return replace(span, start=units[places[0]][0], end=units[places[-1]][1])
