"""The date and time that a phone writes before a message, in any locale's digits, words, order and calendar."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta
from functools import lru_cache
from itertools import combinations, pairwise

import hijridate
import jdatetime

from inspector.formats import locales
from inspector.formats.dates import AMBIGUOUS, UNREADABLE

MARKS = "\u200e\u200f\u061c\u202a\u202b\u202c\u202d\u202e"
"""They set the direction of writing, and are not seen."""

_WORDS = r"[^\d\n:\[\]]{0,24}?"
_NAME = r"[^\d\n:\[\]]{2,20}?"
_SEPARATOR = rf"[{MARKS}]?[ ]?[./年月년월-][ ]?[{MARKS}]?"
_DATE = rf"""(?: (?:(?:AP|BE|AH)\s)? \d{{1,4}} {_SEPARATOR} \d\d? (?:{_SEPARATOR}|[ ]) \d{{1,4}}
    | (?:[A-Za-z]{{3,9}},?[ ])? (?: \d\d? {_NAME} \d\d(?:\d\d)? | [^\W\d]{_NAME} \d\d?(?:st|nd|rd|th)?,?[ ]\d{{4}} )
    | \d{{4}} {_NAME} \d\d? ) (?!\d)"""
_CLOCK = r"""\d\d? (?: :\d\d? (?::\d\d?)? | \.\d\d (?:[.:]\d\d)? | \s?h\s?\d\d (?:\s(?:min\s)?\d\d)?
    | (?:[시時时]|\sསྐར་མ་)\s?\d\d? (?:[분分]\s?\d\d?)? ) (?!\d)"""
STAMP = rf"(?: {_DATE} {_WORDS} {_CLOCK} | [^\d\n:\[\]]{{0,10}}? {_CLOCK} {_WORDS} {_DATE} ) {_WORDS}"
"""A pattern for `re.VERBOSE`, without groups."""

_PARTS = (
    re.compile(rf"(?P<date>{_DATE}) (?P<before>{_WORDS}) (?P<clock>{_CLOCK}) (?P<after>\D*)", re.VERBOSE),
    re.compile(rf"(?P<before>\D*) (?P<clock>{_CLOCK}) (?P<after>{_WORDS}) (?P<date>{_DATE}) \D*", re.VERBOSE),
)
_NUMBER = re.compile(r"\d+")
_PUNCTUATION = re.compile(r"[./:-]")
_UNMARKED = dict.fromkeys(map(ord, MARKS))
_ORDERS = ("dmy", "mdy", "ymd", "ydm")
_PERSIAN_YEAR = re.compile("[۰-۹]{2}")
_EAST_ASIAN = re.compile("[年년時时시]")  # "Year" and "hour", where the year comes first.
_ROMAN = {name: number for number, name in enumerate("i ii iii iv v vi vii viii ix x xi xii".split(), 1)}


@dataclass(frozen=True, slots=True)
class _Stamp:
    date: str
    before: str  # The words on either side of the clock.
    clock: str
    after: str


def form(stamp: str) -> str:
    """What all stamps from one phone share: the punctuation between their first numbers."""
    return "".join(_PUNCTUATION.findall(stamp)[:2])


def _split(stamp: str) -> _Stamp:
    stamp = stamp.translate(_UNMARKED).strip()
    match = _PARTS[0].fullmatch(stamp) or _PARTS[1].fullmatch(stamp)
    return _Stamp(*match.group("date", "before", "clock", "after")) if match else _Stamp("", "", "", "")


class Stamps:
    """The stamps of one chat, oldest first. Together they show the order of day, month and year."""

    def __init__(self, written: Iterable[str], day_first: bool | None = None) -> None:
        self._stamps = {text: _split(text) for text in written}
        self._days = {
            text: {order: day for order in _ORDERS if (day := _day(text, order))}
            for text in dict.fromkeys(stamp.date for stamp in self._stamps.values())
        }
        self._orders = self._likely_orders(day_first)

    def iso(self, written: str) -> str:
        """Raises ValueError with the cause and the remedy."""
        stamp = self._stamps[written]
        readings = self._days[stamp.date]
        days = {readings[order] for order in self._orders if order in readings}
        if len(days) != 1:
            raise ValueError(AMBIGUOUS if days else UNREADABLE)
        hour, minute, second, *_ = *map(int, _NUMBER.findall(stamp.clock)), 0
        try:
            return datetime.combine(
                days.pop(), time(_hour(hour, stamp.before, stamp.after), minute, second)
            ).isoformat()
        except ValueError:
            raise ValueError(UNREADABLE) from None

    def _likely_orders(self, day_first: bool | None) -> list[str]:
        """Each kind of evidence narrows what the one before has left open."""
        days = {order: [each[order] for each in self._days.values() if order in each] for order in _ORDERS}
        orders = _least(_ORDERS, {order: -len(days[order]) for order in _ORDERS})
        orders = [order for order in orders if order != "ydm"] or orders  # Hardly any locale has it.
        if not days[orders[0]]:
            return orders
        if day_first is not None and {"dmy", "mdy"} <= set(orders):
            orders.remove("mdy" if day_first else "dmy")
        # Time does not run backwards, except by a day across time zones.
        orders = _least(orders, {o: sum(a - b > timedelta(1) for a, b in pairwise(days[o])) for o in orders})
        if "ymd" in orders:  # With the year and the day swapped, days that follow each other lie years apart.
            span = {order: (max(days[order]) - min(days[order])).days for order in orders}
            orders = [order for order in orders if span[order] <= min(span.values()) + 350 or order == "mdy"]
        if len({tuple(days[order]) for order in orders}) > 1:
            orders = self._customary(orders)
        return [order for order in orders if order != "ymd"] or orders

    def _customary(self, orders: list[str]) -> list[str]:
        """Those that the locales use which write such words and separators."""
        stamp = next(iter(self._stamps.values()))
        separator, period = _NUMBER.split(stamp.date)[1], _period(stamp.before, stamp.after)
        if "ymd" in orders and _EAST_ASIAN.search(stamp.date + stamp.clock):
            return ["ymd"]
        if separator == "/" and period in ("", "am", "pm"):
            return orders
        alike = [s for s in locales.styles() if s.separator == separator and (not period or period in s.hours)]
        if "ymd" in orders:
            alike = [style for style in alike if style.short_year] or alike
        return [order for order in orders if any(style.order == order for style in alike)] or orders


def _least(orders: Iterable[str], cost: Mapping[str, int]) -> list[str]:
    return [order for order in orders if cost[order] == min(cost.values())]


def _day(text: str, order: str) -> date | None:
    """The day that the text names if its fields are in that order."""
    numbers = _NUMBER.findall(text)
    if len(numbers) == 2:
        numbers.insert(order.index("m"), str(_month(text)))
    fields = dict(zip(order, numbers, strict=False))
    with suppress(KeyError, ValueError, OverflowError):
        if len(fields["y"]) > 1 and len(fields["d"]) < 3:
            year, month, day = (int(fields[field]) for field in "ymd")
            if _PERSIAN_YEAR.fullmatch(fields["y"]) and year < 15:  # Such a year is written first.
                return _gregorian(1400 + year, month, day) if order == "ymd" else None
            found = _gregorian(year, month, day)
            # A year in the future is a day that was taken for a year.
            return None if order[0] == "y" and year < 100 and found.year > date.today().year + 1 else found
    return None


def _gregorian(year: int, month: int, day: int) -> date:
    """A phone's calendar shows in its year: 2026 is 1405 in Iran, 1447 in Saudi Arabia and 2569, or 69, in Thailand."""
    if year < 100:
        year += 2000 if year < 52 else 2500 if year < 80 else 1900
    if 1380 <= year < 1430:
        found: date = jdatetime.date(year, month, day).togregorian()
        return found
    if 1430 <= year < 1500:
        return date(*hijridate.Hijri(year, month, day).to_gregorian().datetuple())
    if year < 1900:
        raise ValueError
    return date(year - 543 if year > 2500 else year, month, day)


