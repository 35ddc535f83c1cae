"""Machine values that look private and are not. The tagger, which cannot count digits, is not believed inside them."""

import re

from inspector.core.conversation import Range
from inspector.detect.rules.columns import harmless_values
from inspector.detect.rules.network import WELL_KNOWN
from inspector.detect.rules.rule import END, START, compiled
from inspector.detect.rules.secrets import DATABASE
from inspector.detect.rules.values import DATE, STANDARD

_LINK = r"""[ "'=:：是为#]{0,4}"""
_VERSION = r"v?\d{1,4} (?: \.\d{1,5} ){1,3}"
_UUID = r"[\da-f]{8} (?: -[\da-f]{4} ){3} -[\da-f]{12}"
_PATTERNS = (
    rf"(?i: \b \w{{0,24}} (?: time | stamp | epoch | millis | _ms | _ts | _at ) | 时间戳 )"
    rf"{_LINK} 1\d{{9}} (?:\d{{3}})? \b",
    rf"(?i: \b (?: build | job | run | trace | request | pod | span ) (?: [ _-]? id )? {_LINK} {_UUID} ) \b",
    rf"(?i: \b (?: commit | sha-?\d* | md5 | checksum | digest ) {_LINK} [\da-f]{{7,64}} ) \b",
    rf"(?i: \b version | 版本号? ) {_LINK} {_VERSION} (?: [ ]? (?: to | 升级?到 ) [ ]? {_VERSION} )? \b",
    rf"\b ISBN (?: -1[03] )? {_LINK} \d [\d-]{{8,15}} [\dX] \b",
    rf"""(?<![\w.]) (?: 127\.0\.0\.1 | 0\.0\.0\.0 | 255\.255\.\d{{1,3}}\.\d{{1,3}}
    | {"|".join(map(re.escape, sorted(WELL_KNOWN)))} ) \b (?: [:/]\d{{1,5}} )?""",
    r"(?<![\w.]) -? \d{1,3} \. \d{5,17} (?: e[-+]?\d{1,3} )? (?![\w.]\d)",
    rf"(?<![\w-]) {STANDARD} (?![\w!-])",
    r"\b ERR (?:OR)? (?: [_-] [A-Z\d]{1,20} ){1,5} \b",
    r"\$? \{{1,2} [ ]? (?! [A-Z][a-z]+ \b ) [A-Za-z_.]{2,40} [ ]? \}{1,2}",
    rf"""(?: \b\w{{1,40}} [=:]["' ]{{0,2}} )? {DATABASE} [!-~]++""",
    r"\b (?: [A-Z]{2,20} _ ){1,5} (?: KEY | TOKEN | SECRET | PASSWORD | URL | ID | HOST | PATH ) \b",
)


def lookalikes(text: str) -> list[Range]:
    """Timestamps, job ids, hashes, versions, ISBNs, long decimals, stock addresses, variables, columns like "sku".

    Also the addresses of databases, in which the rules know better what is secret.
    """
    return [*(match.span() for each in _PATTERNS for match in compiled(each).finditer(text)), *harmless_values(text)]


def dates(text: str) -> list[Range]:
    return [match.span() for match in compiled(rf"{START} (?: {DATE} ) {END}").finditer(text)]
