"""Sending masked messages to a memory system, and what it holds beside what the vault makes of that."""

from collections.abc import Collection, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

import networkx as nx

from inspector.core.conversation import Span
from inspector.core.errors import InputError, InspectorError
from inspector.core.progress import Progress
from inspector.core.taxonomy import Policy
from inspector.core.words import Phrase
from inspector.masking.mask import Mode
from inspector.masking.restore import Piece, pieces
from inspector.service.session import Session
from inspector.service.stores import summaries
from inspector.systems import dumps
from inspector.systems.adapter import Complete, StoredMemory
from inspector.systems.registry import SYSTEMS, System
from inspector.workspace import Workspace
from inspector.workspace.mirror import Mirror, Outcome, Sent
from inspector.workspace.stores import ConnectedStore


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


def mirror_of(workspace: Workspace, system: System, store: str = "") -> Mirror:
    """Our own copy, or the connected `store`. A system that cannot be embedded means its only store."""
    if not (store or system.folder):
        names = [each.name for each in summaries(workspace) if each.title == f"{system.title} ({each.name})"]
        if len(names) != 1:
            raise InputError(
                Phrase(
                    "{title} runs only as a server; connect yours with `inspector store connect`, and name it with "
                    "--store.",
                    title=system.title,
                )
            )
        [store] = names
    connected = ConnectedStore(workspace, store) if store else None
    if connected and connected.system.title != system.title:
        raise InputError("That store is of another system; `inspector store list` shows each one's.")
    return Mirror(workspace, system, connected)


def holdings_of(
    workspace: Workspace, system: System, conversations: Collection[int] | None = None, store: str = ""
) -> Holdings:
    """Of these conversations, or else everything, with what other programs wrote to our own copy."""
    mirror, stored = mirror_of(workspace, system, store), workspace.store.conversations
    for id in conversations or ():
        stored.info(id)
    if not mirror.connected:
        return Holdings()
    with mirror.opened(to_change=False) as (connection, ledger):
        users = mirror.users(ledger)
        held, traces = connection.held(users), {place: len(texts) for place, texts in connection.traces(users).items()}
    sent = {id: each for id, each in ledger.items() if conversations is None or id in conversations}
    # What a system drew from all that a user said has no sources, and belongs to each of their conversations.
    mixed = held if system.model == "own" else []
    foreign = [] if mixed else [each for each in held if not each.sources]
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
            theirs = [each for each in mixed if each.user == mirror.user(info.owner_id)]
            mixed = [each for each in mixed if each.user != mirror.user(info.owner_id)]
            for each in theirs + sorted((h for h in held if h.conversation == info.id), key=lambda h: h.sources):
                parts, sources = list(pieces(each.text, vault)), each.sources or labels
                plain = "\0".join(part.text for part in parts if not part.entry)
                clear = {text: span for id in sources for text, span in labels.get(id, {}).items() if text in plain}
                result.memories.append(RestoredMemory(each, parts, [*clear.items()], not outdated.isdisjoint(sources)))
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
    store: str = "",
) -> Outcome:
    """Those conversations, or else all of the user's own."""
    stored = workspace.store.conversations
    if not (infos := [*map(stored.info, ids)] or stored.own()):
        raise InputError("The workspace holds no conversations of yours; add some with `inspector import`.")
    return mirror_of(workspace, system, store).send([info.id for info in infos], policy.level, mode, model, report)


def is_connected(workspace: Workspace, system: System, store: str = "") -> bool:
    return mirror_of(workspace, system, store).connected


def disconnect_from(workspace: Workspace, system: System, store: str = "") -> None:
    mirror_of(workspace, system, store).disconnect()


@dataclass(frozen=True)
class Destination:
    """A place that masked messages can be sent to. `missing` is a sentence if its system cannot be used."""

    system: str
    store: str
    title: str
    missing: str
    model: str
    in_use: bool


def destinations(workspace: Workspace) -> list[Destination]:
    """Our own copy of each system that can be embedded, and then the stores that allow changes."""
    stores = [(each.system, each.name) for each in summaries(workspace) if each.allows_changes]
    found = []
    for name, store in [*((name, "") for name in SYSTEMS), *stores]:
        with suppress(InspectorError):  # `inspector plugins` says why one cannot be loaded.
            if store or SYSTEMS[name].folder:
                system = (mirror := mirror_of(workspace, SYSTEMS[name], store)).system
                found.append(Destination(name, store, mirror.title, system.missing, system.model, mirror.connected))
    return found


def dump_of(session: Session) -> "nx.DiGraph[str] | None":
    """The graph that came with the open conversation, if it was loaded from a memory system's dump."""
    return dumps.read(session.workspace.store.conversations.read(session.conversation.id))
