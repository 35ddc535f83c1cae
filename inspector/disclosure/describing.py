"""Sentences, rules and reasons as plain data, for the page and for `--json`."""

from dataclasses import asdict
from typing import Any

from inspector.disclosure.history import Instruction
from inspector.disclosure.visibility import Decision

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


def source(decision: Decision) -> dict[str, Any]:
    """What the asker may be shown of a quotation."""
    sentence = decision.sentence
    return {
        "text": decision.text,
        "message": sentence.message.id,
        "speaker": sentence.speaker,
        "time": sentence.message.time,
    }


def held_back(decision: Decision) -> dict[str, Any]:
    """For the reviewer alone."""
    sentence = decision.sentence
    return source(decision) | {
        "text": sentence.text,
        "shown": decision.text,
        "present": sorted(sentence.present),
        "about": sorted(sentence.about),
        "level": sentence.level,
        "reason": REASONS[decision.reason],
        "rule": decision.instruction and cited(decision.instruction),
    }


def cited(instruction: Instruction) -> dict[str, Any]:
    """A rule whose sentence was forgotten cites none; it has an id, and the number of the request that kept it."""
    said = instruction.source
    if kept := instruction.kept:
        kept_by = {"id": kept.id, "request": kept.request}
        return asdict(instruction.rule) | {"message": None, "speaker": "", "text": "", "kept": kept_by}
    return asdict(instruction.rule) | {"message": said.message.id, "speaker": said.speaker, "text": said.text}
