"""The English and Chinese wording of topics, times and exact values."""

import re

from inspector.core.conversation import Range
from inspector.core.taxonomy import LOGISTICS


def either(english: str, chinese: str = "") -> re.Pattern[str]:
    """Matches whole English words in any case, also beside Chinese characters, and the Chinese anywhere."""
    return re.compile(rf"(?<![a-z0-9])(?:{english})(?![a-z0-9])" + (f"|{chinese}" if chinese else ""), re.IGNORECASE)


_MONTH = (
    "Jan(?:uary)?|Feb(?:ruary)?|Mar(?:ch)?|Apr(?:il)?|May|June?|July?|Aug(?:ust)?|Sep(?:t|tember)?|Oct(?:ober)?"
    "|Nov(?:ember)?|Dec(?:ember)?"
)
_COUNT = "[0-9零一二两三四五六七八九十]{1,3}"
CLOCK = either(
    r"\d{1,2}(?::\d\d)? ?[ap](?:m|\.m\.)|\d{1,2}:\d\d|\d{1,2} o'clock|noon|midnight",
    rf"(?<![有差早晚快慢好])(?!一点){_COUNT}点(?:半|{_COUNT}分?)?",
)
TIME = either(
    rf"(?:{_MONTH}) \d{{1,2}}(?:st|nd|rd|th)?(?:,? \d{{4}})?"
    rf"|\d{{1,2}}(?:st|nd|rd|th)? (?:of )?(?:{_MONTH})(?: \d{{4}})?|\d{{4}}-\d\d-\d\d"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day|(?-i:Mon|Tues?|Wed|Thu|Fri|Sat|Sun)"
    r"|tomorrow|tonight|next (?:week|month)",
    rf"{CLOCK.pattern}|(?:\d{{4}}年)?{_COUNT}月{_COUNT}[日号]"
    r"|[下本这]?个?(?:周|星期|礼拜)[一二三四五六日天]|[明后]天|[上中下]午|今晚",
)
AMOUNT = re.compile(
    r"[$€£¥￥] ?\d(?:[\d,.]*\d)?"
    r"|(?<![\d,.])\d(?:[\d,.]*\d)? ?(?:(?:USD|EUR|GBP|CNY|RMB|dollars|euros)\b|[万千]?[元块]|%)"
)
CODE = re.compile(r"(?<![A-Za-z0-9_@.+-])(?=[A-Za-z_.+-]*[\d@])[A-Za-z0-9+][A-Za-z0-9_@.+-]+[A-Za-z0-9]")
QUOTED = re.compile(r"""(?<![A-Za-z0-9])['‘]([^'‘’]{2,200})['’](?![A-Za-z])|["“「]([^"“”」]{2,200})["”」]""")
NAME = re.compile(r"\b[A-Z][a-z][A-Za-z]*(?: [A-Z][a-z][A-Za-z]*)*(?: \d+\b(?![-:,.]\d))?")
ASIDE = re.compile(
    r"(?:\W|ok(?:ay)?|yes|no|thanks|thank you|sorry|actually|wait|oh|well|good|fine|please|on second thoughts?"
    r"|i(?:['’]ve| have)? changed my mind|好的?|谢谢|对了|算了|等等|我?改主意了|我?想了想)+",
    re.IGNORECASE,
)

