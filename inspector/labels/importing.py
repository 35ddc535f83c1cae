"""What a file's labels do to a message that is already stored."""

from collections.abc import Sequence
from dataclasses import replace

from inspector.core.conversation import LabelSet, Message, Range, Span
from inspector.core.in_force import same
from inspector.core.taxonomy import Level


def news(kept: Message, given: Message, history: Sequence[LabelSet]) -> list[LabelSet]:
    """The label sets of an incoming message that its stored twin never had, so that an old file undoes no edit."""

    def is_known(version: LabelSet) -> bool:
        if version.kind == "detector" and kept.version("detector"):
            return True
        signed = version.kind, version.author, version.reviewed
        unsigned = version.kind in ("imported", "detector")
        rivals = [v for v in history if unsigned or (v.kind, v.author, v.reviewed) == signed]
        # A file's labels that the detector had found too are news: they are gold, and the detector's are not.
        return any(
            same(v.spans, version.spans) and (v.kind != "detector" or version.kind == "detector") for v in rivals
        )

    if kept.content != given.content:
        return []
    return [_signed_off(kept, version) for version in given.versions if not is_known(version)]


def _signed_off(kept: Message, version: LabelSet) -> LabelSet:
    """A review in another tool does not say what it removed: it is whatever an earlier file had, and it has not."""
    earlier = kept.version("imported")
    if earlier and version.kind == "person" and version.reviewed and not version.blind:
        has = {span.label for span in version.spans}
        removed = {(span.start, span.end) for span in earlier.spans if span.label not in has}
        version = replace(version, settled=tuple(sorted({*version.settled, *removed})))
    return replace(version, action="import")


def unhides(kept: Message, versions: Sequence[LabelSet]) -> bool:
    """Whether these sets take a label away or lower it, even one that another annotator's labels hide for now."""
    authors = {version.author for version in versions}
    alone = [
        v for v in kept.versions if v.kind in ("detector", "imported") or (v.kind == "person" and v.author in authors)
    ]
    return any(loses(before, before.with_added(versions)) for before in (kept, kept.with_versions(alone)))


def loses(before: Message, after: Message) -> bool:
    """Whether something that was in force on the message no longer is."""
    if before.in_force is None:
        return False
    spans = after.in_force or ()
    # A newly settled range would lose its echo.
    return any(not _is_covered((s.start, s.end), s.level, spans) for s in before.in_force) or any(
        not _is_covered(place, Level.PL1, spans) for place in after.settled - before.settled
    )


def _is_covered(place: Range, level: Level, spans: Sequence[Span]) -> bool:
    """Whether spans of that level or above, one or several together, mark the whole range."""
    reached, end = place
    for span in sorted(spans, key=lambda span: span.start):
        if span.level >= level and span.start <= reached:
            reached = max(reached, span.end)
    return reached >= end
