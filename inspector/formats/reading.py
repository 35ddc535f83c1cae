"""What every format's reader shares: where it is in the file, what it has read, and the checks on each field."""

import json
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import dataclass, field, replace
from typing import Any

from inspector.core.conversation import DEFAULT_OWNER, ROLES, Conversation, Message, Role
from inspector.core.errors import InputError, words_of
from inspector.core.taxonomy import TYPES, PrivacyType
from inspector.core.text import well_formed
from inspector.core.words import Phrase, as_phrase, joined, tally
from inspector.formats.dates import Dates
from inspector.formats.names import Meaning, mapping
from inspector.formats.stamps import Stamps

MAX_MESSAGE_CHARACTERS = 1_000_000
MAX_NESTING = 50

_PLACES = 5
_NOTES = 40


def megabytes(size: int) -> str:
    return f"{size / 2**20:.3g} MB"


class Unreadable(Exception):
    """A cause and its remedy, to which the file and the place are still to be added."""


class Unrecognised(Unreadable):
    """The content is in no format that is read here. Inside a zip, such a file is skipped."""


@dataclass(frozen=True)
class Choices:
    """What only the user can say: what foreign label names mean, and whether 01/02/2026 has its day first."""

    labels: Mapping[str, Meaning | None] = field(default_factory=dict)
    day_first: bool | None = None

    @classmethod
    def parse(cls, labels: Iterable[str], dates: str, types: Mapping[str, PrivacyType] = TYPES) -> "Choices":
        orders = {"": None, "day-first": True, "month-first": False}
        if dates not in orders:
            raise InputError("That order of dates is not known; use day-first or month-first.")
        return cls(mapping(labels, types), orders[dates])


@dataclass(frozen=True)
class Loaded:
    """A file's conversations, a sentence for each kind of thing skipped or repaired, and its unknown label names.

    `records` holds, by a conversation's index, the place and the record of one that lists what to hide and to keep.
    """

    conversations: list[Conversation]
    notes: list[str]
    unknown: tuple[str, ...] = ()
    records: Mapping[int, tuple[str, Any]] = field(default_factory=dict)


