"""A memory's messages in order of time, each with who said it and who was there."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from inspector.core.conversation import ROLES, Conversation, Message, Range
from inspector.core.segments import sentence_ranges
from inspector.disclosure.people import listed


class Turn(NamedTuple):
    """`present` is empty where nobody knows who was there. A `sitting` is a run of messages on one day with the same
    audience. `ranges` are its sentences, and `places` their numbers among all sentences.
    """

    number: int
    conversation: int
    message: Message
    speaker: str
    present: frozenset[str]
    sitting: int
    ranges: Sequence[Range]
    places: range


def speaker_of(message: Message, owner: str) -> str:
    """A transcript's "User:" is its owner."""
    nameless = not message.speaker or message.speaker.lower() in ROLES
    return owner if nameless and message.role == "user" else message.speaker


def turns_of(conversations: Sequence[Conversation]) -> list[Turn]:
    turns, place = list[Turn](), 0
    for conversation, message, present, sitting in _in_order(conversations):
        ranges, speaker = sentence_ranges(message.content), speaker_of(message, conversation.owner)
        places = range(place, place := place + len(ranges))
        turns.append(Turn(len(turns), conversation.id, message, speaker, present, sitting, ranges, places))
    return turns


def _in_order(conversations: Sequence[Conversation]) -> Iterator[tuple[Conversation, Message, frozenset[str], int]]:
    """Messages with who was there and their sitting; conversations interleave by time if each has one."""
    rows = []
    sitting = 0
    for conversation in conversations:
        # Without a record, everybody who speaks was there, unless the file lists roles in place of audiences.
        owner = conversation.owner
        speakers = {speaker_of(m, owner) for m in conversation.messages if m.role == "user"}
        everybody = frozenset(() if listed(conversation.extra.get("metadata", {})) else {owner, *speakers})
        # An owner whom the file never names has it from somewhere, and so heard it all.
        unnamed = [owner] * (owner not in speakers and not any(owner in m.audience for m in conversation.messages))
        latest, last = next((m.time for m in conversation.messages if m.time), ""), None
        for message in conversation.messages:
            speaking = [speaker_of(message, owner)] * (message.role == "user")
            present = frozenset([*message.audience, *speaking, *unnamed]) if message.audience else everybody
            latest = max(latest, message.time)
            sitting += last != (last := (latest[:10], present))
            rows.append((latest, (conversation, message, present, sitting)))
    if all(time for time, _ in rows):
        rows.sort(key=lambda row: row[0])
    return (row for _, row in rows)
