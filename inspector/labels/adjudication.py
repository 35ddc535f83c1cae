"""Making one gold set of several annotators' labels. Only another ruling changes a ruling."""

from collections.abc import Sequence
from dataclasses import replace
from zlib import crc32

from inspector.core.conversation import LabelSet, Message
from inspector.core.errors import InputError
from inspector.core.in_force import ordered, standing, uncovered
from inspector.labels.comparing import compare, people
from inspector.labels.gold import gold


def objections(message: Message) -> list[LabelSet]:
    """The labels that annotators gave after the ruling, and that differ from it."""
    ruling = message.version("adjudicated")
    if not ruling:
        return []
    later = message.versions[message.versions.index(ruling) + 1 :]
    return [version for version in people(message) if version in later and compare([ruling, version])[1]]


def is_open(message: Message) -> bool:
    """Whether the message waits for a ruling, or for a new one."""
    return bool(objections(message)) or (len(people(message)) > 1 and gold(message) is None)


def sides(message: Message) -> list[LabelSet]:
    """The sets to choose between. The last is an earlier ruling, or else holds what no annotator has seen and kept."""
    versions = objections(message) or people(message)
    if ruling := message.version("adjudicated"):
        return [*versions, ruling]
    first, labelled = standing(message.versions), [span for version in versions for span in version.spans]
    if not (versions and first and (missed := uncovered(first.spans, labelled))):
        return versions
    # It agrees wherever the annotators do, so that it adds no conflict but those.
    disputed = [span for span in first.spans if any(span.label == other.label for other in labelled)]
    spans = ordered([*compare(versions)[0], *disputed, *missed])
    return [*versions, replace(first, spans=spans, settled=versions[0].settled)]


def stamp(message: Message) -> int:
    """Changes when the choices that a ruling refers to do."""
    shown = [(side.kind, side.author, [span.label for span in side.spans]) for side in sides(message)]
    return crc32(repr((len(message.content), shown)).encode())


def ruling_of(versions: Sequence[LabelSet], choices: Sequence[int | None], author: str) -> LabelSet:
    """What all sides agree on, and for each conflict the chosen side's labels; None chooses no label."""
    spans, conflicts = compare(versions)
    if len(choices) != len(conflicts) or not set(choices) <= {None, *range(len(versions))}:
        raise InputError("Every conflict takes one choice; choose a version or no label for each.")
    for conflict, choice in zip(conflicts, choices, strict=True):
        chosen = () if choice is None else conflict.sides[choice]
        spans += (replace(span, score=1.0, source="person", reason="An adjudicator chose it.") for span in chosen)
    # What was ruled on stays as ruled, even if the same value is labelled elsewhere.
    settled = set.intersection(*(set(version.settled) for version in versions))
    settled |= {(span.start, span.end) for conflict in conflicts for side in conflict.sides for span in side}
    settled.update(*(version.settled for version in versions if version.kind == "adjudicated"))
    spans.sort(key=lambda span: (span.start, -span.end))
    return LabelSet("adjudicated", author, tuple(spans), tuple(sorted(settled)), True, "adjudicate")
