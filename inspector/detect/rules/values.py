"""The checks and value forms that several families share."""

from collections.abc import Callable

from inspector.core.words import Phrase
from inspector.detect.rules.rule import END, START, Check, Hit, Value, compiled

THREE_DIGITS = r"\d\d\d"
LONG_NUMBER = r"\d (?: [-. ()]{0,2} \d ){7}"
NUMBER = r"(?: [ _-]? (?: numbers? | num | no\b\.? | nr\b\.? | id | \# ) )"
MONTH = r"""(?i: jan(?:uary)? | feb(?:ruary)? | mar(?:ch)? | apr(?:il)? | may | june? | july? | aug(?:ust)?
    | sep(?:t|tember)? | oct(?:ober)? | nov(?:ember)? | dec(?:ember)? )"""
UUID = r"[0-9a-fA-F]{8} (?: -[0-9a-fA-F]{4} ){3} -[0-9a-fA-F]{12}"


def unlike(pattern: str, failed: str) -> Check:
    """The value as a whole must not match."""
    return Check(failed, lambda hit: not compiled(pattern).fullmatch(hit.value))


def near(words: str, what: str, width: int = 40) -> Check:
    """One of the words, in lower case, must stand within `width` characters."""
    return Check(
        Phrase("No word nearby speaks of {what}.", what=Phrase(what)),
        lambda hit: compiled(words).search(f"{hit.before(width)}\n{hit.after(width)}"),
    )


def not_after(words: str, failed: str, width: int = 40) -> Check:
    """The lower-case text before the value must not end with the pattern."""
    return Check(failed, lambda hit: not compiled(f"(?:{words})$").search(hit.before(width)))


def checksum(is_valid: Callable[[str], object]) -> Check:
    return Check("Its checksum does not hold.", lambda hit: is_valid(hit.value))


def digits(least: int, most: int) -> Check:
    return Check(
        Phrase("It does not have {least} to {most} digits.", least=least, most=most),
        lambda hit: least <= len(hit.digits) <= most,
    )


def longest_valid(is_valid: Callable[[str], object]) -> Callable[[Hit], Hit]:
    """A trim that sheds a value's last groups where that makes it valid, as when an expiry follows a card."""

    def trim(hit: Hit) -> Hit:
        value = hit.value
        while value and not is_valid(value):
            value = value.rpartition(" ")[0]
        return hit._replace(end=hit.start + len(value)) if value else hit

    return trim


_UNIT = compiled(
    r"""[ -]? (?: % | (?: usd | eur | gbp | rmb | dollars? | euros? | pounds? | yuan | ms | seconds? | minutes? | hours?
        | days? | weeks? | months? | years? | times | digits? | characters? | chars | bits? | bytes | lines | words
        | users | people | items | units | rows | tokens | points | miles | km | kg | mg | [kmg]b ) \b
    | [元块万亿年月日天秒次个位人件条行字米岁] | [美欧日港澳]元 | 英镑 | 分钟 | 小时 | 公里 ) | ,\d{3}\b"""
)
NOT_QUANTITY = Check(
    "It looks like an amount or a measure.",
    lambda hit: (
        not (
            hit.value[0].isdigit()
            and (
                (len(hit.value) < 10 and _UNIT.match(hit.after(12)))
                or compiled(r"(?: [$€£¥] [ ]? | \b\d{1,3}, ) $").search(hit.before(5))
                or compiled(
                    r"\d{1,4} (?: -[A-Za-z][a-z]{2,} | st | nd | rd | th | [ap]m | ms | [kKMG][bB]? | s )"
                ).fullmatch(hit.value)
            )
        )
    ),
)
DATE = r"(?:19|20)\d\d [-/.] [01]?\d (?: [-/.] [0-3]?\d (?:T\d\d)? )? | [0-3]?\d [-/.] [0-3]?\d [-/.] (?:19|20)\d\d"
NOT_DATE = unlike(rf"{DATE} | (?:19|20)\d\d - (?:19|20)\d\d", "It looks like a date.")
NOT_YEAR = Check(
    "It looks like a year.",
    lambda hit: (
        not compiled(r"(?:19[5-9]|20[0-4])\d").fullmatch(hit.value)
        or compiled(r"(?: \bis | 's | [:是为] ) [ ]? $").search(hit.before(6))
    ),
)
STANDARD = r"""(?i: (?: aes | sha | rsa | tls | ssl | utf | iso | rfc | ipv | oauth | base | fido | wpa | argon | pbkdf
    | pkcs | cve | covid | gpt | err | error ) -? \d{1,5} (?: [-.] \d{1,5} | id | -[a-z]{3} )?
  | md5 | ed25519 | [hre]s(?:256|384|512) | x\.?509 | [23]fa | 1password | v\d\d? (?:\.\d+)* )"""
NOT_STANDARD = unlike(STANDARD, "It is the name of a standard, a version or an error.")
NOT_MATHS = Check(
    "It stands in a calculation.",
    lambda hit: (
        not (
            compiled(r"(?: [\d)] [ ]? [-+*/×÷^=%] | [×÷^] ) [ ]? $").search(hit.before(4))
            or compiled(r"[ ]? [+*/×÷^=] [ ]? [\d(]").match(hit.after(4))
        )
    ),
)
NOT_OTHER_NUMBER = not_after(
    r"""(?: isbn (?:-1[03])? | timestamp | epoch | time | _ms | _ns | _at | \bts | seed | hash | ean | upc | barcode
        | prime | 时间戳 | 条形?码 | 书号 ) (?: [\s:="'是为] | is ){0,5}""",
    "The word before it names another kind of number.",
)

# Groups of letters and digits, one of which holds a digit.
ID = rf"""{START} (?=[A-Za-z_/-]{{0,24}}\d) (?=[\w/-]{{4}})
    [A-Za-z0-9]{{1,40}}+ (?: [-_/][A-Za-z0-9]{{1,40}}+ ){{0,8}}+ {END}"""
# Capitals with digits, or a long number: what still looks like an id some words away from its name.
BOLD_ID = rf"""{START} (?=[A-Z-]{{0,24}}\d) (?=[\w-]{{6}})
    [A-Z0-9]{{1,40}}+ (?: -[A-Za-z0-9]{{1,40}}+ ){{0,8}}+ {END}"""
ID_CHECKS = (NOT_QUANTITY, NOT_DATE, NOT_STANDARD, NOT_YEAR)
REFERENCE = Value(rf"\#? (?P<value> {ID} )", BOLD_ID, ID_CHECKS, reach=24)
# The same, for a word such as "order" that is too common to reach any further.
REFERENCE_BESIDE = Value(REFERENCE.beside, checks=(*ID_CHECKS, unlike(r"\d{4}(?<=00)", "It is a round number.")))
# Documents and accounts are also printed in spaced or dotted groups.
GROUPED = Value(
    rf"""\#? (?P<value> {START} (?: [A-Z]{{1,3}}[ ] )? [A-Z]{{0,4}} \d{{1,8}}+ (?: [ .-] \d{{2,8}}+ ){{1,6}}
        (?: [ ][A-DX]\b )? {END} | {ID} )""",
    BOLD_ID,
    (*ID_CHECKS, unlike(r".{0,4} | \d+[.]\d+", "It is too short, or a decimal number.")),
    reach=40,
)
