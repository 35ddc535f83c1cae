"""Identity documents, vehicles, dates of birth, and the numbers of records and tickets."""

from stdnum.br import cpf
from stdnum.cl import rut
from stdnum.cn import ric
from stdnum.de import idnr
from stdnum.es import dni, nie
from stdnum.fr import nir
from stdnum.in_ import aadhaar, pan
from stdnum.it import codicefiscale
from stdnum.jp import in_
from stdnum.kr import rrn
from stdnum.mx import curp
from stdnum.pt import cc
from stdnum.us import ssn

from inspector.detect.rules.rule import END, START, Check, Named, Rule, Shape, Value, compiled
from inspector.detect.rules.values import (
    GROUPED,
    ID,
    ID_CHECKS,
    LONG_NUMBER,
    MONTH,
    NOT_MATHS,
    NOT_OTHER_NUMBER,
    NOT_QUANTITY,
    NUMBER,
    REFERENCE,
    REFERENCE_BESIDE,
    THREE_DIGITS,
    checksum,
    unlike,
)

_EUROPEAN_IDS = (dni, nie, nir, codicefiscale)
_PRINTED_IDS = {
    idnr: r"\d\d (?:[ ]\d{3}){3}",
    aadhaar: r"\d{4} (?:[ -]\d{4}){2}",
    in_: r"\d{4} (?:[ -]\d{4}){2}",
    pan: r"[A-Z]{5} \d{4} [A-Z]",
    rrn: r"\d{6} - \d{7}",
    curp: r"[A-Z]{4} \d{6} [A-Z]{6} \w\d",
    rut: r"\d\d? (?:\.\d{3}){2} - [\dkK]",
    cc: r"\d{8} [ ]?\d[ ]? [A-Z]{2}\d",
}
_YEAR = r"(?:19|20)\d\d"
_DAY = r"[0-3]?\d (?: st | nd | rd | th )?"
_DATE = rf"""(?: on[ ] )? (?: the[ ] )? (?<!\w) (?P<value>
      {_YEAR} [-/.] [01]?\d [-/.] [0-3]?\d | [0-3]?\d [-/.] [0-3]?\d [-/.] (?:{_YEAR}|\d\d) | {_YEAR} [01]\d [0-3]\d
    | {MONTH} \.? [ ] {_DAY} (?: ,?[ ] {_YEAR} )? | {_DAY} [ -] (?:of[ ])? {MONTH} (?: ,?[ -] {_YEAR} )?
    | (?: \d{{2,4}} [ ]?年[ ]? )? [01]?\d [ ]?月[ ]? [0-3]?\d [ ]?[日号] | {_YEAR} 年 [01]?\d 月 ) (?!\w)"""
_PLATE = rf"""{START} (?=[A-Z -]{{0,8}}\d) [A-Z0-9]{{1,8}}+ (?: [ ·-] (?!I\b|A\b) [A-Z0-9]{{1,5}}+ \b ){{0,3}} {END}"""


def _is_printed_id(value: str) -> bool:
    return any(compiled(form).fullmatch(value) and kind.is_valid(value) for kind, form in _PRINTED_IDS.items())


