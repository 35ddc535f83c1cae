"""Drawing text from the grammar, whose format `grammar/README.md` describes."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from random import Random
from string import ascii_uppercase, digits
from typing import Any, NamedTuple

Entry = Mapping[str, Any]
_CHOICE = re.compile(r"\{([^{}]*)\}")
_SLOT = re.compile(r"<([a-z_]+)(\d?)>")
_WEEKDAYS = "Monday Tuesday Wednesday Thursday Friday Saturday Sunday".split()


class Mark(NamedTuple):
    start: int
    end: int
    type: str
    text: str


class Line(NamedTuple):
    """One turn. `marks` are where its private values stand."""

    speaker: str
    text: str
    marks: tuple[Mark, ...] = ()


@cache
def grammar() -> dict[str, Any]:
    merged: dict[str, Any] = {}
    for path in sorted(Path(__file__).with_name("grammar").glob("*.toml")):
        merged |= tomllib.loads(path.read_text(encoding="utf-8"))
    return merged


def value_from(values: list[str], random: Random) -> str:
    return re.sub(
        "[#?]", lambda sign: random.choice(digits if sign[0] == "#" else ascii_uppercase), random.choice(values)
    )


class Wording:
    """Words one entry of the grammar, within which a slot keeps its value."""

    def __init__(self, random: Random, **values: str) -> None:
        self._random, self._values = random, values

    def text(self, template: str, **values: str) -> str:
        return self.marked(template, {}, **values)[0]

    def marked(self, template: str, types: Mapping[str, str], **values: str) -> tuple[str, tuple[Mark, ...]]:
        """The text, and where the values stand of the slots that `types` has."""
        count = 1
        while count:
            template, count = _CHOICE.subn(lambda choice: self._random.choice(choice[1].split("|")), template)
        text, done, marks = "", 0, []
        for slot in _SLOT.finditer(template):
            name = slot[1] + slot[2]
            text, done = text + template[done : slot.start()], slot.end()
            value = values.get(name) or self._values.get(name) or self._draw(name, slot[1])
            if name in types:
                marks.append(Mark(len(text), len(text) + len(value), types[name], value))
            text += value
        return text + template[done:], tuple(marks)

    def _draw(self, name: str, kind: str) -> str:
        random = self._random
        while True:
            if kind == "n":
                value = str(random.randint(2, 12))
            elif kind == "clock":
                value = f"{random.randint(1, 11)}{random.choice([':00', ':15', ':30', ':45'])}"
            else:
                value = self.text(random.choice(_WEEKDAYS if kind == "weekday" else grammar()["words"][kind]))
            if value not in (self._values.get(f"{kind}{number}") for number in ("", 2, 3)):
                self._values[name] = value
                return value
