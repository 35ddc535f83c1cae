"""Sending masked messages to a memory system, and what it holds beside what the vault makes of that."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field

import networkx as nx

from inspector.core.conversation import Span
from inspector.core.errors import InputError
from inspector.core.progress import Progress
from inspector.core.taxonomy import Policy
from inspector.masking.mask import Mode
from inspector.masking.restore import Piece, pieces
from inspector.service.session import Session
from inspector.systems import dumps
from inspector.systems.adapter import Complete, StoredMemory
from inspector.systems.registry import System
from inspector.workspace import Workspace
from inspector.workspace.mirror import Mirror, Outcome, Sent


@dataclass(frozen=True)
class RestoredMemory:
    """`clear` are the labels of its sources whose text the system has. `outdated`: it would now be masked otherwise."""

    held: StoredMemory
    pieces: list[Piece]
    clear: list[tuple[str, Span]]
    outdated: bool

    @property
    def restored(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass
class Holdings:
    """`memories` are those asked for; `total` and `traces` count everything. `unsent` messages are not there yet."""

    memories: list[RestoredMemory] = field(default_factory=list)
    sent: dict[int, Sent] = field(default_factory=dict)
    total: int = 0
    foreign: int = 0
    unsent: int = 0
    traces: dict[str, int] = field(default_factory=dict)


def holdings_of(workspace: Workspace, system: System, conversations: Collection[int] | None = None) -> Holdings:
    """Of these conversations, or else everything, with what other programs wrote."""
    mirror, stored = Mirror(workspace, system), workspace.store.conversations
    for id in conversations or ():
        stored.info(id)
    if not mirror.connected:
        return Holdings()
    with mirror.opened() as (connection, ledger):
        held, traces = connection.held(), {place: len(texts) for place, texts in connection.traces().items()}
    sent = {id: each for id, each in ledger.items() if conversations is None or id in conversations}
    foreign = [each for each in held if not each.sources]
    result = Holdings([], sent, len(held), len(foreign), 0, traces)
    with workspace.lock:
        workspace.refuse_while_forgetting()
        for info in stored.infos(sent):
            entries, unanalysed = mirror.entries(info.id, sent[info.id])
            outdated, vault = mirror.outdated(entries, sent[info.id]), workspace.vault(info.owner_id)
            result.unsent += unanalysed + sum(entry.message not in sent[info.id].digests for entry in entries)
            labels = {
                message.id: {span.text(message.content): span for span in message.in_force or ()}
                for message in stored.read(info.id).messages
            }
            for each in sorted((h for h in held if h.conversation == info.id), key=lambda h: h.sources):
                parts = list(pieces(each.text, vault))
                plain = "\0".join(part.text for part in parts if not part.entry)
                clear = [label for id in each.sources for label in labels.get(id, {}).items() if label[0] in plain]
                result.memories.append(RestoredMemory(each, parts, clear, not outdated.isdisjoint(each.sources)))
    if conversations is None:
        result.memories += [RestoredMemory(each, [Piece(0, each.text)], [], False) for each in foreign]
    return result


def send_to(
    workspace: Workspace,
    system: System,
    ids: Sequence[int],
    policy: Policy,
    mode: Mode,
    model: Complete | None,
    report: Progress,
) -> Outcome:
    """Those conversations, or else all of the user's own."""
    stored = workspace.store.conversations
    if not (infos := [*map(stored.info, ids)] or stored.own()):
        raise InputError("The workspace holds no conversations of yours; add some with `inspector import`.")
    return Mirror(workspace, system).send([info.id for info in infos], policy.level, mode, model, report)


def is_connected(workspace: Workspace, system: System) -> bool:
    return Mirror(workspace, system).connected


def disconnect_from(workspace: Workspace, system: System) -> None:
    Mirror(workspace, system).disconnect()


def dump_of(session: Session) -> "nx.DiGraph[str] | None":
    """The graph that came with the open conversation, if it was loaded from a memory system's dump."""
    return dumps.read(session.workspace.store.conversations.read(session.conversation.id))
