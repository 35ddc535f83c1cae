"""Changing the text in a file's other fields, such as its metadata, while their structure stays."""

from collections.abc import Callable
from typing import Any

Change = Callable[[str], str]
# The fields that the product reads. Forgetting the word "answer" must not rename one.
_FIELDS = frozenset(
    "metadata questions question answer evidence category user_name language title labelled_by people name role ties "
    "kind to scope graph nodes links id text message source target inferred closeness closeness_edits layer".split()
)
_NAMES = frozenset({"name", "user_name", "to"})


def map_strings(value: Any, change: Change, rename: Change | None = None) -> Any:
    """A JSON value with `change` applied to each text, number and key in it, or `rename` to a person's name."""
    if isinstance(value, dict):
        changed: dict[str, Any] = {}
        for key, each in value.items():
            new = key if key in _FIELDS else change(key)
            while new in changed:  # Two keys that were cut alike both keep their values.
                new += "'"
            changed[new] = map_strings(each, rename if rename and key in _NAMES else change, rename)
        return changed
    if isinstance(value, list):
        return [map_strings(each, change, rename) for each in value]
    if isinstance(value, str | int | float) and (text := change(str(value))) != str(value):
        return text
    return value


def strings(value: Any) -> list[str]:
    """The distinct texts, numbers and keys in a JSON value."""
    found: dict[str, str] = {}
    map_strings(value, lambda text: found.setdefault(text, text))
    return list(found)


def without_entries(value: Any, holds: Callable[[str], bool]) -> Any:
    """A JSON value without the list items that hold such a text, a question with its answer say, nor the keys that do.

    The people of a conversation and the nodes of a graph stay, as other entries point to them.
    """
    if isinstance(value, dict):
        kept = {key: each for key, each in value.items() if key in _FIELDS or not holds(key)}
        return {key: each if key in ("people", "graph") else without_entries(each, holds) for key, each in kept.items()}
    if isinstance(value, list):
        return [each for each in value if not any(map(holds, strings(each)))]
    return value


def as_lines(value: Any, name: str = "") -> str:
    """A JSON value as text to read: a line for each text or number in it, after its key unless that is "content"."""
    if isinstance(value, dict):
        lines = (as_lines(each, name if key == "content" else str(key)) for key, each in value.items())
    elif isinstance(value, list):
        lines = (as_lines(each, name) for each in value)
    else:
        return "" if value in (None, "") else f"{name}: {value}" if name else str(value)
    return "\n".join(filter(None, lines))


def langmem_text(value: dict[str, Any]) -> str:
    """What an item of a LangGraph store says. LangMem's manager wraps it with the name of its schema, as "kind"."""
    return as_lines(value["content"] if value.keys() == {"kind", "content"} else value)
