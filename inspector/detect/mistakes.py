"""A detector's spans set against the labels, one by one. Preferences (PL1) count on neither side."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any, Literal, get_args

from inspector.core.conversation import Message, Span
from inspector.core.scores import Pair
from inspector.core.taxonomy import Level
from inspector.core.text import language

Outcome = Literal["missed", "spurious", "boundary", "type", "level", "correct"]
By = Literal["level", "type", "language"]
OUTCOMES: tuple[Outcome, ...] = get_args(Outcome)


@dataclass(frozen=True, slots=True)
class Case:
    """A label, what was found, or the two together. Each span is in one case."""

    message: Message
    language: str
    outcome: Outcome
    label: Span | None
    found: Span | None

    @property
    def span(self) -> Span:
        span = self.label or self.found
        assert span
        return span

    def sides(self, by: By) -> tuple[str, str]:
        """The label's and the found span's level, type or language; empty for the one that is not there."""
        label, found = (
            "" if span is None else self.language if by == "language" else str(getattr(span, by))
            for span in (self.label, self.found)
        )
        return label, found


def private(spans: Iterable[Span] | None) -> list[Span]:
    return [span for span in spans or () if span.level > Level.PL1]


def cases(message: Message, labels: Sequence[Span], found: Sequence[Span]) -> Iterator[Case]:
    """Spans pair up by how much they overlap. One that is left over but overlaps another has the wrong boundary."""
    tongue = language(message.content)
    touching = [(label, span) for label in labels for span in found if label.overlaps(span.start, span.end)]
    free_labels, free_found = dict.fromkeys(labels), dict.fromkeys(found)
    for label, span in sorted(touching, key=_fit, reverse=True):
        if label in free_labels and span in free_found:
            del free_labels[label], free_found[span]
            yield Case(message, tongue, _outcome(label, span), label, span)
    touched_labels, touched_found = {label for label, _ in touching}, {span for _, span in touching}
    for label in free_labels:
        yield Case(message, tongue, "boundary" if label in touched_labels else "missed", label, None)
    for span in free_found:
        yield Case(message, tongue, "boundary" if span in touched_found else "spurious", None, span)


def _fit(pair: tuple[Span, Span]) -> tuple[float, bool]:
    a, b = pair
    return (min(a.end, b.end) - max(a.start, b.start)) / (max(a.end, b.end) - min(a.start, b.start)), a.label == b.label


def _outcome(label: Span, found: Span) -> Outcome:
    if (label.start, label.end) != (found.start, found.end):
        return "boundary"
    return "level" if label.level != found.level else "type" if label.type != found.type else "correct"


def judge(pairs: Iterable[Pair]) -> list[Case]:
    """The cases of every labelled message: PL4 first, and within a level the misses first."""
    judged = [
        case
        for conversation, findings in pairs
        for message, found in zip(conversation.messages, findings, strict=True)
        if message.labels is not None
        for case in cases(message, private(message.labels), private(found))
    ]
    judged.sort(key=lambda case: OUTCOMES.index(case.outcome))
    return sorted(judged, key=lambda case: case.span.level, reverse=True)


def summary(judged: Sequence[Case]) -> dict[str, Any]:
    """How many cases had each outcome, and the rates by level, type and language."""
    outcomes = Counter(case.outcome for case in judged)
    return {
        "outcomes": {outcome: outcomes[outcome] for outcome in OUTCOMES},
        "by": {by: rates(judged, by) for by in get_args(By)},
    }


def rates(judged: Sequence[Case], by: By) -> list[dict[str, Any]]:
    """Precision, recall and F1 in percent, where only the exact boundary, type and level count. None stands for 0/0."""
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for case in judged:
        label, found = case.sides(by)
        counts[label].update(labels=1, correct=case.outcome == "correct")
        counts[found].update(found=1)
    counts.pop("", None)
    names = sorted(counts, reverse=True) if by == "level" else sorted(counts, key=lambda n: (-counts[n]["labels"], n))
    return [_rates(name, counts[name]["labels"], counts[name]["found"], counts[name]["correct"]) for name in names]


def _rates(name: str, labels: int, found: int, correct: int) -> dict[str, Any]:
    wholes = {"precision": found, "recall": labels, "f1": (labels + found) / 2}
    shares = {rate: round(100 * correct / whole, 1) if whole else None for rate, whole in wholes.items()}
    return {"name": name, "labels": labels, "found": found} | shares


def confusion(judged: Sequence[Case], by: By) -> Counter[tuple[str, str]]:
    """How often a label of one level or type was found as another, whatever the boundary."""
    return Counter(case.sides(by) for case in judged)
