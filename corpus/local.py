"""Values for the slots of the nine languages beside English and Chinese."""

import re
from collections.abc import Callable
from datetime import date
from functools import partial
from random import Random
from typing import NamedTuple

from faker import Faker

from corpus import codes
from corpus.lines import read_lists
from corpus.slots import Slots


class _Customs(NamedTuple):
    """Faker's locales, and what they lack: patterns for `codes.one_of`, and how a date and a full name are written."""

    locales: str
    phones: str
    ids: str
    day: str
    names: tuple[str, ...] = ("{first} {last}",)


_TWO_SURNAMES = "{first} {last}", "{first} {last} {other}"
_CUSTOMS = {
    "de": _Customs(
        "de_DE de_DE de_AT de_CH",
        "0179_1999999 +49_159_19999999 0999/199999",
        "19_999_999_999 A99AA99A9 19_999999_A_999 A999999999 756.9999.9999.99",
        "%d.%m.%Y",
    ),
    "fr": _Customs(
        "fr_FR fr_FR fr_CA fr_CH",
        "06_99_99_99_99 07.99.99.99.99 +33_6_99_99_99_99",
        "1_99_99_99_999_999_99 199999999999999 99.99.99-999.99 XXXXXXXXX",
        "%d/%m/%Y",
    ),
    "es": _Customs(
        "es_ES es_ES es_MX es_AR es_CO es_CL",
        "699_999_999 699_99_99_99 +52_55_1999_9999",
        "19999999A A9999999A AAAA999999AAAAAA99 19.999.999 19.999.999-9",
        "%d/%m/%Y",
        _TWO_SURNAMES,
    ),
    "pt": _Customs(
        "pt_BR pt_BR pt_PT",
        "(19)_91999-9999 19_919999999 +351_919_999_999",
        "999.999.999-99 99999999999 19.999.999-9 199_999_999",
        "%d/%m/%Y",
        _TWO_SURNAMES,
    ),
    "ru": _Customs(
        "ru_RU",
        "+7_919_999-99-99 89199999999",
        "999-999-999_99 199999999999 1999_999999",
        "%d.%m.%Y",
        ("{first} {last}", "{last} {first}"),
    ),
    "ja": _Customs(
        "ja_JP",
        "090-1999-9999 08019999999 03-1999-9999",
        "1999_9999_9999 199999999999 1999-999999",
        "%Y年%m月%d日",
        ("{last}{first}", "{last}{first}", "{last} {first}"),
    ),
    "ko": _Customs(
        "ko_KR",
        "010-1999-9999 01019999999 010_1999_9999",
        "999999-1999999 9999991999999",
        "%Y년 %m월 %d일",
        ("{last}{first}",),
    ),
    "hi": _Customs("hi_IN", "91999_99999 +91_81999_99999 7199999999", "1999_9999_9999 AAAAA9999A", "%d/%m/%Y"),
    "ar": _Customs(
        "ar_SA ar_PS ar_DZ",
        "0519999999 01099999999 +966_51_999_9999 +971_50_199_9999 0791999999",
        "1999999999 19999999999999 784-1999-9999999-9 AA999999",
        "%Y/%m/%d",
        _TWO_SURNAMES,
    ),
}
_FOREIGN = 0.1
_DEVANAGARI = re.compile("[\u0900-\u097f]")


class LocalSlots(Slots):
    """A language's own list stands in for Faker where that falls back on English, and adds to its few names."""

    def __init__(self, random: Random, language: str, locales: str = "") -> None:
        super().__init__(random)
        self.language = language
        self._customs = _CUSTOMS[language]
        self._locales = (locales or self._customs.locales).split()
        self._own = {} if locales else read_lists(language)
        self._romanised = LocalSlots(random, language, "en_IN") if language == "hi" and not locales else self
        self.makers |= {
            "city": lambda: self.anywhere().city(),
            "company": lambda: self.anywhere().company(),
            "idnum": partial(codes.one_of, random, self._customs.ids),
            **{slot: partial(self.listed, values) for slot, values in self._own.items()},
            "first": self.first,
            "last": self.last,
        }

    def suiting(self, text: str) -> Slots:
        return self if _DEVANAGARI.search(text) else self._romanised

    def anywhere(self) -> Faker:
        return self.faker(self.random.choice(self._locales))

    def word(self) -> str:
        word = self.random.choice([self.anywhere().word, self.first, super().word])()
        return word if word.isascii() and word.isalpha() and len(word) > 3 else super().word()

    def first(self) -> str:
        return self._named("first", self.anywhere().first_name)

    def last(self) -> str:
        return self._named("last", self.anywhere().last_name)

    def name(self) -> str:
        if self.random.random() < _FOREIGN:
            return super().name()
        return self.random.choice(self._customs.names).format(first=self.first(), last=self.last(), other=self.last())

    def phone(self) -> str:
        if self.language != "ar" and self.random.random() < 0.4:
            return self.anywhere().phone_number().split("x")[0].strip()
        return codes.one_of(self.random, self._customs.phones)

    def address(self) -> str:
        return " ".join(self.anywhere().address().replace(" \n", "\n").replace("\n", ", ").split())

    def day(self, day: date, year: bool) -> str:
        return format(day, self.random.choice([self._customs.day] * 4 + ["%Y-%m-%d"]))

    def _named(self, slot: str, faked: Callable[[], str]) -> str:
        return self.listed(self._own[slot]) if slot in self._own and self.random.random() < 0.6 else faked()