RULES: tuple[Rule, ...] = (
    Shape(
        "chinese_id",
        "ID Number",
        0.98,
        "It is a Chinese resident id whose checksum holds.",
        rf"{START} [1-8]\d{{5}} [ ]? {_YEAR} [01]\d [0-3]\d [ ]? \d{{3}} [\dXx] {END}",
        gate=LONG_NUMBER,
        checks=(
            checksum(lambda value: ric.calc_check_digit(ric.compact(value).replace(" ", "")) == value[-1].upper()),
        ),
    ),
    Shape(
        "social_security",
        "ID Number",
        0.88,
        "It has the form of a US social security number.",
        rf"{START} \d{{3}}-\d\d-\d{{4}} {END}",
        gate=LONG_NUMBER,
        checks=(Check("No such number is issued.", lambda hit: ssn.is_valid(hit.value)), NOT_OTHER_NUMBER, NOT_MATHS),
    ),
    Shape(
        "national_insurance",
        "ID Number",
        0.88,
        "It has the form of a UK national insurance number.",
        rf"{START} [A-CEGHJ-PR-TW-Z]{{2}} (?: [ ]?\d\d ){{3}} [ ]?[A-D] {END}",
        gate=r"[A-Z][ ]?\d\d",
    ),
    Shape(
        "european_id",
        "ID Number",
        0.92,
        "It is a Spanish, French or Italian id whose checksum holds.",
        rf"""{START} (?: [XYZ\d]\d{{7}} -?[A-Z] | [A-Z]{{6}} \d\d [A-Z] \d\d [A-Z] \d{{3}} [A-Z]
        | [12] (?:[ ]\d\d){{3}} (?:[ ]\d{{3}}){{2}} [ ]\d\d ) {END}""",
        gate=r"\d\d\d",
        checks=(checksum(lambda value: any(kind.is_valid(value) for kind in _EUROPEAN_IDS)),),
    ),
    Shape(
        "brazilian_id",
        "ID Number",
        0.95,
        "It is a Brazilian tax number whose checksum holds.",
        rf"{START} \d{{3}}\.\d{{3}}\.\d{{3}}-\d\d {END}",
        gate=LONG_NUMBER,
        checks=(checksum(cpf.is_valid),),
    ),
    Shape(
        "printed_id",
        "ID Number",
        0.88,
        "It is a valid national id, in the groups in which it is printed.",
        rf"{START} (?<!\d[ ]) (?: {' | '.join(_PRINTED_IDS.values())} ) {END} (?![ ]\d)",
        gate=THREE_DIGITS,
        checks=(checksum(_is_printed_id), NOT_QUANTITY, NOT_OTHER_NUMBER),
    ),
    Named(
        "named_id",
        "ID Number",
        "an identity or tax number",
        rf"""(?: ssn | social[ ](?:security|insurance) | national[ ](?:id|identity|insurance) | (?:id|identity)[ ]card
            | (?: tax | taxpayer | real | state | government | resident | personal | my ) [ ]id | itin
            | ein | nino | nric | hkid
            | aadhaar | dni | cpf | bsn | pesel | tfn | codice[ ]fiscale | green[ ]card ) {NUMBER}?
        | (?: id | identity | identification | tax | ni | sin ) [ ]number | my[ ]social(?=[ ]is)
        | 身份证件?号? | 证件号 | 社保卡?号 | 社会(?:安全|保障|保险)号 | 税号 | 纳税人识别号""",
        GROUPED,
    ),
    Named("passport", "Passport Number", "a passport", rf"passport {NUMBER}? | 护照号? | 通行证号?", GROUPED),
    Named(
        "driving_licence",
        "Driver's License Number",
        "a driving licence",
        rf"""driv(?:er'?s?'?|ing) [ _]? licen[sc]e {NUMBER}? | licen[sc]e {NUMBER} | dl (?= [ ]?[:\#] | [ ]n ) {NUMBER}?
        | 驾驶证号? | 驾照号? | 驾驶执照号?""",
        GROUPED,
    ),
    Named(
        "document_number",
        "Document Number",
        "a permit, a policy or a certificate",
        rf"""(?: policy | permit | certificate | visa | insurance | document | registration | contract ) {NUMBER}
        | (?: 保单 | 证书 | 许可证 | 签证 | 居留证 | 合同 | 房产证 | 执照 ) 编?号""",
        REFERENCE,
        score=0.85,
    ),
    Named(
        "medical_record",
        "Medical Record",
        "a medical record",
        rf"""mrn | (?: medical[ ]record | patient | prescription | rx | nhs | medicare | medicaid ) {NUMBER}
        | (?: 病历 | 病案 | 住院 | 门诊 | 处方 | 就诊卡 | 医保卡? ) 编?号""",
        GROUPED,
        score=0.88,
    ),
    Named(
        "booking",
        "Accommodation Records",
        "a booking",
        rf"(?: booking | reservation ) (?: {NUMBER} | [ ]ref(?:erence)? | [ ]code ) | 预[订定](?:编|确认)?号",
        REFERENCE,
        score=0.8,
    ),
    Named(
        "ticket",
        "Project/Task ID",
        "a ticket, a case or an application",
        rf"""(?: ticket | case | claim | application | quote | incident | request | task | project
        | draft | dispute | listing
            | complaint | reference | ref ) (?: {NUMBER} | [ ]ref(?:erence)? {NUMBER}? )
        | (?: 工单 | 案件 | 申请 | 任务 | 项目 | 受理 | 报价单? | 草稿 | 参考 | 理赔 | 档案
        | 追踪 ) (?: [编单]?号 | [ ]?id )""",
        REFERENCE,
        score=0.8,
    ),
    Named(
        "plain_ticket",
        "Project/Task ID",
        "a ticket, a case or an application",
        r"ticket | case | claim | incident | quote | reference | ref | jira | 工单 | 编号",
        Value(
            REFERENCE_BESIDE.beside,
            checks=(*REFERENCE_BESIDE.checks, unlike(r"\d{4} | [a-z]\w*", "It is a short number or a name in code.")),
        ),
        score=0.65,
    ),
    Shape(
        "chinese_plate",
        "License Plate",
        0.92,
        "It has the form of a Chinese number plate.",
        r"""[京津沪渝冀豫云辽黑湘皖鲁新苏浙赣鄂桂甘晋蒙陕吉闽贵粤青藏川宁琼] [A-HJ-Z] [ ·•]? (?=[A-Z]{0,3}\d)
        [A-HJ-NP-Z\d]{5,6} (?![\w-])""",
    ),
    Named(
        "plate",
        "License Plate",
        "a number plate",
        rf"""(?: licen[sc]e | number | registration ) [ _] plate {NUMBER}? | plates? {NUMBER}? | rego
        | (?: car | vehicle ) [ ] reg(?:istration)? | 车牌号? | 牌照号?""",
        Value(_PLATE, checks=(*ID_CHECKS, unlike(r".{0,4}", "It is too short."))),
        score=0.92,
    ),
    Named(
        "vin",
        "Vehicle Information",
        "a vehicle identification number",
        rf"vin {NUMBER}? | chassis {NUMBER} | 车架号 | 车辆识别代?[号码]",
        Value(ID, rf"{START} [A-HJ-NPR-Z\d]{{17}} {END}", ID_CHECKS),
    ),
    Named(
        "date_of_birth",
        "Specific Date of Birth",
        "a date of birth",
        r"""date[ _]of[ _]birth | birth[ _]?date | dob | d\.o\.b\.? | birthday | (?: i[ ]was | i'm ) [ ]born
        | 出生日期 | 出生年月日? | 生日 | 我出?生于""",
        Value(_DATE),
        score=0.92,
    ),
    Shape(
        "born_on",
        "Specific Date of Birth",
        0.85,
        "The words beside it name a date of birth.",
        rf"我是? (?P<value> {_YEAR} 年 [01]?\d 月 (?: [0-3]?\d [日号] )? ) 出?生",
        gate="[月日号]出?生",
    ),
)
