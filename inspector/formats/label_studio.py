"""Label Studio's JSON: a task for each message, an annotation for each person, a prediction for a detector."""

import json
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from itertools import chain, count
from typing import Any

from inspector.core.conversation import Conversation, LabelSet, Span
from inspector.core.in_force import same
from inspector.formats import labels
from inspector.formats.names import key, name_of
from inspector.formats.reading import Reading
from inspector.formats.rows import Row, add_rows, message_of, rows_of

_TEXTS = ("text", "content", "sentence", "message")


def recognises(record: dict[str, Any]) -> bool:
    data = record.get("data")
    return isinstance(data, dict) and bool(
        record.keys() & {"annotations", "completions", "predictions"} or "text" in data
    )


def is_flat(record: dict[str, Any]) -> bool:
    """JSON-MIN and CSV have a record for each annotation, with the task's data beside it."""
    return set(map(key, record)) >= {"annotator", "annotationid"}


def read_flat(records: Iterable[dict[str, Any]], reading: Reading) -> None:
    tasks: dict[str, tuple[str, dict[str, Any]]] = {}
    for record in records:
        data = {key(name): _cell(key(name), value) for name, value in record.items()}
        if not is_flat(data):
            reading.note("Tasks without text, skipped", placed=True)
            continue
        _, task = tasks.setdefault(reading.text(data, "id") or reading.record, (reading.record, {"data": data}))
        if data["annotationid"]:
            values = [each for value in data.values() if isinstance(value, list) for each in value]
            result = [{"type": "labels", "value": v} for v in values if isinstance(v, dict) and "labels" in v]
            annotation = {"completed_by": data["annotator"], "result": result}
            task.setdefault("annotations", []).append(annotation)
    add_rows([found for reading.record, task in tasks.values() if (found := row(task, reading))], reading)


def _cell(column: str, value: object) -> object:
    """CSV holds lists as JSON."""
    if isinstance(value, str) and column not in _TEXTS and (column == "audience" or value.startswith('[{"')):
        with suppress(ValueError, RecursionError):
            return json.loads(value)
    return value


def row(task: dict[str, Any], reading: Reading) -> Row | None:
    data = reading.object(task, "data")
    annotations = reading.objects(task, "annotations") or reading.objects(task, "completions")
    # Label Studio exports only the ids of predictions.
    listed = task["predictions"] if isinstance(task.get("predictions"), list) else []
    predictions = [each for each in listed if isinstance(each, dict)]
    targets = [reading.text(r, "to_name") for each in annotations + predictions for r in _regions(each, reading)]
    keys = [*targets[:1], *_TEXTS, *(data if len(data) == 1 else ())]
    field = next((each for each in keys if isinstance(data.get(each), str) and data[each]), None)
    if field is None:
        reading.note("Tasks without text, skipped", placed=True)
        return None
    text = reading.text(data, field)
    before = labels.read_carried(text, reading.object(task, "meta"), reading)
    versions = [
        LabelSet("detector", "imported", spans)
        for prediction in predictions[-1:]
        if (spans := _spans(text, prediction, reading)) is not None
    ]
    if not versions:
        versions = [version for version in before if version.kind == "detector"]
    before = [version for version in before if version.kind != "detector"]
    for number, annotation in enumerate(annotations, 1):
        if annotation.get("was_cancelled") or annotation.get("skipped"):
            reading.note("Cancelled annotations, skipped")
        elif (spans := _spans(text, annotation, reading)) is not None:
            # An annotation that left here and came back unchanged is what it was, reviewed or not.
            version = next((v for v in before if same(v.spans, spans)), None)
            if version:
                before.remove(version)
            else:
                version = _version(annotation, spans, str(number) * (len(annotations) > 1), reading)
            versions.append(_apart(version, versions))
    return data, message_of(text, data, reading).with_versions(versions)


def _version(annotation: dict[str, Any], spans: tuple[Span, ...], unnamed: str, reading: Reading) -> LabelSet:
    by = annotation.get("completed_by")
    name = reading.text(by, "email", "id") if isinstance(by, dict) else reading.text(annotation, "completed_by")
    author = labels.author_name(name or unnamed)
    if annotation.get("ground_truth") is True:
        return LabelSet("adjudicated", author or "Label Studio", spans, reviewed=True)
    return LabelSet("person", author, spans, reviewed=True) if author else LabelSet("imported", "Label Studio", spans)


def _apart(version: LabelSet, others: list[LabelSet]) -> LabelSet:
    """Label Studio gives all imported annotations to one account. Under one name, the last would replace the rest."""
    taken = {other.author for other in others if other.kind == version.kind}
    names = chain([version.author], (f"{version.author} ({number})" for number in count(2)))
    return replace(version, author=next(name for name in names if name not in taken))


def _regions(annotation: dict[str, Any], reading: Reading) -> list[dict[str, Any]]:
    return [result for result in reading.objects(annotation, "result") if result.get("type") == "labels"]


def _spans(text: str, annotation: dict[str, Any], reading: Reading) -> tuple[Span, ...] | None:
    """An empty result means nothing private. One that only answers other questions does not."""
    regions = _regions(annotation, reading)
    others = len(reading.objects(annotation, "result")) - len(regions)
    reading.note("Results that are not spans (choices, ratings, relations), skipped", others)
    if others and not regions:
        return None
    given = [
        (value.get("start"), value.get("end"), name, reading.text(value, "text") or None)
        for value in (reading.object(region, "value") for region in regions)
        for name in reading.names(value, "labels")
    ]
    return labels.spans(text, given, reading)


def _result(text: str, version: LabelSet) -> list[dict[str, Any]]:
    values = [
        {"start": s.start, "end": s.end, "text": s.text(text), "labels": [name_of(s.type, s.level)]}
        for s in version.spans
    ]
    return [
        {"id": f"s{number}", "from_name": "label", "to_name": "text", "type": "labels", "value": value}
        for number, value in enumerate(values, 1)
    ]


def write(conversations: Iterable[Conversation]) -> bytes:
    """Authors are named in `meta` and not in `completed_by`, which has to be an account on the receiving server."""
    tasks = []
    for number, (fields, message) in enumerate(rows_of(conversations), 1):
        text, found = message.content, message.version("detector")
        annotations = [
            {"result": _result(text, version), "ground_truth": version.kind == "adjudicated"}
            for version in message.versions
            if version.kind != "detector"
        ]
        predictions = [{"model_version": found.author, "result": _result(text, found)}] if found else []
        task = {"id": number, "data": {"text": text} | fields, "meta": {"versions": labels.carried(message)}}
        tasks.append(json.dumps(task | {"annotations": annotations, "predictions": predictions}, ensure_ascii=False))
    return ("[\n" + ",\n".join(tasks) + "\n]\n").encode()
