"""Files of questions with their answers: JSON, JSON Lines or CSV, in MedQA's layout or with a plain `answer`."""

import csv
from collections.abc import Iterator
from dataclasses import dataclass
from io import StringIO
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError, at_place
from inspector.core.text import fold, well_formed
from inspector.core.words import Phrase, joined
from inspector.formats import MAX_FILE_BYTES, json_records
from inspector.formats.content import decoded
from inspector.formats.reading import Choices, Reading, Unreadable


@dataclass(frozen=True)
class Pair:
    """`wrong` are the other options of a multiple-choice question."""

    question: str
    answer: str
    wrong: tuple[str, ...] = ()


def read_pairs(path: Path) -> list[Pair]:
    """Of a question that is asked twice, the first."""
    reading, pairs = Reading(path.stem, "", Choices(), MAX_FILE_BYTES), dict[str, Pair]()
    try:
        records = _records(decoded(path.read_bytes(), reading), reading)
        for reading.record, record in records:
            pair = _pair(record)
            pairs.setdefault(fold(pair.question), pair)
    except OSError as error:
        raise InputError(Phrase("{path}: {why}; check the path.", path=path, why=str(error.strerror).lower())) from None
    except csv.Error:
        raise InputError(Phrase("{path}: the CSV is broken; check its quotation marks.", path=path)) from None
    except Unreadable as error:
        raise at_place(joined(", ", [str(path), reading.place]), error) from None
    return list(pairs.values())


def _records(text: str, reading: Reading) -> Iterator[tuple[str, Any]]:
    if json_records.START.match(text):
        return json_records.records(text, reading)
    rows = csv.DictReader(StringIO(text, newline=""), skipinitialspace=True, strict=True)
    return ((Phrase("line {number}", number=str(rows.line_num)), row) for row in rows)


def _text(value: Any, name: str) -> str:
    if not isinstance(value, str | int | float) or not str(value).strip():
        raise Unreadable(Phrase("{name} is missing or is no text; add it", name=name))
    return well_formed(str(value).strip())


def _pair(record: Any) -> Pair:
    if not isinstance(record, dict):
        raise Unreadable('this is not an object; write it as {"question": "...", "answer": "..."}')
    if None in record:
        raise Unreadable("the row has more cells than the header; put quotation marks around its text")
    question, options = _text(record.get("question"), '"question"'), record.get("options")
    if not options:
        return Pair(question, _text(record.get("answer"), '"answer"'))
    if not isinstance(options, dict):
        raise Unreadable('"options" is not an object; write it as {"A": "...", "B": "..."}')
    texts = {letter: _text(option, "an option") for letter, option in options.items()}
    chosen = record.get("answer_idx") or record.get("answer") or ""
    answer = texts.get(str(chosen), str(chosen).strip())
    if answer not in texts.values():
        raise Unreadable('"answer_idx" names none of the options; give the letter of the right one')
    return Pair(question, answer, tuple(dict.fromkeys(text for text in texts.values() if text != answer)))
