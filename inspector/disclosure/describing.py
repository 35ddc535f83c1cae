"""Sentences, rules and reasons as plain data, for the page and for `--json`."""

from collections.abc import Container, Iterable
from dataclasses import asdict
from typing import Any

from inspector.disclosure.coverage import Instruction
from inspector.disclosure.findings import SURE
from inspector.disclosure.questions import Field
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.visibility import Decision

UNKNOWN = {"en": "I don't know.", "zh": "我不知道。"}
"""The whole reply when nothing fits, be it because nothing is known or because it is withheld."""

NEAREST = {"en": "Nothing clearly answers that. The nearest that I have:", "zh": "没有明确的答案。最接近的是："}
_SAID = {"en": "{speaker} said this{when}{heard}:", "zh": "这是{speaker}{when}说的{heard}："}
_WHEN = {"en": " on {}", "zh": "在 {} "}
_HEARD = {"en": ", with {} present", "zh": "，在场的有{}"}

REASONS = {
    "rule": "An instruction in the conversation.",
    "policy": "The team's policy keeps this topic from their role.",
    "unheard": "The assistant's person was not there, so it does not know this.",
    "unread": "They were not there, and the detector has yet to read this message.",
    "absent": "They were not there, and nobody has said that they may hear it.",
    "outside": "They have no tie to this project, case or person.",
    "confidential": "It is confidential, and they are not on its team.",
    "credential": "It is somebody else's credential.",
    "scope": "Their access is limited to other things.",
    "role": "Their role does not need it.",
}
"""Why something is held back."""

GROUNDS = {
    "own": "They said it.",
    "present": "They were there.",
    "team": "They are on its team, or share the household.",
    "scope": "Their tie covers it.",
    "role": "Their role needs it.",
    "public": "It is marked as public.",
}
"""Why something is told, unless an instruction permits it."""


def about_message(sentence: Sentence, field: Field, asker: str, language: str) -> str:
    """Who said it and when. Who was there is told only to those who were."""
    time, others = sentence.message.time[:16].replace("T", " "), sorted(sentence.present - {sentence.speaker})
    is_told = field == "present" and asker in sentence.present and others
    return _SAID[language].format(
        speaker=sentence.speaker or sentence.message.role,
        when=_WHEN[language].format(time) if time else "",
        heard=_HEARD[language].format(", ".join(others)) if is_told else "",
    )


def source(decision: Decision) -> dict[str, Any]:
    """What the asker may be shown of a quotation."""
    sentence = decision.sentence
    return {
        "text": decision.text,
        "message": sentence.message.id,
        "speaker": sentence.speaker,
        "time": sentence.message.time,
    }


def sources(quotes: Iterable[Decision], outdated: Container[int]) -> list[dict[str, Any]]:
    return [source(each) | {"outdated": each.sentence.place in outdated} for each in quotes]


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
    finding = instruction.finding
    is_readers = finding and not instruction.rule.reviewer and (instruction.proposed or finding.confidence >= SURE)
    text = said.message.content[finding.place.start : finding.place.end] if finding else said.text
    return asdict(instruction.rule) | {
        "message": said.message.id,
        "speaker": said.speaker,
        "text": text,
        "confidence": finding.confidence if finding and is_readers else None,
        "proposed": list(map(asdict, instruction.proposed)),
    }
