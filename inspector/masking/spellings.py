"""Which values are spellings of one, so that their placeholders share a number."""

import re
from collections import defaultdict

from inspector.core.escapes import unescape
from inspector.core.numbers import number_keys
from inspector.core.repeats import NAMES
from inspector.core.taxonomy import Level
from inspector.core.text import Folded
from inspector.masking.placeholders import LITERAL, Placeholder

_NUMBERS = frozenset({"Phone Number", "Bank/Payment Card Number", "Financial Account", "ID Number"})
_TITLE = re.compile(r"^(?:dr|mr|mrs|ms|miss|prof)\b\.? |(?:先生|女士|小姐|医生|老师)$")
_CHINESE_NAME = re.compile("[\u3400-\u9fff]{3}")


class Spellings:
    """The values behind one mode's placeholders. A value's `head` is its placeholder without a letter."""

    def __init__(self) -> None:
        self._heads: dict[tuple[str, str], Placeholder] = {}
        self._people: defaultdict[str, dict[Placeholder, None]] = defaultdict(dict)
        self._named_in_full: set[Placeholder] = set()

    def add(self, value: str, type: str, level: Level, head: Placeholder) -> None:
        self._heads.update(dict.fromkeys(_forms(value, type, level), head))
        for short in _short_names(value, type):
            self._people[short][head] = None
            self._named_in_full.add(head)

    def head(self, value: str, type: str, level: Level) -> Placeholder | None:
        """That of another spelling; else of the one person with that short name, or of the short name of this one."""
        people = self._people.get(name(value), {}) if type in NAMES else {}
        for form in _forms(value, type, level):
            if (head := self._heads.get(form)) and not (len(people) > 1 and head in people):
                return head
        if len(people) == 1:
            return next(iter(people))
        shorts = (short for short in _short_names(value, type) if not self._people.get(short))
        heads = (self._heads.get(("name", short)) for short in shorts)
        return next((head for head in heads if head and head not in self._named_in_full), None)

    def shared_by_two(self, value: str, type: str) -> list[str]:
        """The short forms of a full name that have just ceased to tell who is meant."""
        return [short for short in _short_names(value, type) if len(self._people[short]) == 2]


def name(value: str) -> str:
    """Titles stay with a family name alone: Mr and Mrs Silva are two people."""
    plain = _plain(value)
    untitled = _TITLE.sub("", plain)
    return untitled if " " in untitled or _CHINESE_NAME.fullmatch(untitled) else plain


def _plain(value: str) -> str:
    return " ".join(Folded(unescape(value), bare=True).text.split())


def _forms(value: str, type: str, level: Level) -> list[tuple[str, str]]:
    """In a secret every character counts, so it has no other spelling."""
    if level is Level.PL4 or type == LITERAL:
        return []
    if type in NAMES:
        return [("name", name(value))]
    plain = _plain(value)
    return [(type, form) for form in (plain, *(sorted(number_keys(plain)) if type in _NUMBERS else ()))]


def _short_names(value: str, type: str) -> list[str]:
    full = name(value) if type in NAMES else ""
    if _CHINESE_NAME.fullmatch(full) and not _TITLE.search(full):
        return [full[1:]]
    words = full.split()
    return list(dict.fromkeys([words[0], words[-1]])) if len(words) > 1 and not _TITLE.match(full) else []
