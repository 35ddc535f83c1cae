"""Values that a key, a table's header or an SQL column names."""

import re
from collections.abc import Iterator
from functools import cache
from typing import NamedTuple

from inspector.core.conversation import Range
from inspector.core.words import Phrase
from inspector.detect.rules.cues import CueFinder
from inspector.detect.rules.passwords import NO_PLACEHOLDER
from inspector.detect.rules.records import Field, fields
from inspector.detect.rules.rule import Attempt, Hit, Named, Value

_WHOSE = r"""(?: customer | client | patient | employee | student | member | guest | tenant | contact | applicant
    | candidate | recipient | sender | owner | card[ ]?holder | account[ ]holder | holder | passenger | spouse | child
    | parent | guardian | emergency[ ]contact | beneficiary | payee | insured | driver | respondent | participant )"""
_NAME = r"(?! [a-z]+ (?:-[a-z]+)+ $ ) (?=..) [^\W\d_]{1,24} (?: [ ,.'·・\u0900-\u097f-]{1,4} [^\W\d_]{0,24} ){0,8}"
_PROPER = rf"(?! [a-z]+ $ ) {_NAME}"
_PHRASE = r"(?= .* [^\W\d] ) [^\n]{2,60}"
_FIGURE = r"\D{0,4} \d [\d,. ]{1,14} \D{0,12}"
_NOTHING = re.compile(
    r"""(?i) str(?:ing)? | text | null | nil | none | nan | n/?a | undefined | unknown | true | false | yes | no
    | required | optional | int | number | date | varchar.* | new | used | good | fair | test | tbd | 无 | [\W_]*
    | .*[{<$%][a-z_{(].* | (?: first | last | full | your ) [ _]? name""",
    re.VERBOSE,
)


class Column(NamedTuple):
    """One that is not `personal` counts only beside a column of another type: products have a "name" too."""

    rule: Named
    personal: bool = False


def _column(type: str, noun: str, names: str, value: str, personal: bool = False) -> Column:
    return Column(Named("column", type, noun, names, Value(value), 0.85), personal)


COLUMNS = (
    _column(
        "Third-Party Identifiable Info",
        "a person",
        rf"""(?: first | last | given | family | middle | maiden | full | legal | sur | fore | [fl]
        | {_WHOSE} ) [ ]? names? | vorname | nachname | prénom | nom[ ]de[ ]famille | apellidos? | sobrenome
        | (?: nombre | nome ) [ ] completo | фамилия | фио | 姓名 | 联系人 | 收件人 | 收货人 | 氏名 | 성명 | 예금주
        | उपनाम | الاسم[ ]الكامل""",
        _NAME,
        personal=True,
    ),
    _column(
        "Third-Party Identifiable Info",
        "a person",
        rf"""name | first | last | given | family | nom | nombre | nome | имя | 名字 | 名前 | 이름 | नाम | الاسم | 患者
        | 客户 | 员工 | {_WHOSE}""",
        rf"{_PROPER} | [a-z]+[ ][a-z]+",
    ),
    _column(
        "Detailed Address",
        "an address",
        r"""(?: home | street | shipping | billing | mailing | postal | delivery | residential ) [ ] addr(?:ess)?
        | addr(?:ess)? (?: [ ]? (?:line[ ]?)? [12] )? | street | adresse | anschrift | stra(?:ss|ß)e | direcci[oó]n
        | endereço | morada | адрес | (?: 家庭 | 收货 )? [地住]址 | 住所 | 주소 | पता | العنوان""",
        r"(?= .*\d ) (?= .* (?: [^\W\d][ ,] | [ ][^\W\d] | [^\0-\u2fff] ) ) (?!.*://) [^\n]{5,120}",
    ),
    _column(
        "Medical Health",
        "an illness or a treatment",
        r"""(?: primary[ ] | medical[ ] | current[ ] )? (?: diagnos[ie]s | conditions? | medications? | meds | drugs?
        | allerg(?:y|ies) | disability | illness | symptoms? | treatment | prescription )
        | dx | diagnos(?: e | tic ) | diagn[oó]stico | medikament | médicament | medicamento | диагноз | 诊断 | 病史
        | 过敏史? | 用药 | 病名 | 診断名? | 진단명? | 병명 | बीमारी | التشخيص""",
        _PHRASE,
    ),
    _column(
        "Assets/Income",
        "an income or a balance",
        r"""(?: base[ ] | annual[ ] | monthly[ ] | gross[ ] | net[ ] | current[ ] )? (?: salary | income | wages? | pay
        | balance ) (?: [ ] [a-z]{3} )? | bonus | base | arrears | debt | gehalt | salaire | sal[aá]rio | sueldo
        | зарплата | оклад | 工资 | [月年]薪 | 薪资 | 收入 | 余额 | 給与 | 年収 | 연봉 | 급여 | वेतन | الراتب""",
        _FIGURE,
    ),
    _column("Credit Score", "a credit score", r"credit[ ]score | fico", r"\d{3}"),
    _column(
        "Specific Age",
        "an age",
        r"age | alter | âge | edad | idade | возраст | 年龄 | 年齢 | 나이 | उम्र | العمر",
        r"\d\d?",
    ),
    _column(
        "Religious Beliefs",
        "a faith",
        r"religi(?: [oó]n | ão ) | faith | konfession | религия | 宗教(?:信仰)? | 종교 | धर्म | الديانة",
        _PHRASE,
    ),
    _column(
        "Sensitive Identity",
        "an origin, an orientation or a residence status",
        r"""ethnicity | race | caste | sexual[ ]orientation | sexuality | (?: immigration | visa ) [ ]status
        | visa (?: [ ]type )? | 民族""",
        _PHRASE,
    ),
    _column("Judicial Record", "an offence", r"offen[cs]es? | convictions? | criminal[ ]record | 罪名", _PHRASE),
    # Other rules find these. They show that a record is about a person.
    _column(
        "",
        "",
        r".* (?: mail | phone | mobile | birth | dob | ssn | passport | 电话 | 手机 | 邮箱 | 身份证 ) .*",
        r".*[\d@].*",
    ),
)
_HARMLESS = re.compile(
    r"""(?: .*[ ] )? (?: sku | isbn | ean | upc | asin | qty | quantity | price | stock | population | port | version
    | model | colou?r | currency | timestamp | ttl | timeout | (?: error | status | exit ) [ ]code | product
    | city | country | dep(?:artmen)?t | meal | 型号 | 单价 | 数量 | 部门 )""",
    re.VERBOSE,
)


