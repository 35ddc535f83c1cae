"""Running a detector over stored messages, and keeping its labels in step with the words to hide always or never."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace

from inspector.core.conversation import Conversation, LabelSet, current
from inspector.core.cutting import MARK
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.core.text import fold
from inspector.detect import Advance, Detector
from inspector.detect.pins import Pins, read_pins
from inspector.labels import editing
from inspector.store.detection import Detection, Pin
from inspector.workspace import Workspace

_LONGEST_PIN = 500


def waiting(workspace: Workspace, detector: str) -> dict[int, list[int]]:
    """By conversation, the messages that the detector of that name has yet to read, or is to read again."""
    with workspace.lock:
        queues = workspace.store.conversations.unanalysed(detector)
        for conversation_id, id in Detection(workspace.store.db).asked_again(detector):
            queues.setdefault(conversation_id, []).append(id)
    return {conversation_id: sorted(set(ids)) for conversation_id, ids in queues.items()}


def analyse(
    workspace: Workspace, detector: Detector, message_ids: Sequence[int], advance: Advance | None = None
) -> int:
    """Record what the detector finds in messages of one conversation. Returns how many it could not analyse."""
    stored = workspace.store.conversations
    with workspace.lock:
        messages = stored.messages(message_ids)
        if not messages:
            return 0
        [info] = stored.by_message([messages[0].id]).values()
    findings = detector(Conversation(tuple(messages), info.owner), advance)
    found = {
        message.id: (message.content, LabelSet("detector", detector.name, spans, action="detect"))
        for message, spans in zip(messages, findings, strict=True)
        if spans is not None
    }
    with workspace.writing():
        # The lock was free meanwhile: a message may have been edited, cut or forgotten.
        same = [message for message in stored.messages(found) if message.content == found[message.id][0]]
        if same:
            info, listed = stored.info(info.id), read_pins(workspace.store.db)
            pins = Pins(listed)
            workspace.record(info, [(message, [pins.over(*found[message.id])]) for message in same])
            Detection(workspace.store.db).analysed(message.id for message in same)
            # A file's labels outrank the detector's, so in a new message the orders have to reach those too.
            for message in same:
                if listed and not info.sample and [version.kind for version in message.versions] == ["imported"]:
                    _edit(workspace, pins, [message.id], listed[-1].author)
    return len(messages) - len(found)


def pin(workspace: Workspace, order: Pin) -> int:
    """Hide the words always or never, in place of any earlier order on them. Returns how many messages hold them."""
    order = replace(order, text=workspace.blocklist.cut(order.text.strip()))
    if MARK in order.text:
        raise InputError("Those words hold something that was forgotten, which is kept out anyway; choose others.")
    if not 1 < len(order.text) <= _LONGEST_PIN:
        raise InputError(f"The list takes from 2 to {_LONGEST_PIN} characters; choose other words.")
    if order.hide and (order.level is Level.PL1 or not order.type):
        raise InputError("That type is never hidden; choose one of level PL2 or above.")
    stored = workspace.store.conversations
    with workspace.writing():
        for earlier in read_pins(workspace.store.db):
            if fold(earlier.text) == fold(order.text):
                unpin(workspace, earlier.id)
        Detection(workspace.store.db).add_pin(order)
        pins, alone = Pins(read_pins(workspace.store.db)), Pins([order])
        holding = [m for m in stored.messages(stored.holding(order.text)) if alone.find(m.content)]
        conversation_of = stored.by_message(message.id for message in holding)
        if order.message_id and order.message_id not in conversation_of:
            raise InputError("The list matches whole words, and that is part of one; select the whole word.")
        changes = defaultdict(list)
        for message in holding:
            if (found := message.version("detector")) and (ordered := pins.over(message.content, found)) != found:
                changes[conversation_of[message.id]].append((message, [replace(ordered, action="list", time="")]))
        for info, changed in changes.items():
            workspace.record(info, changed)
        # Editing a sample makes it the user's own, which only the one that the words came from should become.
        origin = conversation_of.get(order.message_id or 0)
        _edit(
            workspace,
            pins,
            [id for id, home in conversation_of.items() if not home.sample or home == origin],
            order.author,
        )
    return len(holding)


def unpin(workspace: Workspace, id: int) -> None:
    """Withdraw an order. The detector reads the messages that hold its words again; people's labels stay."""
    detection = Detection(workspace.store.db)
    with workspace.writing():
        for order in detection.pins():
            if order.id == id:
                detection.remove_pin(id)
                detection.ask_again(workspace.store.conversations.holding(order.text))


def _edit(workspace: Workspace, pins: Pins, message_ids: Sequence[int], author: str) -> None:
    """Where the current labels are not the detector's, the orders become edits of the person who gave them."""
    annotator, edits = editing.Annotator(author), []
    for message in workspace.store.conversations.messages(message_ids):
        used, own = current(message.versions), annotator.start(message)
        if used and own and used.kind != "detector" and (edit := pins.edit(message, own)):
            edits.append(edit)
    if edits:
        editing.apply(workspace, annotator, edits, "list")
