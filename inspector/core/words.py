"""Sentences that can be shown in another language.

The English is the key of its Chinese in assets/js/zh.json, and a sentence without fields needs nothing more. In a key,
`{name}` is a field, and "one|many" picks by the field `n`. `t` in assets/js/words.js follows the same rules.
"""

import json
import re
from collections.abc import Iterable
from functools import cache, lru_cache, reduce
from typing import Literal

from inspector.core.resources import ASSETS

Language = Literal["en", "zh"]

FIELD = re.compile(r"\{(\w+)\}")


class Phrase(str):
    """English text that remembers its key and fields. Any string operation on it gives a plain string.

    A field that is a phrase is translated too, as is a built-in type's name in the field `type`. A whole number is
    written in groups, so give an id as a string. Anything else stays as it is.
    """

    key: str
    fields: dict[str, str | int]

    def __new__(cls, key: str, /, **given: object) -> "Phrase":
        fields = {name: each if isinstance(each, str | int) else str(each) for name, each in given.items()}
        self = super().__new__(cls, _filled(key, fields))
        self.key, self.fields = key, fields
        return self

    def __getnewargs_ex__(self) -> tuple[tuple[str], dict[str, str | int]]:
        return (self.key,), self.fields


def _filled(wording: str, fields: dict[str, str | int]) -> str:
    if not fields:
        return wording
    written = {name: f"{each:,}" if isinstance(each, int) else each for name, each in fields.items()}
    form = wording.split("|")[0 if fields.get("n") == 1 else -1]
    return FIELD.sub(lambda field: written[field[1]], form)


def as_phrase(words: str) -> Phrase:
    """The product's own words, never a user's, marked for translation."""
    return words if isinstance(words, Phrase) else Phrase(words)


_JOINTS = {" ": "{first} {rest}", ", ": "{first}, {rest}", "; ": "{first}; {rest}"}


def joined(separator: Literal[" ", ", ", "; "], parts: Iterable[str]) -> str:
    """Like `separator.join` on the parts that are not empty, but the phrases among them stay phrases."""
    kept = [part for part in parts if part] or [""]
    return reduce(lambda first, rest: Phrase(_JOINTS[separator], first=first, rest=rest), kept)


def tally(what: str, count: int) -> Phrase:
    return Phrase("{what}: {n}.", what=as_phrase(what), n=count)


@cache
def _chinese() -> dict[str, str]:
    dictionary: dict[str, str] = json.loads((ASSETS / "js" / "zh.json").read_text("utf-8"))
    return dictionary


def type_name(type: str, language: Language) -> str:
    """A team's own type has no key, whatever it is called."""
    return type if language == "en" else _chinese().get(f"type:{type}", type)


def translated(words: str, language: Language) -> str:
    if language == "en":
        return words
    phrase = as_phrase(words)
    fields = {n: translated(each, language) if isinstance(each, Phrase) else each for n, each in phrase.fields.items()}
    if "type" in fields:
        fields["type"] = type_name(str(fields["type"]), language)
    return _filled(_chinese().get(phrase.key, phrase.key), fields)


@lru_cache(maxsize=1024)
def reread(stored: str) -> str:
    """The phrases behind a receipt's check or a span's reason, which are stored as finished English.

    The result equals `stored`. A sentence that fits no key stays as it is.
    """
    ends = [len(stored), *reversed([stop.start() for stop in re.finditer(r"(?<=\.) (?=\S)", stored)])]
    for end in ends:
        if first := _fitted(stored[:end]):
            break
    return joined(" ", [first or stored[:end], stored[end + 1 :] and reread(stored[end + 1 :])])


def _fitted(text: str) -> Phrase | None:
    """By the key that spells out most of it. Only the field `what` holds words that have a key of their own."""
    if text in _chinese():
        return Phrase(text)
    for key, pieces in _forms():
        if not all(piece in text for piece in pieces[::2]):
            continue
        if match := re.fullmatch(r"((?:(?!\. ).)+)".join(map(re.escape, pieces[::2])), text):
            fields = {name: _field(name, value) for name, value in zip(pieces[1::2], match.groups(), strict=True)}
            if all(each is not None for each in fields.values()) and (phrase := Phrase(key, **fields)) == text:
                return phrase
    return None


def _field(name: str, value: str) -> str | int | None:
    if name == "n":
        return int(value.replace(",", "")) if re.fullmatch(r"\d[\d,]{0,20}", value) else None
    return _fitted(value) if name == "what" else value


@cache
def _forms() -> list[tuple[str, list[str]]]:
    """Each wording of each key with fields, cut into its own text and its fields' names in turn."""
    keys = [key for key in _chinese() if FIELD.search(key) and key not in _JOINTS.values()]
    forms = [(key, FIELD.split(form)) for key in keys for form in key.split("|")]
    return sorted(forms, key=lambda form: -len("".join(form[1][::2])))
