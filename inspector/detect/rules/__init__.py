"""The detector that needs no model. Each family of rules is a table, and a new rule is one row; see docs/rules.md."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

from inspector.core.conversation import Conversation, Findings, Span
from inspector.core.escapes import Unescaped
from inspector.core.progress import Advance
from inspector.core.taxonomy import TYPES
from inspector.detect.merge import settle
from inspector.detect.rules import (
    codes,
    contact,
    documents,
    money,
    network,
    passwords,
    places,
    preferences,
    secrets,
    spoken,
)
from inspector.detect.rules.engine import Reading, Rulebook
from inspector.detect.rules.names import Names
from inspector.detect.rules.rule import Named

__all__ = ["NearMiss", "RuleDetector", "asks_for_a_value", "candidates", "each_message", "near_misses"]

_RULES = Rulebook(
    *contact.RULES,
    *places.RULES,
    *documents.RULES,
    *money.RULES,
    *network.RULES,
    *codes.RULES,
    *passwords.RULES,
    *secrets.RULES,
    *spoken.RULES,
    *preferences.RULES,
)
_SPOKEN_RULES = Rulebook(spoken.SAID_NUMBER)


@dataclass(frozen=True)
class NearMiss:
    """A rule that almost fired on a range, and a sentence on what stopped it."""

    rule: str
    start: int
    end: int
    failed: str


class RuleDetector:
    """Finds what has a shape, a checksum or a naming context, and the speakers' own names."""

    name = "rules"

    def __call__(self, conversation: Conversation, advance: Advance | None = None) -> Findings:
        return settle(conversation, candidates(conversation, advance))


def candidates(conversation: Conversation, advance: Advance | None = None) -> list[list[Span]]:
    """Every rule hit in each message, before overlaps are resolved."""
    found = []
    for spans in each_message(conversation):
        found.append(spans)
        if advance:
            advance(1)
    return found


def each_message(conversation: Conversation) -> Iterator[list[Span]]:
    names = Names(conversation)
    requested: list[Named] = []
    for message in conversation.messages:
        reading, by_person = Reading(message.content, _RULES), message.role == "user"
        spans = _in_every_form(reading, partial(_found, names, by_person, requested if by_person else ()))
        yield sorted(dict.fromkeys(spans), key=lambda span: span.start)
        if by_person:
            requested = []
        elif message.role == "assistant":
            requested = reading.requests()


def asks_for_a_value(text: str) -> bool:
    """Whether an assistant that says this makes the rules read the answer differently, as "What is your PIN?" does."""
    return bool(Reading(text, _RULES).requests())


def near_misses(text: str, start: int, end: int) -> list[NearMiss]:
    """The rules that touched the range but failed a check, or whose context word found no value there."""
    reading = Reading(text, _RULES)
    misses, fired = [], set()
    for attempt in reading.attempts():
        first, last = reading.folded.original(attempt.start, attempt.end)
        if first < end and start < last:
            if attempt.failed:
                misses.append(NearMiss(attempt.rule.name, first, last, attempt.failed))
            else:
                fired.add(attempt.rule.name)
    return [miss for miss in dict.fromkeys(misses) if miss.rule not in fired]


def _in_every_form(reading: Reading, find: Callable[[Reading], list[Span]]) -> Iterator[Span]:
    """In the text as it stands, as it reads through its escapes, and with its spoken numbers in digits."""
    unescaped = Unescaped(reading.content)
    yield from (span for span in find(reading) if unescaped.whole(span.start, span.end) == (span.start, span.end))
    spans = find(Reading(unescaped.plain, _RULES)) if unescaped.plain != reading.content else []
    if (said := spoken.in_digits(unescaped.plain)).after:
        for span in (*find(Reading(said.text, _RULES)), *find(Reading(said.text, _SPOKEN_RULES))):
            start, end = said.back(span.start, span.end)
            if said.source[start:end] != span.text(said.text):
                spans.append(span.moved(start, end))
    yield from (span.moved(*unescaped.original(span.start, span.end)) for span in spans)


def _found(names: Names, by_person: bool, requested: Sequence[Named], reading: Reading) -> list[Span]:
    spans = list(names.find(reading.content))
    for rule, start, end, score, reason, failed in reading.attempts(by_person=by_person, requested=requested):
        if not failed:
            first, last = reading.folded.original(start, end)
            spans.append(Span(first, last, rule.type, TYPES[rule.type].level, score, f"rule:{rule.name}", reason))
    return spans
