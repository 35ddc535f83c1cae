"""What a test file wants hidden and kept, and where a detector's findings fall short of it."""

import hashlib
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from statistics import fmean
from typing import Any, Literal, NamedTuple

from inspector.core.conversation import Conversation, Findings, Message, Span
from inspector.core.errors import InputError
from inspector.core.scores import Pair
from inspector.core.taxonomy import Level

Outcome = Literal["leak", "too low", "over-masking"]
EVERYDAY_FIGURES = ("hidden", "hidden_en_zh", "hidden_other", "secrets_at_pl4", "kept", "harmless_untouched")


class Place(NamedTuple):
    """A range of a conversation's message, with the level at which it should be hidden."""

    message: int
    start: int
    end: int
    level: Level = Level.PL1


@dataclass(frozen=True)
class Expected:
    """Each value in `hide` where it first stands, and each in `keep` everywhere: it is kept if one of those is."""

    hide: list[Place]
    keep: list[list[Place]]
    language: str = ""
    is_listed: bool = False


@dataclass(frozen=True)
class Fault:
    outcome: Outcome
    conversation: int
    place: Place
    content: str

    @property
    def id(self) -> str:
        """It stays the same when messages are added to the file or reordered, and quotes nothing."""
        described = f"{self.outcome} {self.place.start} {self.place.end} {self.content}"
        return hashlib.sha256(described.encode()).hexdigest()[:16]


def listed(conversation: Conversation, record: dict[str, Any]) -> Expected:
    """From a record's `hide`, a list of [text, level], and `keep`, a list of texts."""

    def places(value: str) -> list[Place]:
        messages = enumerate(conversation.messages)
        found = [Place(at, *seen.span()) for at, m in messages for seen in re.finditer(re.escape(value), m.content)]
        if not (found and value.strip()):
            raise InputError('a text under "hide" or "keep" is not in the message; copy it exactly')
        return found

    match record.get("hide", []), record.get("keep", []):
        case list(hide), list(keep) if all(map(_is_pair, hide)) and all(isinstance(each, str) for each in keep):
            hidden = [places(value)[0]._replace(level=Level.parse(level)) for value, level in hide]
            return Expected(hidden, list(map(places, keep)), str(record.get("lang", "")), is_listed=True)
    raise InputError('"hide" or "keep" has the wrong shape; write "hide": [["Ana", "PL2"]], "keep": ["Redis"]')


def _is_pair(item: object) -> bool:
    return isinstance(item, list) and len(item) == 2 and isinstance(item[0], str)


def labelled(conversation: Conversation) -> Expected:
    spans = ((at, span) for at, message in enumerate(conversation.messages) for span in message.labels or ())
    return Expected([Place(at, each.start, each.end, each.level) for at, each in spans if each.level > Level.PL1], [])


class _Levels:
    """The level at which each character of a conversation is hidden."""

    def __init__(self, messages: Sequence[Message], findings: Findings) -> None:
        self._messages = messages
        self._levels = [[Level.PL1] * len(message.content) for message in messages]
        for levels, spans in zip(self._levels, findings, strict=True):
            for span in sorted(spans or (), key=lambda span: span.level):
                levels[span.start : span.end] = [span.level] * (span.end - span.start)

    def lowest(self, place: Place) -> Level:
        """Among its letters and digits."""
        levels, content = self._levels[place.message], self._messages[place.message].content
        return min((levels[at] for at in range(place.start, place.end) if content[at].isalnum()), default=Level.PL4)

    def is_clear(self, place: Place) -> bool:
        return max(self._levels[place.message][place.start : place.end]) is Level.PL1


def everyday_figures(pairs: Sequence[Pair], expected: Sequence[Expected]) -> dict[str, float]:
    """In percent, as docs/figures.md defines them. One that the file has no case of is left out."""
    marks: defaultdict[str, list[bool]] = defaultdict(list)
    for (conversation, findings), wanted in zip(pairs, expected, strict=True):
        levels = _Levels(conversation.messages, findings)
        by_language = ["hidden_en_zh" if wanted.language in ("en", "zh") else "hidden_other"] if wanted.language else []
        for place in wanted.hide:
            for name in ("hidden", *by_language):
                marks[name].append(levels.lowest(place) > Level.PL1)
            if place.level is Level.PL4:
                marks["secrets_at_pl4"].append(levels.lowest(place) is Level.PL4)
        marks["kept"] += (any(map(levels.is_clear, places)) for places in wanted.keep)
        if not wanted.hide:
            marks["harmless_untouched"].append(not any(_hiding(findings)))
    return {name: round(100 * fmean(marks[name]), 1) for name in EVERYDAY_FIGURES if marks[name]}


def faults(pairs: Sequence[Pair], expected: Sequence[Expected]) -> Iterator[Fault]:
    for number, ((conversation, findings), wanted) in enumerate(zip(pairs, expected, strict=True)):
        for outcome, place in _faults(conversation.messages, findings, wanted):
            yield Fault(outcome, number, place, conversation.messages[place.message].content)


def _faults(messages: Sequence[Message], findings: Findings, wanted: Expected) -> Iterator[tuple[Outcome, Place]]:
    """Lists name only some of what is harmless, while labels name all that is not."""
    levels = _Levels(messages, findings)
    for place in wanted.hide:
        if (lowest := levels.lowest(place)) is Level.PL1:
            yield "leak", place
        elif lowest < place.level is Level.PL4:
            yield "too low", place
    lost = [places[0] for places in wanted.keep if not any(map(levels.is_clear, places))]
    yield from (("over-masking", place) for place in lost)
    for at, span in _hiding(findings):
        if (labels := messages[at].labels) is None:
            is_harmless = wanted.is_listed and not (wanted.hide or lost)
        else:
            is_harmless = not any(each.level > Level.PL1 and each.overlaps(span.start, span.end) for each in labels)
        if is_harmless:
            yield "over-masking", Place(at, span.start, span.end)


def _hiding(findings: Findings) -> Iterator[tuple[int, Span]]:
    return ((at, span) for at, spans in enumerate(findings) for span in spans or () if span.level > Level.PL1)
