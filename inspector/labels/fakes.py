"""Inventing a stand-in for a private value: of its type, in its script, and the same each time it is asked for."""

import re
import string
import tomllib
from collections.abc import Callable
from pathlib import Path

from faker import Faker
from stdnum import iban, luhn

from inspector.core.escapes import unescape
from inspector.core.text import HAN_CHARACTER, Folded, fold
from inspector.labels.cores import CHINESE_TITLES, HEAD, MEDICAL, NAME, OTHER_PEOPLE, PLACE, PROPER
from inspector.labels.figures import AGE, MONEY, RATE, Figure, figures

_ROWS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))["fakes"]
_ONLY_NAME = re.compile(
    rf"(?:[A-ZÀ-Þ][\w'-]*\.? ?){{1,4}}|[\u3400-\u9fff]{{1,3}}(?:{CHINESE_TITLES}|(?:·[\u3400-\u9fff]{{1,5}})+)"
)
_LAST_NAME = re.compile(r"(?<= )(?:[A-ZÀ-Þ][a-zß-ÿ]+ ?)+$")
_ARMOUR = re.compile(r"(-----(?:BEGIN|END) [A-Z ]{0,20}KEY-----)")
_WORDY = re.compile("[a-z]{3}|[\u3400-\u9fff]{2}")
_NAME_PART = re.compile(r"[\u3400-\u9fff]+|\d+|(?:[^\W\d_\u3400-\u9fff]|[\u0300-\u036f])+")
_CHINESE_NAME = re.compile(f"([小老阿]?)(.)(.*?)({CHINESE_TITLES}|总|哥|姐)?")
_CHINESE_ID = re.compile(r"\d{6}(?:19|20)\d\d[01]\d[0-3]\d{4}[\dx]")
TITLES = frozenset("dr mr mrs ms miss prof professor sir jr sr".split())
_UNITS = "元万块岁年月日号"
_QUARTERS = ("", "", "东", "南", "西", "北")
_TRIES = 30


def squeezed(value: str) -> str:
    """Its letters and digits, which stay the same however a number or a code is punctuated."""
    return "".join(filter(str.isalnum, fold(value)))


def poured(characters: str, mould: str) -> str:
    """The mould with these characters in the place of its letters and digits, of which it has as many."""
    rest = iter(characters)
    return "".join(next(rest) if char.isalnum() else char for char in mould)


