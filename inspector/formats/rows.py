"""Formats with one record a message: what a record says of its conversation, and putting conversations together."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from typing import Any

from inspector.core.conversation import DEFAULT_OWNER, ROLES, Conversation, Message
from inspector.formats.labels import whole
from inspector.formats.reading import Reading

Row = tuple[dict[str, Any], Message]


def rows_of(conversations: Iterable[Conversation]) -> Iterator[Row]:
    """Each message, after the fields that say where it belongs."""
    for conversation in conversations:
        key = {"conversation": conversation.uuid, "title": conversation.title, "owner": conversation.owner}
        for position, m in enumerate(conversation.messages):
            turn = {"role": m.role, "speaker": m.speaker, "time": m.time, "audience": list(m.audience)}
            yield key | {"position": position} | turn, m


def message_of(text: str, fields: dict[str, Any], reading: Reading) -> Message:
    """Another team's records may use these names for other things, so they count only beside a position."""
    if not is_ours(fields):
        return Message("user", text)
    role = ROLES.get(reading.text(fields, "role"), "user")
    return Message(role, text, reading.text(fields, "speaker"), reading.time(fields), reading.names(fields, "audience"))


def is_ours(fields: dict[str, Any]) -> bool:
    return whole(fields.get("position")) >= 0 and "conversation" in fields


def add_rows(rows: Iterable[Row], reading: Reading) -> None:
    """Rows that were exported here go back into their conversations, in order. All others make one conversation."""
    conversation_of: defaultdict[tuple[str, str, str, int], list[tuple[int, Message]]] = defaultdict(list)
    seen: Counter[object] = Counter()
    for number, (fields, message) in enumerate(rows):
        if is_ours(fields):
            uuid, title, owner = (reading.text(fields, key) for key in ("conversation", "title", "owner"))
            # Two branches of a conversation share its id.
            position = whole(fields["position"])
            seen[uuid, title, owner, position] += 1
            conversation_of[uuid, title, owner, seen[uuid, title, owner, position]].append((position, message))
        else:
            conversation_of["", "", "", 0].append((number, message))
    reading.record = ""
    for (uuid, title, owner, _), placed in conversation_of.items():
        messages = [message for _, message in sorted(placed, key=lambda each: each[0])]
        reading.add(messages, "" if owner == DEFAULT_OWNER else owner, title=title, uuid=uuid)
