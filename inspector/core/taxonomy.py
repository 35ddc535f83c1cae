"""Levels, types, and the policy that says which of them to hide."""

import tomllib
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from enum import StrEnum
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError, at_place
from inspector.core.words import Phrase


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
    """A type's usual level, the topic that memory files it under, and what a span of it should cover."""

    level: Level
    topic: str = "other"
    guideline: str = ""


def _types(table: Mapping[str, Any]) -> dict[str, PrivacyType]:
    return {
        name: PrivacyType(Level.parse(row["level"]), str(row.get("topic", "other")), str(row.get("guideline", "")))
        for name, row in table.items()
    }


TYPES: Mapping[str, PrivacyType] = _types(
    tomllib.loads(Path(__file__).with_name("types.toml").read_text(encoding="utf-8"))["types"]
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


@dataclass(frozen=True)
class Policy:
    """The lowest level to hide, the types to hide (True) or show (False) whatever their level, and a team's roles."""

    level: Level = Level.PL2
    overrides: Mapping[str, bool] = field(default_factory=dict)
    types: Mapping[str, PrivacyType] = field(default_factory=lambda: TYPES)
    roles: Mapping[str, RoleRule] = field(default_factory=dict)

    def __post_init__(self) -> None:
        if self.level == Level.PL1:
            raise InputError("PL1 is never hidden; choose PL2, PL3 or PL4 as the lowest level to hide")

    def at(self, level: str | None) -> "Policy":
        """This policy with another lowest level, if one is given."""
        return replace(self, level=Level.parse(level)) if level else self

    def hides(self, type: str, level: Level) -> bool:
        return level > Level.PL1 and self.overrides.get(type, level >= self.level)


def read_policy(path: Path) -> Policy:
    """A team's policy file, as described in docs/masking.md and docs/disclosure.md."""
    try:
        table = tomllib.loads(path.read_text(encoding="utf-8-sig"))
        if unknown := table.keys() - {"level", "hide", "show", "types", "roles"}:
            raise InputError(
                Phrase("'{name}' is not a setting; use level, hide, show, types or roles", name=min(unknown))
            )
        types = {**TYPES, **_types(table.get("types", {}))}
        overrides = dict.fromkeys(table.get("show", []), False) | dict.fromkeys(table.get("hide", []), True)
        if overrides.keys() - types.keys():
            raise InputError("'hide' or 'show' names an unknown type; list known types, or add it under [types]")
        roles = _roles(table.get("roles", {}), topics_of(types))
        return Policy(Level.parse(table.get("level", Level.PL2)), overrides, types, roles)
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