_LONGEST_HARMLESS = 24
"""A longer value is a remark, which may hold anything."""


@cache
def _pattern(verbose: str) -> re.Pattern[str]:
    return re.compile(verbose, re.VERBOSE)


def named_values(text: str, cues: CueFinder) -> Iterator[Attempt]:
    """A header that is some rule's context word names its cells too, however far below it they stand."""
    found: list[tuple[Column, Field]] = []
    known: dict[str, tuple[list[Column], Named | None]] = {}
    for field in fields(text):
        if field.name not in known:
            known[field.name] = _columns(field.name), _ending(field.name, cues)
        (columns, rule), hit = known[field.name], Hit(text, field.start, field.end)
        if _NOTHING.fullmatch(hit.value):
            continue
        found += ((each, field) for each in columns if _pattern(each.rule.value.beside).fullmatch(hit.value))
        if field.listed and rule and rule.type and _fits(rule, hit):
            yield _attempt(rule, field)
    has_contact = any(column.personal or not column.rule.type for column, _ in found)
    is_goods = not has_contact and any(map(_HARMLESS.fullmatch, known))
    is_person = len({column.rule.type for column, _ in found}) > 1 and not is_goods
    yield from (_attempt(each.rule, field) for each, field in found if each.rule.type and (each.personal or is_person))


def harmless_values(text: str) -> Iterator[Range]:
    """The values of columns such as "sku", and the names of the private columns."""
    found = list(fields(text))
    short = (field for field in found if field.end - field.start <= _LONGEST_HARMLESS)
    yield from ((field.start, field.end) for field in short if _HARMLESS.fullmatch(field.name))
    names = {field.name for field in found if field.listed}
    if known := [name.replace(" ", ".?") for name in names if re.fullmatch("[a-z ]+", name) and _columns(name)]:
        yield from (match.span() for match in re.finditer(rf"(?i)\b(?:{'|'.join(sorted(known))})\b", text))


def _columns(name: str) -> list[Column]:
    return [column for column in COLUMNS if _pattern(column.rule.cue).fullmatch(name)]


def _ending(name: str, cues: CueFinder) -> Named | None:
    """ "home phone" names phone numbers, and "phone model" does not. Words such as "key" and "code" say too little."""
    last = cues.find(name, name)[-1:]
    return last[0].rule if last and last[0].end == len(name) and last[0].rule.score >= 0.88 else None


def _fits(rule: Named, hit: Hit) -> bool:
    is_word = rule.type in ("Password", "Account ID/Username") and " " not in hit.value
    return (is_word or len(hit.digits) > 2) and len(hit.value) > 2 and bool(NO_PLACEHOLDER.passes(hit))


def _attempt(rule: Named, field: Field) -> Attempt:
    reason = Phrase("Its key or column names {what}.", what=Phrase(rule.noun))
    return Attempt(rule, field.start, field.end, min(rule.score, 0.85), reason)
