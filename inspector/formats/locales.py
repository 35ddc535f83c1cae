"""How each locale writes a date and a time, from the Unicode CLDR as Babel ships it."""

import unicodedata
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

import regex
from babel import Locale, localedata

_WIDTHS = ("abbreviated", "wide")
_HOUR = 3600


@dataclass(frozen=True)
class Style:
    """One locale's way. Its words are spelled as `word` gives them."""

    order: str  # Of a short date's fields: "dmy", "mdy" or "ymd".
    separator: str
    short_year: bool
    weight: int  # Where languages disagree, a widely used one counts for more.
    hours: Mapping[str, frozenset[int]]  # For each part of the day, such as "pm" or "晚上".
    months: Mapping[str, int]


def word(text: str) -> str:
    """Only the letters, so that "p. m." and "PM" are one word."""
    return regex.sub(r"[^\p{L}\p{M}]", "", unicodedata.normalize("NFKC", text)).casefold()


@cache
def style(name: str) -> Style:
    locale = Locale.parse(name)
    pattern = regex.sub("'.*?'|\\p{Cf}", "", locale.date_formats["short"].pattern)
    months = locale.months["format"]
    return Style(
        order="".join(dict.fromkeys(regex.findall("[dMy]", pattern))).lower(),
        separator=regex.split("[dMy]+", pattern)[1],
        short_year="yy" in pattern,
        weight=3 if len(locale.language) == 2 else 1,
        hours=dict(_day_periods(locale)),
        months={word(month): number for width in _WIDTHS for number, month in months[width].items()},
    )


@cache
def styles() -> list[Style]:
    """Those of all locales. Loading them takes seconds, so ask only when English and the numbers do not tell."""
    return list(map(style, sorted(localedata.locale_identifiers())))


def _day_periods(locale: Locale) -> Iterator[tuple[str, frozenset[int]]]:
    """The halves of the day come last, since a language may use one word for both the morning and a.m."""
    spans = {
        period: (rule["from"] // _HOUR, rule["before"] // _HOUR)
        for period, rules in Locale.parse(locale.language).day_period_rules.get(None, {}).items()
        for rule in rules
        if "before" in rule
    }
    for period, (start, end) in (spans | {"am": (0, 12), "pm": (12, 24)}).items():
        hours = frozenset(hour % 24 for hour in range(start, end if start < end else end + 24))
        for width in _WIDTHS:
            if name := word(locale.day_periods["format"][width].get(period, "")):
                yield name, hours
