"""Other values in place of those that a line spells out, so that the network learns the sentence and not the value."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from random import Random

from corpus.lines import CODES, SLOT, Line
from inspector.core.text import Lexicon

_SHARE = 0.35
_HEALTH = CODES["health"]
_TRADED = {CODES[code] for code in "health person name rel addr password legal identity religion debt income".split()}
_SLOTS = {
    CODES["person"]: ("{{first9}}", "{{first9}}", "{{last9}}", "{{name9}}"),
    CODES["name"]: ("{{name8}}",),
    CODES["password"]: ("{{password9}}",),
    CODES["user"]: ("{{username9}}",),
    CODES["addr"]: ("{{address9}}", "{{street9}}"),
}
_PROPER_NOUN = re.compile(r"(?<=[^.!?:\n] |.[^ -ɏ\n])[A-Z][a-z]{2,}[A-Za-z]*(?![\w:]|\W[A-Z])", re.ASCII)
_MODEL = re.compile(r"\b[A-Z]{1,4}-?\d{2,}[A-Z\d-]*\b", re.ASCII)


class Mentions:
    """Trades values of one type among a language's lines, and in harmless lines what only looks private."""

    def __init__(self, lines: Sequence[Line], random: Random) -> None:
        self._random = random
        self._values: dict[tuple[str, bool], list[str]] = defaultdict(list)
        self._illnesses: Lexicon[str] = Lexicon()
        for text, type in dict.fromkeys(piece for line in lines for piece in line.pieces):
            if type in _TRADED and not SLOT.search(text):
                self._values[type, _is_latin(text)].append(text)
                if type == _HEALTH:
                    self._illnesses.add(text, text)

    def __call__(self, line: Line) -> Line:
        if line.harmless:
            return replace(line, pieces=((self._lookalike(line.text), None),))
        others = {(text, type): self._other(text, type) for text, type in line.pieces if type}
        return replace(line, pieces=tuple((others[text, type] if type else text, type) for text, type in line.pieces))

    def _other(self, text: str, type: str) -> str:
        if SLOT.search(text) or self._random.random() > _SHARE:
            return text
        if type in _SLOTS and self._random.random() < 0.6:
            return self._random.choice(_SLOTS[type])
        return self._random.choice(self._values.get((type, _is_latin(text)), [text]))

    def _lookalike(self, text: str) -> str:
        if self._random.random() > _SHARE or SLOT.search(text):
            return text
        if _MODEL.search(text):
            return _MODEL.sub("{{model}}", text, count=1)
        if found := next(self._illnesses.find(text), None):
            start, end, value = found
            peers = self._values[_HEALTH, _is_latin(value)]
            return text[:start] + min(self._random.choices(peers, k=2), key=len) + text[end:]
        return _PROPER_NOUN.sub(self._random.choice(["{{software}}", "{{gadget}}"]), text, count=1)


def _is_latin(text: str) -> bool:
    return max(text) < "\u0370"
