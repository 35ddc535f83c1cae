"""Lines made into labelled messages: slots filled, style varied, and some lines joined."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from corpus.lines import SLOT, Line, Piece
from corpus.slots import Slots
from corpus.styles import vary
from inspector.core.conversation import Message, Role, Span
from inspector.core.taxonomy import TYPES

_UNSPACED = ("zh", "ja")
_ALONE = 0.6
"""The share of short lines that make a message of their own."""


def messages(lines: Sequence[Line], slots: Slots, random: Random) -> Iterator[Message]:
    """Each line once, with new values, and alone or among other neighbours than the time before."""
    longest, gap = (270, "") if slots.language in _UNSPACED else (700, " ")
    for role in ("user", "assistant"):
        own = [line for line in lines if line.role == role]
        pieces: list[Piece] = []
        room = 0.0
        for line in random.sample(own, len(own)):
            filled = vary(fill(line, slots), role, slots.language, random)
            length = sum(len(text) for text, _ in filled)
            if length < longest / 5 and random.random() < _ALONE:
                yield _message(role, filled)
                continue
            if pieces and length <= room:
                ended = re.search("[.?!。？！؟।]$", pieces[-1][0])
                pieces.append((random.choice(["\n\n", "\n", *[gap if ended else gap or "，"] * 4]), None))
            else:
                if pieces:
                    yield _message(role, pieces)
                pieces, room = [], longest * random.choice([0.25, 0.5, 1, 1])
            pieces += filled
            room -= length
        if pieces:
            yield _message(role, pieces)


def fill(line: Line, slots: Slots) -> list[Piece]:
    makers = slots.suiting(line.text).makers
    values: dict[str, str] = {}

    def value(slot: re.Match[str]) -> str:
        if slot[0] not in values:
            values[slot[0]] = makers[slot[1]]().strip()
        return values[slot[0]]

    return [(SLOT.sub(value, text), type) for text, type in line.pieces]


def _message(role: Role, pieces: Sequence[Piece]) -> Message:
    content, labels = "", []
    for text, type in pieces:
        if type:
            labels.append(Span(len(content), len(content) + len(text), type, TYPES[type].level))
        content += text
    return Message(role, content, labels=tuple(labels))
