"""MemPrivacy-Bench: one user a line, with `dialogues` whose `privacy_info` items name the private text."""

import re
from typing import Any

from inspector.core.conversation import DEFAULT_OWNER, Conversation, Item, LabelSet, Message, Span, current
from inspector.core.errors import InputError, words_of
from inspector.core.taxonomy import Level
from inspector.core.text import is_word
from inspector.formats.labels import ABSENT, carried, imported, meaning, placed, with_carried
from inspector.formats.reading import Reading, Unreadable


def recognises(record: dict[str, Any]) -> bool:
    return "dialogues" in record


def read(record: dict[str, Any], reading: Reading) -> None:
    extra = reading.kept({key: value for key, value in record.items() if key not in ("uuid", "dialogues")})
    metadata = extra["metadata"] = extra.get("metadata") or {}
    if not isinstance(metadata, dict):
        raise Unreadable('"metadata" is not an object; write it as {"user_name": "..."}')
    owner, title = reading.text(metadata, "user_name").strip(), reading.text(metadata, "title")
    metadata.pop("user_name", None)
    metadata.pop("title", None)
    messages = [_message(turn, reading) for turn in reading.messages(record, "dialogues")]
    reading.add(messages, owner, title=title or owner, uuid=reading.text(record, "uuid"), extra=extra)


def _message(turn: dict[str, Any], reading: Reading) -> Message:
    if "content" not in turn:
        raise Unreadable('the message has no "content"; add its text')
    content = reading.text(turn, "content")
    spans: dict[object, Span] = {}
    unplaced = []
    for entry in reading.objects(turn, "privacy_info"):
        if item := _item(entry, reading):
            ranges = _ranges(entry, item.text, content, reading)
            if not ranges:
                unplaced.append(item)
            for start, end in ranges:
                span = imported(start, end, item.type, item.level)
                spans.setdefault(span.label, span)
    labels = None if turn.get("privacy_info") is None else tuple(spans.values())
    speaker, audience = reading.text(turn, "speaker").strip(), reading.names(turn, "audience")
    message = Message(reading.role(turn), content, speaker, reading.time(turn), audience, labels, tuple(unplaced))
    if turn.get("labelled_by") == "detector" and labels is not None:
        # A detector's output stays a detector's, so that it cannot become gold by way of a file.
        return message.with_versions([LabelSet("detector", "imported", labels)])
    return with_carried(message, turn, reading)


def _item(entry: dict[str, Any], reading: Reading) -> Item | None:
    type = reading.text(entry, "privacy_type").strip()
    if not type or entry.get("original_text") is None:
        raise Unreadable('a label lacks "original_text" or "privacy_type"; add it or remove the label')
    try:
        level = Level.parse(entry.get("privacy_level"))
    except InputError as error:
        raise Unreadable(words_of(error)) from None
    meant = meaning(f"{type} ({level})", reading)
    return meant and Item(reading.text(entry, "original_text"), *meant)


def _ranges(entry: dict[str, Any], text: str, content: str, reading: Reading) -> list[tuple[int, int]]:
    """An item with offsets is one occurrence. One without stands for all, leaving out those inside other words."""
    if entry.get("start") is not None and entry.get("end") is not None:
        found = placed(content, entry["start"], entry["end"], text, reading)
        return [found] if found else []
    ranges = [match.span() for match in re.finditer(re.escape(text), content)] if text.strip() else []
    if not ranges:
        reading.note(ABSENT, placed=True)
    return [each for each in ranges if is_word(content, *each)] or ranges


def record_of(conversation: Conversation) -> dict[str, Any]:
    """A conversation in this layout. A message whose labels are None gets no `privacy_info`: it is not labelled."""
    metadata = dict(conversation.extra.get("metadata", {}))
    if conversation.owner != DEFAULT_OWNER:
        metadata["user_name"] = conversation.owner
    if conversation.title not in ("", conversation.owner):
        metadata["title"] = conversation.title
    turns = [_turn(message) for message in conversation.messages]
    return {"uuid": conversation.uuid, "questions": [], **conversation.extra, "metadata": metadata, "dialogues": turns}


def _turn(message: Message) -> dict[str, Any]:
    optional = {"speaker": message.speaker, "date": message.time, "audience": list(message.audience), "id": message.id}
    turn = {"role": message.role, "content": message.content} | {k: v for k, v in optional.items() if v}
    if message.labels is None:
        return turn
    if version := current(message.versions):
        turn["labelled_by"] = version.kind
        if version.kind in ("person", "adjudicated"):
            turn["versions"] = carried(message)
    items = [
        {
            "original_text": span.text(message.content),
            "privacy_type": span.type,
            "privacy_level": span.level,
            "start": span.start,
            "end": span.end,
            "score": round(span.score, 3),
            "source": span.source,
            "reason": span.reason,
        }
        for span in message.labels
    ]
    return turn | {"privacy_info": items}
