"""An index for each owner of a workspace, which follows imports, labels and forgetting."""

import threading
from collections.abc import Callable, Sequence
from typing import NamedTuple

import numpy as np

from inspector.core.errors import InspectorError, unexpected
from inspector.retrieval.encoder import MODEL, WIDTH, Embed, Remembering, Vectors, load_encoder
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Passage
from inspector.store.vectors import VectorTable
from inspector.workspace import Workspace

_MESSAGES_AT_ONCE = 32
_PARTS_AT_ONCE = 200
_SECONDS_BETWEEN_LOOKS = 1.0


class _Marks(NamedTuple):
    """How far the messages, the label events and the new vectors had got."""

    message: int = 0
    event: int = 0
    embedded: int = 0


class Indexer:
    """It loads no model, and its indexes rank by words alone, until `catch_up` is called or `start` has it called.

    `waiting` counts the messages that have no vector yet, and `problem` is a sentence if that work has failed.
    """

    def __init__(self, workspace: Workspace) -> None:
        self.waiting = 0
        self.problem = ""
        self._workspace = workspace
        self._table = VectorTable(workspace.store.db, MODEL)
        self._encoder: Embed | None = None
        self._remembering: Embed | None = None
        self._reloads = workspace.revision[0]
        self._indexes: dict[int, tuple[_Marks, Index]] = {}
        self._embedded: list[int] = []
        self._stopped = threading.Event()
        self._thread: threading.Thread | None = None

    def index(self, owner_id: int) -> Index:
        """The owner's messages as they are now. A passage's id is its message's."""
        while True:
            with self._workspace.lock:
                reloads, now = self._look()
                then, index = self._indexes.get(owner_id) or (_Marks(), Index((), self._embed))
                if now == then:
                    return index
                ids = self._table.changed(owner_id, then.message, then.event, self._embedded[then.embedded :])
                passages, vectors = self._read(ids)
            if passages:
                index = index.updated(passages, vectors)
            with self._workspace.lock:
                if self._look()[0] == reloads:  # Else something was forgotten meanwhile.
                    self._indexes[owner_id] = now, index
                    return index

    def catch_up(self, advance: Callable[[int], object] = lambda done: None) -> None:
        """Load the encoder and give every message a vector, the newest first."""
        self._encoder = encoder = load_encoder()
        with self._workspace.lock:
            missing = [] if self._stopped.is_set() else self._table.missing()
        while missing and not self._stopped.is_set():
            self.waiting = len(missing)
            with self._workspace.lock:
                (reloads, _), (passages, _) = self._look(), self._read(missing[-_MESSAGES_AT_ONCE:])
            vectors = encoder([passage.said for passage in passages]).astype("<f2")
            with self._workspace.lock:
                if self._look()[0] != reloads:  # A text may have been cut meanwhile.
                    continue
                ids = [passage.id for passage in passages]
                if ids:
                    self._table.save(ids, [vector.tobytes() for vector in vectors])
                self._embedded += ids
            del missing[-_MESSAGES_AT_ONCE:]
            advance(len(ids))
        self.waiting = 0

    def start(self, use_model: Callable[[], bool]) -> None:
        """Until `stop`, drop what is forgotten, and compute vectors in the background whenever `use_model` says so."""
        self._thread = threading.Thread(target=self._run, args=(use_model,), name="indexer", daemon=True)
        self._thread.start()

    def stop(self) -> None:
        self._stopped.set()
        if self._thread and self._encoder:  # A download cannot be interrupted, and touches no workspace.
            self._thread.join()
        with self._workspace.lock:
            self._indexes.clear()

    def _run(self, use_model: Callable[[], bool]) -> None:
        done = None
        while not self._stopped.wait(_SECONDS_BETWEEN_LOOKS):
            try:
                with self._workspace.lock:
                    if self._stopped.is_set():
                        return
                    reloads, now = self._look()
                if done != (reloads, now.message) and use_model():
                    done, self.problem = (reloads, now.message), ""
                    self.catch_up()
            except InspectorError as error:
                self.problem = error.sentence
            except Exception as error:
                self.problem = unexpected(error)

    def _look(self) -> tuple[int, _Marks]:
        """Under the lock. After a forgetting, everything in memory is dropped."""
        reloads, event = self._workspace.revision
        if reloads != self._reloads:
            self._reloads, self._remembering = reloads, None
            self._indexes.clear()
            self._embedded.clear()
        return reloads, _Marks(self._table.last_message(), event, len(self._embedded))

    def _read(self, ids: Sequence[int]) -> tuple[list[Passage], Vectors]:
        rows = self._table.rows(ids)
        passages = [
            Passage(id, text, speaker, time, home, id, tuple(nodes or ()))
            for id, text, speaker, time, home, nodes, _ in rows
        ]
        packed = b"".join(row[6] or bytes(2 * WIDTH) for row in rows)
        return passages, np.frombuffer(packed, "<f2").reshape(-1, WIDTH)

    def _embed(self, texts: Sequence[str]) -> Vectors:
        """For questions and partly allowed messages. Those beyond the limit get their vectors at later calls."""
        if not self._encoder:
            return np.zeros((len(texts), WIDTH), np.float16)
        self._remembering = embed = self._remembering or Remembering(self._encoder, _PARTS_AT_ONCE)
        return embed(texts)