class Reading:
    """The state of reading one file."""

    def __init__(self, file: str, owner: str, choices: Choices, limit: int) -> None:
        self.file = file  # Its name without the suffix. Pasted text has none.
        self.owner = owner
        self.choices = choices
        self.member = ""
        self.record = ""
        self.part = ""
        self.conversations: list[Conversation] = []
        self.unknown: dict[str, None] = {}
        self.records: dict[int, tuple[str, Any]] = {}
        self.limit = self.room = limit
        self._notes: Counter[str] = Counter()
        self._places: defaultdict[str, list[str]] = defaultdict(list)

    @property
    def place(self) -> str:
        return joined(", ", [self.member, self.record, self.part])

    def note(self, what: str, count: int = 1, *, placed: bool = False) -> None:
        """Count something for the report. If `placed`, the report also says where the first few are."""
        if count:
            self._notes[what] += count
        if placed and self.place and len(self._places[what]) < _PLACES and self.place not in self._places[what]:
            self._places[what].append(self.place)

    def unpack(self, size: int) -> None:
        """Count bytes that are about to be unpacked against the limit."""
        self.room -= size
        if self.room < 0:
            raise Unreadable(
                Phrase("it unpacks to over {size}; split it into smaller files", size=megabytes(self.limit))
            )

    def result(self, title: str) -> Loaded:
        """`title` is for the conversations that have none."""
        several = len(self.conversations) > 1
        titled = [
            replace(each, title=each.title or (f"{title} {number}" if several else title))
            for number, each in enumerate(self.conversations, 1)
        ]
        notes = [self._noted(what, count) for what, count in self._notes.items()]
        if len(notes) > _NOTES:  # A file can have any number of label names; what was lost matters more.
            notes.sort(key=lambda note: "“" in note)
            notes[_NOTES:] = [tally("Other label names, kept or mapped in the same way", len(notes) - _NOTES)]
        return Loaded(titled, notes, tuple(self.unknown), self.records)

    def _noted(self, what: str, count: int) -> str:
        if places := joined("; ", self._places[what]):
            return Phrase("{what}: {n} (see {places}).", what=as_phrase(what), n=count, places=places)
        return tally(what, count)

    def dates(self, written: Iterable[str]) -> Dates:
        return Dates(written, self.choices.day_first)

    def iso(self, dates: Dates | Stamps, written: str) -> str:
        try:
            return dates.iso(written)
        except ValueError as error:
            raise Unreadable(words_of(error)) from None

    def add(self, messages: list[Message], owner: str = "", **fields: Any) -> None:
        """Keep a conversation, with its messages' times in ISO 8601."""
        if not messages:
            self.note("Conversations without messages, skipped")
            return
        dates = self.dates(message.time for message in messages)
        timed = []
        for number, message in enumerate(messages, 1):
            self.part = Phrase("message {number}", number=str(number))
            time = self.iso(dates, message.time)
            timed.append(message if time == message.time else replace(message, time=time))
        self.part = ""
        self.conversations.append(Conversation(tuple(timed), owner or self.owner or DEFAULT_OWNER, **fields))

    def messages(self, record: dict[str, Any], key: str) -> Iterator[dict[str, Any]]:
        """The objects in a record's list of messages, keeping count of the place."""
        for number, message in enumerate(self.objects(record, key), 1):
            self.part = Phrase("message {number}", number=str(number))
            yield message
        self.part = ""

    def objects(self, record: dict[str, Any], key: str) -> list[dict[str, Any]]:
        value = record.get(key) or []
        if not isinstance(value, list) or not all(isinstance(each, dict) for each in value):
            raise Unreadable(Phrase('"{key}" is not a list of objects; write it as [{...}, {...}]', key=key))
        return value

    def object(self, record: dict[str, Any], key: str) -> dict[str, Any]:
        value = record.get(key) or {}
        if not isinstance(value, dict):
            raise Unreadable(Phrase('"{key}" is not an object; write it as {...}', key=key))
        return value

    def names(self, record: dict[str, Any], key: str) -> tuple[str, ...]:
        value = record.get(key) or []
        if not isinstance(value, list) or not all(isinstance(each, str) for each in value):
            raise Unreadable(Phrase('"{key}" is not a list of names; write it as ["Ana", "Bo"]', key=key))
        return tuple(map(self.clean, value))

    def text(self, record: dict[str, Any], *keys: str) -> str:
        """The first of these fields that is there, as text."""
        key = next((key for key in keys if record.get(key) is not None), None)
        if key is None:
            return ""
        if isinstance(record[key], dict | list | bool):
            raise Unreadable(Phrase('"{key}" is not text; write it in quotation marks', key=key))
        return self.clean(str(record[key]))

    def clean(self, text: str) -> str:
        if len(text) > MAX_MESSAGE_CHARACTERS:
            raise Unreadable(
                Phrase("a text is over {n} characters; split it into several messages", n=MAX_MESSAGE_CHARACTERS)
            )
        if (repaired := well_formed(text)) != text:
            self.note("Texts with half an emoji, which became U+FFFD")
        return repaired

    def kept(self, value: Any, depth: int = 0) -> Any:
        """A JSON value that is only carried along, made safe to store."""
        if depth > MAX_NESTING:
            raise Unreadable(Phrase("a field nests over {n} levels deep; remove it", n=MAX_NESTING))
        if isinstance(value, dict):
            return {self.clean(key): self.kept(each, depth + 1) for key, each in value.items()}
        if isinstance(value, list):
            return [self.kept(each, depth + 1) for each in value]
        return self.clean(value) if isinstance(value, str) else value

    def call(self, name: str, arguments: Any, time: str = "") -> Message:
        """A tool call. JSON inside a string is written so that a detector sees Chinese and not escapes."""
        return Message("tool", self.clean(f"{name}({self.unescaped(arguments)})"), time=time)

    def unescaped(self, value: Any) -> str:
        try:
            return self.clean(
                json.dumps(json.loads(value) if isinstance(value, str) else value, ensure_ascii=False, default=str)
            )
        except (ValueError, RecursionError):
            return self.clean(value if isinstance(value, str) else "")

    def result_text(self, text: str) -> str:
        """A tool's result as it stands, unless it is JSON whose escapes would hide letters from a detector."""
        return self.unescaped(text) if "\\u" in text else text

    def role(self, message: dict[str, Any], key: str = "role") -> Role:
        role = ROLES.get(self.text(message, key).strip().lower())
        if role is None:
            raise Unreadable(Phrase('the "{key}" is missing or unknown; use user, assistant, tool or system', key=key))
        return role

    def time(self, message: dict[str, Any]) -> str:
        return self.text(message, "date", "time", "timestamp", "created_at")
