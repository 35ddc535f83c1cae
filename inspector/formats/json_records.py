"""The records of a JSON list or of JSON Lines, decoded one at a time so that a large file is never held as objects."""

import json
import re
from collections.abc import Iterable, Iterator
from typing import Any

from inspector.core.words import Phrase
from inspector.formats.reading import Reading, Unreadable

# A transcript may open with a bracket too, as in "[2026-03-02] Ana: hello".
START = re.compile(r'[\s\ufeff]*(?:\{|\[\s*(?:[\[\]{"]|$))')
_SPACE = re.compile(r"[\s\ufeff]*")
_DECODER = json.JSONDecoder(strict=False)


def _skip(text: str, at: int) -> int:
    space = _SPACE.match(text, at)
    return space.end() if space else at


def _is_lines_of_lists(text: str, start: int) -> bool:
    """Whether the first line is a whole list and another follows it."""
    end = text.find("\n", start)
    return end > 0 and text.startswith("[", _skip(text, end)) and text[start:end].rstrip().endswith("]")


def records(text: str, reading: Reading) -> Iterator[tuple[str, Any]]:
    """Each with its place."""
    at = _skip(text, 0)
    listed = text.startswith("[", at) and not _is_lines_of_lists(text, at)
    at = _skip(text, at + listed)
    line, counted, number = 1, 0, 0
    while at < len(text) or listed:
        line, counted, number = line + text.count("\n", counted, at), at, number + 1
        try:
            if listed and text.startswith("]", at) and _skip(text, at + 1) == len(text):
                return
            record, at = _DECODER.raw_decode(text, at)
            at = _skip(text, at)
            if listed and not text.startswith((",", "]"), at):
                raise json.JSONDecodeError("", text, at)
        except json.JSONDecodeError as error:
            reading.record = Phrase("line {number}, column {column}", number=str(error.lineno), column=str(error.colno))
            begun = (
                Phrase("the record that starts on line {number}", number=str(line))
                if error.lineno > line
                else Phrase("it")
            )
            raise Unreadable(
                Phrase("the JSON is broken or cut off; repair {what} or export the file again", what=begun)
            ) from None
        except (RecursionError, ValueError):
            reading.record = Phrase("line {number}", number=str(line))
            raise Unreadable("the JSON nests too deeply or holds a huge number; export the file again") from None
        yield (
            Phrase("record {number}", number=str(number)) if listed else Phrase("line {number}", number=str(line)),
            record,
        )
        at = _skip(text, at + (listed and text.startswith(",", at)))


def json_lines(records: Iterable[object]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    # JSON allows these three raw, but many programs split lines at them.
    return lines.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}).encode()
