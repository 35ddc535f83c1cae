"""A search index for each owner of a workspace, which follows imports, labels and forgetting."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from inspector.core.progress import Progress, interruptible, silent
from inspector.retrieval.encoder import WIDTH, Embed, Remembering, Vectors, load_encoder
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Passage
from inspector.workspace import Workspace

_MESSAGES_AT_ONCE = 32
_TEXTS_AT_ONCE = 500


class _Marks(NamedTuple):
    """How far the messages, the label events and the new vectors had got."""

    message: int = 0
    event: int = 0
    embedded: int = 0


@dataclass
class _Indexes:
    """`embedded` lists the messages that were given a vector. Without an `encoder`, search goes by words alone."""

    by_owner: dict[int, tuple[_Marks, Index]] = field(default_factory=dict)
    embedded: list[int] = field(default_factory=list)
    encoder: Embed | None = None

    def embed(self, texts: Sequence[str]) -> Vectors:
        """For questions and parts of messages. Those beyond the limit get their vectors at later calls."""
        return self.encoder(texts) if self.encoder else np.zeros((len(texts), WIDTH), np.float16)


def _indexes(workspace: Workspace) -> _Indexes:
    with workspace.lock:
        return workspace.cache.get("indexes", _Indexes)


def loaded_encoder(workspace: Workspace) -> Embed | None:
    """The encoder, once `embed_missing` has been called."""
    return _indexes(workspace).encoder


def index_of(workspace: Workspace, owner_id: int) -> Index:
    """The owner's messages as they are now. It ranks by meaning too once `embed_missing` has been called."""

    def updated() -> Index:
        store = workspace.store
        with workspace.lock:
            kept = _indexes(workspace)
            now = _Marks(store.vectors.last_message(), store.labels.last_event(), len(kept.embedded))
            then, index = kept.by_owner.get(owner_id) or (_Marks(), Index((), kept.embed))
            if now == then:
                return index
            ids = store.vectors.changed(owner_id, then.message, then.event, kept.embedded[then.embedded :])
            passages, vectors = _read(workspace, ids)
        index = index.updated(passages, vectors) if passages else index
        kept.by_owner[owner_id] = now, index
        return index

    return workspace.read_consistently(updated)


def embed_missing(workspace: Workspace, report: Progress = silent, among: Iterable[int] | None = None) -> None:
    """Load the encoder, and store a vector for each message (`among` these) that has none, the newest first."""
    encoder = interruptible(load_encoder)
    missing = workspace.store.vectors.missing(among)
    total = len(missing)
    while True:
        with workspace.lock:
            kept, (passages, _) = _indexes(workspace), _read(workspace, missing[-_MESSAGES_AT_ONCE:])
            kept.encoder = kept.encoder or Remembering(encoder, _TEXTS_AT_ONCE)
        if not missing:
            return
        report(1 - len(missing) / total, "Reading the messages")
        ids, vectors = [each.id for each in passages], encoder([each.meant for each in passages]).astype("<f2")
        with workspace.lock:
            if kept is _indexes(workspace):  # Else a text may have been cut meanwhile.
                if ids:
                    workspace.store.vectors.save(ids, [vector.tobytes() for vector in vectors])
                kept.embedded += ids
                del missing[-_MESSAGES_AT_ONCE:]


def _read(workspace: Workspace, ids: Sequence[int]) -> tuple[list[Passage], Vectors]:
    rows = workspace.store.vectors.rows(ids) if ids else []
    passages = [
        Passage(id, text, speaker, time, conversation, id, tuple(nodes or ()))
        for id, text, speaker, time, conversation, nodes, _ in rows
    ]
    packed = b"".join(row[6] or bytes(2 * WIDTH) for row in rows)
    return passages, np.frombuffer(packed, "<f2").reshape(-1, WIDTH)
