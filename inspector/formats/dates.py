"""Dates as people and programs write them, turned into ISO 8601 without guessing."""

import re
import unicodedata
from collections.abc import Iterable
from contextlib import suppress
from datetime import UTC, datetime

from dateutil import parser

AMBIGUOUS = (
    "the date could have the day or the month first; write it as YYYY-MM-DD,"
    " or choose the order when you import it (--dates, or the import options in the page)"
)
UNREADABLE = "the date cannot be read; write dates as YYYY-MM-DD"

_NUMERIC = re.compile(r"(?<![\d:./-])(\d{1,2})([./-])(\d{1,2})\2(?:\d{4}|\d{2})(?!\d)")
_EPOCH = re.compile(r"(\d{9,10})(\d{3})?(?:\.\d+)?")
_ISO = re.compile(r"\d{4}-\d\d-\d\d[T ]\d\d:\d\d")
_DOTTED_HALF = re.compile(r"\b([ap])\. ?m\.", re.IGNORECASE)
_CHINESE = re.compile(r"(\d{4}) *年 *(\d{1,2}) *月 *(\d{1,2}) *[日号]")
_HALF_DAY = re.compile(r"(凌晨|清晨|早上|上午|中午|下午|傍晚|晚上) *([\d:]+)")
# Parsing with two different defaults shows which parts the text leaves out.
_DEFAULTS = datetime(2000, 1, 1, 0), datetime(2004, 3, 2, 1)


class Dates:
    """The dates of one conversation. One that shows the order of day and month settles it for all."""

    def __init__(self, written: Iterable[str], day_first: bool | None = None) -> None:
        numeric = [match for text in set(written) if (match := _NUMERIC.search(text))]
        self._day_first = any(int(match[1]) > 12 for match in numeric)
        self._order_known = self._day_first != any(int(match[3]) > 12 for match in numeric)
        if day_first is not None and not self._order_known:
            self._day_first, self._order_known = day_first, True
        self._parsed = {"": "", "0": "", "0.0": ""}

    def iso(self, written: str) -> str:
        """Raises ValueError with the cause and the remedy."""
        if written not in self._parsed:
            text = unicodedata.normalize("NFKC", written).strip()
            self._parsed[written] = self._parse(text) if text else ""
        return self._parsed[written]

    def _parse(self, text: str) -> str:
        if epoch := _EPOCH.fullmatch(text):
            return datetime.fromtimestamp(int(epoch[1]), UTC).isoformat()
        if _ISO.match(text):
            with suppress(ValueError):  # Fifty times faster than the parser below.
                return datetime.fromisoformat(text).isoformat(timespec="seconds")
        text = _DOTTED_HALF.sub(r"\1m", text)
        text = _CHINESE.sub(r"\1-\2-\3 ", text)
        text = _HALF_DAY.sub(lambda match: f" {match[2]} {'AM' if match[1] in '凌晨清晨早上上午' else 'PM'}", text)
        numeric = _NUMERIC.search(text)
        if numeric and not self._order_known and int(numeric[1]) != int(numeric[3]):
            raise ValueError(AMBIGUOUS)
        try:
            if len(text) > 64:
                raise ValueError
            one, other = (parser.parse(text, default=d, dayfirst=bool(numeric) and self._day_first) for d in _DEFAULTS)
            moment = one.isoformat(timespec="seconds")
        except (ValueError, ArithmeticError):
            raise ValueError(UNREADABLE) from None
        if one.date() != other.date():
            raise ValueError("the date lacks its year, month or day; write dates as YYYY-MM-DD")
        return moment if one.hour == other.hour else one.date().isoformat()
