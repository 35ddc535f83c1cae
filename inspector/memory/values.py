"""The canonical form of a value: what its spellings and wordings share."""

import re
from collections.abc import Callable
from decimal import Decimal

from inspector.core.taxonomy import TYPES
from inspector.core.text import Folded

RELATIONS = {
    word: words.split()[0]
    for words in (
        "mother mom mum mama 母亲 妈妈 老妈 妈,father dad papa 父亲 爸爸 老爸 爸,parents 父母 爸妈,wife 妻子 老婆 太太,"
        "husband 丈夫 老公,partner spouse 伴侣 爱人,girlfriend 女朋友 女友,boyfriend 男朋友 男友,son 儿子,"
        "daughter 女儿,"
        "child children kid kids 孩子,sister 姐姐 妹妹 姐 妹,brother 哥哥 弟弟 哥 弟,aunt 姑姑 姨妈,uncle 叔叔 舅舅,"
        "grandmother grandma 奶奶 外婆 祖母,grandfather grandpa 爷爷 外公 祖父,cousin 表哥 表姐 表弟 表妹,niece 侄女,"
        "nephew 侄子,mother-in-law 婆婆 岳母,father-in-law 公公 岳父,friend 朋友 好友,colleague coworker 同事,"
        "boss manager 老板 上司,neighbour neighbor 邻居,roommate flatmate 室友,landlord 房东"
    ).split(",")
    for word in words.split()
}
_RELATIVES = sorted(RELATIONS, key=len, reverse=True)
RELATION = (
    f"(?:(?<![a-z])(?:{'|'.join(filter(str.isascii, _RELATIVES))})(?![a-z])"
    f"|{'|'.join(word for word in _RELATIVES if not word.isascii())})"
)
_RELATION = re.compile(RELATION)
_TITLE = re.compile(
    r"\b(?:dr|mr|mrs|ms|miss|prof|professor|doctor|my|your|our|his|her|the|late|older|younger|close|best|and)\b|'s\b"
    r"|\d{1,3}(?:岁|-year-old)|[我你您]们?|的|先生|女士|小姐|医生|大夫|教授|老师|博士|经理|律师"
)
_WORD = re.compile(r"[\u3400-\u9fff]|\d+(?:[./]\d+)*|[^\W\d_\u3400-\u9fff]+")
_FILLER = frozenset(
    "a an the i m ve d s t ll re me my we our you your he she his her it its they their this that of in on at to for "
    "from with by as and or about am is are was were be been being have has had having do does did don doesn not no "
    "never longer anymore now currently current recently recent just still also really very quite actually usually "
    "always often some take takes taking took use uses using used get got stop stopped quit diagnosed diagnosis "
    "suffer suffers suffering history mild mildly moderate severe chronic acute occasional slight persistent "
    "recurring frequent treated treatment tested heavily severely discontinued former daily nightly twice once "
    "prescription prescribed medication supplement supplements symptoms flare up ups episodes like likes love loves "
    "enjoy enjoys prefer prefers hate hates dislike dislikes can stand fan big favorite favourite live lives living "
    "move moved work works working job".split()
)
_FILLER_ZH = re.compile(
    "不喜欢|喜欢|讨厌|热爱|喜爱|偏爱|爱吃|爱喝|确诊|诊断|患有|服用|停用|停止|还清|结清|补充剂?|正在|已经|目前|现在"
    "|最近|一直|偶尔|经常|每[天日晚]|长期|严重|轻[微度]|中度|重度|慢性|急性|原发性|偶发性?|按需|剧烈|持续|反复|发作"
    "|症状|问题|病史|非常|特别|不再|一[名位个些颗片粒]|搬[到去来]|住在|工作|[我你您他她]们?"
    "|[的了着是在有很也都还会吃和与及得对]"
)
_LONG = 300  # a longer label, such as a private key, is only ever repeated word for word
_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()
_COMPARED = re.compile(r" (?:to|over|(?:more |rather )?than) |而不是|胜过")
_PURPOSE = re.compile(r" (?:for|to treat) |来?(?:缓解|改善|控制|治疗)(?=\w)|用于| ?\(")
_DOSE = re.compile(r"(?<![\d.])\d+(?:\.\d+)? ?(?:mg|mcg|iu|ml|毫克)(?![a-z/])")
_READING = re.compile(
    r"(?<![\d.])(?:\d{2,3}/\d{2,3}|\d+(?:\.\d+)? ?(?:kg|cm|bpm|lb|公斤|厘米)|\d+\.\d+|\d+(?= ?(?:mmol|mg/|次/分)))"
)
_CURRENCIES = {
    word: words.split()[0]
    for words in ("$ usd dollars 美元 美金", "€ eur euros 欧元 欧", "£ gbp pounds 英镑", "¥ rmb cny yuan 元 块")
    for word in words.split()
}
_SCALES = {"k": 1000, "千": 1000, "万": 10**4, "m": 10**6, "million": 10**6, "亿": 10**8}
_CURRENCY = "|".join(map(re.escape, _CURRENCIES))
_AMOUNT = re.compile(
    rf"({_CURRENCY})? ?(?<![\d.,])(\d{{1,15}}(?:,\d{{3}}){{0,5}}(?:\.\d{{1,4}})?) ?([千万亿]"
    rf"|(?:k|million|m)\b)? ?({_CURRENCY})?"
)
_TAIL = re.compile(r"(?:ending|ends|digits|尾号|后四位)\D{0,8}(\d{3,4})|(\d[ -]?\d[ -]?\d[ -]?\d)\W{0,3}$")
_REFERENCE = re.compile(r"(?<![a-z0-9-])(?=[a-z-]{2,20}\d)[a-z]+(?:-?\d|-[a-z]+-?\d)[a-z0-9-]{2,}")
_CODE_NAME = re.compile(r"^(?:[a-z']{2,12}:? ){1,3}#?(?=\S{0,12}\d)|^[\u3400-\u9fff]+[: ]*(?=[a-z0-9#])")
_COUNTRY = re.compile(
    r"^(?:\+|00)(?:[17]|2[07]|3[0-469]|4[013-9]|5[1-8]|6[0-6]|8[1246]|9[0-58]|\d{3})|^1(?=[2-9]\d{9}$)"
)
_STREET_ZH = re.compile(r"([^\W省市区县镇]{1,8}[路街道巷弄]) ?(\d+) ?号")
_STREET_WORD = re.compile(r"\b(?:street|st|avenue|ave|road|rd|lane|ln|drive|dr|boulevard|blvd)\b.*")
_UNIT = re.compile(r"(?:\b(?:apt|apartment|unit|flat|suite)\b\.?|#) ?(\w+)")


