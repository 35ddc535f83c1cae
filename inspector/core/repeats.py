"""What else gives a private value away, and where hiding it again would give it away instead."""

import re
from typing import NamedTuple

from inspector.core.frequency import is_common
from inspector.core.taxonomy import Level
from inspector.core.text import EVERYDAY

NAMES = frozenset({"Real Name", "Third-Party Identifiable Info"})
PEOPLE = NAMES | {"Relationship Info"}
"""The types whose labels name a person."""

_LONGEST = 80
_EPONYM = re.compile(r"(?i)\b(\w{4,})(?:['’]s)?(?: (?:disease|syndrome|disorder|palsy|lymphoma|thyroiditis))$")
_AROUND_ILLNESS = re.compile(
    r"""(?ix) ^ (?: (?: diagnosed[ ]with | history[ ]of | mild | moderate | severe | chronic | acute | stage[ ]\w{1,3}
        | type[ ](?:[12]|one|two) | \d[\d.]*[ ]?(?:mg|mcg|iu|ml) (?:[ ]of)? ) [ ]
      | 患有 | 患了 | 患上了? | 得了 | 确诊[了为]? | 诊断[为出] | 查出了? | 服用 | [轻中重]度的? | 严重的? | 慢性 | 急性
      | [一二12]型 )+ | (?: [ ] (?: diagnosis | \d[\d.]*[ ]?(?:mg|mcg|iu|ml) | daily ) | 病?史 | 患者
      | [早中晚]期 )+ $"""
)
_NAME_PART = re.compile(r"(?<![\w'’-])[^\W\d_][^\W\d_-]{2,}(?:-[^\W\d_]+)?(?![\w.])")
_NO_NAME = EVERYDAY | set("mrs miss prof professor doctor nurse sir the herr frau señor señora madame monsieur".split())

_SHORT_NUMBER = re.compile(r"\d{1,5}")
_ORDINARY_NUMBER = re.compile(r"\d{1,3}|(?:19|20)\d\d|[1-9]\d?0{3}|[1-9]\d00")
_NUMBER_BEFORE, _NUMBER_AFTER = re.compile(r"\d[-/.:]$"), re.compile(r"[-/.:]\d|[年月日]")
_MEASURED = re.compile(r"(?i)(?:[$€£¥]|\b(?:port|room|page|line|error|flight|version|model|year|in|since):? )$")
_UNIT = re.compile(
    r"""(?ix) [ ]? (?: [%€元块个人次米] | (?: dollars | euros | pounds | usd | eur | people | users | rows | words
    | steps | items | units | calories | miles | km | kg | mg | ms | [kmg]b ) \b )"""
)
_SECRET_WORD = (
    r"(?:\b(?:pass(?:words?|wort|code|phrase)|pwd?|pins?|codes?|cv[vc]|otp|secret|answer|log ?in|user ?name"
    r"|kennwort|contraseña|senha)\b|парол|密码|验证码|口令|パスワード|暗証番号|비밀번호)"
)
_NAMED_BEFORE = re.compile(rf"{_SECRET_WORD}(?:\W{{0,4}}(?:is|was|to|of|still|now|not|是|为))*\W{{0,4}}$", re.I)
_NAMED_AFTER = re.compile(
    rf"\W{{1,2}}(?:(?:is|as|for|was|an?|my|the|our|good|bad|safe|strong|weak|new|old) ){{1,4}}{_SECRET_WORD}", re.I
)


class Mention(NamedTuple):
    """A text to look for: a private value, or its core."""

    text: str
    type: str
    level: Level
    is_core: bool = False

    def holds_at(self, text: str, start: int, end: int) -> bool:
        """Whether it means the same at that place, and is not there by chance.

        Whoever reads `Today is <PIN_1>-12-25` knows the PIN.
        """
        before, after = text[max(start - 40, 0) : start], text[end : end + 50]
        is_login = self.level is Level.PL4 or self.type == "Account ID/Username"
        if self.is_core:
            return not (self.type in PEOPLE and text[start:end].islower() and is_common(self.text))
        if _SHORT_NUMBER.fullmatch(self.text):
            if _NUMBER_BEFORE.search(before) or _NUMBER_AFTER.match(after):
                return False
            is_ordinary = _ORDINARY_NUMBER.fullmatch(self.text) or _MEASURED.search(before) or _UNIT.match(after)
            by_chance = bool(is_ordinary) and (is_login or len(self.text) <= 2)
        else:
            by_chance = is_login and is_common(self.text)
        is_alone = not (before + after).strip(" \n.!?\"'。")
        return not by_chance or is_alone or bool(_NAMED_BEFORE.search(before) or _NAMED_AFTER.match(after))


def mentions(value: str, type: str, level: Level) -> list[Mention]:
    return [Mention(value, type, level), *(Mention(core, type, level, True) for core in _cores(value, type))]


def _cores(value: str, type: str) -> list[str]:
    """The parts by which it is mentioned again: "Crohn" of "Crohn's disease", and "Ana" of "Ana Silva"."""
    if len(value) > _LONGEST:
        return []
    if type == "Medical Health":
        illness = _AROUND_ILLNESS.sub("", value)
        found = [illness, *([eponym[1], f"{eponym[1]}s"] if (eponym := _EPONYM.search(illness)) else ())]
        return [core for core in found if core != value and len(core) > 1 and not _is_vague(core)]
    if type not in PEOPLE or " " not in value:
        return []
    parts = _NAME_PART.findall(value, 0 if type in NAMES else value.index(" "))  # "Sister Ana" opens with no name.
    return [part for part in parts if part[0].isupper() and part.lower() not in _NO_NAME]


def _is_vague(core: str) -> bool:
    """As "pain" is without its "chronic", and "heart" without its "disease"."""
    return is_common(core) and not re.fullmatch(r"(?i)cancer|diabetes|depression|anxiety|hiv|aids", core)
