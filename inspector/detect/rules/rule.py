"""What a row of a rule table is. Patterns are verbose, and their `\\w`, `\\d` and `\\b` are ASCII, so that a value may
touch Chinese. The group `value`, where a pattern has one, is the span; else the whole match is.
"""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import NamedTuple

HAN = "\u3400-\u9fff"
UPPER = "A-ZÀ-ÖØ-ÞĀ-ɏ"
LETTER = "A-Za-zÀ-ÖØ-öø-ɏḀ-ỿ"
# The edges of a value: neither inside a word, nor inside a longer number, date, UUID or path.
START = r"(?<![\w])(?<!\w[-/])(?<!\d[.])"
END = r"(?![\w])(?![-/]\w)(?![.]\d)"


@cache
def compiled(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern, re.VERBOSE | re.ASCII)


class Hit(NamedTuple):
    """A possible value in a folded message."""

    text: str
    start: int
    end: int

    @property
    def value(self) -> str:
        return self.text[self.start : self.end]

    @property
    def digits(self) -> str:
        return "".join(char for char in self.value if char in "0123456789")

    def before(self, width: int) -> str:
        return self.text[max(0, self.start - width) : self.start].lower()

    def after(self, width: int) -> str:
        return self.text[self.end : self.end + width].lower()


@dataclass(frozen=True)
class Check:
    """A test of a hit, and the sentence that tells a reviewer why it failed."""

    failed: str
    passes: Callable[[Hit], object]


@dataclass(frozen=True)
class Shape:
    """A value known by its look.

    `gate` is a cheap pattern that the message must hold, and `trim` gives a hit its true edges.
    """

    name: str
    type: str
    score: float
    reason: str
    pattern: str
    gate: str = ""
    checks: tuple[Check, ...] = ()
    trim: Callable[[Hit], Hit] | None = None
    people_only: bool = False


@dataclass(frozen=True)
class Value:
    """What a context word can name.

    `beside` matches straight after the word and its link ("is", ":"). `apart`, which is stricter, matches before the
    word or up to `reach` characters after it. If `quoted`, anything in quotes beside the word is the value.
    """

    beside: str
    apart: str = ""
    checks: tuple[Check, ...] = ()
    apart_checks: tuple[Check, ...] = ()
    reach: int = 60
    quoted: bool = False
    trim: Callable[[Hit], Hit] | None = None


@dataclass(frozen=True, eq=False)
class Named:
    """A value known by its context. `cue` matches lower-case text, and `noun` completes "The words near it name ...".

    A rule with no type is a decoy: it reports nothing, and keeps other rules from reaching for its value.
    """

    name: str
    type: str
    noun: str
    cue: str
    value: Value
    score: float = 0.95


Rule = Shape | Named


class Attempt(NamedTuple):
    """A rule's verdict on a range of a folded message; `failed` is empty if the rule fired."""

    rule: Rule
    start: int
    end: int
    score: float = 0.0
    reason: str = ""
    failed: str = ""
