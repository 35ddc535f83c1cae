"""Why a message deserves a look. A reason's weight is roughly the chance that a label is wrong there."""

import math
import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import chain, pairwise
from typing import Literal

from inspector.core.conversation import Message, Span
from inspector.core.taxonomy import PrivacyType
from inspector.core.text import is_word
from inspector.labels.survey import Survey, claim, second_opinion

Why = Literal["unsure", "rules", "missing", "type", "edges", "level", "model"]
Types = Mapping[str, PrivacyType]
_SURE = 0.8
_WORTH_SAYING = 0.03
_SEPARATORS = ",;:，。；：、"


@dataclass(frozen=True, slots=True)
class Reason:
    """It holds no text. `instead` is the type or level that the evidence suggests, from `count` other messages."""

    why: Why
    start: int
    end: int
    weight: float
    instead: str = ""
    count: int = 0


def reasons(message: Message, survey: Survey, types: Types) -> list[Reason]:
    """The weightiest first, and of each kind one for each value."""
    found = chain(
        _doubts(message, survey),
        _values(message, survey, types),
        _shapes(message, survey, types),
        _contradictions(message, survey, types),
    )
    kept: dict[tuple[Why, str], Reason] = {}
    for reason in sorted(found, key=lambda reason: -reason.weight):
        if reason.weight >= _WORTH_SAYING:
            kept.setdefault((reason.why, message.content[reason.start : reason.end]), reason)
    return list(kept.values())


def _doubts(message: Message, survey: Survey) -> Iterator[Reason]:
    """What the detector was unsure of, or at odds with itself about, where its word still stands."""
    found = message.version("detector")
    if not found or found.spans != message.labels:
        return
    for span in found.spans:
        if span.source == "tagger":
            if span.score < _SURE:
                yield Reason("unsure", span.start, span.end, min(0.5, 1 - span.score))
            if (ruled := survey.ruled.get(span.text(message.content), span.type)) != span.type:
                yield Reason("rules", span.start, span.end, 0.5, ruled)
    # Where the two claimed the same text at different levels, merging left their spans side by side.
    for left, right in pairwise(found.spans):
        rule, other = (left, right) if left.source.startswith("rule") else (right, left)
        at_odds = rule.source.startswith("rule") and other.source == "tagger" and rule.level != other.level
        if at_odds and not message.content[left.end : right.start].strip():
            yield Reason("rules", left.start, right.end, 0.4, rule.type)


def _values(message: Message, survey: Survey, types: Types) -> Iterator[Reason]:
    """Values that are labelled otherwise in other messages."""
    content, labels = message.content, message.labels or ()
    here = {span.text(content) for span in labels}
    bare = set(survey.unlabelled(message))
    for value, start, end in survey.occurrences(content) if message.labels is not None else ():
        [(usual, _)] = survey.types[value].most_common(1)
        count = survey.types[value].total() - (value in here)
        touching = [span for span in labels if span.overlaps(start, end)]
        if not count or any((span.start, span.end) == (start, end) for span in touching):
            continue
        rate = count / (count + max(0, survey.bare[value] - 1) + 1.5)
        odd = [span for span in touching if survey.types[span.text(content)].total() == 1 and span.type == usual]
        if not touching:
            yield Reason("missing", start, end, rate**2 * (0.2 if value in here else 1), usual, count)
        elif odd and (value, start, end) in bare:
            yield Reason("edges", start, end, rate * (1 if _crosses(odd[0], start, end) else 0.15), usual, count)
    for span in labels:
        counts = survey.types[span.text(content)]
        usual, count = counts.most_common(1)[0]
        if count == counts[span.type]:  # A tie: either may be the wrong one.
            usual, count = next(((t, n) for t, n in counts.most_common(2) if t != span.type), (usual, 0))
        if count:
            odds = count / (count + 0.5) / counts[span.type] ** 2 / (len(counts) - 1)
            yield Reason("type", span.start, span.end, odds * _surprise(span.type, usual, survey, types), usual, count)


def _shapes(message: Message, survey: Survey, types: Types) -> Iterator[Reason]:
    """Labels that look wrong by themselves."""
    content = message.content
    for span in message.labels or ():
        value = span.text(content)
        if span.type in types and span.level != (usual := types[span.type].level):
            # A level that the team gives this type time and again is their convention.
            yield Reason("level", span.start, span.end, 0.9 / max(1, survey.levels[span.type][span.level] / 2), usual)
        ragged = value != value.strip().strip(_SEPARATORS) or _unbalanced(value)
        if ragged or not is_word(content, span.start, span.end):
            yield Reason("edges", span.start, span.end, 0.8 / survey.types[value].total())


def _contradictions(message: Message, survey: Survey, types: Types) -> Iterator[Reason]:
    """The detector against the labels, trusted as far as its like findings are borne out elsewhere."""
    content, labels = message.content, message.labels or ()
    for found in second_opinion(message):
        outcomes = survey.outcomes[claim(found)]
        touching = [span for span in labels if span.overlaps(found.start, found.end)]
        same = [span for span in touching if (span.start, span.end) == (found.start, found.end)]
        if not touching:
            trust = (outcomes["same"] + outcomes["near"] + found.score) / (outcomes.total() + 1)
            value = found.text(content)
            weight = 0.7 * trust**6 / (1 + survey.bare[value] / 2 if survey.bare[value] > 1 else 1)
        elif any(span.type == found.type for span in same):
            continue
        elif same:
            seen = survey.labelled_as[found.type]
            trust = (seen[found.type] + found.score) / (seen.total() + 1)
            weight = trust * _surprise(same[0].type, found.type, survey, types) / _support(same[0], content, survey)
        else:
            span = touching[0]
            exact = (outcomes["same"] + found.score) / (outcomes["same"] + outcomes["near"] + 1)
            weight = exact * (1 if _crosses(span, found.start, found.end) else 0.05) / _support(span, content, survey)
        yield Reason("model", found.start, found.end, weight * found.score, found.type)


def _support(span: Span, content: str, survey: Survey) -> int:
    return survey.types[span.text(content)][span.type] ** 2


def _surprise(type: str, expected: str, survey: Survey, types: Types) -> float:
    """1 for unrelated types. Less for two of one topic, and the more often one is taken for the other."""
    related = type in types and expected in types and types[type].topic == types[expected].topic
    mistaken = survey.labelled_as[expected][type] + survey.labelled_as[type][expected]
    return (0.4 if related else 1) / math.sqrt(max(1, mistaken - 1))


def _crosses(span: Span, start: int, end: int) -> bool:
    """Whether both ends lie to the same side of the range's, as after a slip."""
    return (span.start - start) * (span.end - end) > 0


def _unbalanced(value: str) -> bool:
    kinds = [unicodedata.category(char) for char in value if not char.isalnum()]
    return kinds.count("Ps") != kinds.count("Pe")
