"""doccano's JSON Lines: a text with `label` triples, or with `entities` or `annotations` objects.

doccano counts offsets in UTF-16 units, in which an emoji is two. It writes a file for each member of a project, with
every example in it, or `all.jsonl` where the members share their labels.
"""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, replace
from itertools import takewhile
from pathlib import PurePosixPath
from typing import Any

from inspector.core.conversation import Conversation, LabelSet, Message, Span, current
from inspector.formats import labels
from inspector.formats.names import name_of
from inspector.formats.reading import Reading, Unreadable
from inspector.formats.rows import Row, add_rows, is_ours, message_of, rows_of
from inspector.formats.utf16 import Units

_KEYS = ("label", "labels", "entities", "annotations")
_UTF16 = {"offsets": "utf-16"}  # Format 1's exports lack this field, and count code points.
_INSIDE_WORD = re.compile(r"(?<=[A-Za-z0-9])[A-Za-z0-9]")
_NO_REVIEW = "Members' empty lists of labels, which are no review"

Given = tuple[object, object, str, None]
Records = Iterable[tuple[str, dict[str, Any]]]


def recognises(record: dict[str, Any]) -> bool:
    return any(isinstance(record.get(key), str) for key in ("text", "data")) and any(
        isinstance(record.get(key), list) for key in _KEYS
    )


def _entries(record: dict[str, Any]) -> list[Any] | None:
    return next((record[key] for key in _KEYS if isinstance(record.get(key), list)), None)


def _from_doccano(record: dict[str, Any]) -> bool:
    """Scripts write this format too, but only doccano adds comments."""
    return "Comments" in record


def row(record: dict[str, Any], reading: Reading) -> Row | None:
    text = reading.text(record, "text", "data")
    if not text:
        reading.note("Messages without text, skipped")
        return None
    message, entries = message_of(text, record, reading), _entries(record)
    if entries is None or (record.get("versions") == [] and not entries):  # It left here unlabelled, and still is.
        return record, message
    found = _spans(text, record, reading)
    if any(found):
        versions = [LabelSet("person", author or "doccano", spans, reviewed=True) for author, spans in found.items()]
        return record, message.with_versions(versions)
    if entries and not found:
        return record, message
    file = PurePosixPath(reading.member).stem or reading.file
    member = labels.author_name(file) if _from_doccano(record) and file != "all" else ""
    if member and not entries and (carried := labels.read_carried(text, record, reading)):
        message = message.with_versions(carried)
        reading.note(_NO_REVIEW, bool(message.labels))
        return record, message
    return record, labels.with_carried(replace(message, labels=found.get("", ())), record, reading, member or "doccano")


def _spans(text: str, record: dict[str, Any], reading: Reading) -> dict[str, tuple[Span, ...]]:
    """By their author, whom only older exports name."""
    by_author: defaultdict[str, list[Given]] = defaultdict(list)
    for entry in _entries(record) or ():
        if isinstance(entry, list) and len(entry) == 3:
            entry = dict(zip(("start_offset", "end_offset", "label"), entry, strict=True))
        if isinstance(entry, str):
            reading.note("Labels of a whole text, skipped")
        elif isinstance(entry, dict):
            given = entry.get("start_offset"), entry.get("end_offset"), reading.text(entry, "label"), None
            by_author[labels.author_name(reading.text(entry, "user"))].append(given)
        else:
            raise Unreadable('a label is not a span; write it as [start, end, "name"]')
    return {
        author: labels.spans(text, _in_code_points(text, given, record, reading), reading)
        for author, given in by_author.items()
    }