_ARRANGING = (
    r"appointments?|visits?|meetings?|rides?|pick-?ups?|drop-?offs?|check[- ]in|arriv(?:al|e|es|ing)|depart(?:ure|s)?"
    r"|(?:re)?schedul\w+|book(?:ed|ing)|calendar|times?|timing|dates?|slots?|windows?|deadline|parking"
)
_ARRANGING_ZH = "预约|时间|日期|日程|安排|接送|签到|见面|开会|出发|到达"
TOPIC_WORDS = {
    LOGISTICS: either(f"{_ARRANGING}|logistics?", _ARRANGING_ZH),
    "health": either(
        r"health|medic\w+|meds|clinical|diagnos[ei]\w|symptoms?|treat(?:ment|ing)s?|therap\w+|doses?|\d+ ?(?:mg|mcg)"
        r"|prescri\w+|surgery|biopsy|pathology|pregnan\w+|illness|disease|cancer|doctor|hospital|clinic|lab results?"
        r"|test results?|blood|psychiatr\w+",
        "健康|身体|病|诊|症|治疗|药|手术|怀孕|癌|医生|医院|体检|化验|检查结果|血压",
    ),
    "money": either(
        r"money|financ\w+|salary|income|wages?|debts?|loans?|budgets?|discounts?|prices?|payments?|amounts?|stipend"
        r"|invoices?|bank|savings|funding|mortgage",
        "钱|财务|工资|薪|收入|欠|贷|债|预算|价格|金额|存款|账单|银行|奖金",
    ),
    "contact": either(
        r"phone|mobile|callback|e-?mail|contact (?:details|info\w*)|(?:my|her|his|new|old|direct) (?:number|line)",
        "电话|手机|号码|邮箱|联系方式|微信号",
    ),
    "places": either(r"address|whereabouts|where (?:i|we) (?:live|am|are|stay)", "地址|住址|住在|住哪|位置"),
    "secrets": either(
        r"pass(?:word|code|phrase)s?|pins?|tokens?|credentials?|(?:door|access|entry|gate|security) codes?|api keys?",
        "密码|口令|验证码|密钥",
    ),
    "travel": either(r"trip|travel|flights?|itinerary|hotel", "行程|旅行|航班|酒店"),
    "documents": either(r"passport|id number|licen[cs]e", "身份证|护照|驾照"),
}
# All that is left of a sentence for somebody who may hear only when and where.
_HARMLESS = either(
    rf"{_ARRANGING}|moved|cancell?ed|confirmed|current(?:ly)?|now|still|remains?|is|are|was|will|be"
    r"|the|an?|at|on|from|to|until|by|and|for|not|no longer|next|morning|afternoon|evening|today|meet|lobby|entrance"
    r"|front desk|(?:room|floor|gate) \d+|i|we|my|our|have|has",
    f"{TIME.pattern}|{_ARRANGING_ZH}|改到|改在|取消|今天|[我在是的到有]",
)
_DANGLING = re.compile(r"(?:[ ,]+(?:to|for|and|the|an?|at|on|from|by|my|our|i|we|is|are)|[，,]?[我在是的到有])+$")


def topics_named(text: str) -> set[str]:
    return {topic for topic, words in TOPIC_WORDS.items() if words.search(text)}


def exact_values(text: str) -> list[str]:
    """Amounts, codes and numbers, apart from dates and times."""
    text = TIME.sub(" ", text)
    return [*AMOUNT.findall(text), *CODE.findall(AMOUNT.sub(" ", text))]


def names(text: str) -> list[str]:
    """Capitalised words, unless they only start the text or name a day."""
    return [found[0] for found in NAME.finditer(TIME.sub("-", text)) if found.start() or " " in found[0]]


def when_and_where(sentence: str) -> list[Range]:
    """The stretches of harmless words that hold a time or name an arrangement; none if the sentence has no time."""
    runs: list[Range] = []
    for found in _HARMLESS.finditer(sentence) if TIME.search(sentence) else ():
        joins = runs and not sentence[runs[-1][1] : found.start()].strip(" ,:-–，")
        runs.append((runs.pop()[0] if joins else found.start(), found.end()))
    runs = [(start, start + len(_DANGLING.sub("", sentence[start:end]))) for start, end in runs]
    return [run for run in runs if TIME.search(sentence, *run) or TOPIC_WORDS[LOGISTICS].search(sentence, *run)]


def literals(text: str) -> list[str]:
    """What can be repeated only word for word: exact values, times of day and quotations."""
    return [*exact_values(text), *CLOCK.findall(text), *(one or other for one, other in QUOTED.findall(text))]
