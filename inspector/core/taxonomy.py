"""Levels, types, and the policy that says which of them to hide."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from functools import cache
from pathlib import Path
from typing import Any, Literal, get_args

from inspector.core.errors import InputError, at_place
from inspector.core.words import Phrase

POLICY_FILE = "policy.toml"


class Level(StrEnum):
    """How much harm a span can do. Levels compare in that order."""

    PL1 = "PL1"
    PL2 = "PL2"
    PL3 = "PL3"
    PL4 = "PL4"

    @classmethod
    def parse(cls, name: object) -> "Level":
        try:
            return cls(str(name).strip().upper())
        except ValueError:
            raise InputError("the level is not known; use PL1, PL2, PL3 or PL4") from None


@dataclass(frozen=True)
class PrivacyType:
    """A type's usual level, the topic that memory files it under, and what a span of it should cover.

    A team's policy may add `patterns`, which count near one of the `context` words if there are any, and `words`.
    """

    level: Level
    topic: str = "other"
    guideline: str = ""
    patterns: tuple[str, ...] = ()
    context: tuple[str, ...] = ()
    words: tuple[str, ...] = ()


def _types(table: Mapping[str, Any], known: Mapping[str, PrivacyType]) -> dict[str, PrivacyType]:
    """A row for a `known` type changes only what it names."""
    types = {}
    for name, row in table.items():
        _refuse_unknown(row, "level", "topic", "guideline", "pattern", "context", "words")
        if name not in known and "level" not in row:
            raise InputError(Phrase('the new type {name} has no level; add level = "PL2"', name=name))
        old = known.get(name) or PrivacyType(row["level"])
        types[name] = PrivacyType(
            Level.parse(row.get("level", old.level)),
            str(row.get("topic", old.topic)),
            str(row.get("guideline", old.guideline)),
            *(_texts(row, key) for key in ("pattern", "context", "words")),
        )
        _check_finding(types[name])
    return types


def _refuse_unknown(table: Mapping[str, Any], *keys: str) -> None:
    if unknown := table.keys() - keys:
        raise InputError(Phrase("'{name}' is not a setting; use {names}", name=min(unknown), names=", ".join(keys)))


def _texts(table: Mapping[str, Any], key: str) -> tuple[str, ...]:
    texts = [given] if isinstance(given := table.get(key, []), str) else given
    if not (isinstance(texts, list) and all(isinstance(each, str) and len(each.strip()) > 1 for each in texts)):
        raise InputError(Phrase("'{name}' takes texts of two characters or more; put each in quotes", name=key))
    return tuple(texts)


def _check_finding(type: PrivacyType) -> None:
    if type.context and not type.patterns:
        raise InputError("'context' goes with a pattern; add one, or list the texts under 'words'")
    if type.level is Level.PL1 and (type.patterns or type.words):
        raise InputError("That type is never hidden; choose one of level PL2 or above.")
    if any("\b" in each for each in type.patterns):
        raise InputError("a pattern stands in double quotes, which spoil its backslashes; put it in single ones")
    if any(team_pattern(each).search("") for each in type.patterns):
        raise InputError("a pattern also matches nothing at all; make some part of it required")


@cache
def team_pattern(pattern: str) -> Any:
    """RE2 never backtracks, so no pattern can hang it."""
    import re2

    options = re2.Options()
    options.log_errors = False
    try:
        return re2.compile(pattern, options)
    except re2.error:
        raise InputError(
            Phrase(
                "the pattern {name} cannot be used; write it for RE2, without lookaround or backreferences",
                name=pattern,
            )
        ) from None


TYPES: Mapping[str, PrivacyType] = _types(
    tomllib.loads(Path(__file__).with_name("types.toml").read_text(encoding="utf-8"))["types"], {}
)


LOGISTICS = "logistics"
"""The topic of when and where, which no type has: the time of an appointment, without its reason."""


@dataclass(frozen=True)
class RoleRule:
    """The topics that a role may hear without having been there, and those that it may never hear."""

    may: frozenset[str] = frozenset()
    never: frozenset[str] = frozenset()
    people: tuple[str, ...] = ()


def topics_of(types: Mapping[str, PrivacyType]) -> list[str]:
    return sorted({LOGISTICS, "other", *(type.topic for type in types.values())})


def _roles(table: Mapping[str, Any], topics: list[str]) -> dict[str, RoleRule]:
    roles: dict[str, RoleRule] = {}
    for names, row in table.items():
        lists = all(isinstance(each, list) and all(isinstance(word, str) for word in each) for each in row.values())
        if not lists or row.keys() - {"may", "never", "people"}:
            raise InputError('a role takes the lists may, never and people; write may = ["logistics"]')
        rule = RoleRule(frozenset(row.get("may", ())), frozenset(row.get("never", ())), tuple(row.get("people", ())))
        if (rule.may | rule.never).difference(topics):
            raise InputError(Phrase("a role names an unknown topic; use {names}", names=", ".join(topics)))
        roles |= dict.fromkeys(filter(None, map(str.strip, names.lower().split("|"))), rule)
    return roles


Layer = Literal["intimate", "close", "other"]
"""How close two people are. "Close friends" are the first two."""
LAYERS: tuple[Layer, ...] = get_args(Layer)


def _closeness(table: Mapping[str, Any]) -> tuple[tuple[str, str, Layer], ...]:
    for row in table.values():
        _refuse_unknown(row, *LAYERS)
    return tuple((one, other, layer) for one, row in table.items() for layer in LAYERS for other in _texts(row, layer))


@dataclass(frozen=True)
class ProxyPolicy:
    """The table `[proxy]`, as docs/proxy.md describes it. With `keep_days` of 0, traffic never expires."""

    record: bool = True
    keep_days: float = 0
    headers: bool = True
    binary: bool = False
    instruction: bool = True
    placeholders_in: tuple[str, ...] = ("system",)


def _proxy(table: Mapping[str, Any]) -> ProxyPolicy:
    switches = "record", "headers", "binary", "instruction"
    _refuse_unknown(table, *switches, "keep_days", "placeholders_in")
    if wrong := [name for name in switches if not isinstance(table.get(name, True), bool)]:
        raise InputError(Phrase("'{name}' is a switch; write true or false, without quotes", name=wrong[0]))
    if type(days := table.get("keep_days", 1)) not in (int, float) or not 0 < days <= 36_500:
        raise InputError("'keep_days' is not a positive number of days; write keep_days = 30, or leave it out")
    roles = _texts(table, "placeholders_in")
    if set(roles) - {"system", "user", "assistant", "tool"}:
        raise InputError("'placeholders_in' names an unknown role; use system, user, assistant or tool")
    return ProxyPolicy(**{**table, "placeholders_in": ("system", *roles)})


@dataclass(frozen=True)
class Policy:
    """The lowest level to hide, the types to hide (True) or show (False) whatever their level, and a team's roles.

    The `allowed` words are never hidden. `closeness` holds pairs of people, each with their layer.
    """

    level: Level = Level.PL2
    overrides: Mapping[str, bool] = field(default_factory=dict)
    types: Mapping[str, PrivacyType] = field(default_factory=lambda: TYPES)
    roles: Mapping[str, RoleRule] = field(default_factory=dict)
    allowed: tuple[str, ...] = ()
    closeness: tuple[tuple[str, str, Layer], ...] = ()
    proxy: ProxyPolicy = ProxyPolicy()

    def __post_init__(self) -> None:
        if self.level == Level.PL1:
            raise InputError("PL1 is never hidden; choose PL2, PL3 or PL4 as the lowest level to hide")

    def at(self, level: str | None) -> "Policy":
        """This policy with another lowest level, if one is given."""
        return replace(self, level=Level.parse(level)) if level else self

    def hides(self, type: str, level: Level) -> bool:
        return level > Level.PL1 and self.overrides.get(type, level >= self.level)


def read_policy(path: Path) -> Policy:
    """A team's policy file, as described in docs/masking.md, docs/disclosure.md and docs/proxy.md."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        _refuse_unknown(table, "level", "hide", "show", "allow", "types", "roles", "closeness", "proxy")
        types = {**TYPES, **_types(table.get("types", {}), TYPES)}
        overrides = dict.fromkeys(table.get("show", []), False) | dict.fromkeys(table.get("hide", []), True)
        if unknown := overrides.keys() - types.keys():
            raise InputError(
                Phrase("the type {name} is not known; mind its capitals, or add it under [types]", name=min(unknown))
            )
        roles = _roles(table.get("roles", {}), topics_of(types))
        level, closeness = Level.parse(table.get("level", Level.PL2)), _closeness(table.get("closeness", {}))
        return Policy(level, overrides, types, roles, _texts(table, "allow"), closeness, _proxy(table.get("proxy", {})))
    except InputError as error:
        raise at_place(path, error) from None
    except (OSError, ValueError) as error:
        raise InputError(
            Phrase("{path}: {why}; check that it is a TOML file in UTF-8.", path=path, why=error)
        ) from None
    except (KeyError, TypeError, AttributeError):
        raise InputError(
            Phrase(
                '{path}: a setting has the wrong shape; write hide = ["Email"] or [types.Pet] level = "PL2".', path=path
            )
        ) from None


def policy_in(folder: Path) -> Policy:
    return read_policy(folder / POLICY_FILE) if (folder / POLICY_FILE).exists() else Policy()