def _in_code_points(text: str, given: list[Given], record: dict[str, Any], reading: Reading) -> list[Given]:
    units = Units(text)
    written = [(labels.whole(start), labels.whole(end)) for start, end, *_ in given]
    places = [(units.to_code_points(start), units.to_code_points(end)) for start, end in written]
    if places == written:
        return given
    if _UTF16.items() <= record.items():
        pass
    elif is_ours(record):
        exported = {(s.start, s.end) for each in labels.read_carried(text, record, reading) for s in each.spans}
        drawn = [_from_doccano(record) and place not in exported for place in written]
        places = [new if is_drawn else old for new, old, is_drawn in zip(places, written, drawn, strict=True)]
    elif not _from_doccano(record) and _misfits(text, written) < _misfits(text, places):
        places = written
    elif not _from_doccano(record):
        reading.note("Texts with an emoji whose offsets were counted in UTF-16, as doccano does", placed=True)
    return [(*place, name, None) for place, (_, _, name, _) in zip(places, given, strict=True)]


def _misfits(text: str, places: list[tuple[int, int]]) -> int:
    """How many ends lie inside a word or on a space. A span that is not in the text has two."""
    return sum(
        sum(bool(_INSIDE_WORD.match(text, at)) for at in (start, end)) + text[start].isspace() + text[end - 1].isspace()
        if 0 <= start < end <= len(text)
        else 2
        for start, end in places
    )


def is_project(files: Iterable[Records]) -> bool:
    """Whether these are the members' files of one project, rather than parts of a data set."""
    examples: Counter[str] = Counter()
    for file in files:
        examples.update(
            {_example(record) for _, record in takewhile(lambda each: recognises(each[1]), file) if "id" in record}
        )
    return max(examples.values(), default=0) > 1


def _example(record: dict[str, Any]) -> str:
    return repr([record.get(key) for key in ("id", "text", "data")])


@dataclass
class _Example:
    record: dict[str, Any]
    message: Message  # With the labels that it had when it was exported from here.
    by_member: dict[str, tuple[Span, ...]]


def read_project(files: Mapping[str, Records], reading: Reading) -> None:
    """Each example once, with a version for each member who labelled it."""
    examples: dict[str, _Example] = {}
    kept: Counter[str] = Counter()
    for reading.member, file in files.items():
        member = labels.author_name(PurePosixPath(reading.member).stem)
        for reading.record, record in file:
            if not (text := reading.text(record, "text", "data")):
                reading.note("Messages without text, skipped")
                continue
            if (key := _example(record)) not in examples:
                message = message_of(text, record, reading).with_versions(labels.read_carried(text, record, reading))
                examples[key] = _Example(record, message, {})
            if spans := tuple(span for each in _spans(text, record, reading).values() for span in each):
                examples[key].by_member[member] = spans
                kept[member] += len({s.label for s in spans} & {s.label for s in examples[key].message.labels or ()})
            else:
                reading.note(_NO_REVIEW)
    reading.member = ""
    # doccano shows a file's labels only to the member who uploaded it.
    uploader = max(kept, key=kept.__getitem__, default="")
    add_rows([(each.record, _reviewed(each, uploader, reading)) for each in examples.values()], reading)


def _reviewed(example: _Example, uploader: str, reading: Reading) -> Message:
    """The other members have not seen the exported labels, and so cannot have removed one."""
    message, unseen = example.message, current(example.message.versions) is not None
    others = dict(example.by_member)
    if unseen and uploader in others:
        message = labels.with_carried(replace(message, labels=others.pop(uploader)), example.record, reading, uploader)
    return message.with_added(
        [LabelSet("person", name, spans, reviewed=True, blind=unseen) for name, spans in others.items()]
    )


def records(conversations: Iterable[Conversation]) -> Iterator[dict[str, Any]]:
    """doccano shows one set of labels, the current one. It keeps the other fields as metadata, and exports them."""
    for fields, message in rows_of(conversations):
        units = Units(message.content)
        triples = [[units.of(s.start), units.of(s.end), name_of(s.type, s.level)] for s in message.labels or ()]
        yield {"text": message.content, "label": triples} | fields | _UTF16 | {"versions": labels.carried(message)}
