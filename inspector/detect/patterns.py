"""A team's own identifiers: the patterns of its policy file."""

from collections.abc import Iterator

from inspector.core.conversation import Span
from inspector.core.escapes import Unescaped
from inspector.core.taxonomy import Policy, team_pattern
from inspector.core.text import Folded, Lexicon

_SOURCE = "policy"
_REASON = "It fits a pattern of the policy file."
_BEFORE, _AFTER = 80, 40


class Patterns:
    """If a pattern has a group called `value`, only that is hidden."""

    def __init__(self, policy: Policy) -> None:
        self.types = {name: type for name, type in policy.types.items() if type.patterns}
        self._context: dict[str, Lexicon[str]] = {name: Lexicon() for name in self.types}
        for name, type in self.types.items():
            for word in type.context:
                self._context[name].add(word.lower(), word)

    def find(self, content: str) -> Iterator[Span]:
        if not self.types:
            return
        unescaped = Unescaped(content)
        for depth, reading in enumerate(unescaped.readings):
            folded = Folded(reading)
            for name in self.types:
                for start, end in self._matches(name, folded.text):
                    place = unescaped.original(*folded.original(start, end), depth)
                    yield Span(*place, name, self.types[name].level, 1.0, _SOURCE, _REASON)

    def _matches(self, name: str, text: str) -> Iterator[tuple[int, int]]:
        for pattern in map(team_pattern, self.types[name].patterns):
            for match in pattern.finditer(text):
                start, end = match.span(pattern.groupindex.get("value", 0))
                around = text[max(start - _BEFORE, 0) : end + _AFTER].lower()
                if start < end and (not self.types[name].context or any(self._context[name].find(around))):
                    yield start, end
