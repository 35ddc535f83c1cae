"""What kind of answer a question wants. Nothing here bears on what may be heard."""

import re
import tomllib
from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from typing import Literal, NamedTuple

from inspector.core.segments import sentence_ranges
from inspector.core.text import HAN_CHARACTER
from inspector.disclosure import wording
from inspector.disclosure.wording import either
from inspector.retrieval.terms import terms

Field = Literal["", "speaker", "present", "time"]

_SAY = (
    r"(?:sa(?:y|id)|mention(?:ed)?|t(?:ell|old)(?: (?:me|us|you))?|talk(?:ed)?|br(?:ing|ought) up|discuss(?:ed)?"
    r"|sp(?:eak|oke))"
)
_FIELDS: dict[Field, re.Pattern[str]] = {
    "present": either(
        r"who(?: else)? (?:was|were) (?:there|present|around|in the (?:room|chat|conversation))(?: when)?"
        rf"(?: .{{0,40}}? {_SAY})?|who(?: else)? heard|to whom did .{{1,40}}? {_SAY}"
        r"|whom? did .{1,40}? (?:tell|talk (?:to|with))|whom? was .{1,40}? talking (?:to|with)(?: when)?",
        "(?:都有|还有|有)?谁在场|在场的?都?有谁|(?:跟|和|对)谁[说讲聊提]|告诉了?谁",
    ),
    "speaker": either(rf"who(?: was it (?:that|who))?(?: first)? {_SAY}", "是?谁(?:说|讲|提到?|告诉我?)[过的]?"),
    "time": either(
        rf"(?:when|(?:on )?(?:what|which) (?:day|date|time)) (?:did|was) .{{1,40}}? {_SAY}",
        "是?(?:什么时候|哪天|几号)(?:跟.{1,4}?)?(?:说|讲|提到?|聊)[过的起]?",
    ),
}
# These words ask how things stand, and say nothing of what is asked about.
_FRAME = either(
    r"news?|latest|late(?:ly)?|recent(?:ly)?|now(?:adays)?|next|current(?:ly)?|moment|days?|week(?:end)?s?|months?|years?"
    r"|tell|know|hear(?:d)?|sa(?:y|id)|share[ds]?|mention(?:ed)?|(?:any|some|every)(?:thing|one|body)|things?|stuff|life"
    r"|go(?:es|ing|ne)?|went|get(?:ting)?|got|com(?:e|ing)|ma[kd]e|making|keeping|turn(?:ed)?|f(?:i|ou)nd|along|up|out|off|back"
    r"|happen\w*|chang\w+|plan\w*|think\w*|updates?|develop\w+|progress|situation|status|state|shape|stand|story|deal|front"
    r"|wise|luck|trouble|problems?|difficult\w+|issues?|wrong|big|interesting|exciting|special|busy|involved|yet|still|ok(?:ay)?"
    r"|alright|well|usually|last|long-term|future|ahead|between|over|like|else|outside|time|projects?|position|every|decisions?|decided?",
    "最近|近来|近况|现在|目前|接下来|以后|今年|明年|[上这下]个?(?:周末?|礼拜|星期|月)|周末|怎么样|怎么了|如何|有没有|是不是|还好|顺利|什么|哪些"
    "|情况|状况|消息|变化|打算|计划|安排|进展|动静|动向|方面|生活|事情?儿?|麻烦|发生|遇到|碰上|干[吗嘛]|[忙做搞新在有的了吗呢吧啊上里都还些得过是]",
)
_POINTED = either(
    r"^\W*(?:when|who(?:se|m)?|which|how (?:much|many|long|old|often|far|large|big))"
    r"|^\W*what (?!(?:is|are|was|were|has|have|did|does|do|will|happen\w*|about|else|news|shape|kind|sort)\b)\w+",
    "什么时候|哪[儿里年家个天位一次]|多[少久大]|谁|叫什么|几[号点岁个]",
)
_ASKS_FOR_DETAIL = either(r"^\W*(?:where|why)", f"为什么|为啥|{_POINTED.pattern}")
_ASKING = either(
    r"much|many|long|often|called|named?|kind|sort|right", "为什么|为啥|什么时候|哪[儿里年家个天位]|多[少久大]|叫|怎么"
)
_ASKS_FOR_NEWS = either(
    r"how(?:'s| is| are| was| were| has| have| did .* (?:go|do|end|turn|get on))|any(?:thing|one|body)?|happen\w*"
    r"|late(?:st|ly)|recently|news?|situation|going on|doing|up to|these days|progress|plan(?:s|ned)?|deal"
    r"|(?:be)?came of",
    "怎么样|最近|有什么|有啥|有没有|还好|顺利|如何|消息|情况|打算",
)
# These take no event for granted.
_ASKS_HOW_IT_STANDS = either(
    r"^\W*(?:(?:why )?(?:is|are|has|have|does|do|will)(?:n't)?|what(?:'s| has| have) .* been)", "吗|怎么没"
)
_TAG = either(r"right\?|n't \w+\?", "对吧|对吗")
_YES_OR_NO = either(r"^\W*(?:is|are|was|were|has|have|did|does|do|will)", "吗|是不是")
_FEW = 6


