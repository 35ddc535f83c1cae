"""A store's configuration as the user writes it, and as it is kept: with `env:NAME` in the place of each key."""

import json
import os
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.core.words import Phrase

Settings = dict[str, Any]
_REFERENCE = "env:"
_KEY_NAME = re.compile(r"(?:key|token|secret|pass(?:word|wd)?|pwd|credentials?|auth(?:orization)?|headers)(?:$|[._-])")
_KEY_INSIDE = re.compile(r"://[^/?#@]*:[^@]+@|(?:password|pwd|token|key|secret)\s*=", re.IGNORECASE)


def parse(text: str) -> Settings:
    """JSON if it opens with a brace, else TOML. An error gives the line and never quotes it, as it may hold a key."""
    text = text.removeprefix("\ufeff")
    try:
        return dict(json.loads(text)) if text.lstrip().startswith("{") else tomllib.loads(text)
    except (ValueError, RecursionError) as error:
        line = re.search(r"line ([0-9]+)", str(error))
        raise InputError(
            Phrase(
                "The configuration is neither JSON nor TOML, from line {number} on; repair it there.",
                number=line[1] if line else str(len(text.splitlines())),
            )
        ) from None


def assigned(settings: Mapping[str, Any], assignments: Iterable[str]) -> Settings:
    """With each `a.b=value` set. A value is read as JSON if it is JSON, and else as text."""
    changed: Settings = json.loads(json.dumps(settings, default=str))
    for assignment in assignments:
        name, equals, value = assignment.partition("=")
        *tables, last = name.strip().split(".")
        if not (equals and last):
            raise InputError("A setting has no name or no value; write it as NAME=VALUE.")
        table = changed
        for each in tables:
            table[each] = table = table[each] if isinstance(table.get(each), dict) else {}
        try:
            table[last] = json.loads(value)
        except ValueError:
            table[last] = value
    return changed


def _mapped(value: Any, change: Callable[[str, Any], Any], name: str = "") -> Any:
    """With `change` applied to each text or number, which it gets after its dotted name."""
    if isinstance(value, Mapping):
        return {key: _mapped(each, change, f"{name}.{key}" if name else key) for key, each in value.items()}
    return [_mapped(each, change, name) for each in value] if isinstance(value, list) else change(name, value)


def _is_reference(value: object) -> bool:
    return isinstance(value, str) and value.startswith(_REFERENCE)


def to_keep(settings: Mapping[str, Any], paths: Collection[str]) -> Settings:
    """As they can be stored: the settings named in `paths` made absolute, and a key refused."""

    def kept(name: str, value: Any) -> Any:
        if value in (None, "") or isinstance(value, bool) or _is_reference(value):
            return value
        if _KEY_NAME.search(name.lower()) or _KEY_INSIDE.search(str(value)):
            raise InputError(
                Phrase(
                    "The setting {name} holds a key or a password, and those are never stored; put it in an "
                    "environment variable, and write env:VARIABLE in its place.",
                    name=name,
                )
            )
        is_path = name in paths and not re.match(r"\w+://|unix:", str(value))
        return str(Path(str(value)).expanduser().absolute()) if is_path else value

    return dict(_mapped(settings, kept))


def local_paths(settings: Mapping[str, Any], paths: Collection[str]) -> list[Path]:
    found: list[Path] = []
    _mapped(settings, lambda name, value: found.append(Path(str(value))) if name in paths else None)
    return [path.resolve() for path in found if path.is_absolute()]


def with_keys(settings: Mapping[str, Any]) -> Settings:
    """With each `env:NAME` read from the environment."""

    def read(name: str, value: Any) -> Any:
        if not _is_reference(value):
            return value
        if not (found := os.environ.get(value.removeprefix(_REFERENCE))):
            raise InputError(
                Phrase("The environment variable that the setting {name} names is empty; set it.", name=name)
            )
        return found

    return dict(_mapped(settings, read))


def existing(path: Path, setting: str) -> Path:
    """The libraries would make an empty store at a mistyped path, which would then pass for one that holds nothing."""
    if not path.exists():
        raise InputError(Phrase("No store lies at the path in the setting '{name}'; check that path.", name=setting))
    return path
