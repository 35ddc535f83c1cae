"""OpenAI-style chat: records with a `messages` list, or a bare list of messages."""

import json
from collections.abc import Iterator
from typing import Any

from inspector.conversation import Message
from inspector.formats.reading import Reading, Unreadable


def recognises(record: dict[str, Any]) -> bool:
    return "messages" in record


def is_message(record: object) -> bool:
    return isinstance(record, dict) and "role" in record and "messages" not in record


def read(record: dict[str, Any], reading: Reading) -> None:
    messages = [message for turn in reading.messages(record, "messages") for message in _messages(turn, reading)]
    owner = reading.text(record, "user_name").strip()
    reading.add(messages, owner, title=reading.text(record, "title"), uuid=reading.text(record, "uuid", "id"))


def _messages(turn: dict[str, Any], reading: Reading) -> Iterator[Message]:
    role, time = reading.role(turn), reading.time(turn)
    calls = [call.get("function") or call.get("custom") or call for call in reading.objects(turn, "tool_calls")]
    if turn.get("function_call"):
        calls.append(turn["function_call"])
    if content := _content(turn, reading):
        yield Message(role, content, reading.text(turn, "name", "speaker").strip() if role == "user" else "", time)
    elif not calls:
        reading.note("Messages without text, skipped")
    for call in calls:
        if not isinstance(call, dict):
            raise Unreadable('a tool call is not an object; give it a "name" and "arguments"')
        arguments = _arguments(call.get("arguments", call.get("input", "")))
        yield Message("tool", reading.clean(f"{reading.text(call, 'name')}({arguments})"), time=time)


def _arguments(arguments: object) -> str:
    """JSON inside a string, written so that a detector sees Chinese as Chinese and not as escapes."""
    try:
        return json.dumps(json.loads(arguments) if isinstance(arguments, str) else arguments, ensure_ascii=False)
    except (ValueError, RecursionError):
        return str(arguments)


def _content(turn: dict[str, Any], reading: Reading) -> str:
    content = turn.get("content")
    if not isinstance(content, list):
        return reading.text(turn, "content", "refusal")
    texts = []
    for part in content:
        if isinstance(part, str):
            texts.append(part)
        elif isinstance(part, dict) and (text := reading.text(part, "text", "refusal")):
            texts.append(text)
        else:
            reading.note("Pictures and other parts without text, skipped")
    return reading.clean("\n".join(texts))
