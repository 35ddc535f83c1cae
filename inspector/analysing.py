"""Running a detector over stored messages."""

from collections.abc import Sequence

from inspector.conversation import Conversation, LabelSet
from inspector.detect import Advance, Detector
from inspector.workspace import Workspace


def analyse(
    workspace: Workspace, detector: Detector, message_ids: Sequence[int], advance: Advance | None = None
) -> int:
    """Record what the detector finds in messages of one conversation. Returns how many it could not analyse."""
    stored = workspace.store.conversations
    with workspace.lock:
        messages = stored.messages(message_ids)
        if not messages:
            return 0
        [heading] = stored.homes([messages[0].id]).values()
    findings = detector(Conversation(tuple(messages), heading.owner), advance)
    found = {m.id: (m.content, spans) for m, spans in zip(messages, findings, strict=True) if spans is not None}
    with workspace.writing():
        # The lock was free meanwhile: a message may have been edited, cut or forgotten.
        changes = [
            (message, [LabelSet("detector", detector.name, found[message.id][1], action="detect")])
            for message in stored.messages(found)
            if message.content == found[message.id][0]
        ]
        if changes:
            workspace.record(stored.heading(heading.id), changes)
    return len(messages) - len(found)
