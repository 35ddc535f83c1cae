"""What a phone, card, account or id number is under any separators and prefixes."""

import re
from contextlib import suppress

LONGEST_PREFIX = 7
"""The digits before a national number: "011", a country's code and a zero."""

HAS_NUMBER = re.compile(r"(?:[0-9][^0-9]{0,3}){6}")
GROUP = re.compile(r"[0-9]+|[a-z]+|[^\s\x1b()./,_+*·-]|,(?![0-9])")
"""The parts of a folded text that count in a number. What lies between them only separates."""

_CODE = re.compile("[a-z0-9]{7,40}")
_NAME = re.compile(r"^(?:[a-z]{2,12}[:#. ]+){1,3}(?=[+(0-9])|^[\u3400-\u9fff]+[: ]*")
# In an IP address, a date and an amount with cents, a separator's place is a part of the value.
_PLACES_MATTER = re.compile(
    r"[0-9]{1,3}(?:\.[0-9]{1,3}){3}|[0-9]{1,2}([./-])[0-9]{1,2}\1[0-9]{4}|[0-9]{4}([./-])[0-9]{1,2}\2[0-9]{1,2}"
    r"|[0-9,]+\.[0-9]{1,2}|[0-9.]+,[0-9]{1,2}"
)


def number_keys(folded: str) -> set[str]:
    """The letters and digits of a number, with and without its prefixes. Empty for what is no such number."""
    found: set[str] = set()
    for written in {folded.strip(), _NAME.sub("", folded.strip())}:
        code = "".join(GROUP.findall(written))
        if _CODE.fullmatch(code) and HAS_NUMBER.search(code) and not _PLACES_MATTER.fullmatch(written):
            found |= {code, *(_national(code, "+" in written) if code.isdigit() else ())}
    return {key for key in found if len(key) >= 7}


def _national(digits: str, plus: bool) -> set[str]:
    """Without leading zeros, and without a country's code if there plainly is one."""
    import phonenumbers

    bare = digits.lstrip("0")
    found = {bare}
    if len(digits) == 11 and digits[0] == "8":  # Russia dials 8 where others dial 0.
        found |= {digits[1:]} if phonenumbers.is_valid_number(phonenumbers.parse(digits, "RU")) else set()
    with suppress(phonenumbers.NumberParseException):
        number = phonenumbers.parse("+" + (digits[3:] if digits.startswith("011") and len(digits) > 12 else bare))
        national = str(number.national_number)
        evident = len(bare) > 10 and len(national) > 8 and (bare[0] == "1" or phonenumbers.is_valid_number(number))
        if plus or evident or (digits.startswith("00") and phonenumbers.is_possible_number(number)):
            found.add(national)
    return found
