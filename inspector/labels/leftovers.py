"""Searching a faked release for the real values. It shares no matching code with the swapping, which it checks."""

import html
import re
import unicodedata
from collections import Counter
from collections.abc import Iterable
from itertools import accumulate
from urllib.parse import unquote

import ahocorasick

from inspector.core.conversation import Conversation, Message
from inspector.core.taxonomy import TYPES
from inspector.labels.cores import COMMON_WORDS, is_telling
from inspector.labels.releases import Contents, Leftover

_TOKEN = re.compile(r"\d\d?(?::\d\d)+(?!\d)|\d+(?:\.\d+)?|[A-Za-z]+|[^\W_]|[$€£¥%]")
_FORMATTING = re.compile(r"(?<=\d),(?=\d{3}(?!\d))|(?<=\d)\.0+(?![\d.])|[\u0300-\u036f\u200b-\u200f\u00ad]")
_LONG = 8


def _tokens(text: str) -> list[str]:
    plain = _FORMATTING.sub("", unicodedata.normalize("NFKD", text))
    return [token.replace(":", "") for token in _TOKEN.findall(plain)]


class _Search:
    """Compares letters and digits only. A long value is also found inside a word."""

    def __init__(self, values: Iterable[tuple[str, str]]) -> None:
        self._automaton = ahocorasick.Automaton()
        for value, type in values:
            tokens = _tokens(value)
            written = "".join(tokens)
            is_long = len(written) >= _LONG and (len(tokens) > 1 or written.isdigit())
            if len(written) > 1 and is_telling(value, type) and written.lower() not in self._automaton:
                self._automaton.add_word(written.lower(), (written, type, is_long))
        self._automaton.make_automaton()

    def __call__(self, text: str) -> list[tuple[int, int, str, str]]:
        """The range in the bare text, the value and the type of each find."""
        tokens = _tokens(html.unescape(unquote(text)))
        bare, edges = "".join(tokens), set(accumulate(map(len, tokens), initial=0))
        lowered = "".join(char.lower()[0] for char in bare)
        found = []
        for last, (value, type, is_long) in self._automaton.iter(lowered) if len(self._automaton) else ():
            start, end = last + 1 - len(value), last + 1
            is_everyday = value.isalpha() and (len(value) <= 3 or value.lower() in COMMON_WORDS)
            is_split = len(value) < 5 and value.isascii() and value.isalnum() and bare[start:end] not in tokens
            if is_everyday and bare[start:end] != value:
                continue
            if is_long or ({start, end} <= edges and not is_split):
                found.append((start, end, value, type))
        return found


def _written(conversation: Conversation, message: Message, name: str) -> str:
    """All the text that a file holds for a message. A team's own type names are text too."""
    own_types = {span.type for span in message.labels or ()} - TYPES.keys()
    return " ǀ ".join([message.content, message.speaker, *message.audience, conversation.owner, *own_types, name])


def leftovers(
    real: Contents, fake: Contents, names: tuple[str, str], values: Iterable[tuple[str, str]]
) -> list[Leftover]:
    """`names` are the release's real and faked name. A fake that happens to be another message's value is no leak."""
    search, left = _Search(values), []
    for before, after in zip(real.conversations, fake.conversations, strict=True):
        for position, (old, new) in enumerate(zip(before.messages, after.messages, strict=True), 1):
            found = search(_written(after, new, names[1]))
            held = {value for _, _, value, _ in search(_written(before, old, names[0]))} if found else set()
            types, covered = Counter[str](), 0
            for _, end, value, type in sorted(found, key=lambda each: (each[0], -each[1])):
                if value in held and end > covered:
                    types[type] += 1
                    covered = end
            if types:
                left.append(Leftover(fake.splits[after.id], after.uuid, position, old.id, dict(types)))
    return left
