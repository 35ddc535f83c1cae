"""Label names, as other tools write them: one string for what is here a type and a level."""

import re
import unicodedata
from collections.abc import Iterable, Mapping

from inspector.core.errors import InputError
from inspector.core.taxonomy import TYPES, Level, PrivacyType
from inspector.core.words import Phrase

Meaning = tuple[str, Level]

_WITH_LEVEL = re.compile(r"(.+)\s\((PL[1-4])\)", re.DOTALL)
_COMMON = {
    "Real Name": "per person people name fullname firstname lastname givenname surname 姓名 人名",
    "Company Name": "org organization organisation company 公司 机构",
    "Detailed Address": "address streetaddress street 地址",
    "Zip Code": "zip postcode postalcode",
    "Email": "emailaddress mail 邮箱",
    "Phone Number": "phone telephone telephonenum tel mobile 电话 手机号",
    "IP Address": "ip ipv4 ipv6",
    "Network Identifier": "mac macaddress",
    "Account ID/Username": "username userid handle",
    "Specific Age": "age",
    "Specific Date of Birth": "dob dateofbirth birthdate birthday",
    "Job Title/Rank": "title jobtitle occupation profession",
    "Bank/Payment Card Number": "creditcard creditcardnumber cardnumber 银行卡号",
    "Financial Account": "iban ibancode usbanknumber bankaccount accountnumber crypto",
    "ID Number": "ssn usssn usitin nationalid idcard idcardnum socialnum taxnum 身份证号",
    "Passport Number": "passport uspassport",
    "Driver's License Number": "usdriverlicense driverlicense driverlicensenum",
    "Medical Health": "disease condition diagnosis medication drug symptom",
    "Medical Record": "uknhs mrn medicalrecordnumber",
    "Sensitive Identity": "nrp norp",
    "Payment Security Code": "cvv cvc",
    "Key": "apikey secret secretkey",
    "Verification Code": "otp",
}


def key(name: str) -> str:
    """EMAIL_ADDRESS, "Email address" and email-address are one name."""
    return re.sub(r"[\W_]", "", unicodedata.normalize("NFKC", name)).casefold() or name


_BUILT_IN = {key(type): type for type in TYPES} | {n: type for type, names in _COMMON.items() for n in names.split()}


def name_of(type: str, level: Level) -> str:
    """The type alone if that implies the level, else as in "Email (PL4)"."""
    return type if type in TYPES and TYPES[type].level == level else f"{type} ({level})"


def split(name: str) -> tuple[str, Level | None]:
    match = _WITH_LEVEL.fullmatch(name)
    return (match[1], Level(match[2])) if match else (name, None)


def built_in(name: str) -> Meaning:
    """A name with a level stands as it is. One that is not known is kept as a type of PL2, so that it is hidden."""
    type, level = split(name)
    if level:
        return type, level
    type = _BUILT_IN.get(key(name), name)
    return type, TYPES[type].level if type in TYPES else Level.PL2


def mapping(lines: Iterable[str], types: Mapping[str, PrivacyType] = TYPES) -> dict[str, Meaning | None]:
    """From lines such as "PER = Real Name", "PET = Pet (PL3)" and, to leave a label out, "MISC = -"."""
    meanings: dict[str, Meaning | None] = {}
    known = {key(type): type for type in types}
    for number, line in enumerate(filter(str.strip, lines), 1):
        name, equals, target = (part.strip() for part in line.rpartition("="))
        type, level = split(target)
        type = known.get(key(type), type)
        if not (name and equals and (target == "-" or level or type in types)):
            raise InputError(
                Phrase(
                    "Label mapping {number} names no known type; write it as PER=Real Name, as PET=Pet (PL3) for a new "
                    "type, or as MISC=- to leave the label out.",
                    number=str(number),
                )
            )
        meanings[key(name)] = None if target == "-" else (type, level or types[type].level)
    return meanings
