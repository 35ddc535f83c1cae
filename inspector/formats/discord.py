"""DiscordChatExporter's JSON: one channel with its messages."""

from collections import Counter
from typing import Any

from inspector.core.conversation import Message, Role
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading

_NOTICES = {"GuildMemberJoin", "RecipientAdd", "RecipientRemove", "Call", "ChannelPinnedMessage", "ChannelNameChange"}


def recognises(record: dict[str, Any]) -> bool:
    return record.keys() >= {"guild", "channel", "messages"}


def read(record: dict[str, Any], reading: Reading) -> None:
    names = _names([reading.object(turn, "author") for turn in reading.messages(record, "messages")], reading)
    messages: list[Message] = []
    moves = {}
    for turn in reading.messages(record, "messages"):
        author, kind = reading.object(turn, "author"), reading.text(turn, "type")
        speaker, said = names[reading.text(author, "id", "name")], reading.text(turn, "content")
        time, embedded = reading.time(turn), [_embedded(each, reading) for each in reading.objects(turn, "embeds")]
        if kind in _NOTICES:
            if kind == "GuildMemberJoin":
                moves[len(messages)] = {speaker: True}
            messages.append(Message("system", reading.clean(f"{speaker}: {said or kind}"), time=time))
        elif said.strip():
            role: Role = "assistant" if author.get("isBot") is True else "user"
            messages.append(Message(role, said, speaker, time))
        elif not any(embedded):
            reading.note("Pictures and other media, skipped")
        messages += [Message("tool", text, time=time) for text in embedded if text]
    channel = reading.object(record, "channel")
    title = f"{reading.text(reading.object(record, 'guild'), 'name')} #{reading.text(channel, 'name')}".strip()
    reading.add(with_audience(messages, reading, moves=moves), title=title, uuid=reading.text(channel, "id"))


def _names(authors: list[dict[str, Any]], reading: Reading) -> dict[str, str]:
    """By id, each one's nickname, or the account's name where two people share a nickname."""
    by_id = {reading.text(author, "id", "name"): author for author in authors}
    nicknames = {id: reading.text(author, "nickname") for id, author in by_id.items()}
    bearers = Counter(nicknames.values())
    return {
        id: name if name and bearers[name] == 1 else reading.text(by_id[id], "name") for id, name in nicknames.items()
    }


def _embedded(embed: dict[str, Any], reading: Reading) -> str:
    parts = [reading.text(embed, "title"), reading.text(embed, "description")]
    parts += [
        f"{reading.text(each, 'name')}: {reading.text(each, 'value')}" for each in reading.objects(embed, "fields")
    ]
    return reading.clean("\n".join(filter(None, parts)))
