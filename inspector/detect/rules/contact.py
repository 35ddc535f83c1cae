"""Emails, phone numbers and usernames."""

import phonenumbers

from inspector.core.frequency import is_common
from inspector.detect.rules.rule import END, LETTER, START, Check, Named, Rule, Shape, Value
from inspector.detect.rules.values import (
    LONG_NUMBER,
    NOT_DATE,
    NOT_MATHS,
    NOT_OTHER_NUMBER,
    NOT_QUANTITY,
    NUMBER,
    REFERENCE,
    THREE_DIGITS,
    digits,
    longest_valid,
    near,
    not_after,
    unlike,
)


def _is_phone(number: str, region: str | None = None) -> bool:
    try:
        return phonenumbers.is_valid_number(phonenumbers.parse(number, region))
    except phonenumbers.NumberParseException:
        return False


def _dialled_in(*regions: str) -> Check:
    return Check(
        "It is not a number that can be dialled.",
        lambda hit: any(_is_phone(hit.value, region) for region in regions),
    )


_DIALLED_WITH_ZERO = "GB FR AU DE CN JP KR IN SA EG AE".split()
_GROUPS = r"(?: \(\d{1,5}\) [ -]? )? \d{1,15}+ (?: [-. ] \d{1,12}+ ){0,6}"
_PHONE = rf"{START} (?: \+\d{{1,3}} [-. ]? )? {_GROUPS} {END}"
_PLAIN_NUMBER = (NOT_OTHER_NUMBER, NOT_MATHS, NOT_QUANTITY)
_HANDLE = rf"(?<![\w{LETTER}]) @? [\w{LETTER}] (?: [\w{LETTER}] | [-.\\](?=\w) ){{2,63}}+ (?![@(\[])"
_CHOSEN = Check(
    "It reads as an ordinary word or as code.",
    lambda hit: (
        not hit.value.lower().startswith(("self.", "request.", "user.", "os.", "your", "user_", "username"))
        and not (hit.before(3) == " = " or hit.value.lower().endswith((".user", ".username", ".login")))
        and (
            not hit.value.replace("-", "").isalpha()
            or (hit.before(1) == "=" and hit.after(1) in " \n&" and not is_common(hit.value))
            or (
                hit.before(8).rstrip(" \"'`“").endswith((":", "name is", "login is", "handle is", "是", "为"))
                and hit.after(4).startswith(("\n", ",", ".", '"', "'", "`", "”", "、", "。", " and"))
                | (not hit.after(1))
                and hit.value.lower() not in {"str", "string", "null", "none", "taken", "wrong", "required", "invalid"}
                and not hit.value.endswith(("ed", "ing", "ble", "rect", "ique"))
            )
        )
    ),
)

