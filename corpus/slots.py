"""Values for the slots of README.md, from the lists, from Faker and from patterns."""

import re
import unicodedata
from collections.abc import Callable
from datetime import date, timedelta
from functools import partial
from random import Random

from faker import Faker

from corpus import codes
from corpus.lines import SLOT, read_lists

_LOCALES = "en_US en_US en_US en_GB en_GB en_AU en_CA en_IN en_IE fr_FR de_DE es_ES es_MX it_IT pt_BR nl_NL".split()
_NAME_LOCALES = [*_LOCALES, "pl_PL", "sv_SE", "tr_TR", "hr_HR", "id_ID", "en_NG", "en_KE", "en_PK", "cs_CZ", "zu_ZA"]
_DOMAINS = "gmail.com outlook.com yahoo.com proton.me icloud.com example.com example.org qq.com 163.com".split()


class Slots:
    """The values of English text."""

    language = "en"

    def __init__(self, random: Random) -> None:
        self.random = random
        self._fakers: dict[str, Faker] = {}
        self.english = self.faker("en_US")
        self.lists = read_lists("en") | read_lists(self.language)
        pick, pattern = random.choice, partial(codes.one_of, random)
        self.makers: dict[str, Callable[[], str]] = {
            **{slot: partial(self.listed, values) for slot, values in self.lists.items()},
            **codes.patterned(random),
            "first": self.first,
            "last": self.last,
            "name": self.name,
            "email": self.email,
            "phone": self.phone,
            "username": self.username,
            "address": self.address,
            "street": self.street,
            "zip": lambda: self.anywhere().postcode(),
            "country": self.english.country,
            "dose": lambda: f"{pick([2.5, 5, 10, 20, 25, 40, 50, 100, 200, 400, 500])}{pick(['mg', ' mg', ' mcg'])}",
            "bp": lambda: f"{random.randint(95, 175)}/{random.randint(58, 108)}{pick([' mmHg', 'mmHg', ''])}",
            "weight": lambda: f"{round(random.uniform(42, 125), pick([None, 1]))}{pick([' kg', ' kg', 'kg', ' lbs'])}",
            "height": lambda: f"{random.randint(148, 198)}{pick([' cm', 'cm'])}",
            "bmi": lambda: f"{random.uniform(15, 38):.1f}",
            "pulse": lambda: str(random.randint(48, 125)),
            "small": lambda: f"{random.uniform(3, 12):.1f}",
            "amount": lambda: self.money(round(10 ** random.uniform(1, 3.47), pick([0, 0, -1, 2]))),
            "bigamount": lambda: self.money(round(10 ** random.uniform(3.7, 6.5), pick([0, -2, -2, -3]))),
            "percent": lambda: f"{round(random.uniform(1, 27), pick([1, 1, 2]))}%",
            "number": lambda: pattern("1 1 19 19 199"),
            "score": lambda: str(random.randint(480, 845)),
            "age": lambda: str(random.randint(19, 88)),
            "date": lambda: self.day(date(2022, 1, 1) + timedelta(random.randrange(2500)), random.random() < 0.25),
            "dob": lambda: self.day(date(1945, 1, 1) + timedelta(random.randrange(22000)), True),
            "time": self.time,
            "flight": lambda: pattern("AA199 AA1999 AA_199 A199 AA19"),
            "card": self.card,
            "cardbrand": lambda: pick(["Visa", "Mastercard", "Amex", "Discover", "JCB", "Diners Club", "UnionPay"]),
            "idnum": lambda: pattern("199-99-9999 199-99-9999 AA999999A 199999999999 XXXXXXXXX AA-199999999 19999999A"),
            "plate": lambda: self.anywhere().license_plate(),
            "password": lambda: codes.password(random, self.word),
            "key": lambda: codes.key(random),
            "token": lambda: codes.token(random),
            "dburl": self.database,
            "ip": lambda: self.english.ipv6() if random.random() < 0.06 else codes.address(random, private=False),
            "lanip": lambda: codes.address(random, private=True),
            "mac": lambda: pattern("HH:HH:HH:HH:HH:HH hh:hh:hh:hh:hh:hh HH-HH-HH-HH-HH-HH"),
            "host": self.host,
            "ssid": lambda: self.word().title() + pick(["_5G", "-Home", "Net", "_WiFi", "-Guest", pattern("-HHHH")]),
        }

    def suiting(self, text: str) -> "Slots":
        """The values that suit a line with this text."""
        return self

    def faker(self, locale: str) -> Faker:
        if locale not in self._fakers:
            self._fakers[locale] = Faker(locale, use_weighting=False)
            self._fakers[locale].seed_instance(self.random.getrandbits(32))
        return self._fakers[locale]

    def listed(self, values: list[str]) -> str:
        """One of a list's values, which may have slots of its own."""
        return SLOT.sub(lambda slot: self.makers[slot[1]](), self.random.choice(values))

    def anywhere(self) -> Faker:
        return self.faker(self.random.choice(_LOCALES))

    def word(self) -> str:
        word = self.english.word() if self.random.random() < 0.6 else Slots.first(self)
        return re.sub("[^A-Za-z]", "", unicodedata.normalize("NFKD", word)) or "kim"

    def first(self) -> str:
        if self.random.random() < 0.06:
            return str(self.faker(self.random.choice(["zh_CN", "ja_JP"])).first_romanized_name())
        return self.faker(self.random.choice(_NAME_LOCALES)).first_name()

    def last(self) -> str:
        if self.random.random() < 0.08:
            return str(self.faker(self.random.choice(["zh_CN", "ja_JP"])).last_romanized_name())
        return self.faker(self.random.choice(_NAME_LOCALES)).last_name()

    def name(self) -> str:
        gap = self.random.choices([" ", f" {Slots.first(self)} ", f"-{Slots.first(self)} "], [20, 1, 1])[0]
        return Slots.first(self) + gap + Slots.last(self)

    def username(self) -> str:
        words = self.random.choice(["", "", ".", "_", "-"]).join(self.word() for _ in range(self.random.randint(1, 2)))
        return words.lower() + self.random.choice(["", "", "", "_"]) + codes.one_of(self.random, "9 99 199 199 Y")

    def email(self) -> str:
        pick = self.random.choice
        invented = (
            f"{self.word()}{pick(['', '-'])}{self.english.word()}.{pick(['com', 'io', 'net', 'co', 'org', 'edu'])}"
        )
        local = pick([self.username(), f"{self.word()}.{self.word()}"])
        return f"{local}@{pick([invented, pick(_DOMAINS)])}".lower()

    def phone(self) -> str:
        if self.random.random() < 0.4:
            return self.anywhere().phone_number().split("x")[0].strip()
        return codes.one_of(self.random, "+19-1999999999 +19_199_999_9999 +1-199-999-9999 (199)_999-9999 +191999999999")

    def street(self) -> str:
        return " ".join(self.anywhere().street_address().split("\n")).strip()

    def address(self) -> str:
        pick = self.random.choice
        if self.random.random() < 0.5:
            whole = self.anywhere().address().replace("\n", pick([", "] * 7 + ["\n"]))
        else:
            flat = pick(
                ["", "", f", {pick(['Apt', 'Unit', 'Flat', 'Suite'])} {codes.one_of(self.random, '1A 19 199')}"]
            )
            region = pick(
                ["", f", {self.english.state_abbr()} {self.english.postcode()}", f" {self.anywhere().postcode()}"]
            )
            whole = f"{self.street()}{flat}, {pick(self.lists['city'])}{region}"
        return whole + pick(["", "", "", f", {self.english.country()}", pick([", USA", ", UK", ", Canada"])])

    def figure(self, value: float) -> str:
        return format(value, self.random.choice([",", ",", ""]) + (".0f" if value == int(value) else ".2f"))

    def money(self, value: float) -> str:
        form = self.random.choice(["${}"] * 6 + ["€{}", "€{}", "£{}", "£{}", "{} euros", "{} dollars", "{} USD", "₹{}"])
        return form.format(
            f"{value / 1000:.0f}k" if value > 9999 and self.random.random() < 0.1 else self.figure(value)
        )

    def day(self, day: date, year: bool) -> str:
        if year:
            return self.random.choice(
                [f"{day}", f"{day:%B} {day.day}, {day.year}", f"{day.day} {day:%B %Y}", f"{day:%x}"]
            )
        ending = {1: "st", 2: "nd", 3: "rd"}.get(day.day % 10 if day.day // 10 != 1 else 0, "th")
        return self.random.choice([f"{day:%B} {day.day}", f"{day.day} {day:%B}", f"{day:%B} {day.day}{ending}"])

    def time(self) -> str:
        hour, minute = self.random.randint(1, 11), self.random.choice(["00", "15", "30", "45"])
        return self.random.choice([f"{hour + 12}:{minute}", f"{hour}:{minute} AM", f"{hour}:{minute} pm", f"{hour}pm"])

    def card(self) -> str:
        return self.random.choice(["", " ", " ", "-"]).join(re.findall(".{1,4}", self.english.credit_card_number()))

    def host(self) -> str:
        pick = self.random.choice
        service = pick(["vpn", "intranet", "portal", "git", "db01", "sso", "wiki", "bastion"])
        return f"{service}.{self.word().lower()}.{pick(['internal', 'corp', 'local', 'com', 'net', 'edu'])}"

    def database(self) -> str:
        scheme, port = self.random.choice([("postgres", 5432), ("mysql", 3306), ("mongodb", 27017), ("redis", 6379)])
        login = f"{self.word().lower()}:{codes.draw(self.random, 'x' * 10)}"
        return f"{scheme}://{login}@{self.host()}:{port}/{self.english.word()}"
