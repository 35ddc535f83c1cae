"""Invented numbers, references and secrets, which look the same in every language."""

import json
from base64 import urlsafe_b64encode
from collections.abc import Callable
from random import Random
from string import ascii_letters, ascii_lowercase, ascii_uppercase, digits

_ALPHABETS = {
    "9": digits,
    "1": digits[1:],
    "A": ascii_uppercase,
    "a": ascii_lowercase,
    "X": ascii_uppercase + digits,
    "x": ascii_letters + digits,
    "h": "0123456789abcdef",
    "H": "0123456789ABCDEF",
    "!": "!@#$%^&*_?",
}
# A letter of _ALPHABETS stands for one of its characters, and Y for a year.
_PATTERNS = {
    "tail": "9999",
    "account": "1999999999 19999999 199999999999 9999-9999-9999 999-999999-999 AA99AAAA99999999999999 09999999999",
    "passport": "A99999999 199999999 AA9999999 99AA99999 A9999999 AA999999 099999999 AAA9999999",
    "licence": "A9999999 A999-9999-9999 199999999999 AAAAA999999AA9AA A99999999AA 199999Y99999999 AA-9999999",
    "ref": "AA-9999 AAA-9999 AAA-9999 AA-99999 AAA-99999 AA-999999 AAA-999 AAAA-9999 AAA-Y-99 AA-Y-9999 AAA-Y-99A "
    "AAA-AA-9999 AAA-9999-A AAA-999-AA A-9999-AAA AA9999999 AAA-9999A AAAA-AAA-999 AA-Y-AA-99 #AAA-9999 #AA-99999 "
    "#AAA-Y-999 #199999 AAY99999999 999-9999999 AAA-99999-AAA AAA-XXXXX",
    "otp": "999999 199999 199999 199999 199999 199999 999-999 999-999 999_999 9999 19999 19999999 "
    "AAA-9999 XXXXXX A-999999",
    "model": "A1 A19 A19 A199 AA199 1999 A1999 AA-1999 19_Pro A1_Max 199A AAA199A A19_Plus AA19A99 1_Mini A-19 1_Ultra",
    "pin": "9999 9999 9999 999999 999999 99999999",
}


def draw(random: Random, pattern: str) -> str:
    return "".join(
        str(random.randint(2019, 2031)) if char == "Y" else random.choice(_ALPHABETS.get(char, char))
        for char in pattern
    )


def one_of(random: Random, patterns: str) -> str:
    """A value in one of the space-separated patterns, in which "_" stands for a space."""
    return draw(random, random.choice(patterns.split())).replace("_", " ")


def password(random: Random, word: Callable[[], str]) -> str:
    style = random.random()
    if style < 0.05:
        return random.choice("  -").join(word().lower() for _ in range(random.randint(3, 5)))
    if style < 0.25:
        return "".join(draw(random, random.choice("xxxxxx!")) for _ in range(random.randint(8, 18)))
    if style < 0.35:
        return random.choice("-_.").join(word().lower() for _ in range(random.randint(2, 4))) + draw(random, "99")
    if style < 0.5:
        return word().lower() + one_of(random, "9 99 999 Y 999999")
    words = [word().capitalize() for _ in range(random.randint(1, 3))]
    if style < 0.7:
        words = [each.translate(str.maketrans("aeios", random.choice(["43105", "@3i0s", "a3!o$"]))) for each in words]
    words.insert(random.randint(1, len(words)), one_of(random, "9 99 999 Y"))
    return "".join(each + draw(random, random.choice(["!", "!", ""])) for each in words)


def key(random: Random) -> str:
    prefix = random.choice(["sk-", "sk_test_", "key-", "api_", "AK", "ak_", "pk_", "", ""])
    return prefix + draw(random, random.choice("xxhX") * random.choice([16, 20, 24, 32]))


def token(random: Random) -> str:
    style = random.random()
    if style < 0.1:
        parts = [json.dumps({"alg": "HS256"}), json.dumps({"sub": draw(random, "x99")}), draw(random, "x" * 10)]
        return ".".join(urlsafe_b64encode(part.encode()).decode().rstrip("=") for part in parts)
    if style < 0.55:
        return one_of(random, "AAA-999-AAA AAAA-9999-AA XXXX-XXXX-XXXX 999-AAA AA-9999A AAA-XXXXXX")
    return random.choice(["tok_", "sess_", "pat-", "", ""]) + draw(random, random.choice("xh") * random.randint(12, 28))


def address(random: Random, *, private: bool) -> str:
    numbers = [random.randint(1, 254) for _ in range(4)]
    if private:
        numbers[:2] = random.choice(
            [(192, 168), (192, 168), (10, random.randint(0, 99)), (172, random.randint(16, 31))]
        )
    return ".".join(map(str, numbers))


def patterned(random: Random) -> dict[str, Callable[[], str]]:
    def maker(patterns: str) -> Callable[[], str]:
        return lambda: one_of(random, patterns)

    return {slot: maker(patterns) for slot, patterns in _PATTERNS.items()}