RULES: tuple[Rule, ...] = (
    Shape(
        "email",
        "Email",
        0.98,
        "It has the form of an email address.",
        rf"""(?<![\w{LETTER}]) [\w{LETTER}] (?: [\w{LETTER}.%+*$&-] | (?<=\w)'(?=\w) ){{0,63}}+
        @ (?: [\w{LETTER}-]{{1,63}}+ \. ){{1,8}} [A-Za-z]{{2,24}}+ (?!\d)""",
        gate="@",
        checks=(
            unlike(r"git@.* | .*@\dx\.\w+", "It is a Git remote or the name of an image."),
            not_after(r"://[^\s/]*:[^\s/]*", "It is the password and host of a URL.", 80),
        ),
    ),
    Shape(
        "spelled_email",
        "Email",
        0.85,
        "It is an email address with its signs spelled out.",
        r"""(?<![\w.]) [\w.+-]{1,64}+ [ ]? [\[(] (?i:at) [\])] [ ]?
        [\w-]{1,63}+ (?: (?: \. | [ ]? [\[(] (?i:dot) [\])] [ ]? | [ ]dot[ ] ) [\w-]{2,63}+ ){1,4}""",
        gate=r"[\[(] (?i:at) [\])]",
    ),
    Shape(
        "international_phone",
        "Phone Number",
        0.95,
        "It is a phone number with a country code.",
        rf"(?<![\w+]) (?: \+[1-9]\d{{0,2}} | \(\+[1-9]\d{{0,2}}\) ) [-. ]? {_GROUPS} {END}",
        gate=r"\+\d",
        checks=(digits(8, 17), NOT_MATHS, unlike(r"\+\d+\.\d+ | \+\d+(?:[ ]000)+", "It looks like a signed amount.")),
        trim=longest_valid(_is_phone),
    ),
    Shape(
        "chinese_phone",
        "Phone Number",
        0.9,
        "It has the form of a Chinese phone number.",
        rf"""{START} (?: (?: (?:00)?86[ -]? )? 1[3-9]\d [ -]? (?: \d{{4}} | \*{{4}} ) [ -]? \d{{4}}
        | (?: 0[1-9]\d{{1,2}} [ -] | \(0[1-9]\d{{1,2}}\) [ ]? ) [2-9]\d{{2,3}} [ -]? \d{{4}} ) (?!\w) (?![-.]\d)""",
        gate=THREE_DIGITS,
        checks=_PLAIN_NUMBER,
    ),
    Shape(
        "american_phone",
        "Phone Number",
        0.9,
        "It has the form of a North American phone number.",
        rf"{START} (?: 1[-. ] )? (?: \(\d{{3}}\) [ -]? | [2-9]\d\d [-. ] ) \d{{3}} [-. ] \d{{4}} {END} (?![ ]\d{{3}})",
        gate=LONG_NUMBER,
        checks=_PLAIN_NUMBER,
    ),
    Shape(
        "national_phone",
        "Phone Number",
        0.7,
        "It is a phone number that can be dialled.",
        rf"{START} (?=[(]?0\d) {_GROUPS} {END}",
        gate=LONG_NUMBER,
        checks=(digits(10, 15), NOT_DATE, *_PLAIN_NUMBER, _dialled_in(*_DIALLED_WITH_ZERO)),
    ),
    Shape(
        "grouped_phone",
        "Phone Number",
        0.7,
        "It is a phone number that can be dialled.",
        rf"""{START} (?<!\d[ ]) (?: 8 [ -]? \(?\d{{3}}\)? [ -]? \d{{3}} [ -]\d\d [ -]\d\d | \d{{3}} (?:[ ]\d\d){{3}}
        | (?: \(\d\d\)[ ]? | \d\d[ ] ) \d{{4,5}}-\d{{4}} | [6-9]\d{{4}} [ -] \d{{5}} ) {END} (?![ ]\d)""",
        gate=LONG_NUMBER,
        checks=(*_PLAIN_NUMBER, _dialled_in("RU", "ES", "BR", "IN")),
    ),
    Shape(
        "bare_phone",
        "Phone Number",
        0.6,
        "It is a phone number that can be dialled.",
        rf"{START} 1? [2-9]\d{{9}} {END}",
        gate=LONG_NUMBER,
        checks=(
            *_PLAIN_NUMBER,
            near(r"number | call | text | reach | ring | contact | \bme\b | 号 | 打 | 联系", "phoning"),
            _dialled_in("US"),
        ),
    ),
    Named(
        "named_phone",
        "Phone Number",
        "a phone number",
        rf"""(?: phone | telephone | cellphone | tel | mobile | cell | landline | fax | whatsapp | callback ) {NUMBER}?
        | (?: contact | my | new | home | work ) [ ] number | (?: call | text | reach
        | ring ) [ ] (?: me | us | him | her )
        (?: [ ] (?: at | on ) )? | 电话 | 手机号? | 座机 | 传真 | 联系方式 | 致电 | 拨打""",
        Value(_PHONE, _PHONE, (digits(7, 15), NOT_DATE, *_PLAIN_NUMBER), reach=24),
        score=0.9,
    ),
    Named(
        "username",
        "Account ID/Username",
        "a username",
        r"""user [ _-]? (?: name | id ) | user (?=["']?[:=]) | login (?: [ ] (?: name | id ) )?
        | screen[ ]name | gamertag
        | handle (?= [ ]is | : | [ ]@ | [ ]on[ ] ) | (?: wechat | apple | discord | skype | steam | telegram ) [ ]id
        | account[ ]name | instagram (?=[ ]is|:) | 用户名 | 登录名 | 用户id | 账户名 | [账帐]号
        | 微信号? | qq号? | 抖音号""",
        Value(_HANDLE, checks=(NOT_QUANTITY, NOT_DATE, _CHOSEN)),
        score=0.9,
    ),
    Named(
        "member_number",
        "Account ID/Username",
        "a customer or staff number",
        rf"""(?: customer | client | member | membership | employee | staff | student | badge | loyalty | subscriber
        | flyer ) {NUMBER} | (?: 会员卡? | 客户 | 员工 | 用户 ) (?: 编?号 | id ) | 工号 | 学号""",
        REFERENCE,
    ),
    Shape(
        "home_folder",
        "Account ID/Username",
        0.7,
        "It is the name of somebody's home folder.",
        r"(?<!\w) (?: /home/ | /Users/ | C:\\{1,2}Users\\{1,2} ) "
        r"(?P<value> \w[\w.-]{2,31}+ (?: [ ][A-Z][a-z]{1,20}+ (?=\\) )? ) (?=[/\\>])",
        gate=r"/home/ | Users[/\\]",
        checks=(
            unlike(
                r"(?i: user\w* | your\w* | you | name | admin | ubuntu | public | shared | runner | app | node )",
                "It is a stock name.",
            ),
        ),
    ),
)
