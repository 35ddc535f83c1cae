"""Well-known people, characters, brands, works and places, which a small tagger cannot tell from private names.

The lists are model-written. They leave out names that many private people share.
"""

from functools import cache
from pathlib import Path

from inspector.core.conversation import Span
from inspector.core.text import Folded

_MISTAKEN_FOR = {
    "Third-Party Identifiable Info",
    "Relationship Info",
    "Medical Health",
    "Sensitive Identity",
    "Detailed Address",
}
_CERTAIN = 0.99
"""The tagger scores this much where the sentence says that it means somebody's namesake, as "my neighbour" does."""


def is_public(span: Span, text: str) -> bool:
    """A key or a column that names its value as a person outranks the lists."""
    is_guess = span.type in _MISTAKEN_FOR and span.score < _CERTAIN and span.source != "rule:column"
    return is_guess and _key(span.text(text)) in _names()


def _key(name: str) -> str:
    return "".join(filter(str.isalnum, Folded(name, bare=True).text.removesuffix("'s")))


@cache
def _names() -> frozenset[str]:
    lines = (line for path in Path(__file__).parent.glob("*.txt") for line in path.read_text("utf-8").splitlines())
    return frozenset(_key(name) for line in lines if not line.startswith("#") for name in line.split(";")) - {""}
