"""Reading text through its escapes (JSON, percent-encoding, HTML entities, terminal colours), at any depth."""

import html
import json
import re
from bisect import bisect_right
from html.entities import html5
from urllib.parse import unquote

from inspector.core.rewriting import Rewritten

COLOUR = "\x1b"
"""What a terminal's colour code reads as. It may stand between words or inside one."""

_BYTE = r"(?:%|\\x)"
_MORE = f"{_BYTE}[89abAB][0-9a-fA-F]"
_ESCAPE = re.compile(
    rf"""(?=[\\%&\x1b]) (?:
      (?P<json> \\u[dD][89abAB][0-9a-fA-F]{{2}} \\u[dD][c-fC-F][0-9a-fA-F]{{2}} | \\u[0-9a-fA-F]{{4}} | \\["\\/bfnrt] )
    | (?P<colour> (?: \x1b | \\033 | \\e ) \[ [0-9;:?]{{0,40}} [A-Za-z] )
    | (?P<bytes> {_BYTE} (?: [0-7][0-9a-fA-F] | [cdCD][0-9a-fA-F] {_MORE} | [eE][0-9a-fA-F] (?:{_MORE}){{2}}
                           | [fF][0-4] (?:{_MORE}){{3}} ) )
    | (?P<entity> & (?: \#[0-9]{{1,7}} | \#[xX][0-9a-fA-F]{{1,6}} | [A-Za-z][A-Za-z0-9]{{1,30}} ) ; )
    | \\' )""",
    re.VERBOSE,
)
# In C:\Users\nancy, the "\U" shows that the "\n" is no line break either.
_PATH = re.compile(r'(?<!\\)\\(?!x[0-9a-f]{2})[^\W\dbfnrtu][^"\s]*\Z')
_DEEPEST = 16  # At this depth, one JSON escape is 32,768 backslashes long.


def _decode(escape: re.Match[str]) -> str:
    if escape["json"]:
        return str(json.loads(f'"{escape[0]}"'))
    if escape["bytes"]:
        return unquote(escape[0].replace("\\x", "%"))
    if escape["entity"]:
        return html.unescape(escape[0]) if escape[0][1] == "#" or escape[0][1:] in html5 else escape[0]
    return COLOUR if escape["colour"] else "'"


def _is_path_at(text: str, start: int) -> bool:
    """Whether a range that starts there starts after a backslash of a Windows path."""
    return text[start - 1 : start] == "\\" and bool(_PATH.search(text, max(start - 80, 0), start))


class Unescaped:
    """`readings` are a text as it stands, and then with one more layer of escapes decoded each time.

    Nothing tells how deep a text was escaped, so whoever looks for something looks in all of them.
    """

    def __init__(self, text: str) -> None:
        self.readings = [text]
        self._levels: list[Rewritten] = []
        while len(self._levels) < _DEEPEST and (level := Rewritten(text, _ESCAPE, _decode)).after:
            self._levels.append(level)
            self.readings.append(text := level.text)

    @property
    def plain(self) -> str:
        """The last reading, with a space for each colour code: the text as a person sees it."""
        return self.readings[-1].replace(COLOUR, " ")

    def original(self, start: int, end: int, depth: int = -1) -> tuple[int, int]:
        """Where a range of `readings[depth]` stands in the text, widened so that it splits no escape."""
        depth %= len(self.readings)
        reached = depth
        for level in self._levels[depth:]:
            if _is_path_at(level.source, start):
                break
            start, end = level.forward(start, end)
            reached += 1
        for level in reversed(self._levels[:reached]):
            start, end = level.back(start, end)
        return start, end

    def whole(self, start: int, end: int) -> tuple[int, int]:
        """A range of the text, widened so that it splits no escape."""
        return self.original(start, end, 0)

    def is_inside_escape(self, start: int, end: int, depth: int) -> bool:
        """Whether a range of `readings[depth]` is only a part of one escape, as "20" is of "%20"."""
        for level in self._levels[depth:]:
            index = bisect_right(level.before, start, key=lambda each: each[1])
            if index < len(level.before) and level.before[index][0] <= start and end <= level.before[index][1]:
                return (start, end) != level.before[index]
            start, end = level.forward(start, end)
        return False


def unescape(text: str) -> str:
    return Unescaped(text).readings[-1]