def _month(text: str) -> int:
    """The month that a date names, or 0."""
    words = {locales.word(each) for part in _NUMBER.split(text) for each in (part, *re.split(r"[\s-]", part))} - {""}
    if len(words) == 1 and words <= _ROMAN.keys():
        return _ROMAN[words.pop()]
    english = [locales.style("en"), locales.style("en_GB")]
    known = english if any(words & style.months.keys() for style in english) else locales.styles()
    votes = Counter(style.months[word] for style in known for word in words & style.months.keys())
    return max(votes, key=votes.__getitem__, default=0)


@lru_cache
def _period(before: str, after: str) -> str:
    """The longest name of a part of the day beside the clock. Other words, such as "klo", say nothing."""
    runs = [
        locales.word("".join(words[start:end]))
        for words in (after.split(), before.split())
        for start, end in combinations(range(len(words) + 1), 2)
    ]
    named = (run for run in sorted(filter(None, runs), key=len, reverse=True) if _hours(run))
    return next(named, "")


@lru_cache
def _hours(period: str) -> Counter[int]:
    """For each hour, the weight of the locales in which that part of the day holds it."""
    known = [locales.style("en")] if period in ("am", "pm") else locales.styles()
    return Counter(hour for style in known for hour in [*style.hours.get(period, ())] * style.weight)


def _hour(hour: int, before: str, after: str) -> int:
    """On the 24-hour clock. Where languages disagree about a word, the most decide."""
    if hour > 12 or not (period := _period(before, after)):
        return hour
    return max(hour, hour % 12, hour % 12 + 12, key=_hours(period).__getitem__)
