"""Dictation: numbers said as words, which the other rules then read as digits, and addresses said aloud."""

import re

from inspector.core.frequency import is_grammar
from inspector.core.rewriting import Rewritten
from inspector.detect.rules.rule import END, LETTER, START, Check, Hit, Rule, Shape, compiled
from inspector.detect.rules.values import NOT_OTHER_NUMBER

_SPACED = (
    "zero oh null zéro cero ноль нуль शून्य صفر",
    "one eins un uno um один एक واحد",
    "two zwei zwo deux dos dois два दो اثنين اثنان",
    "three drei trois tres três три तीन ثلاثة",
    "four vier quatre cuatro quatro четыре चार أربعة",
    "five fünf cinq cinco пять पांच पाँच خمسة",
    "six sechs seis meia шесть छह ستة",
    "seven sieben sept siete sete семь सात سبعة",
    "eight acht huit ocho oito восемь आठ ثمانية",
    "nine neun neuf nueve nove девять नौ تسعة",
    *"ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen".split(),
)
_UNSPACED = (
    "零 〇 ゼロ まる 공 영",
    "一 幺 いち 일",
    "二 两 に 이",
    "三 さん 삼",
    "四 よん 사",
    "五 ご 오",
    "六 ろく 육",
    "七 なな 칠",
    "八 はち 팔",
    "九 きゅう 구",
)
_TENS = dict(zip("twenty thirty forty fifty sixty seventy eighty ninety".split(), "23456789", strict=True))
_DIGITS = {word: str(n) for table in (_SPACED, _UNSPACED) for n, words in enumerate(table) for word in words.split()}
_TIMES = {"double": 2, "triple": 3, "treble": 3}
_SIGNS = {"underscore": "_", "plus": "+"}
_WORD = "|".join([*" ".join(_SPACED).split(), *_TENS, *_TIMES, "hundred"])
_SYLLABLE = "|".join(" ".join(_UNSPACED).split())
_SAID = re.compile(
    rf"""\b (?: plus[ ] )? (?:{_WORD}) (?: [ ,.-]{{1,3}} (?: (?: dash | hyphen | uh
    | um ) ,?[ ] )? (?:{_WORD}) (?!\w) )++ | (?:{_SYLLABLE}) (?: [ ，、-]? (?:{_SYLLABLE}) ){{3,}}+
    | [ ]underscore[ ]""",
    re.VERBOSE | re.IGNORECASE,
)
_PIECE = re.compile(rf"(?<![a-z])(?:{_WORD}|{'|'.join(_SIGNS)})(?!\w)|{_SYLLABLE}")


def in_digits(text: str) -> Rewritten:
    """ "double four one nine" as 4419."""
    return Rewritten(text, _SAID, lambda said: _written(_PIECE.findall(said[0].lower())))


def _written(words: list[str]) -> str:
    written = ""
    for before, word in zip(["", *words], words, strict=False):
        if word in _DIGITS:
            completes_tens = before in _TENS and _DIGITS[word] in set("123456789")
            written = (written[:-1] if completes_tens else written) + _DIGITS[word] * _TIMES.get(before, 1)
        elif word not in _TIMES:
            written += _SIGNS.get(word) or _TENS.get(word, "0") + "0"
    return written


_AT = r"(?: at | arroba | arobase | ät | собака | собачка | 艾特 | アットマーク | 골뱅이 )"
_DOT = r"(?: dot | punto | ponto | point | punkt | точка | 点 | ドット | 닷 | 점 )"
_JOINT = rf"{_DOT} | underscore | dash | hyphen | tiret | unterstrich | guion"
_PART = rf"[\w{LETTER}а-я.'-]{{1,30}}+"
_MAIL = r"""mail | correo | courriel | почт | 邮箱 | メール | 메일 | address | adresse | send | forward | reach | invite
    | \bcc\b"""
_PROVIDER = r"g[ ]?mail | outlook | hotmail | yahoo | icloud | proton | gmx | aol | \bqq | naver | yandex"


def _from_local_part(hit: Hit) -> Hit:
    """An address reaches back from its "at" to a word of the sentence around it."""
    at = compiled(rf"(?i) [ ] {_AT} [ ] (?! .* [ ] {_AT} [ ] )").search(hit.value)
    start = at.start() if at else 0
    for word in reversed(list(re.finditer(r"\S+", hit.value[:start]))):
        said = word[0].lower()
        is_part = len(said) == 1 or said in _DIGITS or compiled(_JOINT).fullmatch(said)
        if said == "é" or not (is_part or not (is_grammar(said) or compiled(rf"{_MAIL} | 's$ | \.$").search(said))):
            break
        start = word.start()
    return hit._replace(start=hit.start + start)


def _is_mailbox(hit: Hit) -> bool:
    """Not "look at example dot com"."""
    value = hit.value.lower()
    is_joined = compiled(rf"(?: [ ] (?:{_JOINT}) [ ] | \w[._]\w ) .* [ ]{_AT}[ ] | {_PROVIDER}").search(value)
    return not hit.value.startswith(" ") and bool(is_joined or compiled(_MAIL).search(hit.before(60)))


RULES: tuple[Rule, ...] = (
    Shape(
        "spoken_email",
        "Email",
        0.85,
        "It is an email address with its signs spelled out.",
        rf"""(?i) (?<![\w{LETTER}а-я.'-]) (?: {_PART} [ ] ){{1,12}}? {_AT} (?: [ ] (?!{_AT}[ ]) {_PART} ){{1,3}}?
        (?: [ ]{_DOT}[ ] (?: [a-zа-я]{{2,12}}+ [ ]{_DOT}[ ] ){{0,2}} [a-zа-я]{{2,6}}+ | (?<=\.com|\.org|\.net) )""",
        gate=rf"(?i) [ ]{_AT}[ ] [^\n]{{2,60}}? (?: [ ]{_DOT}[ ] | \.com | \.org | \.net )",
        checks=(Check("No word nearby speaks of mail.", _is_mailbox),),
        trim=_from_local_part,
    ),
    Shape(
        "spelled_name",
        "Real Name",
        0.7,
        "It is spelled out letter by letter, as a name is.",
        r"(?i) \b (?: that'?s | spel(?:led|t) ) [ ] (?P<value> [a-z] (?: [ -] (?:double[ ])? [a-z] (?![\w']) ){3,30} )",
        gate=r"[ -][A-Za-z][ -][A-Za-z][ -]",
    ),
)
SAID_NUMBER = Shape(
    "spoken_number",
    "Phone Number",
    0.7,
    "It is a long number said digit by digit, as a phone number is.",
    rf"{START} \+? \d{{7,20}} {END}",
    checks=(
        Check("It only counts up or down.", lambda hit: hit.digits not in "012345678910111213 109876543210"),
        NOT_OTHER_NUMBER,
    ),
)
"""Only for numbers that `in_digits` wrote."""
