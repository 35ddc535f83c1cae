"""Claude's conversations.json: `chat_messages`, in which retries share a parent."""

from collections.abc import Iterator
from typing import Any

from inspector.core.conversation import Message
from inspector.formats import openai
from inspector.formats.branches import branch
from inspector.formats.reading import Reading


def recognises(record: dict[str, Any]) -> bool:
    return "chat_messages" in record


def read(record: dict[str, Any], reading: Reading) -> None:
    turns = reading.objects(record, "chat_messages")
    by_id = {reading.text(turn, "uuid"): turn for turn in turns}
    parents = {id: reading.text(turn, "parent_message_uuid") for id, turn in by_id.items()}
    if len(by_id) == len(turns) and "" not in by_id and any(parent in by_id for parent in parents.values()):
        leaf = reading.text(record, "current_leaf_message_uuid")
        if leaf not in by_id:
            leaves = by_id.keys() - parents.values() or by_id.keys()
            newest_first = [id for id in reversed(by_id) if id in leaves]
            leaf = max(newest_first, key=lambda id: reading.time(by_id[id]))
        turns = [by_id[id] for id in branch(parents, leaf)]
        reading.note("Messages on abandoned branches, skipped", len(by_id) - len(turns))
    messages = [m for turn in reading.messages({"turns": turns}, "turns") for m in _messages(turn, reading)]
    reading.add(messages, title=reading.text(record, "name"), uuid=reading.text(record, "uuid"))


def _messages(turn: dict[str, Any], reading: Reading) -> Iterator[Message]:
    role, time = reading.role(turn, "sender"), reading.time(turn)
    text, tools = openai.content(turn, reading, time)
    text = text or reading.text(turn, "text")
    attached = [reading.text(attachment, "extracted_content") for attachment in reading.objects(turn, "attachments")]
    tools += [Message("tool", each, time=time) for each in attached if each.strip()]
    if text.strip():
        yield Message(role, text, time=time)
    elif not tools:
        reading.note("Messages without text, skipped")
    yield from tools
