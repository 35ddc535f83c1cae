"""OpenAI-style chat: records with a `messages` list, or a bare list of messages."""

from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from inspector.core.conversation import Message
from inspector.core.words import Phrase
from inspector.formats.audience import with_audience
from inspector.formats.reading import MAX_NESTING, Reading, Unreadable


def recognises(record: dict[str, Any]) -> bool:
    return "messages" in record


def is_message(record: object) -> bool:
    return isinstance(record, dict) and "role" in record and "messages" not in record


def read(record: dict[str, Any], reading: Reading) -> None:
    messages = [
        replace(message, audience=reading.names(turn, "audience"))
        if isinstance(turn.get("audience"), list)
        else message
        for turn in reading.messages(record, "messages")
        for message in _messages(turn, reading)
    ]
    owner = reading.text(record, "user_name").strip()
    title, uuid = reading.text(record, "title"), reading.text(record, "uuid", "id")
    reading.add(with_audience(messages, reading), owner, title=title, uuid=uuid)


def _messages(turn: dict[str, Any], reading: Reading) -> Iterator[Message]:
    role, time = reading.role(turn), reading.time(turn)
    calls = [call.get("function") or call.get("custom") or call for call in reading.objects(turn, "tool_calls")]
    if turn.get("function_call"):
        calls.append(turn["function_call"])
    text, tools = content(turn, reading, time)
    if text:
        speaker = reading.text(turn, "name", "speaker").strip() if role == "user" else ""
        yield Message(role, reading.result_text(text) if role == "tool" else text, speaker, time)
    elif not calls and not tools:
        reading.note("Messages without text, skipped")
    yield from tools
    for call in calls:
        if not isinstance(call, dict):
            raise Unreadable('a tool call is not an object; give it a "name" and "arguments"')
        yield reading.call(reading.text(call, "name"), call.get("arguments", call.get("input", "")), time)


def content(turn: dict[str, Any], reading: Reading, time: str, depth: int = 0) -> tuple[str, list[Message]]:
    """The words of a `content` that is a string or a list of parts, and the tool calls and results among the parts."""
    parts = turn.get("content")
    if not isinstance(parts, list | dict):
        return reading.text(turn, "content", "refusal"), []
    if depth > MAX_NESTING:
        raise Unreadable(Phrase("a message nests over {n} levels deep; remove it", n=MAX_NESTING))
    texts, tools = [], []
    for part in parts if isinstance(parts, list) else [parts]:
        if not isinstance(part, dict):
            texts.append(reading.text({"content": part}, "content"))
        elif part.get("type") in ("thinking", "redacted_thinking", "reasoning"):
            reading.note("Passages of the model's reasoning, skipped")
        elif part.get("type") in ("tool_use", "server_tool_use"):
            tools.append(reading.call(reading.text(part, "name"), part.get("input", ""), time))
        elif part.get("type") == "tool_result":
            text, inner = content(part, reading, time, depth + 1)
            tools += [Message("tool", reading.result_text(text), time=time), *inner] if text else inner
        elif text := reading.text(part, "text", "refusal"):
            texts.append(text)
        elif part.get("type") != "text":
            reading.note("Pictures and other parts without text, skipped")
    return reading.clean("\n".join(filter(None, texts))), tools
