"""A plain transcript: `Name: text`, with optional dates in brackets before the name or on lines of their own."""

import re
from collections import Counter
from dataclasses import dataclass

from inspector.core.conversation import ROLES, Message
from inspector.core.text import fold
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading, Unrecognised

_DATE = r"""(?:
    \d{4}\ ?[./年-]\ ?\d{1,2}\ ?[./月-]\ ?\d{1,2}(?:\ ?[日号])?
  | \d{1,2}[./-]\d{1,2}[./-](?:\d{4}|\d{2})
  | (?:[a-z]{3,9},?\ )?(?:\d{1,2}(?:st|nd|rd|th)?[ -]MONTH|MONTH\ \d{1,2}(?:st|nd|rd|th)?),?[ -]\d{4}
)""".replace("MONTH", r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?")
_CLOCK = r"""(?:[上中下]午|[早晚]上|[凌清]晨|傍晚)? \d{1,2}:\d{2} (?::\d{2}(?:\.\d{1,6})?)?
    (?:\s?[ap](?:m|\.\s?m\.)|z|[+-]\d{2}:\d{2})?"""
MOMENT = rf"{_DATE},?\s{{1,3}}{_CLOCK}"
_STAMP = rf"{_DATE}(?:(?:,?\s{{1,3}}|T){_CLOCK})?"
_DATE_LINE = re.compile(rf"[-=#*\[(\s]{{0,20}}(?P<stamp>{_STAMP})[-=#*\]):\s]{{0,20}}", re.VERBOSE | re.IGNORECASE)
_TURN = re.compile(
    rf"""\s{{0,8}}
    (?: \[?(?: (?P<stamp>{_STAMP}) | (?P<clock>{_CLOCK}) )\]? \s{{0,3}} (?:-\s)? )?
    (?P<bold>\*\*)? (?P<name>[^\W\d_][\w .'’·()（）\u0300-\u036f\u00a0-]{{0,40}}?) (?P<closed>\*\*)? \s{{0,3}}
    [:：](?!//|\\|:) (?(bold)(?(closed)|\*\*)) [^\S\n]*""",
    re.VERBOSE | re.IGNORECASE,
)
# Pasted forms, mail and settings have lines that look like turns.
_FIELDS = frozenset(
    "account address amount answer api authorization bcc card cc code content cookie database date dob e-mail email "
    "error example from host iban id key location mail mobile name note p.s. passport password phone pin port ps "
    "reference secret server ssn status step subject tel time tip title to token total update url username warning "
    "姓名 电话 手机 手机号 邮箱 地址 密码 账号 卡号 验证码 身份证 身份证号 "
    "备注 注意 主题 时间 日期 地点 金额 用户名".split()
)


@dataclass
class _Turn:
    name: str
    time: str
    lines: list[str]


def read(text: str, reading: Reading) -> None:
    lines = re.split(r"\r\n|\r|\n", text.lstrip("\ufeff"))
    heads = [_TURN.match(line) for line in lines]
    counts = Counter(fold(head["name"]) for head in heads if head)
    spelled: dict[str, str] = {}
    turns: list[_Turn] = []
    preamble: list[str] = []
    day, fenced = "", False
    for number, (line, head) in enumerate(zip(lines, heads, strict=True)):
        if not fenced and head and _starts_turn(head, counts, turns[0].name if turns else ""):
            name = head["name"].strip()
            time = head["stamp"] or (f"{day} {head['clock']}" if day and head["clock"] else day)
            turns.append(_Turn(spelled.setdefault(fold(name), name), time, [line[head.end() :]]))
            line = line[head.end() :]
        elif not fenced and (date := _DATE_LINE.fullmatch(line)) and _heads_turn(lines, heads, number):
            day = date["stamp"]
        else:
            (turns[-1].lines if turns else preamble).append(line)
        fenced ^= line.count("```") % 2 == 1
    if not turns and text.strip():
        reading.record = "line 1"
        raise Unrecognised(
            'no line starts with a speaker; write each message as "Name: text", or give a table a "text" column'
        )
    messages = []
    if above := "\n".join(preamble).strip():
        reading.note("Texts above the first speaker, kept as a system message")
        messages.append(Message("system", reading.clean(above)))
    for turn in turns:
        role = ROLES.get(fold(turn.name))
        if content := reading.clean("\n".join(turn.lines).strip()):
            messages.append(Message(role or "user", content, "" if role else reading.clean(turn.name), turn.time))
    if messages:
        reading.add(with_audience(messages, reading))


def _starts_turn(head: re.Match[str], counts: Counter[str], opener: str) -> bool:
    """Whether the words before the colon name a speaker, rather than open a sentence or a field."""
    name = head["name"].strip()
    words = name.split()
    if head["stamp"] or head["clock"] or fold(name) in ROLES:
        return True
    if name.lower() in _FIELDS or words[-1].lower() in _FIELDS or len(words) > 4:
        return False
    if counts[fold(name)] > 1:
        return True
    if re.fullmatch(r"[\u3400-\u9fff]{5,}", name) or (opener and head.end() == len(head.string)):
        return False
    return not (words[0][0].islower() or words[-1][0].islower()) or (name.islower() and (opener or name).islower())


def _heads_turn(lines: list[str], heads: list[re.Match[str] | None], number: int) -> bool:
    """A date on its own line dates what follows only if a turn follows; otherwise it is part of a message."""
    following = next((later for later in range(number + 1, len(lines)) if lines[later].strip()), number)
    return heads[following] is not None
