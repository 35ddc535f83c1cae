"""Which labels decide what the cloud gets, when a message has those of several authors.

Text is hidden until somebody who sees its label removes it. So the annotators' sets add up, and a detector's or a
file's label stays until one of them has settled its range. Label sets are always given oldest first.
"""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from inspector.core.conversation import LabelKind, LabelSet, Range, Span


def spans_in_force(versions: Sequence[LabelSet]) -> tuple[Span, ...] | None:
    """None while only blind annotators have read the message, so that nothing of it is sent."""
    if all(version.blind for version in versions):
        return None
    if len(versions) == 1:
        return versions[0].spans
    spans, found = decided(versions), latest(versions, "detector")
    if not found or not (found.pinned or found.settled):
        return spans
    kept = [span for span in spans if not is_within(span, found.settled)]
    return ordered([*kept, *uncovered(found.pinned, kept)])


def decided(versions: Sequence[LabelSet]) -> tuple[Span, ...]:
    """The spans in force before the lists of words to hide always or never have their say."""
    if ruling := latest(versions, "adjudicated"):
        since = _people(versions[versions.index(ruling) + 1 :])
        added = (span for version in since for span in version.spans if (span.start, span.end) not in ruling.settled)
        return ordered([*ruling.spans, *added])
    first = standing(versions)
    unchallenged = first.spans if first else ()
    if not (people := _people(versions)):
        return unchallenged
    spans = [span for version in reversed(people) for span in version.spans]
    return ordered([*spans, *uncovered(unchallenged, spans)])


def standing(versions: Sequence[LabelSet]) -> LabelSet | None:
    """The file's labels, or else the detector's, without those that an annotator has removed or changed.

    None stand after a ruling. The detector's also end with a review by somebody who could see them.
    """
    people, first = _people(versions), latest(versions, "imported")
    if not first and not any(version.reviewed and not version.blind for version in people):
        first = latest(versions, "detector")
    if not first or latest(versions, "adjudicated"):
        return None
    if not (gone := {place for version in people for place in version.settled}):
        return first
    return replace(first, spans=tuple(span for span in first.spans if (span.start, span.end) not in gone))


def settled(versions: Sequence[LabelSet]) -> set[Range]:
    """The ranges on which somebody has decided, and where a value that is labelled elsewhere is therefore let be."""
    deciders = [latest(versions, "adjudicated")]
    if not deciders[0]:
        deciders = [latest(versions, "imported"), *_people(versions)]
    return {place for version in (*deciders, latest(versions, "detector")) if version for place in version.settled}


def latest(versions: Sequence[LabelSet], kind: LabelKind) -> LabelSet | None:
    return next((version for version in reversed(versions) if version.kind == kind), None)


def uncovered(spans: Iterable[Span], others: Sequence[Span]) -> list[Span]:
    """The spans that lie within none of the others of their level or above."""
    labels = {other.label for other in others}
    return [
        span
        for span in spans
        if span.label not in labels
        and not any(o.start <= span.start and span.end <= o.end and o.level >= span.level for o in others)
    ]


def is_within(span: Span, ranges: Iterable[Range]) -> bool:
    return any(start <= span.start and span.end <= end for start, end in ranges)


def ordered(spans: Sequence[Span]) -> tuple[Span, ...]:
    """Each label once, as it is first given, with outer ones before those inside them."""
    first: dict[object, Span] = {}
    for span in spans:
        first.setdefault(span.label, span)
    return tuple(sorted(first.values(), key=lambda span: (span.start, -span.end)))


def _people(versions: Sequence[LabelSet]) -> list[LabelSet]:
    return list({version.author: version for version in versions if version.kind == "person"}.values())


def same(one: Iterable[Span], other: Iterable[Span]) -> bool:
    """Whether they are the same labels, whoever found them."""
    return {span.label for span in one} == {span.label for span in other}
