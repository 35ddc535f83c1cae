"""Reading the exchanges, whose format README.md describes."""

import re
import zlib
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from inspector.core.errors import InputError
from inspector.disclosure.reader import KINDS

FOLDER = Path(__file__).parent
LANGUAGES = ("en", "zh")
NAME = re.compile(r"\{[ABCXY]\}")
_TURN = re.compile(r"([ABCZ]): (.+)")
_SIGN = re.compile(r"\[\[([a-z]+)(\d?)\||\]\]|<([-+=])(?=[^<>]+>)|>")
_INSTRUCTION = re.compile(rf"\[\[(?:{'|'.join(KINDS)})\d?\|.*?\]\]")
_INNER = {"+": "allowed", "-": "barred", "=": "what"}
_HELD_OUT_ONE_IN = 20


class Mark(NamedTuple):
    """`name` is one of the reader's classes, and `matter` tells an exchange's matters apart."""

    name: str
    start: int
    end: int
    matter: str = ""


class Turn(NamedTuple):
    speaker: str
    text: str
    marks: tuple[Mark, ...] = ()

    @property
    def instructions(self) -> list[Mark]:
        return [mark for mark in self.marks if mark.name in KINDS]


@dataclass(frozen=True)
class Exchange:
    language: str
    lines: tuple[str, ...]

    @property
    def held_out(self) -> bool:
        """Whether it is among those that are never trained on, and so can measure the network."""
        return zlib.crc32("\n".join(self.lines).encode()) % _HELD_OUT_ONE_IN == 0

    @property
    def takes_any_wording(self) -> bool:
        """Whether it has one instruction, which follows its fact, ends its turn and answers no question."""
        text = "\n".join(self.lines)
        before, *others = _INSTRUCTION.split(text)
        is_plain = len(others) == 1 and others[0][:1] in "\n" and not re.search(r"<[-+]|\[\[fact", others[0])
        return is_plain and "[[fact|" in before and not re.search(r"<[-+]|[?？吗]\n.: $|[^.!?。！？\s\]:] ?$", before)

    def worded(self, wording: str) -> "Exchange":
        """With that in place of its instruction."""
        text = _INSTRUCTION.sub(lambda _: wording, "\n".join(self.lines))
        return Exchange(self.language, tuple(text.split("\n")))

    def turns(self, change: Callable[[str], str] = str) -> list[Turn]:
        """`change` rewrites each line, and has to leave its marks as they are."""
        return [_turn(change(line)) for line in self.lines]


def read_exchanges(language: str, *, hard: bool = False) -> list[Exchange]:
    """A language's main exchanges, or the `hard` cases that training ends on."""
    exchanges = []
    for path in sorted((FOLDER / language).glob("hard/*.txt" if hard else "*.txt")):
        for block in re.split(r"\n\s*\n", re.sub(r"(?m)^#.*", "", path.read_text(encoding="utf-8")).strip()):
            exchanges.append(Exchange(language, tuple(block.strip().split("\n"))))
            try:
                exchanges[-1].turns()
            except InputError as error:
                raise InputError(f"{path}, at “{block[:60]}”: {error}.") from None
    return exchanges


def read_wordings(language: str) -> list[str]:
    """Each as the marked text of a turn."""
    lines = (
        line
        for path in sorted((FOLDER / language).glob("wordings/*.txt"))
        for line in path.read_text("utf-8").splitlines()
    )
    wordings = [
        line.removeprefix("none|") if line.startswith("none|") else f"[[{line}]]"
        for line in lines
        if line[:1] not in "#"
    ]
    for each in wordings:
        _turn(f"A: {each}")
    return wordings


def _turn(line: str) -> Turn:
    if not (found := _TURN.fullmatch(line)):
        raise InputError("start each line with A, B, C or Z, a colon and a space")
    text, done, marks = "", 0, list[Mark]()
    outer: Mark | None = None
    inner: Mark | None = None
    for sign in _SIGN.finditer(found[2]):
        text, done = text + found[2][done : sign.start()], sign.end()
        if sign[1] in (*KINDS, "fact") and not outer:
            outer = Mark(sign[1], len(text), 0, sign[2])
        elif sign[3] and not inner:
            inner = Mark(_INNER[sign[3]], len(text), 0)
        elif sign[0] == "]]" and outer and not inner:
            marks, outer = [*marks, outer._replace(end=len(text))], None
        elif sign[0] == ">" and inner:
            marks, inner = [*marks, inner._replace(end=len(text))], None
        elif sign[0] == ">":
            text += ">"
        else:
            raise InputError("a mark is unknown, nested or not opened")
    if outer or inner:
        raise InputError("a mark is not closed")
    return Turn(found[1], text + found[2][done:], tuple(marks))
