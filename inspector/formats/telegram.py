"""Telegram Desktop's result.json: one chat, or all of an account's under `chats.list`."""

from typing import Any

from inspector.core.conversation import Message
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading

_JOINS = {"invite_members": True, "join_group_by_link": True, "join_group_by_request": True, "remove_members": False}


def recognises(record: dict[str, Any]) -> bool:
    turns = record.get("messages")
    first = turns[0] if isinstance(turns, list) and turns else None
    if isinstance(first, dict) and "role" not in first:
        return first.get("type") in ("message", "service")
    return isinstance(record.get("chats"), dict)


def read(record: dict[str, Any], reading: Reading) -> None:
    account = reading.object(record, "personal_information")
    owner = f"{reading.text(account, 'first_name')} {reading.text(account, 'last_name')}".strip()
    chats = [chat for key in ("chats", "left_chats") for chat in reading.objects(reading.object(record, key), "list")]
    for chat in chats or [record]:
        messages: list[Message] = []
        moves = {}
        for turn in reading.messages(chat, "messages"):
            time, text = reading.text(turn, "date_unixtime", "date"), _text(turn, reading)
            if turn.get("type") == "service":
                actor, action = reading.text(turn, "actor"), reading.text(turn, "action")
                members = turn["members"] if isinstance(turn.get("members"), list) else []
                named = [reading.clean(name) for name in members if isinstance(name, str)]  # Deleted ones are null.
                if action in _JOINS or action == "create_group":
                    moves[len(messages)] = dict.fromkeys(named or [actor], _JOINS.get(action, True))
                words = " ".join(filter(None, [actor, action.replace("_", " "), ", ".join(named), text]))
                messages.append(Message("system", reading.clean(words or "notice"), time=time))
            elif text.strip():
                messages.append(Message("user", text, reading.text(turn, "from", "from_id").strip(), time))
            elif shared := reading.object(turn, "contact_information") or reading.object(turn, "location_information"):
                messages.append(Message("tool", reading.unescaped(shared), time=time))
            else:
                reading.note("Pictures and other media, skipped")
        title, uuid = reading.text(chat, "name"), reading.text(chat, "id")
        reading.add(with_audience(messages, reading, moves=moves), owner, title=title, uuid=uuid)


def _text(turn: dict[str, Any], reading: Reading) -> str:
    """Formatting splits a text into pieces. A link's address is shown after its words, so that it is scanned."""
    if not isinstance(turn.get("text"), list):
        return reading.text(turn, "text")
    pieces = [piece if isinstance(piece, dict) else {"text": piece} for piece in turn["text"]]
    links = [f" ({address})" if (address := reading.text(piece, "href")) else "" for piece in pieces]
    return reading.clean("".join(reading.text(piece, "text") + link for piece, link in zip(pieces, links, strict=True)))