def plain(text: str) -> str:
    return text.lower() if text.isascii() else Folded(text, loose=True).text


def topic(type: str) -> str:
    return TYPES[type].topic if type in TYPES else "other"


def gist(text: str) -> str:
    """The telling words of a plain text, whatever their order, endings and qualifiers."""
    words = (word for word in _WORD.findall(_FILLER_ZH.sub(" ", text)) if word not in _FILLER)
    return " ".join(sorted({_stem(word) for word in words}))


def telling(text: str) -> list[str]:
    """The words that `gist` keeps, as they stand, with Chinese in runs."""
    runs = re.findall(r"[\u3400-\u9fff]+|[^\W\u3400-\u9fff]+", _FILLER_ZH.sub(" ", text))
    return [run for run in dict.fromkeys(runs) if run not in _FILLER]


def _stem(word: str) -> str:
    return word.removesuffix("s").removesuffix("ing").removesuffix("ed").rstrip("e") if len(word) > 3 else word


def person(text: str) -> tuple[str, list[str]]:
    """The relation that a plain text states, if any, and the words of the name without it and without titles."""
    text = text[:_LONG]
    found = _RELATION.search(text)
    return RELATIONS[found[0]] if found else "", _WORD.findall(_TITLE.sub(" ", _RELATION.sub(" ", text)))


def _code(text: str) -> str:
    return "".join(filter(str.isalnum, _CODE_NAME.sub("", text)))


def _exact(text: str) -> str:
    return "".join(text.split())


def _phone(text: str) -> str:
    return _COUNTRY.sub("", re.sub(r"[^\d+]", "", text)).lstrip("0")


def _account(text: str) -> str:
    found = _TAIL.search(text)
    return _code(found[1] or found[2]) if found else _amount(text)


