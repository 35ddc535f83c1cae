"""Reading stored conversations, masked, as one annotator may see them."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from inspector.core.conversation import ConversationInfo
from inspector.core.progress import batched
from inspector.labels.notes import Note
from inspector.masking.exposure import Exposure, exposure
from inspector.masking.mask import Masked
from inspector.masking.restore import Piece, pieces
from inspector.service.session import Session

_BATCH = 100


class MessageView(NamedTuple):
    """`restored` is what the vault alone makes of the cloud's text."""

    masked: Masked
    owner: str
    notes: list[Note]
    restored: list[Piece]


def conversations(session: Session) -> list[ConversationInfo]:
    return session.workspace.store.conversations.infos()


def outline(session: Session) -> list[tuple[int, int]]:
    """The id and the length of each message of the open conversation."""
    return session.workspace.store.conversations.sizes(session.conversation.id)


def home(session: Session, message: int) -> int:
    """The conversation that holds a message."""
    return session.workspace.store.conversations.message(message)[1].id


def views(session: Session, ids: list[int]) -> list[MessageView]:
    workspace = session.workspace
    with workspace.lock:
        info, notes, visible = session.conversation, workspace.store.labels.notes(ids), session.annotator.visible
        masked, vault = _masked(session, info, ids), workspace.vault(info.owner_id)
        return [MessageView(m, info.owner, visible(notes[m.message.id]), list(pieces(m.text(), vault))) for m in masked]


def next_with_spans(session: Session, after: int, step: int) -> int | None:
    """The nearest message in that direction that shows a span."""
    ids = [id for id, _ in outline(session) if (id - after) * step > 0]
    return next((each.message.id for each in _in_batches(session, ids[:: 1 if step > 0 else -1]) if each.spans), None)


def exposure_of(session: Session) -> Exposure:
    return exposure(_in_batches(session, [id for id, _ in outline(session)]), session.policy)


def restored_reply(session: Session, reply: str) -> list[Piece]:
    """A blind annotator gets nothing restored, as the vault knows everybody's labels."""
    if session.view.blind:
        return [Piece(0, reply)]
    with session.workspace.lock:
        return list(pieces(reply, session.workspace.vault(session.conversation.owner_id)))


def _in_batches(session: Session, ids: list[int]) -> Iterator[Masked]:
    info = session.conversation
    for batch in batched(ids, _BATCH):
        yield from _masked(session, info, batch)[:: 1 if ids[0] <= ids[-1] else -1]


def _masked(session: Session, info: ConversationInfo, ids: Sequence[int]) -> list[Masked]:
    """A blind annotator gets their own labels alone: placeholders would give the others away."""
    workspace, annotator = session.workspace, session.annotator
    with workspace.lock:
        messages = workspace.store.conversations.messages(ids, info.id)
        if not annotator.blind:
            return workspace.mask(info.owner_id, messages, session.policy, session.view.mode)
    own = (
        message.with_versions([replace(start, blind=False)])
        for message in messages
        if (start := annotator.start(message))
    )
    return [Masked(message, list(message.labels or ()), []) for message in own]
