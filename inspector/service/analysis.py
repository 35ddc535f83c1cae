"""Running a detector over stored messages."""

from collections.abc import Iterable, Sequence
from dataclasses import replace

from inspector.core.conversation import Conversation
from inspector.core.progress import Advance, Progress, counting, silent
from inspector.detect import Detector, label_sets
from inspector.workspace import Workspace
from inspector.workspace.history import read_instructions, unread


def waiting(workspace: Workspace, detector: str) -> dict[int, list[int]]:
    """By conversation, the messages that the detector of that name has yet to read, or is to read again."""
    with workspace.lock:
        queues = workspace.store.conversations.unanalysed(detector)
        for conversation_id, id in workspace.store.detection.asked_again(detector):
            queues.setdefault(conversation_id, []).append(id)
    return {conversation_id: sorted(set(ids)) for conversation_id, ids in queues.items()}


def analyse(workspace: Workspace, detector: Detector, message_ids: Sequence[int], advance: Advance = silent) -> int:
    """Record what the detector finds in messages of one conversation. Returns how many it could not analyse."""
    stored = workspace.store.conversations
    with workspace.lock:
        if not (messages := stored.messages(message_ids)):
            return 0
        [info] = stored.by_message([messages[0].id]).values()
    findings = label_sets(detector, Conversation(tuple(messages), info.owner), advance)
    found = {
        m.id: (m.content, replace(each, action="detect")) for m, each in zip(messages, findings, strict=True) if each
    }
    with workspace.writing():
        # The lock was free meanwhile: a message may have been edited, cut or forgotten.
        if same := [message for message in stored.messages(found) if message.content == found[message.id][0]]:
            info, pins = stored.info(info.id), workspace.pins
            workspace.record(info, [(message, [pins.over(*found[message.id])]) for message in same])
            workspace.store.detection.analysed(message.id for message in same)
    return len(messages) - len(found)


def read_imported(workspace: Workspace, conversation_ids: Iterable[int] | None, report: Progress) -> None:
    """Find the instructions on who may hear what in the new messages of these conversations, or of all."""
    new = unread(workspace, conversation_ids)
    read_instructions(workspace, new, counting(report, sum(map(len, new.values())), "Reading instructions"))