class _Subject(NamedTuple):
    names: list[str]
    signs: list[str]
    labels: frozenset[str]


_SUBJECTS = {
    name: _Subject(row["names"].split(), row["signs"].split(), frozenset(row.get("labels", ())))
    for name, row in tomllib.loads(Path(__file__).with_name("subjects.toml").read_text(encoding="utf-8")).items()
}
_STEMS = {name: set(terms(" ".join(filter(str.isascii, each.names + each.signs)))) for name, each in _SUBJECTS.items()}
_CHINESE = {
    name: re.compile("|".join(word for word in each.names + each.signs if not word.isascii()))
    for name, each in _SUBJECTS.items()
}
_NAMES = sorted((word for each in _SUBJECTS.values() for word in each.names), key=len, reverse=True)
_NAME_STEMS = set(terms(" ".join(filter(str.isascii, _NAMES))))
_CHINESE_NAMES = re.compile("|".join(word for word in _NAMES if not word.isascii()))


@dataclass(frozen=True)
class Question:
    """`text` is what to search for. `field` is what it asks of the message itself: who said it, who was there, when.

    `people` are those whom it names, and `premises` the other names that it takes for granted. `words` are its terms
    without names and without those that only frame it. It `is_open` if it names somebody and at most a topic, as
    "What's next for Ana careerwise?" does, `is_brief` if it asks one thing about somebody, and `is_pointed` if
    that is a time, a name or a number.
    """

    text: str
    field: Field
    people: frozenset[str]
    premises: tuple[str, ...]
    subjects: frozenset[str]
    words: frozenset[str]
    is_open: bool
    is_brief: bool
    is_pointed: bool


def parse(question: str, mentions: Collection[tuple[int, int, list[str]]]) -> Question:
    """`mentions` are the names in it, each with the people whom it may mean."""
    text = rest = question.replace("’", "'")
    for start, end, _ in mentions:
        rest = rest[:start] + " " * (end - start) + rest[end:]
    field: Field = ""
    for kind, pattern in _FIELDS.items():
        if not field and (found := pattern.search(text)):
            named = (text[start:end] for start, end, _ in mentions if found.start() <= start < found.end())
            field, text = kind, " ".join([text[: found.start()], *named, text[found.end() :]]).strip()
    premises = () if _YES_OR_NO.search(question) or _TAG.search(question) else tuple(wording.names(rest))
    rest = next((rest[a:b] for a, b in sentence_ranges(question) if any(a <= each[0] < b for each in mentions)), rest)
    rest = wording.NAME.sub(lambda name: "" if name.start() else name[0], rest) if _TAG.search(question) else rest
    words = _FRAME.sub(" ", _ASKING.sub(" ", rest))
    beyond_topic = _CHINESE_NAMES.sub(" ", words)
    details = (
        len(set(terms(HAN_CHARACTER.sub(" ", beyond_topic))) - _NAME_STEMS)
        + (len(HAN_CHARACTER.findall(beyond_topic)) + 1) // 3
    )
    wants_news = _ASKS_FOR_NEWS.search(rest) and not _ASKS_FOR_DETAIL.search(question)
    allowed = 2 if wants_news or _ASKS_HOW_IT_STANDS.search(question) else int(bool(_YES_OR_NO.search(question)))
    is_about_somebody = bool(mentions) and not field
    return Question(
        text,
        field,
        frozenset(name for _, _, meant in mentions for name in meant),
        premises,
        subjects_in(rest),
        frozenset(term for term in terms(words) if len(term) > 1),
        is_open=is_about_somebody and details <= allowed,
        is_brief=is_about_somebody and details <= _FEW,
        is_pointed=bool(_POINTED.search(question)),
    )


def subjects_in(text: str, labels: Collection[str] = ()) -> frozenset[str]:
    """`labels` are the topics of its labels."""
    stems = set(terms(text))
    return frozenset(
        name
        for name, each in _SUBJECTS.items()
        if stems & _STEMS[name] or _CHINESE[name].search(text) or each.labels.intersection(labels)
    )


def words_of(subjects: Collection[str]) -> str:
    return " ".join(word for name in sorted(subjects) for word in (*_SUBJECTS[name].names, *_SUBJECTS[name].signs))
