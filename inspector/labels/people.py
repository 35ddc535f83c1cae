"""What an owner or a speaker is called by. A messenger's export often has a number or a handle in place of a name."""

import regex

_NOT_NAMES = {
    "Email": regex.compile(r"[\w.+-]+@[\w-]+(?:\.[\w-]+)+"),
    "Phone Number": regex.compile(r"\+?[\d(][\d\s().\p{Pd}]{5,}\d"),
    "Account ID/Username": regex.compile(r"(?=.*[\d@_])[!-~]+"),
}
_NAME = regex.compile(r"(?![a-z.-]+$)[\p{L}\p{M}]+(?:(?:[ '’·-]|[.,] )[\p{L}\p{M}]+){0,4}\.?")


def type_of_person(called: str) -> str:
    return next((type for type, shape in _NOT_NAMES.items() if shape.fullmatch(called)), "Real Name")


def is_only_name(called: str) -> bool:
    """Whether it is written as a name is, and holds nothing else."""
    return bool(_NAME.fullmatch(called))
