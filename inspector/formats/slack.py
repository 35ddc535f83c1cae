"""Slack's export: a folder for each channel with a file for each day, beside lists of the people and the channels."""

import html
import re
from collections.abc import Iterable, Mapping
from typing import Any

from inspector.core.conversation import Message
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading

DAY_FILE = re.compile(r"(?:.*/)?([^/]+)/\d{4}-\d\d-\d\d\.json")
CHANNEL_LISTS = ("channels.json", "groups.json", "mpims.json", "dms.json")
_MARKUP = re.compile(r"<([@#!]?)([^<>|\s]+)(?:\|([^<>]*))?>")
_NOTICE = re.compile("(?:channel|group)_|pinned_item|bot_(?:add|remove)|tombstone")

Records = list[dict[str, Any]]


def is_message(record: object) -> bool:
    return isinstance(record, dict) and record.get("type") == "message" and "ts" in record


def names(users: Records, turns: Iterable[dict[str, Any]], reading: Reading) -> dict[str, str]:
    """People's names by id. Somebody who is not in the list of users is known by the profile on their messages."""
    profiles = [(reading.text(turn, "user"), reading.object(turn, "user_profile")) for turn in turns]
    profiles += [(reading.text(user, "id"), user | reading.object(user, "profile")) for user in users]
    return {
        id: name
        for id, profile in profiles
        if (name := next(filter(None, (reading.text(profile, k) for k in ("real_name", "display_name", "name"))), ""))
    }


def read(turns: Records, people: Mapping[str, str], channel: dict[str, Any], reading: Reading) -> None:
    def plain(markup: re.Match[str]) -> str:
        sign, target, words = markup[1], markup[2].removeprefix("mailto:"), markup[3]
        if sign:
            return sign.replace("!", "@") + (people.get(target) or words or target).lstrip("@")
        return f"{words} ({target})" if words and words not in target else target

    def text(record: dict[str, Any], *keys: str) -> str:
        return reading.clean(html.unescape(_MARKUP.sub(plain, reading.text(record, *keys))))

    messages: list[Message] = []
    moves = {}
    for turn in reading.messages({"messages": sorted(turns, key=lambda turn: reading.text(turn, "ts"))}, "messages"):
        user, kind, time = (reading.text(turn, key) for key in ("user", "subtype", "ts"))
        speaker, said = people.get(user) or reading.text(turn, "username") or user, text(turn, "text")
        attached = [text(each, "text", "fallback") for each in reading.objects(turn, "attachments")]
        attached += [reading.text(each, "plain_text", "preview") for each in reading.objects(turn, "files")]
        if not said.strip():
            reading.note("Messages without text, skipped", not any(attached))
        elif _NOTICE.match(kind):
            if kind.endswith(("_join", "_leave")):
                moves[len(messages)] = {speaker: kind.endswith("_join")}
            messages.append(Message("system", said, time=time))
        else:
            messages.append(Message("assistant" if kind == "bot_message" else "user", said, speaker, time))
        messages += [Message("tool", each, time=time) for each in attached if each.strip()]
    members = [people.get(id, id) for id in reading.names(channel, "members")]
    title = f"#{name}" if (name := reading.text(channel, "name")) else ", ".join(members)
    reading.add(with_audience(messages, reading, members, moves), title=title, uuid=reading.text(channel, "id"))
