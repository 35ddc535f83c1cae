"""The Detector tab's answer to "why was this missed?", and the words to hide always or never."""

from dataclasses import asdict
from typing import Annotated

from pydantic import Field

from inspector import analysing
from inspector.core.conversation import Conversation, Message
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.core.text import spellings
from inspector.detect.explaining import explain
from inspector.detect.pins import read_pins
from inspector.store.detection import Pin
from inspector.ui.panel import Call, Handler, Json, needs

Text = Annotated[str, Field(max_length=20_000)]
_TURNS_BEFORE = 2
_CONTEXT = 300


def _leading_to(call: Call, id: int) -> Conversation:
    stored = call.store.conversations
    with call.workspace.lock:
        for home in stored.by_message([id]).values():
            ids = [each for each in stored.message_ids([home.id]) if each <= id]
            return Conversation(tuple(stored.messages(ids[-1 - _TURNS_BEFORE :])), home.owner)
    raise InputError("That message was forgotten; reload the page.")


def why(call: Call, start: int, end: int, message: int = 0, text: Text = "") -> Json:
    """About a range of a stored message, or of a `text` that is tried out and not kept."""
    call.refuse_blind()
    if not call.desk.detector.ready:
        raise InputError("The detector is still loading; ask again in a moment.")
    conversation = _leading_to(call, message) if message else Conversation((Message("user", text),))
    asked = conversation.messages[-1]
    content = asked.content
    if not 0 <= start < end <= len(content):
        raise InputError("Those words are not in the message; select them again.")
    answer = asdict(explain(call.desk.detector.get(), conversation, start, end))
    for part in "winners", "losers", "near_misses", "tokens":
        for each in answer[part]:
            each["text"] = content[each["start"] : each["end"]]
    offset = max(0, start - _CONTEXT)
    labels = call.annotator.start(asked)
    return answer | {
        "offset": offset,
        "text": content[offset : end + _CONTEXT],
        "more": end + _CONTEXT < len(content),
        "length": len(content),
        "value": content[start:end],
        "label": next((span for span in labels.spans if (span.start, span.end) == (start, end)), None)
        if labels
        else None,
    }


def locate(call: Call, words: Text) -> Json | None:
    """Where the words first stand: in the open conversation, else anywhere."""
    stored = call.store.conversations
    with call.workspace.lock:
        ids = [*stored.holding(words, [call.view.conversation])[:50], *stored.holding(words)[:50]]
        messages = {message.id: message for message in stored.messages(ids)}
    places = ((id, *place) for id in ids for place in spellings(words, messages[id].content))
    return next(({"message": id, "start": start, "end": end} for id, start, end in places), None)


def pins(call: Call) -> list[Pin]:
    call.refuse_blind()
    return read_pins(call.store.db)


@needs("manage")
def pin(call: Call, text: Text, hide: bool, type: str = "", message: int = 0) -> int:
    known = call.policy.types.get(type)
    if hide and not known:
        raise InputError("That type is not known; choose one from the list.")
    kind = (type, known.level) if hide and known else ("", Level.PL1)
    with call.workspace.lock:
        if message and text not in _leading_to(call, message).messages[-1].content:
            raise InputError("Text was forgotten from that message after you opened it; select the words again.")
        holding = analysing.pin(call.workspace, Pin(text, hide, *kind, call.annotator.name, message or None))
    call.desk.analyser.wake()
    return holding


@needs("manage")
def unpin(call: Call, id: int) -> None:
    analysing.unpin(call.workspace, id)
    call.desk.analyser.wake()


HANDLERS: list[Handler] = [why, locate, pins, pin, unpin]
