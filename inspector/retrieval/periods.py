"""The days that a question names, and how near each passage is to them."""

import re
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

_MONTHS = "January February March April May June July August September October November December".split()
_NAMES = "|".join(name if name == "May" else f"(?i:{name})|{name[:3]}t?" for name in _MONTHS)
_DAY = r"([0-3]?\d)(?:st|nd|rd|th)?"
_YEAR = r"((?:19|20)\d\d)"
_ENGLISH = re.compile(
    rf"\b(?:{_DAY} (?:of )?)?(?!^May I|^May we)({_NAMES})\b\.?(?: {_DAY}\b)?(?:,? ?(?:of )?{_YEAR}\b)?"
)
_CHINESE = re.compile(rf"(?:{_YEAR} ?年 ?)?(?<!\d)([01]?\d) ?月(?: ?([0-3]?\d) ?[日号])?")
_ISO = re.compile(rf"(?<!\d){_YEAR}[-/]([01]?\d)[-/]([0-3]?\d)(?!\d)")
# People tell of things after they happen, and less often before.
_DAYS_AFTER, _DAYS_BEFORE = 10.0, 2.0

Days = NDArray[np.datetime64]


class Period(NamedTuple):
    """A month or one day of it. 0 stands for any year, or for all days."""

    year: int
    month: int
    day: int


def periods(question: str) -> Iterator[Period]:
    for before, name, after, year in _ENGLISH.findall(question):
        month = [each[:3] for each in _MONTHS].index(name[:3].title()) + 1
        yield Period(int(year or 0), month, int(before or after or 0))
    for year, month, day in [*_CHINESE.findall(question), *_ISO.findall(question)]:
        if 1 <= int(month) <= 12:
            yield Period(int(year or 0), int(month), int(day or 0))


def nearness(question: str, days: Days) -> NDArray[np.float32]:
    """For each of the days: 1 within a period that the question names, falling to 0 away from it."""
    near = np.zeros(len(days), np.float32)
    for period in set(periods(question)):
        years = np.datetime64(str(period.year), "Y") if period.year else days.astype("datetime64[Y]")
        month = years + np.timedelta64(period.month - 1, "M")
        first = month + np.timedelta64(max(period.day - 1, 0), "D")
        last = first if period.day else month + np.timedelta64(1, "M") - np.timedelta64(1, "D")
        day = np.timedelta64(1, "D")
        away = np.maximum((days - last) / day / _DAYS_AFTER, (first - days) / day / _DAYS_BEFORE)
        near = np.fmax(near, np.exp(-away.clip(0, 50))).astype(np.float32)
    return near
