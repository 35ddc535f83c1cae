"""ShareGPT: `conversations` of turns with `from` and `value`."""

from typing import Any

from inspector.core.conversation import ROLES, Message
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading

_ROLES = ROLES | dict.fromkeys(["bard", "bing", "claude"], ROLES["assistant"])


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("conversations"), list)


def read(record: dict[str, Any], reading: Reading) -> None:
    prompt = reading.text(record, "system")
    messages = [Message("system", prompt)] if prompt.strip() else []
    for turn in reading.messages(record, "conversations"):
        name = reading.text(turn, "from", "role").strip()
        role = _ROLES.get(name.lower())
        if isinstance(turn.get("value"), dict | list):
            text = reading.unescaped(turn["value"])
        else:
            text = reading.text(turn, "value", "content")
        if text.strip():
            text = reading.result_text(text) if role == "tool" else text
            messages.append(Message(role or "user", text, "" if role else name, reading.time(turn)))
        else:
            reading.note("Messages without text, skipped")
    reading.add(with_audience(messages, reading), title=reading.text(record, "title"), uuid=reading.text(record, "id"))
