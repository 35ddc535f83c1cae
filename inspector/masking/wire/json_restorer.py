"""Restoring JSON as it arrives, such as a tool call's arguments. What came valid leaves valid, and nothing raises."""

import json
import re
from collections.abc import Callable, Iterator
from dataclasses import replace

from inspector.core.text import json_bytes
from inspector.masking.restore import Piece, Restorable, Restorer, pieces
from inspector.masking.vault import Entry

IsNumber = Callable[[str, Entry], bool]
"""Whether the value of that entry is a number under that key."""

_SHORT = 80  # A string is held until it ends or has this many characters, as it may be one placeholder for a number.
_SHORT_STRING = re.compile(rf'"(?:[^"\\]|\\.){{0,{_SHORT}}}+(?P<closed>")?', re.DOTALL)
_INSIDE = re.compile(r'(?:[^"\\]|\\(?!(?:u[0-9a-fA-F]{0,3})?\Z).)*+', re.DOTALL)
_ESCAPES = re.compile(r'(?:\\["\\/bfnrt]|\\u[0-9a-fA-F]{4})+')
_NESTED = re.compile(r'"(?:\s|\\n)*(?:[\[{](?:\s|\\n)*)+\\"')
_NUMBER = re.compile(r"-?(?:0|[1-9][0-9]{0,30})(?:\.[0-9]{1,30})?")


class JsonRestorer:
    """It is fed like a `Restorer`."""

    def __init__(self, current_vault: Callable[[], Restorable], is_number: IsNumber) -> None:
        self._current_vault, self._is_number = current_vault, is_number
        self._between = Restorer(current_vault)
        self._inside: Restorer | JsonRestorer | None = None
        self._buffer, self._open, self._before, self._key = "", list[str](), "", ""

    def feed(self, chunk: str, last: bool = False) -> list[Piece]:
        text, at, restored = self._buffer + chunk, 0, list[Piece]()
        while True:
            if self._inside:
                end = _end(_INSIDE, text, at)
                is_closed = text.startswith('"', end)
                restored += map(_escaped, self._inside.feed(_decoded(text[at:end]), is_closed or last))
                at = end + is_closed
                if not is_closed:
                    break
                restored.append(Piece(0, '"'))
                self._inside = None
            quote = text.find('"', at)
            end = len(text) if quote < 0 else quote
            restored += self._outside_strings(self._between.feed(text[at:end], last or quote >= 0))
            at = end
            if not (string := _SHORT_STRING.match(text, at)):
                break
            if not (string["closed"] or last or len(text) - string.end() > 1):
                break
            if string["closed"] and (whole := self._whole_string(string[0])):
                restored.append(whole)
                at = string.end()
            else:
                nested = _NESTED.match(text, at, string.end())
                self._inside = (
                    JsonRestorer(self._current_vault, self._is_number) if nested else Restorer(self._current_vault)
                )
                restored.append(Piece(0, '"'))
                at += 1
            self._before = '"'
        self._buffer = "" if last else text[at:]
        return [*restored, Piece(0, text[at:])] if last else restored

    def _whole_string(self, literal: str) -> Piece | None:
        """A short string as it is if it holds no placeholder, or the number that it stands for."""
        value = _decoded(literal[1:-1])
        is_key = self._open[-1:] == ["{"] and self._before in ("{", ",")
        self._key = value if is_key else self._key
        parts = [piece for piece in pieces(value, self._current_vault()) if piece.text]
        if not any(piece.written for piece in parts):
            return Piece(0, literal)
        if len(parts) == 1 and not is_key and (number := self._number(parts[0], self._is_number)):
            return replace(number, written=literal)
        return None

    def _number(self, piece: Piece, is_number: IsNumber) -> Piece | None:
        if piece.entry and _NUMBER.fullmatch(piece.text) and is_number(self._key, piece.entry):
            return replace(piece, text=json.dumps(json.loads(piece.text)))
        return None

    def _outside_strings(self, restored: list[Piece]) -> Iterator[Piece]:
        """A model may write a placeholder without quotes where a value belongs."""
        for piece in restored:
            if piece.written and self._before in (":", ",", "["):
                number = self._number(piece, lambda *_: True)
                yield from [number] if number else [Piece(0, '"'), _escaped(piece), Piece(0, '"')]
            else:
                yield piece
                for bracket in re.findall(r"[\[\]{}]", piece.text):
                    self._open[len(self._open) - (bracket in "]}") :] = [bracket] * (bracket in "[{")
            self._before = piece.text.rstrip()[-1:] or self._before


def _end(pattern: re.Pattern[str], text: str, start: int) -> int:
    return match.end() if (match := pattern.match(text, start)) else start


def _decoded(text: str) -> str:
    return _ESCAPES.sub(lambda escapes: json.loads(f'"{escapes[0]}"'), text)


def _escaped(piece: Piece) -> Piece:
    """Half an emoji stays an escape: its other half may come with the next chunk."""
    return replace(piece, text=json_bytes(piece.text).decode()[1:-1])
