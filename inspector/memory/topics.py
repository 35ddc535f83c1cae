"""The topics and types that everyday words name: "medical" and "身体" both mean the topic health."""

import re
import tomllib
from collections import defaultdict
from dataclasses import dataclass
from functools import cache
from pathlib import Path

from inspector.core.taxonomy import TYPES
from inspector.memory.values import plain


@dataclass(frozen=True, slots=True)
class Named:
    """`rest` is the plain text without the words that name the topics and types."""

    topics: frozenset[str]
    types: frozenset[str]
    rest: str


@cache
def _phrases() -> dict[str, dict[str, set[str]]]:
    """Under "topics" and under "types", the names that each phrase stands for."""
    listed = tomllib.loads(Path(__file__).with_name("topics.toml").read_text(encoding="utf-8"))
    found: dict[str, dict[str, set[str]]] = {"topics": defaultdict(set), "types": defaultdict(set)}
    for kind, names in ("topics", listed["topics"]), ("types", TYPES):
        for name in names:
            for phrase in filter(None, [name, *listed[kind].get(name, "").split(",")]):
                found[kind][plain(phrase.strip())].add(name)
    return found


def named(text: str) -> Named:
    """The longest phrase counts, so "email address" does not name street addresses too."""
    topics, types = _phrases()["topics"], _phrases()["types"]
    phrases = sorted({*topics, *types}, key=len, reverse=True)
    latin = "|".join(re.escape(phrase) for phrase in phrases if phrase.isascii())
    others = "|".join(re.escape(phrase) for phrase in phrases if not phrase.isascii())
    pattern, text = re.compile(f"({others})|(?<![a-z0-9])({latin})s?(?![a-z0-9])"), " ".join(plain(text).split())
    said = [found[1] or found[2] for found in pattern.finditer(text)]
    return Named(
        frozenset(name for phrase in said for name in topics.get(phrase, ())),
        frozenset(name for phrase in said for name in types.get(phrase, ())),
        pattern.sub(" ", text),
    )
