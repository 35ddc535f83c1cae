"""Reading conversations from files. A format is recognised by its content, never by the file's name."""

import json
import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from inspector.errors import InputError
from inspector.formats import bench, openai, transcript
from inspector.formats.reading import Loaded, Reading, Unreadable

__all__ = ["MAX_FILE_BYTES", "Loaded", "read_file", "read_text"]

MAX_FILE_BYTES = 256 * 2**20
_JSON_FORMATS = [bench, openai]
# A transcript may open with a bracket too, as in "[2026-03-02] Ana: hello".
_JSON_START = re.compile(r'\s*(?:\{|\[\s*(?:[\[\]{"]|$))')
_SPACE = re.compile(r"[\s\ufeff]*")


def read_file(path: Path, owner: str = "", *, name: str = "") -> Loaded:
    """All of a file's conversations, or an InputError. `owner` is for conversations that name none."""
    name = name or str(path)
    try:
        if path.stat().st_size > MAX_FILE_BYTES:
            raise InputError(f"{name}: the file is over {MAX_FILE_BYTES >> 20} MB; split it into smaller files.")
        text = path.read_text(encoding="utf-8-sig")
    except UnicodeDecodeError as error:
        line = error.object.count(b"\n", 0, error.start) + 1
        raise InputError(f"{name}, line {line}: this is not UTF-8 text; save the file as UTF-8.") from None
    except OSError as error:
        raise InputError(f"{name}: {(error.strerror or 'it cannot be read').lower()}; check the path.") from None
    return read_text(text, name, owner)


def read_text(text: str, name: str, owner: str = "") -> Loaded:
    reading = Reading(Path(name).stem, owner.strip())
    try:
        if _JSON_START.match(text):
            _read_json(text, reading)
        else:
            transcript.read(text, reading)
        if not reading.conversations:
            raise Unreadable("there are no messages; give a file or text with at least one")
    except Unreadable as error:
        raise InputError(f"{', '.join(filter(None, [name, reading.place]))}: {error}.") from None
    return reading.result()


def _read_json(text: str, reading: Reading) -> None:
    records = list(_records(text, reading))
    if records and all(openai.is_message(record) for _, record in records):
        records = [("", {"messages": [record for _, record in records]})]
    for reading.record, record in records:
        if isinstance(record, list):
            record = {"messages": record}
        reader = next((f for f in _JSON_FORMATS if isinstance(record, dict) and f.recognises(record)), None)
        if reader is None:
            raise Unreadable('this is not a conversation; each record needs a "dialogues" or a "messages" list')
        reader.read(record, reading)
    reading.record = ""


def _records(text: str, reading: Reading) -> Iterator[tuple[str, Any]]:
    """The records of JSON Lines or of a JSON list, each with its place."""
    values = list(_values(text, reading))
    if len(values) == 1 and isinstance(values[0][1], list):
        yield from ((f"record {number}", record) for number, record in enumerate(values[0][1], 1))
    else:
        yield from ((f"line {line}", value) for line, value in values)


def _values(text: str, reading: Reading) -> Iterator[tuple[int, Any]]:
    decoder = json.JSONDecoder(strict=False)
    line, start, end = 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line += text.count("\n", start, space.end())
        start = space.end()
        try:
            value, end = decoder.raw_decode(text, start)
        except json.JSONDecodeError as error:
            reading.record = f"line {error.lineno}, column {error.colno}"
            begun = f"the record that starts on line {line}" if error.lineno > line else "it"
            raise Unreadable(f"the JSON is broken or cut off; repair {begun} or export the file again") from None
        except (RecursionError, ValueError):
            reading.record = f"line {line}"
            raise Unreadable("the JSON nests too deeply or holds a huge number; export the file again") from None
        yield line, value
