"""The cores of a labelled value: the parts that give it away wherever they stand, such as an amount or a bank."""

import re
import tomllib
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

from faker.providers.lorem.en_US import Provider as English
from faker.providers.person.zh_CN import Provider as Chinese

from inspector.core.text import EVERYDAY
from inspector.labels.figures import figures, only_figure

NAME = "Real Name"
OTHER_PEOPLE = {"Relationship Info", "Third-Party Identifiable Info"}
MEDICAL = {"Medical Health", "Medical Record"}
FIGURE, CODE, PROPER, PLACE, CONDITION, DRUG = "figure", "code", "proper name", "place", "condition", "drug"
CHINESE_TITLES = "先生|女士|小姐|医生|老师|经理|律师"
COMMON_WORDS = EVERYDAY | set(map(str.lower, English.word_list))

_ACCOUNTS = {"Bank/Payment Card Number", "Financial Account", "Debt/Loan Info"}
_ADDRESSES = {"Detailed Address", "Work Address", "Precise Location"}
_TRAVEL = "Itinerary/Trajectory"
_OWN_KIND = {"Religious Beliefs", "Political Views/Stance", "Sensitive Identity", "Vehicle Information"}
# Their capitals are a title or a heading, as in "Head Nurse" and "Access Token".
_NAMELESS = re.compile("Job Title/Rank|.*(?:Number|Token|PIN|(?<!Project) Code)")
_INDIVISIBLE = {"Email", "Password", "Key", "Database Connection String"}
_WORDS = tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def _any_of(*lists: str) -> str:
    words = sorted((word for name in lists for word in _WORDS[name].split()), key=len, reverse=True)
    latin, chinese = ("|".join(word for word in words if word.isascii() == ascii) or "(?!)" for ascii in (True, False))
    return f"(?<![A-Za-z])(?:{latin})(?![A-Za-z])|{chinese}"


HEAD = re.compile(f"^(?:Bank|University) of |(?:{_any_of('heads', 'place_heads')})$")
_PLAIN = re.compile(_any_of("plain"), re.IGNORECASE)
_FILLER = re.compile(_any_of("plain", "qualifiers", "capitalised"), re.IGNORECASE)
_HAN = "\u3400-\u9fff"
_WORD = r"[A-ZÀ-Þ][A-Za-zÀ-ž&]+"
_CAPITALS = re.compile(rf"(?<![A-Za-zÀ-ž])(?:(?:Bank|University) of )?{_WORD}(?: {_WORD})*")
_NAME_PART = re.compile(rf"(?!(?:Dr|Mr|Mrs|Ms|Miss|Prof|Sir|Jr|Sr|The)\b)\b[^\W\d_a-z{_HAN}][^\W\d_]+")
# Chinese has no spaces, so a name reaches back from its head to a word that cannot be in it.
_BOUND = "[的了在是我你您他她从向给去到于与及用欠住还把这那某家所过年届趟往]|就读|来自|(?<=来)自|(?<=就)读"
_STEM = f"(?:(?!{_BOUND})[{_HAN}]){{2,8}}?"
_INSTITUTION = re.compile(f"{_STEM}(?:{_any_of('heads')})|[招工建农中交]行(?![程动为业])")
_LOCALITY = re.compile(f"{_STEM}(?:{_any_of('heads', 'place_heads')})")
_CODE = re.compile(
    r"(?<![\w$€£.,])(?:[\w.+-]+@[\w-]+(?:\.[\w-]+)+|\d{1,3}(?:\.\d{1,3}){3}|\d{2,3}/\d{2,3}(?![/\d])"
    r"|\d{4}[年/]\d\d?[月/]\d\d?日?|(?:Jan|Feb|Ma[ry]|Apr|Ju[nl]|Aug|Sep|Oct|Nov|Dec)[a-z]* \d\d?, \d{4}"
    r"|\d{3,}(?:[ -]\d{2,}){2,}|\d{3}-\d{3,}|\d{9,}X?(?!\w)"
    r"|(?![A-Za-z]{4,}-\d\d?\b|\d+-?(?:[a-z]|[A-Z]{1,2}\b)|\d+(?:USD|EUR|GBP|RMB))"
    r"(?=(?:[A-Za-z_-]*\d){2})(?=[\d-]*[A-Za-z])(?=[\w-]{5})\w+(?:-\w+)*)",
    re.ASCII,
)
# Digits that are quoted alone: a group of a code, or one side of a blood pressure.
_RUN = re.compile(r"(?<!\d)(?:(?!(?:19|20)\d\d\b)\d{4,8}|[12]\d\d(?=/\d\d)|(?<=\d{3}/)1\d\d)(?!\d)")
_CONDITION, _DRUG = (re.compile(f"(?i)(?:{'|'.join(_WORDS[name].split())})$") for name in ("conditions", "drugs"))
_DIAGNOSED = re.compile("(?i)diagnos|chronic|severe|type|确诊|诊断|患有|慢性")
_DOSED = re.compile(r"(?i)\d ?(?:mg|mcg|iu)\b(?!/d?l)|毫克")
_CHINESE_NAME = re.compile(f"[{''.join(list(Chinese.last_names)[:150])}][{_HAN}]{{1,2}}|[{_HAN}]+·[{_HAN}·]+")


