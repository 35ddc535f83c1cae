"""The lists of words to hide always or never, and keeping the labels in step with them."""

from dataclasses import dataclass, replace

from inspector.core.cutting import MARK
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.core.text import fold
from inspector.core.words import Phrase
from inspector.detect.pins import Pin, Pins
from inspector.service.lists import apply_lists
from inspector.service.search import Text
from inspector.service.session import Session, needs
from inspector.workspace import Workspace

_LONGEST_PIN = 500


@dataclass(frozen=True)
class Listed:
    """How many messages hold the words, and those in which the other list or a longer label hides them after all."""

    messages: int
    still_hidden: list[int]


def add_pin(workspace: Workspace, pin: Pin) -> Listed:
    """Hide the words always or never, in place of any earlier entry for them."""
    pin = replace(pin, text=workspace.blocklist.cut(pin.text.strip()))
    if MARK in pin.text:
        raise InputError("Those words hold something that was forgotten, which is kept out anyway; choose others.")
    if not 1 < len(pin.text) <= _LONGEST_PIN:
        raise InputError(Phrase("The list takes from 2 to {n} characters; choose other words.", n=_LONGEST_PIN))
    if pin.hide and (pin.level is Level.PL1 or not pin.type):
        raise InputError("That type is never hidden; choose one of level PL2 or above.")
    stored = workspace.store.conversations
    with workspace.writing():
        for earlier in workspace.pins.listed:
            if fold(earlier.text) == fold(pin.text):
                remove_pin(workspace, earlier.id)
        workspace.store.detection.add_pin(pin)
        workspace.pins_changed()
        alone = Pins([pin])
        holding = [m.id for m in stored.messages(stored.may_hold([pin.text])) if alone.find(m.content)]
        if pin.message_id and pin.message_id not in holding:
            raise InputError("The list matches whole words, and that is part of one; select the whole word.")
        apply_lists(workspace, holding)
        return Listed(len(holding), [] if pin.hide else _hiding(workspace, holding, alone))


def _hiding(workspace: Workspace, message_ids: list[int], words: Pins) -> list[int]:
    """The messages in which some of the words still do not reach the cloud."""
    stored, hiding = workspace.store.conversations, []
    conversation_of = stored.by_message(message_ids)
    for message in stored.messages(message_ids):
        spans = workspace.known(conversation_of[message.id].owner_id).spans(workspace.pins.until_analysed(message))
        places = words.find(message.content)
        if any(span.level > Level.PL1 and span.overlaps(start, end) for span in spans for start, end, _ in places):
            hiding.append(message.id)
    return hiding


def remove_pin(workspace: Workspace, id: int) -> None:
    """Take words off their list. The detector reads the messages that hold its words again; people's labels stay."""
    detection = workspace.store.detection
    with workspace.writing():
        for pin in detection.pins():
            if pin.id == id:
                detection.remove_pin(id)
                workspace.pins_changed()
                holding = workspace.store.conversations.may_hold([pin.text])
                apply_lists(workspace, holding)
                detection.ask_again(holding)


def pins(session: Session) -> list[Pin]:
    session.refuse_blind()
    return session.workspace.pins.listed


@needs("manage")
def pin(session: Session, text: Text, hide: bool, type: str = "", message: int = 0) -> Listed:
    known = session.policy.types.get(type)
    if hide and not known:
        raise InputError("That type is not known; choose one from the list.")
    kind = (type, known.level) if hide and known else ("", Level.PL1)
    with session.workspace.lock:
        if message and text not in session.workspace.store.conversations.message(message)[0].content:
            raise InputError("Text was forgotten from that message after you opened it; select the words again.")
        listed = add_pin(session.workspace, Pin(text, hide, *kind, session.annotator.name, message or None))
    session.runtime.wake()
    return listed


@needs("manage")
def unpin(session: Session, id: int) -> None:
    remove_pin(session.workspace, id)
    session.runtime.wake()