class Fakes:
    """`seed` is a keyed hash, so a fake says nothing of its value. `is_real` tells what no fake should hold."""

    def __init__(self, seed: Callable[[str], str], is_real: Callable[[str], bool]) -> None:
        self._seed, self._is_real = seed, is_real
        self._fakers = {"en": Faker("en_US", use_weighting=False), "zh": Faker("zh_CN", use_weighting=False)}
        self._made: dict[str, str] = {}
        self._spellings: dict[str, str] = {}
        self._used: set[str] = set()

    def of(self, value: str, type: str) -> str:
        plain = Folded(unescape(value) if type == NAME else value).text
        key = squeezed(plain) or plain
        named = type == NAME or (type in OTHER_PEOPLE and _ONLY_NAME.fullmatch(plain))
        if named and (_NAME_PART.fullmatch if key in self._made else _NAME_PART.search)(plain):
            return self._name(plain)
        if type in (PROPER, PLACE):
            return self._proper(plain, type)
        digits = re.sub(r"\D", "", plain)
        if type == "Phone Number" and key == digits and 7 <= len(digits) <= 13 and key not in self._made:
            # With or without its country code it is one number. The code stays.
            fresh = self._drawn(f"phone {digits[-7:]}", lambda f: f.numerify(f"{f.random_int(3, 9)}##%######"))
            self._made[key] = poured(digits[:-10] + fresh[-len(digits) :], plain)
        if key not in self._made and type in OTHER_PEOPLE and (name := _LAST_NAME.search(plain)):
            relation = self._drawn(f"{key} ", lambda faker: self._invented(plain, type, faker)).split()[0]
            self._made[key] = f"{relation} {self._name(name[0])}"
        fake = self._drawn(key, lambda faker: self._invented(plain, type, faker))
        characters = "".join(filter(str.isalnum, fake))
        is_respelled = self._spellings.setdefault(key, plain) != plain
        if digits and is_respelled and len(characters) == sum(map(str.isalnum, plain)):
            return poured(characters, plain)
        return fake

    def figure(self, figure: Figure, type: str) -> str:
        """One number has one fake, in whatever way it is written."""
        value = figure.value
        return figure.written(self._drawn(f"={value}", lambda faker: _number(figure, type, faker)))

    def settle(self, digits: str, fake: str) -> None:
        """Use this fake for a number, as it stands in the fake of a longer value."""
        self._made.setdefault(f"={digits}", fake)

    def _drawn(self, key: str, draw: Callable[[Faker], str]) -> str:
        """Another draw is made while the fake is in use or holds a real value. Few types run out of choices."""
        if key not in self._made:
            faker = self._fakers["zh" if HAN_CHARACTER.search(key) else "en"]
            faker.seed_instance(self._seed(key))
            faults = {}
            for _ in range(_TRIES):
                fake = draw(faker)
                faults[fake] = key in (squeezed(fake), f"={fake}"), self._is_real(fake), fake in self._used
                if not any(faults[fake]):
                    break
            self._made[key] = min(faults, key=faults.__getitem__)
            self._used.add(self._made[key])
        return self._made[key]

    def _name(self, name: str) -> str:
        """Part by part, so that "Ana" and "Ms Ruiz" go with "Ana Ruiz"."""

        def part(match: re.Match[str]) -> str:
            word = match[0]
            if word.lower() in TITLES:
                return word
            if chinese := HAN_CHARACTER.match(word) and _CHINESE_NAME.fullmatch(word):
                if word not in self._made:
                    before, family, given, after = chinese.groups("")
                    given = given and self._drawn(given, lambda faker: faker.first_name())
                    self._made[word] = before + self._drawn(family, lambda faker: faker.last_name()) + given + after
                return self._made[word]
            if word.isdigit() or len(word) == 1:
                return self._drawn(fold(word), lambda faker: _shaped(word, faker))
            fake = self._drawn(squeezed(word), lambda f: f.last_name() if match.start() else f.first_name())
            return fake.upper() if word.isupper() else fake.lower() if word.islower() else fake

        return _NAME_PART.sub(part, name)

    def _proper(self, name: str, kind: str) -> str:
        """A bank stays a bank and a street a street, and "Chase" goes with "Chase Bank"."""
        head = HEAD.search(name)
        stem = HEAD.sub("", name).strip() or name
        if HAN_CHARACTER.search(stem):
            key = stem[-2:] if name.endswith("银行") else stem
            fake = self._drawn(f"{key} stem", lambda faker: faker.city_name() + faker.random_element(_QUARTERS))
            return fake + (head[0] if head else "" if kind == PLACE else "银行")
        is_town = kind == PLACE and not head
        fake = self._drawn(squeezed(stem), lambda faker: faker.city() if is_town else faker.last_name())
        return name.replace(stem, fake, 1)

    def _invented(self, value: str, type: str, faker: Faker) -> str:
        code = squeezed(value)
        row = next(
            (row for row in _ROWS if type in row.get("types", [type]) and re.search(row.get("when", ""), value)), None
        )
        if _CHINESE_ID.fullmatch(code):
            self._fakers["zh"].seed_instance(faker.random.random())
            return str(self._fakers["zh"].ssn())
        if code.isascii() and iban.is_valid(code, check_country=False):
            return str(faker.iban())
        if code.isdecimal() and 13 <= len(code) <= 19 and luhn.is_valid(code):
            body = faker.numerify(faker.random_element(["4#", "51", "55", "62"]).ljust(len(code) - 1, "#"))
            return poured(body + luhn.calc_check_digit(body), value)
        is_code = any(map(str.isdigit, value)) and not _WORDY.search(value)
        if row is None or (is_code and "when" not in row):
            return "".join(
                part if _ARMOUR.match(part) else part and _shaped(part, faker) for part in _ARMOUR.split(value)
            )
        pattern = faker.random_element(row.get("zh" if HAN_CHARACTER.search(value) else "en") or row["en"])
        pattern = re.sub(r"\(([^()]*)\)", lambda choice: faker.random_element(choice[1].split("|")), pattern)
        pattern = re.sub(r"[#%^]", lambda mark: _shaped({"#": "0", "%": "1", "^": "A"}[mark[0]], faker), pattern)
        fake = str(faker.parse(pattern) if "zh" in row else self._english(pattern, faker))
        if "¤" not in fake:
            return fake
        amount = next((self.figure(each, type) for each in figures(value) if each.unit == MONEY), None)
        return fake.replace(
            "¤", amount or ("{}元" if HAN_CHARACTER.search(value) else "${:,}").format(faker.random_int(100, 9900, 10))
        )

    def _english(self, pattern: str, faker: Faker) -> str:
        self._fakers["en"].seed_instance(faker.random.random())
        return str(self._fakers["en"].parse(pattern))


def _number(figure: Figure, type: str, faker: Faker) -> str:
    """As many digits. An amount stays about as round, and a rate or a reading about as large."""
    value = figure.value
    if type == "Credit Score" and len(value) == 3:
        return str(faker.random_int(520, 849))
    if (type == "Specific Age" or figure.unit == AGE) and len(value) <= 3:
        return str(faker.random_int(2, 17) if float(value) < 18 else faker.random_int(18, 85))
    if figure.is_year:
        return str(faker.random_int(1950, 2020))
    if figure.unit == RATE and value == "100":
        return str(faker.random_int(50, 99))
    fake = _shaped(value, faker)
    if "." in value:
        fake = fake[:-1] + str(faker.random_int(1, 9))
    elif figure.match[0] != value or value.endswith("00"):
        fake = fake[: max(len(value.rstrip("0")), 2 + (len(value) > 3))].ljust(len(value), "0")
    is_reading = figure.unit != MONEY and (figure.unit == RATE or type in MEDICAL)
    return value[0] + fake[1:] if is_reading and len(squeezed(value)) > 2 else fake


def _shaped(value: str, faker: Faker) -> str:
    """Other letters and digits in the same places. A number does not gain a leading zero, and hex stays hex."""
    letters = "abcdef" if re.fullmatch(r"[\da-f:-]{8,}", value, re.IGNORECASE) else string.ascii_lowercase

    def other(place: int, char: str) -> str:
        if char.isdigit():
            leads = char != "0" and not value[place - 1 : place].isdigit()
            return str(faker.random_int(int(leads), 9))
        if not char.isalnum() or char in _UNITS:
            return char
        if HAN_CHARACTER.match(char):
            return str(faker.last_name()[0])
        return str(faker.random.choice(letters.upper() if char.isupper() else letters))

    return "".join(other(*each) for each in enumerate(value)) if squeezed(value) else str(faker.password(8))