def _amount(text: str) -> str:
    for before, number, scale, after in _AMOUNT.findall(text):
        if before or after or scale:
            amount = Decimal(number.replace(",", "")) * _SCALES.get(scale, 1)
            return f"{_CURRENCIES.get(before or after, '¥' if scale == '万' else '')}{amount.normalize():f}"
    return ""


def _number(text: str) -> str:
    return " ".join(re.findall(r"\d+", text))


def _reference(text: str) -> str:
    found = _REFERENCE.search(text)
    return found[0].replace("-", "") if found else ""


def _health(text: str) -> str:
    text = _DOSE.sub(" ", _RELATION.sub(" ", text))
    readings = ",".join(_READING.findall(text)).replace("公斤", "kg").replace("厘米", "cm")
    return _exact(readings) or gist(_PURPOSE.split(text)[0])


def liking(text: str) -> str:
    """What is liked, without what it is compared to: "cabins to tents" is not "tents to cabins"."""
    return gist(_COMPARED.split(text)[0]) or gist(text)


def _date(text: str) -> str:
    months = [str(number) for number, name in enumerate(_MONTHS, 1) if name in text]
    return " ".join(sorted(months + [part.lstrip("0") for part in _number(text).split()]))


def _address(text: str) -> str:
    """The street, the house and the flat, without the district and city that only some mentions add."""
    if found := _STREET_ZH.search(text):
        return " ".join([*found.groups(), *re.findall(r"\d+[a-z]?", text[found.end() :])])
    street = next((part for part in _UNIT.sub("", text).split(",") if _number(part)), "")
    return street and " ".join([gist(_STREET_WORD.sub("", street)), *_UNIT.findall(text)])


# Each kind of value: how to read one, and the types that count as that kind. Other types are a kind by their topic.
_KINDS: dict[str, tuple[Callable[[str], str], str]] = {
    "email": (_exact, "Email"),
    "phone": (_phone, "Phone Number"),
    "host": (_exact, "IP Address,Internal IP,Intranet Entry Point,Database Connection String"),
    "password": (_exact, "Password,Security Question Answer"),
    "code": (_code, "PIN,Verification Code,Backup Code,Recovery Code,Payment Security Code,Key,Token,Session Token"),
    "id": (_code, "Account ID/Username,Device ID,Network Identifier,Project Code,Project/Task ID,Zip Code"),
    "document": (_code, "ID Number,Passport Number,Driver's License Number,Document Number,License Plate"),
    "account": (_account, "Financial Account,Bank/Payment Card Number"),
    "payment": (lambda text: _reference(text) or _amount(text), "Transaction Record"),
    "assets": (_amount, "Assets/Income,Assets/Net Worth,Income"),
    "debt": (_amount, "Debt/Loan Info"),
    "credit": (_number, "Credit Score"),
    "birth": (_date, "Specific Date of Birth"),
    "preferences": (liking, "Preference"),
    "age": (_number, "Specific Age"),
    "address": (_address, "Detailed Address,Work Address,Precise Location"),
    "health": (_health, "Medical Health,Medical Record"),
    "travel": (_reference, "Itinerary/Trajectory,Accommodation Records"),
}
_READERS = {type: (kind, read) for kind, (read, types) in _KINDS.items() for type in types.split(",")}
# A value of these kinds has one holder, so it says whom a statement is about, whoever repeats it.
UNIQUE = frozenset({"email", "phone", "host", "reference"})
# Nobody mentions one of these in general: it is somebody's wherever it stands.
IDENTIFIERS = UNIQUE | {"password", "code", "id", "document", "account", "address"}
_NUMBERED = frozenset({"code", "id", "document", "payment", "travel"})


def canonical(type: str, text: str) -> tuple[str, str]:
    """The kind and the value of a label's plain text."""
    kind, read = _READERS.get(type, (topic(type) if type in TYPES else type, gist))
    if len(text) > _LONG:
        return kind, _exact(text)
    value = read(text) or gist(text) or _exact(text)
    # People and detectors disagree on whether a long number is a ticket, a receipt or a token; it is one thing.
    long_number = kind in _NUMBERED and len(value) >= 6 and value.isalnum() and not value.isalpha()
    return "reference" if long_number else kind, value
