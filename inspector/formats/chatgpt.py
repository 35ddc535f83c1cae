"""ChatGPT's conversations.json: each conversation is a `mapping` of nodes that name their parent."""

from typing import Any

from inspector.core.conversation import Message
from inspector.formats import openai
from inspector.formats.branches import branch
from inspector.formats.reading import Reading

_TEXTS = ("text", "result", "user_profile", "user_instructions", "model_set_context")


def recognises(record: dict[str, Any]) -> bool:
    return "mapping" in record


def read(record: dict[str, Any], reading: Reading) -> None:
    mapping = reading.object(record, "mapping")
    nodes = {id: reading.object(mapping, id) for id in mapping}
    turns = {id: reading.object(node, "message") for id, node in nodes.items()}
    parents = {id: reading.text(node, "parent") for id, node in nodes.items()}
    leaf = reading.text(record, "current_node")
    if leaf not in nodes:
        leaves = [id for id in reversed(nodes) if not nodes[id].get("children")] or list(nodes)[-1:]
        leaf = max(leaves, key=lambda id: reading.text(turns[id], "create_time"), default="")
    shown = [turns[id] for id in branch(parents, leaf) if turns[id]]
    reading.note("Messages on abandoned branches, skipped", sum(map(bool, turns.values())) - len(shown))
    messages = [m for turn in reading.messages({"mapping": shown}, "mapping") for m in _messages(turn, reading)]
    reading.add(messages, title=reading.text(record, "title"), uuid=reading.text(record, "conversation_id", "id"))


def _messages(turn: dict[str, Any], reading: Reading) -> list[Message]:
    role, time = reading.role(reading.object(turn, "author")), reading.text(turn, "create_time")
    content = reading.object(turn, "content")
    kind = reading.text(content, "content_type")
    if kind in ("thoughts", "reasoning_recap"):
        reading.note("Passages of the model's reasoning, skipped")
        return []
    parts, _ = openai.content({"content": content.get("parts")}, reading, time)
    text = reading.clean("\n".join(filter(None, [parts, *(reading.text(content, key) for key in _TEXTS)])))
    if not text.strip():
        reading.note("Messages without text, skipped")
        return []
    if role == "assistant" and (kind == "code" or turn.get("recipient") not in (None, "all")):
        role = "tool"
    elif kind.endswith("_context") or reading.object(turn, "metadata").get("is_visually_hidden_from_conversation"):
        role = "tool" if role == "tool" else "system"
    return [Message(role, reading.result_text(text) if role == "tool" else text, time=time)]
