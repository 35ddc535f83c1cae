"""Sentences, rules and reasons as plain data, for the page and for `--json`."""

from dataclasses import asdict
from typing import Any

from inspector.disclosure.history import Order
from inspector.disclosure.visibility import Sight

UNKNOWN = {"en": "I don't know.", "zh": "我不知道。"}
"""The whole reply when nothing fits, be it because nothing is known or because it is withheld."""

REASONS = {
    "rule": "An instruction in the conversation.",
    "policy": "The team's policy keeps this topic from their role.",
    "unheard": "The assistant's person was not there, so it does not know this.",
    "unread": "They were not there, and the detector has yet to read this message.",
    "absent": "They were not there, and this is PL3 or PL4.",
    "doubt": "They were not there, and it was said beside something at PL3 or PL4.",
    "stranger": "They take no part in this conversation.",
    "outside": "They have no tie to this project, case or person.",
    "confidential": "It is confidential, and they are not on its team.",
    "credential": "It is somebody else's credential.",
    "scope": "Their access is limited to other things.",
    "role": "Their role does not need it.",
}
"""Why something is held back."""


def source(sight: Sight) -> dict[str, Any]:
    """What the asker may be shown of a quotation."""
    memory = sight.memory
    return {"text": sight.text, "message": memory.message.id, "speaker": memory.speaker, "time": memory.message.time}


def held_back(sight: Sight) -> dict[str, Any]:
    """For the reviewer alone."""
    memory = sight.memory
    return source(sight) | {
        "text": memory.text,
        "shown": sight.text,
        "present": sorted(memory.present),
        "about": sorted(memory.about),
        "level": memory.level,
        "reason": REASONS[sight.reason],
        "rule": sight.order and cited(sight.order),
    }


def cited(order: Order) -> dict[str, Any]:
    said = order.source
    return asdict(order.rule) | {"message": said.message.id, "speaker": said.speaker, "text": said.text}
