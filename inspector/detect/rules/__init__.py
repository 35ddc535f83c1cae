"""The detector that needs no model. Each family of rules is a table, and a new rule is one row; see docs/rules.md."""

from collections.abc import Iterator
from dataclasses import dataclass

from inspector.core.conversation import Conversation, Findings, Span
from inspector.core.progress import Advance
from inspector.core.taxonomy import TYPES
from inspector.detect.merge import settle
from inspector.detect.rules import codes, contact, documents, money, network, passwords, places, preferences, secrets
from inspector.detect.rules.engine import Reading, Rulebook
from inspector.detect.rules.names import Names
from inspector.detect.rules.rule import Attempt, Named

__all__ = ["NearMiss", "RuleDetector", "candidates", "near_misses"]

_RULES = Rulebook(
    *contact.RULES,
    *places.RULES,
    *documents.RULES,
    *money.RULES,
    *network.RULES,
    *codes.RULES,
    *passwords.RULES,
    *secrets.RULES,
    *preferences.RULES,
)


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
    names = Names(conversation)
    requested: list[Named] = []
    found = []
    for message in conversation.messages:
        reading = Reading(message.content, _RULES)
        by_person = message.role == "user"
        attempts = reading.attempts(by_person=by_person, requested=requested if by_person else ())
        spans = list(_spans(reading, attempts))
        spans += names.find(message.content)
        found.append(sorted(dict.fromkeys(spans), key=lambda span: span.start))
        if by_person:
            requested = []
        elif message.role == "assistant":
            requested = reading.requests()
        if advance:
            advance(1)
    return found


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


def _spans(reading: Reading, attempts: Iterator[Attempt]) -> Iterator[Span]:
    for rule, start, end, score, reason, failed in attempts:
        if not failed:
            first, last = reading.folded.original(start, end)
            yield Span(first, last, rule.type, TYPES[rule.type].level, score, f"rule:{rule.name}", reason)