class Core(NamedTuple):
    """A range of a value. `kind` is one of this module's, or a type."""

    start: int
    end: int
    kind: str


def is_plain(text: str) -> bool:
    """Whether it only says what kind of value is meant, as "a net worth of" does."""
    return not any(map(str.isalnum, _PLAIN.sub("", text)))


def is_telling(value: str, type: str) -> bool:
    """Whether finding it again gives something away. A label on "balance" does not, unless that is the password."""
    return type == NAME or type in _INDIVISIBLE or not is_plain(value)


def _blanked(text: str, cores: Iterable[Core]) -> str:
    for start, end, _ in cores:
        text = text[:start] + "\n" * (end - start) + text[end:]
    return text


class Cores:
    """The texts show which words are proper names: those that keep their capital inside a sentence."""

    def __init__(self, texts: Iterable[str]) -> None:
        text = "\n".join(texts)
        self._lower = Counter(re.findall(r"(?<![\w@./-])[a-zß-ÿ]{2,}", text))
        self._capital = Counter(re.findall(rf"(?:(?<=[a-z\d,{_HAN}] )|(?<=[{_HAN}(（])){_WORD}", text))

    def of(self, value: str, type: str) -> list[Core]:
        """Cores may overlap, and one may be the whole value."""
        if type == NAME:
            chinese = re.fullmatch(f"[{_HAN}]{{3}}", value) and not re.search(CHINESE_TITLES, value)
            parts = [Core(*part.span(), NAME) for part in _NAME_PART.finditer(value)]
            return [Core(1, 3, NAME)] if chinese else parts
        if only_figure(value):
            return [Core(0, len(value), FIGURE)]
        runs = [Core(*run.span(), FIGURE) for run in _RUN.finditer(value)]
        if (type in _ACCOUNTS or type == "Phone Number") and (ending := re.search(r"(?<=\d{5})\d{4}$", value)):
            runs.append(Core(*ending.span(), FIGURE))
        is_phrase = re.search(f"[{_HAN}]", value) or (" " in value and re.search("[A-Za-z]{2}", value))
        if type in _INDIVISIBLE or (not is_phrase and re.search(r"[\d./@_]", value)):
            return runs
        kind = type if type in ("Phone Number", "Specific Date of Birth") else CODE
        codes = [Core(*code.span(), kind) for code in _CODE.finditer(value)]
        found = codes + [
            Core(*each.match.span(), FIGURE) for each in figures(_blanked(value, codes)) if not each.is_year
        ]
        found += self._names(_blanked(value, found), type)
        inside_codes = [run for run in runs if any(code.start <= run.start < code.end for code in codes)]
        return found + inside_codes + list(_subjects(value, _blanked(value, found), type))

    def _names(self, value: str, type: str) -> Iterator[Core]:
        kind = PLACE if type in _ADDRESSES or type == _TRAVEL else type if type in _OWN_KIND else PROPER
        for name in (_LOCALITY if type in _ADDRESSES else _INSTITUTION).finditer(value):
            yield Core(*name.span(), kind)
            if kind == PROPER:  # 中国工商银行 is also 工商银行.
                yield from (Core(name.end() - size, name.end(), kind) for size in (4, 5) if size < len(name[0]))
        if type in OTHER_PEOPLE:  # "Sister Ana" opens with no name.
            parts = _NAME_PART.finditer(value, value.find(" ") + 1 or len(value))
            yield from (Core(*part.span(), NAME) for part in parts if not _FILLER.fullmatch(part[0]))
        for run in _CAPITALS.finditer(value) if type in _ACCOUNTS or not _NAMELESS.fullmatch(type) else ():
            yield from self._in_capitals(run, type, NAME if type in OTHER_PEOPLE else kind)

    def _in_capitals(self, run: re.Match[str], type: str, kind: str) -> Iterator[Core]:
        words = [word for word in re.compile(_WORD).finditer(run.string, *run.span()) if not _FILLER.fullmatch(word[0])]
        proper = [word for word in words if not HEAD.match(word[0]) and self._is_proper(word, type)]
        head = HEAD.search(run[0])
        if head and words and not HEAD.fullmatch(run.string[words[0].start() : run.end()]):
            yield Core(words[0].start() if head.start() else run.start(), run.end(), kind)
        # In a medical label a capital may be a drug's or a disease's, which must keep its own kind.
        is_named = type not in MEDICAL or head or re.search(r"\b(?:at|Dr\.?) $", run.string[: run.start()])
        if proper and is_named and not (head and head.start() == 0):
            yield Core(proper[0].start(), proper[-1].end(), kind)
            if not head:  # "Lake Vessary Trail" goes whole, though only one of its words is a proper name.
                yield Core(words[0].start(), words[-1].end(), kind)
            if type in _ACCOUNTS and len(proper) > 1 and len(proper[0][0]) > 2:  # "Chase Sapphire" is also "Chase".
                yield Core(*proper[0].span(), kind)

    def _is_proper(self, word: re.Match[str], type: str) -> bool:
        lower, is_issuer = word[0].lower(), type in _ACCOUNTS
        if word[0].isupper():
            return is_issuer or (len(lower) > 3 and not self._lower[lower])
        if lower in COMMON_WORDS and lower not in EVERYDAY and not is_issuer:
            return False
        return self._capital[word[0]] + is_issuer > 2 * self._lower[lower] or (is_issuer and lower in EVERYDAY)


