"""Lines made into labelled messages: slots filled, lines joined, and case, spacing and emphasis varied."""

import re
from collections.abc import Iterator, Sequence
from random import Random

from corpus.lines import SLOT, Line, Piece
from corpus.slots import Slots
from inspector.core.conversation import Message, Role, Span
from inspector.core.taxonomy import TYPES

_LONGEST = {"en": 700, "zh": 270}
_LATIN, _HAN = "[A-Za-z0-9$€£#%]", "[\u4e00-\u9fff]"
_SCRIPT_CHANGE = re.compile(f"(?<={_LATIN})(?={_HAN})|(?<={_HAN})(?={_LATIN})")
_NAMES = ("Real Name", "Third-Party Identifiable Info")


def messages(lines: Sequence[Line], slots: Slots, random: Random) -> Iterator[Message]:
    """Each line once, with new values, among other neighbours than the time before."""
    for role in ("user", "assistant"):
        own = [line for line in lines if line.role == role]
        pieces: list[Piece] = []
        room = 0.0
        for line in random.sample(own, len(own)):
            filled = _vary(fill(line, slots), role, slots.language, random)
            length = sum(len(text) for text, _ in filled)
            if pieces and length <= room:
                pieces.append((random.choice(["\n\n", "\n", *[" " if slots.language == "en" else ""] * 4]), None))
            else:
                if pieces:
                    yield _message(role, pieces)
                pieces, room = [], _LONGEST[slots.language] * random.choice([0, 0.5, 1, 1])
            pieces += filled
            room -= length
        if pieces:
            yield _message(role, pieces)


def fill(line: Line, slots: Slots) -> list[Piece]:
    values: dict[str, str] = {}

    def value(slot: re.Match[str]) -> str:
        if slot[0] not in values:
            values[slot[0]] = slots.makers[slot[1]]()
        return values[slot[0]]

    return [(SLOT.sub(value, text), type) for text, type in line.pieces]


def _vary(pieces: list[Piece], role: Role, language: str, random: Random) -> list[Piece]:
    if language == "zh" and random.random() < 0.3:
        pieces = _space_scripts(pieces)
    style = random.random()
    if style < 0.05:
        return [(text.lower(), type) for text, type in pieces]
    if style < 0.08:
        return [(text.upper() if type in _NAMES else text, type) for text, type in pieces]
    if style < 0.11:
        return [(text.title() if type == "Medical Health" else text, type) for text, type in pieces]
    if style < 0.2 and role == "assistant":
        return [part for piece in pieces for part in ([("**", None), piece, ("**", None)] if piece[1] else [piece])]
    return pieces


def _space_scripts(pieces: list[Piece]) -> list[Piece]:
    """Put a space between Chinese and Latin characters, as many writers do."""
    spaced: list[Piece] = []
    for text, type in pieces:
        if text and spaced and _SCRIPT_CHANGE.search(spaced[-1][0][-1] + text[0]):
            spaced.append((" ", None))
        if text:
            spaced.append((_SCRIPT_CHANGE.sub(" ", text), type))
    return spaced


def _message(role: Role, pieces: Sequence[Piece]) -> Message:
    content, labels = "", []
    for text, type in pieces:
        if type:
            labels.append(Span(len(content), len(content) + len(text), type, TYPES[type].level))
        content += text
    return Message(role, content, labels=tuple(labels))
