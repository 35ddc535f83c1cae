"""How a placeholder is spelled, and how it is recognised after a language model has rewritten it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import NamedTuple

import regex

UNTYPED = "Mask"
LITERAL = "Literal"
BLANK = "***"

Key = tuple[str, int, str]


@dataclass(frozen=True, slots=True)
class Placeholder:
    """`<Medical_Health_2>` has the stem "Medical_Health" and the number 2. Other spellings add a `letter`."""

    stem: str
    number: int
    letter: str = ""

    def __str__(self) -> str:
        return f"<{self.stem}_{self.number}{self.letter}>"

    @property
    def key(self) -> Key:
        """What every rewriting of this placeholder has in common."""
        return _squeezed(self.stem), self.number, self.letter


@lru_cache(maxsize=1024)
def _squeezed(stem: str) -> str:
    return re.sub("[^a-z0-9]", "", stem.lower())


class Sighting(NamedTuple):
    """It is `doubtful` if it may well be a name in code: `email_1`, or `EMAIL_1` where it is assigned to."""

    start: int
    end: int
    placeholder: Placeholder
    doubtful: bool = False


@lru_cache(maxsize=1024)
def stem_of(type: str) -> str:
    return "_".join(re.findall("[A-Za-z0-9]+", type.replace("'", ""))) or "Private"


# Brackets count only in pairs, so that a character beside a placeholder is never taken for a part of it.
_BRACKETS = [
    ("<", ">"),
    ("＜", "＞"),
    ("〈", "〉"),
    ("&lt;", "&gt;"),
    ("&amp;lt;", "&amp;gt;"),
    ("&#60;", "&#62;"),
    ("&#x3c;", "&#x3e;"),
    ("%3c", "%3e"),
    ("\\u003c", "\\u003e"),
    ("\\x3c", "\\x3e"),
    ("\\<", "\\>"),
]
_UNDERSCORE = r"\\?_"
_GAP = rf"(?:{_UNDERSCORE}|[ -])"
_MAY_HOLD_ONE = re.compile(r"_[0-9]|[0-9][A-Za-z]? ?[>＞〉&%\\\]】]")
_NUMBER = "(?P<number>[0-9]{1,9})(?P<letter>[a-z]?)"
_INVENTED = rf"(?-i:<(?P<stem>[A-Z][A-Za-z]{{0,30}}(?:_[A-Za-z]{{1,30}}){{0,8}})_{_NUMBER}>)"


class Scanner:
    """Finds placeholders with the given stems: escaped, in another case, spaced out or without their brackets.

    One with any other stem, which a model made up, is found only in its exact form.
    """

    def __init__(self, stems: frozenset[str]) -> None:
        def named(inner: str, last: str) -> str:
            names = "|".join(stem.replace("_", inner) for stem in sorted(stems))
            return f"(?P<stem>{names}){last}{_NUMBER}"

        spaced, joined = named(_GAP + "?", _GAP), named(_GAP + "?", "")
        # The long list of stems is what takes time to compile, so all the brackets share one.
        left = "|".join(f"(?P<pair{at}>{re.escape(pair[0])})" for at, pair in enumerate(_BRACKETS))
        right = "".join(f"(?(pair{at}){re.escape(pair[1])})" for at, pair in enumerate(_BRACKETS))
        markdown = r"\\<" + named(r"\\_", r"\\_") + ">"  # Its writers escape only the opening bracket.
        bare = r"(?:(?<![a-z0-9])(?<![a-z0-9]_)|(?<=\\[nt]))" + named(_UNDERSCORE, _UNDERSCORE)
        sure, other = f"(?:{left}) ?{spaced} ?{right}|{markdown}", rf"<{joined}>|\[{spaced}\](?!\()|【{spaced}】"
        self._forms = f"(?P<sure>{sure}|{_INVENTED})|{other}|{bare}(?![a-z0-9]|_[a-z0-9])(?=(?P<assigned> ?=))?"
        # The closing class matches nothing, so this can only match in part, by running into the end of the text.
        self._openings = rf"(?:{sure}|{other}|{bare}[_ ]?)[^\s\S]"

    @cached_property
    def _whole(self) -> regex.Pattern[str]:
        return regex.compile(self._forms, regex.IGNORECASE | regex.ASCII)

    @cached_property
    def _unfinished(self) -> regex.Pattern[str]:
        return regex.compile(self._openings, regex.IGNORECASE | regex.ASCII)

    def find(self, text: str, start: int = 0) -> Iterator[Sighting]:
        if _MAY_HOLD_ONE.search(text):
            for match in self._whole.finditer(text, start):
                placeholder = Placeholder(match["stem"], int(match["number"]), match["letter"].lower())
                doubtful = not match["sure"] and (match["stem"].islower() or bool(match["assigned"]))
                yield Sighting(*match.span(), placeholder, doubtful)

    def settled(self, text: str, start: int) -> int:
        """How much of a growing text reads the same whatever comes next."""
        if text.endswith(">"):  # It closes any placeholder that it is a part of.
            return len(text)
        unfinished = self._unfinished.search(text, start, partial=True)
        cut = unfinished.start() if unfinished else len(text)
        return next((seen.start for seen in self.find(text, start) if seen.start < cut < seen.end), cut)


scanner = lru_cache(maxsize=16)(Scanner)
