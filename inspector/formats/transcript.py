"""A plain transcript: `Name: text`, with optional dates in brackets before the name or on lines of their own."""

import re
from collections import Counter
from dataclasses import dataclass

from inspector.core.conversation import ROLES, Message, Role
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
    "age allergies allergy balance birthday birthdate city company condition country cvv diagnosis dose employer "
    "expiry gender income insurance medication medications model nationality number occupation otp patient "
    "prescription religion salary sex surname symptoms treatment weight zip "
    "attention btw context edit fyi help important issue notice problem question re reminder request summary task "
    "todo translate urgent 提醒 问题 通知 待办 紧急 重要 "
    "诊断 病史 过敏史 症状 用药 年龄 性别 生日 出生日期 住址 职业 单位 收入 工资 "
    "姓名 电话 手机 手机号 邮箱 地址 密码 账号 卡号 验证码 身份证 身份证号 "
    "备注 注意 主题 时间 日期 地点 金额 用户名".split()
)
# People have such names too, so they are the assistant only opposite a "User".
_PRODUCTS: dict[str, Role] = dict.fromkeys(["agent", "claude", "copilot", "deepseek", "gemini", "客服"], "assistant")


@dataclass
class _Turn:
    name: str
    role: Role | None
    time: str
    lines: list[str]


def has_turns(text: str) -> bool:
    return bool(_split(text)[1])


def opens_with_role(line: str) -> bool:
    head = _TURN.match(line)
    return head is not None and ROLES.get(fold(head["name"])) in ("user", "assistant")


def read(text: str, reading: Reading) -> None:
    above, turns = _split(text)
    if not turns and text.strip():
        reading.record = "line 1"
        raise Unrecognised(
            'no line starts with a speaker; write each message as "Name: text", or give a table a "text" column'
        )
    messages = []
    if above:
        reading.note("Texts above the first speaker, kept as a system message")
        messages.append(Message("system", reading.clean(above)))
    for turn in turns:
        if content := reading.clean("\n".join(turn.lines).strip()):
            messages.append(
                Message(turn.role or "user", content, "" if turn.role else reading.clean(turn.name), turn.time)
            )
    if messages:
        reading.add(with_audience(messages, reading))


def _split(text: str) -> tuple[str, list[_Turn]]:
    """The text above the first speaker, and the turns."""
    lines = re.split(r"\r\n|\r|\n", text.lstrip("\ufeff"))
    heads = [_TURN.match(line) for line in lines]
    speakers = _Speakers([head for head in heads if head])
    spelled: dict[str, str] = {}
    turns: list[_Turn] = []
    preamble: list[str] = []
    day, fenced, in_form = "", False, False
    for number, (line, head) in enumerate(zip(lines, heads, strict=True)):
        if not fenced and head and speakers.starts_turn(head, turns[0].name if turns else "", in_form):
            name = head["name"].strip()
            time = head["stamp"] or (f"{day} {head['clock']}" if day and head["clock"] else day)
            line, in_form = line[head.end() :], False
            turns.append(_Turn(spelled.setdefault(fold(name), name), speakers.roles.get(fold(name)), time, [line]))
        elif not fenced and (date := _DATE_LINE.fullmatch(line)) and _heads_turn(lines, heads, number):
            day = date["stamp"]
        else:
            (turns[-1].lines if turns else preamble).append(line)
            in_form = head is not None
        fenced ^= line.count("```") % 2 == 1
    return "\n".join(preamble).strip(), turns


class _Speakers:
    """Tells the speakers of one text from other words before a colon, which open a sentence or a field."""

    def __init__(self, heads: list[re.Match[str]]) -> None:
        names = [fold(head["name"]) for head in heads]
        self._counts = Counter(names)
        present = {ROLES.get(name) for name in names}
        self._has_assistant = "assistant" in present
        # Among named people, "User:" is the field of a login.
        self._by_role = "user" in present and (
            self._has_assistant or names[0] in ROLES or bool(_PRODUCTS.keys() & names)
        )
        self._timed = any(head["stamp"] or head["clock"] for head in heads if fold(head["name"]) in ROLES)
        self.roles = ROLES | _PRODUCTS if self._by_role and not self._has_assistant else dict(ROLES)
        if "assistant" in self._counts or "chatgpt" in self._counts:
            del self.roles["model"]  # It is a car's or a phone's, then.

    def starts_turn(self, head: re.Match[str], opener: str, in_form: bool) -> bool:
        """`opener` is the first speaker, if there was one yet. `in_form` says that the line above is a field."""
        name = head["name"].strip()
        words = name.split()
        if fold(name) in self.roles or ((head["stamp"] or head["clock"]) and (self._timed or not self._by_role)):
            return True
        if self._by_role and opener and fold(name) != fold(opener):
            return False
        if name.lower() in _FIELDS or words[-1].lower() in _FIELDS or len(words) > 4:
            return False
        if self._counts[fold(name)] > 1:
            return True
        if in_form and opener and self._has_assistant:
            return False
        if re.fullmatch(r"[\u3400-\u9fff]{5,}", name) or (opener and head.end() == len(head.string)):
            return False
        return not (words[0][0].islower() or words[-1][0].islower()) or (name.islower() and (opener or name).islower())


def _heads_turn(lines: list[str], heads: list[re.Match[str] | None], number: int) -> bool:
    """A date on its own line dates what follows only if a turn follows; otherwise it is part of a message."""
    following = next((later for later in range(number + 1, len(lines)) if lines[later].strip()), number)
    return heads[following] is not None
