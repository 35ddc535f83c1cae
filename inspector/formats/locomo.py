"""LoCoMo: two people's numbered sessions, with questions about them."""

import re
from typing import Any

from inspector.core.conversation import Message
from inspector.formats.audience import with_audience
from inspector.formats.reading import Reading

_SESSION = re.compile(r"session_(\d{1,9})")


def recognises(record: dict[str, Any]) -> bool:
    return isinstance(record.get("conversation"), dict) and "speaker_a" in record["conversation"]


def read(record: dict[str, Any], reading: Reading) -> None:
    sessions = reading.object(record, "conversation")
    messages = []
    for _, key in sorted((int(match[1]), key) for key in sessions if (match := _SESSION.fullmatch(key))):
        time = reading.text(sessions, f"{key}_date_time")
        for turn in reading.messages(sessions, key):
            if (text := reading.text(turn, "text")).strip():
                messages.append(Message("user", text, reading.text(turn, "speaker").strip(), time))
            else:
                reading.note("Messages without text, skipped")
            if caption := reading.text(turn, "blip_caption"):
                messages.append(Message("tool", caption, time=time))
    people = [reading.text(sessions, key).strip() for key in ("speaker_a", "speaker_b")]
    summaries = sum(bool(record.get(key)) for key in ("event_summary", "observation", "session_summary"))
    reading.note("Sets of summaries and observations, skipped", summaries)
    extra = {"questions": reading.kept(reading.objects(record, "qa"))}
    title, uuid = " and ".join(filter(None, people)), reading.text(record, "sample_id")
    reading.add(with_audience(messages, reading, people), title=title, uuid=uuid, extra=extra)