def _subjects(value: str, rest: str, type: str) -> Iterator[Core]:
    """What is named between the fillers: "gout" in "severe gout", or 李娜 in 我妻子李娜."""
    pieces = list(re.finditer(r"[^\W\d](?:[\w '’·-]*\w)?", _FILLER.sub(lambda word: "\n" * len(word[0]), rest)))
    for piece in pieces:
        text, is_alone = piece[0], len(pieces) == 1
        is_short = len(text) <= 8 if re.search(f"[{_HAN}]", text) else text.count(" ") <= 2
        if len(text) < 2 or not is_short or text.lower() in COMMON_WORDS:
            continue
        if type in MEDICAL and (_DRUG.search(text) or (is_alone and _DOSED.search(value))):
            yield Core(*piece.span(), DRUG)
        elif type in MEDICAL and (_CONDITION.search(text) or text.isupper() or (is_alone and _DIAGNOSED.search(value))):
            yield Core(*piece.span(), CONDITION)
        elif type == _TRAVEL and is_alone and re.fullmatch(f"[{_HAN}]{{2,4}}", text):
            yield Core(*piece.span(), PLACE)
        elif type in OTHER_PEOPLE and text != value and _CHINESE_NAME.fullmatch(text):
            yield Core(*piece.span(), NAME)
