"""Finds the context words of all named rules in one pass over a message."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

import regex

from inspector.detect.rules.rule import Named, compiled

# camelCase and snake_case names are several words. The group is a word's opening: four letters, or one other character.
_WORD = compiled(
    r"(?=( [A-Za-z][a-z]{1,3} | [A-Z]{1,2} | [^\W_] | [^\x00-\x7f] )) (?: [A-Z]?[a-z]+ | [A-Z]+(?![a-z]) | . )"
)
_INSIDE_WORD = compiled(r"(?<=[A-Za-z])[a-z] | (?<=[A-Z])[A-Z](?![a-z]{2})")


class Cue(NamedTuple):
    """A context word in a message."""

    start: int
    end: int
    rule: Named


class CueFinder:
    """Tries at each word only the rules that can open as it does, which a partial match tells once for each opening."""

    def __init__(self, rules: Iterable[Named]) -> None:
        self._rules = tuple(rules)
        self._opening_with = lru_cache(maxsize=1 << 15)(self._match_opening)
        self._partial = [regex.compile(rule.cue, regex.VERBOSE | regex.ASCII) for rule in self._rules]

    def find(self, text: str, lower: str) -> list[Cue]:
        """Whole words, in order. Of nested ones the longest stays ("zip code" is no "code"), then the earlier rule."""
        found = [
            Cue(*match.span(), rule)
            for word in _WORD.finditer(text)
            for rule in self._opening_with(word[1])
            if (match := compiled(rule.cue).match(lower, word.start())) and not _INSIDE_WORD.match(text, match.end())
        ]
        cues: list[Cue] = []
        for cue in sorted(found, key=lambda cue: (cue.start, -cue.end)):
            if not cues or cue.end > cues[-1].end:
                cues.append(cue)
        return cues

    def _match_opening(self, opening: str) -> tuple[Named, ...]:
        rules = zip(self._rules, self._partial, strict=True)
        return tuple(rule for rule, pattern in rules if pattern.match(opening.lower(), partial=True))
