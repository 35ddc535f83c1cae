"""The named values in pasted data: JSON, YAML, XML, forms, logs, tables and SQL. The data may be cut off or broken."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from inspector.core.conversation import Range

_QUOTED = r""" "(?P<double> (?: [^"\\\n] | \\. ){0,300}+ )" | '(?P<single> (?: [^'\n] | '' ){0,300}+ )' """
_PAIR = re.compile(
    rf"""(?: ["'`] (?P<quoted_name> [^"'`\n]{{1,40}}+ ) ["'`] \]? | (?<![\w-]) (?P<name> [\w-]{{1,40}}+ ) )
    (?: [ ]{{0,16}} (?: : | => | ==? | [ ](?i:i?like)[ ] ) [ ]{{0,4}} (?: {_QUOTED}
    | (?P<number> \d[\d.]{{0,24}}+ ) (?=[,}}]) ) | = (?P<bare> [^\s"'&;,()]{{1,80}}+ ) (?![,()]) )""",
    re.VERBOSE,
)
_LINE = re.compile(
    r"""^ [ \t*-]{0,12} (?P<name> [^\W\d] [\w' -]{0,30}+ ) \**[ ]?:\** [ \t]{0,16}
    (?P<bare> [^\s"'{\[|>] [^\n:;={}()|]{0,100}+ ) (?<!,) $""",
    re.VERBOSE | re.MULTILINE,
)
_ELEMENT = re.compile(r"<(?P<name>[\w:-]{1,40}+)(?: [^<>\n]{0,80})?>(?P<bare>[^<>\n]{1,200}+)</(?P=name)>")
_INSERT = re.compile(r"(?i)\binto\s[^()\n]{1,80}\((?P<names>[^()]{1,2000})\)\s{0,16}values?")
_ROW = re.compile(
    rf"[\s,]{{0,40}}\( (?P<row> (?: {_QUOTED} | \([^()]{{0,80}}\) | [^()'\"] ){{1,4000}}+ ) \)", re.VERBOSE
)
_CELLS = {
    each: re.compile(rf"[ \n]*+ (?: {_QUOTED} | (?P<bare> .*? ) ) [ \n]*? (?: {each} | (?P<last>\Z) )", re.VERBOSE)
    for each in (r"\t", r"\|", ";", ",", "、", "[ ]{2,}")
}
_RULER = re.compile(r"[\s|:+=-]*")
_LONGEST_HEADER = 2000


class Field(NamedTuple):
    """A value's range. It is `listed` if its name does not stand right before it, as in a table."""

    name: str
    start: int
    end: int
    listed: bool


def fields(text: str) -> Iterator[Field]:
    """Names come in lower case and as words: "firstName" and "first_name" as "first name"."""
    for pattern, sign in (_PAIR, ":="), (_LINE, ":"), (_ELEMENT, "<"):
        for match in pattern.finditer(text) if any(map(text.__contains__, sign)) else ():
            name = match["name"] or match["quoted_name"]
            yield Field(_words(name), *_value(match), listed=pattern is _ELEMENT)
    yield from _inserted(text)
    yield from _tabled(text)


def _words(name: str) -> str:
    return " ".join(re.sub(r"(?<=[a-z])(?=[A-Z])|[_*:`\[\]-]|\(.*", " ", name).lower().split())


def _value(match: re.Match[str]) -> Range:
    groups = match.groupdict()
    start, end = next(
        match.span(each) for each in ("double", "single", "number", "bare") if groups.get(each) is not None
    )
    return start, start + len(match.string[start:end].rstrip())


def _cells(text: str, start: int, end: int, delimiter: str) -> list[Range]:
    cells = []
    while match := _CELLS[delimiter].match(text, start, end):
        cells.append(_value(match))
        start = match.end()
        if match["last"] is not None:
            break
    return cells


def _under(header: list[str], cells: list[Range]) -> Iterator[Field]:
    return (Field(name, *cell, listed=True) for name, cell in zip(header, cells, strict=False) if name)


def _inserted(text: str) -> Iterator[Field]:
    for insert in _INSERT.finditer(text):
        header, end = [_words(name.strip(' \n"')) for name in insert["names"].split(",")], insert.end()
        while row := _ROW.match(text, end):
            yield from _under(header, _cells(text, *row.span("row"), ","))
            end = row.end()


def _tabled(text: str) -> Iterator[Field]:
    """A header is a line of short names, and its rows are the lines below with as many cells."""
    header: list[str] = []
    delimiter = ""
    for line in re.finditer(r"[^\r\n]+", text) if "\n" in text else ():
        if _RULER.fullmatch(line[0]):
            continue
        cells = _cells(text, *line.span(), delimiter) if header else []
        if header and len(cells) == len(header) + 1 and text[slice(*cells[0])].isdigit():
            cells = cells[1:]  # A data frame's index has no name.
        if header and len(cells) == len(header):
            yield from _under(header, cells)
            continue
        is_prose = len(line[0]) > _LONGEST_HEADER or line[0].endswith((".", "?", "!", "。"))
        delimiter = "" if is_prose else next((each for each in _CELLS if re.search(each, line[0].strip())), "")
        cells = _cells(text, *line.span(), delimiter) if delimiter else []
        header = [_words(text[start:end]) for start, end in cells]
        if any(len(name) > 30 or "=" in name for name in header[1:]):
            header = []
