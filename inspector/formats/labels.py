"""What the labelled formats share: placing spans, and carrying every author's version through another tool."""

import re
from collections.abc import Iterable
from typing import Any

from inspector.core.conversation import PRECEDENCE, LabelSet, Message, Range, Span, current
from inspector.core.in_force import same
from inspector.core.taxonomy import TYPES, Level
from inspector.core.words import Phrase
from inspector.formats import names
from inspector.formats.reading import Reading, Unreadable

ABSENT = "Labels whose text is not in their message, skipped"
_MAX_NAME = 80


def imported(start: int, end: int, type: str, level: Level) -> Span:
    return Span(start, end, type, level, source="imported", reason="The file labels it.")


def meaning(name: str, reading: Reading) -> names.Meaning | None:
    """The user's mapping comes before the built-in one."""
    bare = names.split(name)[0].strip()
    if not bare or len(bare) > _MAX_NAME:
        raise Unreadable(
            Phrase("a label's name is missing or over {n} characters; name it or remove the label", n=_MAX_NAME)
        )
    if names.key(bare) in reading.choices.labels:
        if (meant := reading.choices.labels[names.key(bare)]) is None:
            reading.note("Labels that the mapping leaves out")
        return meant
    type, level = names.built_in(name)
    if type not in TYPES:
        reading.unknown[bare] = None
        reading.note(Phrase("Labels of the unknown type “{name}”, kept at {level}", name=bare, level=level))
    elif type != bare:
        reading.note(Phrase("Labels named “{name}”, read as {type}", name=bare, type=type))
    return type, level


def whole(offset: object) -> int:
    """A spreadsheet or a data frame may have turned 9 into "9" or 9.0. Anything else is no offset."""
    digits = re.fullmatch(r"([0-9]{1,9})(?:\.0)?", str(offset))
    return int(digits[1]) if digits else -1


def placed(content: str, start: object, end: object, text: str | None, reading: Reading) -> Range | None:
    """The offsets if they hold the text; else the text's one occurrence; else None. Only the first goes unreported."""
    start, end = whole(start), whole(end)
    if 0 <= start < end <= len(content):
        held = content[start:end]
        # Label Studio writes a line break in a span's text as a backslash and an n.
        if text in (None, held, held.replace("\n", "\\n")):
            return start, end
    at = content.find(text) if text and text.strip() else -1
    if not text:
        reading.note("Labels whose offsets lie outside their message, skipped", placed=True)
    elif at < 0:
        reading.note(ABSENT, placed=True)
    elif content.find(text, at + 1) >= 0:
        reading.note("Labels whose offsets miss their text, which occurs several times, skipped", placed=True)
    else:
        reading.note("Labels whose offsets missed their text, moved to it", placed=True)
        return at, at + len(text)
    return None


def spans(content: str, given: Iterable[tuple[object, object, str, str | None]], reading: Reading) -> tuple[Span, ...]:
    """From the start, end, label name and, where the file has it, text of each."""
    found = [
        imported(*where, *meant)
        for start, end, name, text in given
        if (meant := meaning(name.strip(), reading)) and (where := placed(content, start, end, text, reading))
    ]
    return tuple(sorted(dict.fromkeys(found), key=lambda span: (span.start, -span.end)))


def carried(message: Message) -> list[dict[str, Any]]:
    """Each author's labels, for a field that other tools pass on untouched."""
    return [
        {
            "kind": version.kind,
            "author": version.author,
            "reviewed": version.reviewed,
            "labels": [
                {"start": s.start, "end": s.end, "label": names.name_of(s.type, s.level)} for s in version.spans
            ],
            "settled": [{"start": start, "end": end} for start, end in version.settled],
        }
        | ({"blind": True} if version.blind else {})
        for version in message.versions
        if version.kind != "detector" or version is message.version("detector")
    ]


def read_carried(content: str, record: dict[str, Any], reading: Reading) -> list[LabelSet]:
    """They repeat the record's own labels, so nothing is reported of them."""
    versions, quiet = [], Reading("", "", reading.choices, 0)
    for entry in reading.objects(record, "versions"):
        if (kind := entry.get("kind")) not in PRECEDENCE:
            raise Unreadable(
                Phrase('a version\'s "kind" is not known; use one of {names}', names=", ".join(PRECEDENCE))
            )
        given = [(s.get("start"), s.get("end"), quiet.text(s, "label"), None) for s in quiet.objects(entry, "labels")]
        ranges = (placed(content, s.get("start"), s.get("end"), None, quiet) for s in quiet.objects(entry, "settled"))
        # A detector's name is not kept: it would say that this workspace's own detector has read the message.
        author = "imported" if kind == "detector" else author_name(reading.text(entry, "author")) or "imported"
        reviewed, blind = entry.get("reviewed") is True, kind == "person" and entry.get("blind") is True
        versions.append(
            LabelSet(kind, author, spans(content, given, quiet), tuple(filter(None, ranges)), reviewed, blind=blind)
        )
    return versions


def author_name(given: str) -> str:
    """Other tools often know an annotator only by a number."""
    return f"annotator {given}" if given.isdigit() else given.strip()[:_MAX_NAME]


def with_carried(message: Message, record: dict[str, Any], reading: Reading, editor: str = "") -> Message:
    """The message with the versions that its record carries. If its labels were changed since, that is one more.

    A change made in a labelling tool, the `editor`, counts as a review. One made in a text editor does not.
    """
    versions = read_carried(message.content, record, reading)
    latest = current(versions)
    if latest is None or message.labels is None:
        return message
    if not same(latest.spans, message.labels):
        kept = {span.label for span in message.labels}
        removed = tuple(sorted({(span.start, span.end) for span in latest.spans if span.label not in kept}))
        edited = LabelSet("person", editor or "edited file", message.labels, removed, bool(editor), blind=latest.blind)
        versions = [*(version for version in versions if version.kind != "adjudicated"), edited]
    return message.with_versions(versions)
