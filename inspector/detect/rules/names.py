"""The names of a conversation's owner and speakers."""

import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import replace

from inspector.core.conversation import Conversation, Span
from inspector.core.taxonomy import TYPES
from inspector.core.text import EVERYDAY, Lexicon, fold
from inspector.detect.rules.rule import HAN

OWN_NAME = "Real Name"
FULL_NAME, NAME_PART = "rule:speaker_name", "rule:speaker_name_part"
_FEW = 100
_TITLES = re.compile(
    r"""^ (?: (?: dr | mr | mrs | ms | mx | miss | prof | professor | doctor | sir | dame | rev | nurse ) [. ]+ )+
    | [, ]{1,2} (?: jr | sr | ii | iii | ph\.?d | m\.?d | esq ) \.? $
    | (?<=..) (?: 先生 | 女士 | 小姐 | 老师 | 医生 | 教授 | 博士 | 经理 | 律师 ) $
    | [ ]? \( [^()]{0,40} \) $""",
    re.VERBOSE | re.IGNORECASE,
)
_GENERIC = re.compile(
    r"""(?: the[ ] )? (?: me | i | you | myself | self | user | human | person | speaker
    | assistant | ai | bot | chatbot
      | model | system | tool | function | agent | customer | client | support | admin | guest | unknown | anonymous
      | owner | host | patient | doctor | nurse | teacher | student | interviewer | caller | operator | friend | boss
      | mom | mum | dad | chatgpt | gpt | claude | gemini | copilot | developer | participant | default | test | team
      | 我 | 你 | 本人 | 自己 | 用户 | 助手 | 助理 | 系统 | 客服 | 客户 | 机器人 | 管理员
      | 医生 | 患者 | 老师 | 学生 | 对方
      | 朋友 | 老板 | 妈妈 | 爸爸 | 匿名 ) (?: [ _-]? \d+ | [ _-] [a-z] )?
    | [\W\d_]* | .""",
    re.VERBOSE | re.IGNORECASE,
)
_CHINESE_NAME = re.compile(f"(?:欧阳|司马|上官|诸葛|司徒|皇甫|慕容|令狐|[{HAN}])([{HAN}]{{2}})")
_FULL = Span(0, 0, OWN_NAME, TYPES[OWN_NAME].level, 0.95, FULL_NAME, "It is the name of the owner or a speaker.")
_PART = Span(0, 0, OWN_NAME, TYPES[OWN_NAME].level, 0.6, NAME_PART, "It is a speaker's given or family name.")


class Names:
    """Finds the people of one conversation by every spelling of their names."""

    def __init__(self, conversation: Conversation) -> None:
        speakers = (message.speaker for message in conversation.messages if message.role == "user")
        spellings = _spellings(dict.fromkeys([conversation.owner, *speakers]))
        self._folded = {fold(spelling) for spelling in spellings}
        self._lexicon: Lexicon[Span] = Lexicon()
        for spelling, span in spellings.items():
            self._lexicon.add(spelling, span)

    def find(self, content: str) -> Iterator[Span]:
        # Most messages name nobody, and for a few names a substring search tells that much faster than the lexicon.
        if len(self._folded) <= _FEW and not any(map(fold(content).__contains__, self._folded)):
            return
        for start, end, span in self._lexicon.find(content):
            yield replace(span, start=start, end=end)


def is_title(before: str, after: str) -> bool:
    """Whether the text on either side of a name holds only titles, such as "Dr." and "先生"."""
    return _TITLES.sub("", f"{before}xx{after}").strip(" .,") == "xx"


def _spellings(people: Iterable[str]) -> dict[str, Span]:
    spellings: dict[str, Span] = {}
    for person in people:
        name = _TITLES.sub("", " ".join(unicodedata.normalize("NFKC", person).split())).strip()
        if _GENERIC.fullmatch(name):
            continue
        parts = [part for part in re.split("[ ,·•・]+", name) if part]
        for part in _short_forms(parts):
            spellings.setdefault(part, _PART)
        for form in _full_forms(name, parts):
            spellings[form] = _PART if form.lower() in EVERYDAY else _FULL
    return spellings


def _full_forms(name: str, parts: list[str]) -> Iterator[str]:
    yield name
    yield _without_accents(name)
    if len(parts) > 1:
        first, last = parts[0], parts[-1]
        yield from (f"{first} {last}", f"{last}, {first}", f"{last} {first}")


def _short_forms(parts: list[str]) -> Iterator[str]:
    if len(parts) == 1:
        given = _CHINESE_NAME.fullmatch(parts[0])
        parts = [given[1]] if given else []
    for part in parts:
        long_enough = len(part) >= (3 if part.isascii() else 2) and not part.endswith(".")
        if long_enough and part.lower() not in EVERYDAY and not _GENERIC.fullmatch(part):
            yield part
            yield _without_accents(part)


def _without_accents(name: str) -> str:
    return unicodedata.normalize("NFC", re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", name)))
