"""A stretch of a turn among its neighbours, as the instruction reader sees it in training and in use."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import datetime, timedelta
from typing import Literal, NamedTuple

from inspector.core.conversation import Message, Range
from inspector.detect.tagger.stored import Settings
from inspector.detect.tagger.tokens import Tokens

NEIGHBOURS = 8
"""How many turns before and after an instruction the reader can see."""

# Sizes are in bytes of UTF-8, as about four make a token in English and in Chinese.
LONGEST_FOCUS = 330
GLANCE, WHOLE = 110, 640
_OF_NEIGHBOUR = 280
_SHARE_AFTER = 0.4
_BREAK = " |\n"
_FOCUS, _SAME_TURN, _SAME_SPEAKER, _OTHER_PERSON, _ASSISTANT = range(5)
_AFTER = 4
_FIRST_SHAPE = 4
_PAUSE = timedelta(hours=1)

Reach = Literal["glance", "sitting", "any day"]
"""A little of what came just before; as much on both sides as the reader takes, up to a long pause; or beyond that."""


class Piece(NamedTuple):
    """A range of the turn with that index, which stands at `offset` in the excerpt. Its `zone` says whose it is."""

    turn: int
    start: int
    end: int
    zone: int
    offset: int = 0


@dataclass(frozen=True)
class Excerpt:
    text: str
    pieces: tuple[Piece, ...]

    def tokens(self, settings: Settings) -> Tokens:
        """In place of its own shape, each token carries its zone."""
        tokens, offsets = settings.tokenise(self.text), [piece.offset for piece in self.pieces]
        features = tokens.features.copy()
        features[:, 1] = [_FIRST_SHAPE + self.pieces[bisect_right(offsets, end - 1) - 1].zone for end in tokens.ends]
        return replace(tokens, features=features)

    def range_of(self, turn: int, start: int, end: int) -> Range | None:
        """Where as much of that range of a turn stands as the excerpt has."""
        ranges = [
            (max(start, piece.start) - piece.start + piece.offset, min(end, piece.end) - piece.start + piece.offset)
            for piece in self.pieces
            if piece.turn == turn and piece.start < end and start < piece.end
        ]
        return (ranges[0][0], ranges[-1][1]) if ranges else None

    def place_of(self, start: int, end: int) -> tuple[int, int, int]:
        """The turn in which that range of the excerpt starts, and the range there."""
        piece = self.pieces[bisect_right([piece.offset for piece in self.pieces], start) - 1]
        last = max(each.end for each in self.pieces if each.turn == piece.turn)
        return piece.turn, min(start - piece.offset + piece.start, last), min(end - piece.offset + piece.start, last)


def excerpt(turns: Sequence[Message], at: int, focus: Range, reach: Reach, among: range | None = None) -> Excerpt:
    """It shows only turns `among` those indexes, if they are given."""
    whole, among = reach != "glance", among or range(len(turns))
    room = max(WHOLE - size(turns[at].content[slice(*focus)]), GLANCE) if whole else GLANCE
    after = list(_side(turns, at, focus, int(room * _SHARE_AFTER), 1, reach, among)) if whole else []
    room -= sum(size(turns[each.turn].content[each.start : each.end]) for each in after)
    text, pieces = "", list[Piece]()
    for piece in (*reversed(list(_side(turns, at, focus, room, -1, reach, among))), Piece(at, *focus, _FOCUS), *after):
        text += _BREAK if pieces and pieces[-1].turn != piece.turn else ""
        pieces.append(piece._replace(offset=len(text)))
        text += turns[piece.turn].content[piece.start : piece.end]
    return Excerpt(text, tuple(pieces))


def size(text: str) -> int:
    return len(text.encode())


def _side(
    turns: Sequence[Message], at: int, focus: Range, room: int, step: int, reach: Reach, among: range
) -> Iterator[Piece]:
    """The text before (-1) or after (1) the focus, nearest first. Of a long turn, only the nearer end is taken."""
    for turn in range(at, at + step * (NEIGHBOURS + 1), step):
        if room <= 0 or turn not in among:
            return
        message = turns[turn]
        if reach != "any day" and _is_apart(message, turns[turn - step] if turn != at else message):
            return
        start, end = 0, len(message.content)
        if turn == at:
            start, end = (focus[1], end) if step > 0 else (start, focus[0])
        most = room if turn == at else min(room, _OF_NEIGHBOUR)
        if step > 0:
            end = start + len(message.content[start : start + most].encode()[:most].decode(errors="ignore"))
        else:
            start = end - len(message.content[max(end - most, 0) : end].encode()[-most:].decode(errors="ignore"))
        if start < end and message.role in ("user", "assistant"):
            room -= size(message.content[start:end]) + len(_BREAK)
            yield Piece(turn, start, end, _zone(message, turns[at], turn == at) + _AFTER * (step > 0))


def _is_apart(one: Message, other: Message) -> bool:
    if not (one.time and other.time):
        return False
    first, second = (datetime.fromisoformat(each.time).replace(tzinfo=None) for each in (one, other))
    return abs(first - second) > _PAUSE


def _zone(message: Message, focused: Message, same_turn: bool) -> int:
    if same_turn:
        return _SAME_TURN
    if message.role != "user":
        return _ASSISTANT
    return _SAME_SPEAKER if message.speaker == focused.speaker else _OTHER_PERSON
