"""What every format's reader shares: where it is in the file, what it has read, and the checks on each field."""

import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

from inspector.conversation import DEFAULT_OWNER, Conversation, Message, Role
from inspector.formats.dates import Dates

MAX_MESSAGE_CHARACTERS = 1_000_000
MAX_NESTING = 50

ROLES: dict[str, Role] = {
    **dict.fromkeys(["user", "human", "用户"], "user"),
    **dict.fromkeys(["assistant", "ai", "bot", "chatbot", "chatgpt", "gpt", "model", "助手", "ai助手"], "assistant"),
    **dict.fromkeys(["tool", "function", "工具"], "tool"),
    **dict.fromkeys(["system", "developer", "系统"], "system"),
}
_HALF_PAIR = re.compile("[\ud800-\udfff]")


class Unreadable(Exception):
    """A cause and its remedy, to which the file and the place are still to be added."""


@dataclass(frozen=True)
class Loaded:
    """A file's conversations, and a sentence for each kind of thing that was skipped or repaired."""

    conversations: list[Conversation]
    notes: list[str]


class Reading:
    """The state of reading one file."""

    def __init__(self, title: str, owner: str) -> None:
        self.title = title
        self.owner = owner
        self.record = ""
        self.part = ""
        self.conversations: list[Conversation] = []
        self._notes: Counter[str] = Counter()

    @property
    def place(self) -> str:
        return ", ".join(filter(None, [self.record, self.part]))

    def note(self, what: str) -> None:
        self._notes[what] += 1

    def result(self) -> Loaded:
        several = len(self.conversations) > 1
        titled = [
            replace(each, title=each.title or (f"{self.title} {number}" if several else self.title))
            for number, each in enumerate(self.conversations, 1)
        ]
        return Loaded(titled, [f"{what}: {count:,}." for what, count in self._notes.items()])

    def add(self, messages: list[Message], owner: str = "", **fields: Any) -> None:
        """Keep a conversation, with its messages' times in ISO 8601."""
        self.part = ""
        if not messages:
            self.note("Conversations without messages, skipped")
            return
        dates = Dates(message.time for message in messages)
        timed = []
        for number, message in enumerate(messages, 1):
            try:
                timed.append(replace(message, time=dates.iso(message.time)))
            except ValueError as error:
                self.part = f"message {number}"
                raise Unreadable(f"{error}; write dates as YYYY-MM-DD") from None
        self.conversations.append(Conversation(tuple(timed), owner or self.owner or DEFAULT_OWNER, **fields))

    def messages(self, record: dict[str, Any], key: str) -> Iterator[dict[str, Any]]:
        """The objects in a record's list of messages, keeping count of the place."""
        for number, message in enumerate(self.objects(record, key), 1):
            self.part = f"message {number}"
            yield message
        self.part = ""

    def objects(self, record: dict[str, Any], key: str) -> list[dict[str, Any]]:
        value = record.get(key) or []
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            raise Unreadable(f'"{key}" is not a list of objects; write it as [{{...}}, {{...}}]')
        return value

    def text(self, record: dict[str, Any], *keys: str) -> str:
        """The first of these fields that is there, as text."""
        key = next((key for key in keys if record.get(key) is not None), None)
        if key is None:
            return ""
        if isinstance(record[key], dict | list | bool):
            raise Unreadable(f'"{key}" is not text; write it in quotation marks')
        return self.clean(str(record[key]))

    def clean(self, text: str) -> str:
        if len(text) > MAX_MESSAGE_CHARACTERS:
            raise Unreadable(f"a text is over {MAX_MESSAGE_CHARACTERS:,} characters; split it into several messages")
        text, broken = _HALF_PAIR.subn("\ufffd", text)
        if broken:
            self.note("Texts with half an emoji, which became U+FFFD")
        return text

    def kept(self, value: Any, depth: int = 0) -> Any:
        """A JSON value that is only carried along, made safe to store."""
        if depth > MAX_NESTING:
            raise Unreadable(f"a field nests over {MAX_NESTING} levels deep; remove it")
        if isinstance(value, dict):
            return {self.clean(key): self.kept(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list):
            return [self.kept(each, depth + 1) for each in value]
        return self.clean(value) if isinstance(value, str) else value

    def role(self, message: dict[str, Any]) -> Role:
        role = ROLES.get(self.text(message, "role").strip().lower())
        if role is None:
            raise Unreadable('the "role" is missing or unknown; use user, assistant, tool or system')
        return role

    def time(self, message: dict[str, Any]) -> str:
        return self.text(message, "date", "time", "timestamp", "created_at")
