"""Numbers in text, known by their value however they are written: "$55,900.00", "55.9k" and "5.59万" are one."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from decimal import Decimal

MONEY, RATE, AGE = "money", "rate", "age"
_SIGN = "[$€£¥￥＄₹₩₽]|USD|EUR|GBP|CNY|RMB|CHF|CAD|AUD|JPY|INR"
_UNITS = {
    MONEY: f"{_SIGN}|dollars?|euros?|pounds?|bucks|yuan|yen|rupees|[美欧日港澳加韩]?元|美金|英镑|港币|人民币|块",
    RATE: "[%％]|per ?cent",
    AGE: "周?岁|-?years?[- ]old",
    "measure": "mg|mcg|ml|kg|lbs?|bpm|mmHg|mmol|IU|毫克|毫升|公斤|斤",
}
_SCALES = {"k": 3, "thousand": 3, "千": 3, "万": 4, "w": 4, "m": 6, "million": 6, "亿": 8, "bn": 9, "billion": 9}
_FIGURE = re.compile(
    rf"(?P<sign>(?:{_SIGN}) ?)?(?<!\d)(?<!\d[.:])(?P<number>"
    rf"(?P<whole>[1-9]\d{{0,2}}(?P<comma>[,.'\u00a0\u202f]| (?=[\d ,]{{3,14}}[€₽]))\d{{3}}(?:(?P=comma)\d{{3}}){{0,4}}"
    r"|\d{1,15})(?:(?P<point>[.．]|,(?=\d\d? ?[€%]))(?P<part>\d{1,6}))?)(?!\d|[.:]\d)"
    r"(?:(?P<scale>[kw]|(?-i:M)|bn| ?(?:thousand|[mb]illion))(?![a-z])| ?(?P<myriad>[千万亿])(?![卡克米]))?"
    rf"(?: ?(?:{'|'.join(f'(?P<{unit}>{words})' for unit, words in _UNITS.items())})(?:(?<![a-z])|(?![a-z])))?",
    re.IGNORECASE,
)


@dataclass(frozen=True, slots=True)
class Figure:
    """A number with the currency, scale and unit around it."""

    match: re.Match[str]

    @property
    def unit(self) -> str:
        return MONEY if self.match["sign"] else next((unit for unit in _UNITS if self.match[unit]), "")

    @property
    def _scale(self) -> int:
        return _SCALES.get((self.match["scale"] or self.match["myriad"] or "").strip().lower(), 0)

    @property
    def value(self) -> str:
        """In plain digits. One that opens with a zero, as a card's ending may, keeps it."""
        whole = "".join(str(int(char)) for char in self.match["whole"] if char.isdecimal())
        part = self.match["part"] or ""
        return f"{Decimal(f'{whole}.{part}').scaleb(self._scale).normalize():f}" if part or self._scale else whole

    @property
    def is_year(self) -> bool:
        return bool(re.fullmatch(r"19\d\d|20[0-4]\d", self.match[0]))

    @property
    def is_distinctive(self) -> bool:
        """Whether it can be recognised without its unit, as 720 and 7.8 can, and 45 and 200 cannot."""
        return not re.fullmatch(r"\d\d?|[1-9]00|1000|0\.\d", self.value)

    def written(self, value: str) -> str:
        """The same text around another value, with the same separators."""
        match = self.match
        if match["number"].isdecimal() and not self._scale:
            number = value
        else:
            whole, _, part = f"{Decimal(value).scaleb(-self._scale).normalize():f}".partition(".")
            part = part.ljust(len(match["part"] or ""), "0")
            number = f"{int(whole):,}".replace(",", match["comma"] or "") + (part and (match["point"] or ".") + part)
        return (match["sign"] or "") + number + match.string[match.end("number") : match.end()]


def figures(text: str) -> Iterator[Figure]:
    return map(Figure, _FIGURE.finditer(text))


def only_figure(text: str) -> Figure | None:
    """The figure, if the text is nothing else. A long run of digits or an IP address is no quantity."""
    match = _FIGURE.fullmatch(text)
    return Figure(match) if match and not re.fullmatch(r"\d{9,}|\d{1,3}(?:\.\d{3}){3}", text) else None
