"""What a memory system holds, beside what the vault makes of it."""

from collections.abc import Collection
from dataclasses import dataclass, field

from inspector.core.conversation import Span
from inspector.masking.restore import Piece, pieces
from inspector.systems.adapter import StoredMemory
from inspector.workspace.mirror import Mirror, Sent, refuse_while_forgetting


@dataclass(frozen=True)
class Seen:
    """`clear` are the labels of its sources whose text the system has. `outdated`: it would now be masked otherwise."""

    held: StoredMemory
    pieces: list[Piece]
    clear: list[tuple[str, Span]]
    outdated: bool

    @property
    def restored(self) -> str:
        return "".join(piece.text for piece in self.pieces)


@dataclass
class Contents:
    """`memories` are those asked for; `total` and `traces` count everything. `unsent` messages are not there yet."""

    memories: list[Seen] = field(default_factory=list)
    sent: dict[int, Sent] = field(default_factory=dict)
    total: int = 0
    foreign: int = 0
    unsent: int = 0
    traces: dict[str, int] = field(default_factory=dict)


def contents(mirror: Mirror, conversations: Collection[int] | None = None) -> Contents:
    """Of these conversations, or else everything, with what other programs wrote."""
    if not mirror.connected:
        return Contents()
    workspace, stored = mirror.workspace, mirror.workspace.store.conversations
    with mirror.opened() as (connection, ledger):
        held, traces = connection.held(), {place: len(texts) for place, texts in connection.traces().items()}
    sent = {id: each for id, each in ledger.items() if conversations is None or id in conversations}
    foreign = [each for each in held if not each.sources]
    result = Contents([], sent, len(held), len(foreign), 0, traces)
    with workspace.lock:
        refuse_while_forgetting(workspace)
        for info in stored.infos(sent):
            entries, unanalysed = mirror.entries(info.id, sent[info.id])
            outdated, vault = mirror.outdated(entries, sent[info.id]), workspace.vault(info.owner_id)
            result.unsent += unanalysed + sum(entry.message not in sent[info.id].digests for entry in entries)
            labels = {
                message.id: {span.text(message.content): span for span in message.labels or ()}
                for message in stored.read(info.id).messages
            }
            for each in sorted((h for h in held if h.conversation == info.id), key=lambda h: h.sources):
                parts = list(pieces(each.text, vault))
                plain = "\0".join(part.text for part in parts if not part.entry)
                clear = [label for id in each.sources for label in labels.get(id, {}).items() if label[0] in plain]
                result.memories.append(Seen(each, parts, clear, not outdated.isdisjoint(each.sources)))
    if conversations is None:
        result.memories += [Seen(each, [Piece(0, each.text)], [], False) for each in foreign]
    return result
