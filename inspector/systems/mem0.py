"""The adapter for Mem0. Its settings are Mem0's own configuration: `vector_store`, `history_db_path` and `embedder`."""

import os
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cached_property
from itertools import chain
from pathlib import Path
from typing import Any

from inspector.core.errors import InspectorError
from inspector.core.fields import as_lines
from inspector.core.words import Phrase
from inspector.retrieval.encoder import WIDTH
from inspector.systems import mem0_library, sqlite_files
from inspector.systems.adapter import (
    PAGE,
    WRITER,
    Complete,
    Config,
    OutgoingMessage,
    Scanning,
    StoredMemory,
    Verifiable,
    all_of,
    as_ours,
)
from inspector.systems.mem0_files import HISTORY, MESSAGES, HistoryTable, user_in
from inspector.systems.settings import existing
from inspector.systems.vectors import OURS

ENTITIES = "entities"
_BOOKKEEPING = frozenset(
    "data text_lemmatized hash created_at updated_at expiration_date user_id agent_id run_id role attributed_to".split()
)


def embedded(folder: Path) -> dict[str, Any]:
    vectors = {"path": str(folder / "qdrant"), "embedding_model_dims": WIDTH, "on_disk": True}
    return {
        "vector_store": {"provider": "qdrant", "config": vectors},
        "embedder": {"provider": OURS},
        "history_db_path": str(folder / "history.db"),
    }


@contextmanager
def connect(config: Config) -> Iterator["Mem0"]:
    mem0_library.load()
    with ExitStack() as closing:
        yield Mem0(config, closing)


class Mem0(Scanning):
    """Listing and erasing go to the stores directly, so they need neither the user's embedder nor a language model."""

    places = HISTORY, MESSAGES, ENTITIES

    def __init__(self, config: Config, closing: ExitStack) -> None:
        self._config, self._closing = config, closing
        vectors = mem0_library.vector_config(config.settings)
        self._provider, self._folder = vectors.provider, mem0_library.folder_of(vectors)
        named = config.settings.get("history_db_path")
        self._history_file = Path(named or Path(os.environ.get("MEM0_DIR") or Path.home() / ".mem0", "history.db"))
        self._history: HistoryTable | None = None
        if config.own:
            self.memory  # noqa: B018
            return
        if self._folder:
            existing(self._folder / "meta.json" if self._provider == "qdrant" else self._folder, "vector_store")
        if named:
            existing(self._history_file, "history_db_path")
        self._vectors, self._entities = mem0_library.existing_stores(vectors, config)
        for store in self._vectors, self._entities:
            closing.callback(mem0_library.close, store)
        if self._history_file.exists():
            db = sqlite_files.opened(self._history_file, read_only=config.read_only)
            closing.callback(db.close)
            self._history = HistoryTable(db)

    @cached_property
    def memory(self) -> Any:
        """Mem0's `Memory`. Its stores take the place of those that were open, as embedded Qdrant has one client."""
        self._closing.close()
        memory = mem0_library.full_memory(self._config.settings, self._history_file)
        self._closing.callback(memory.close)
        self._closing.callback(mem0_library.close, memory.vector_store)
        self._vectors, self._entities = memory.vector_store, memory.entity_store
        self._history = HistoryTable(memory.db.connection)
        return memory

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        if model:
            self.memory.llm.complete = model
        role = "assistant" if model and entry.role == "tool" else entry.role  # Mem0 shows its model no tool's message.
        sources = {"conversation": entry.conversation, "sources": [entry.message], "inferred": bool(model)}
        try:
            self.memory.add(
                {"role": role, "content": entry.text},
                user_id=entry.user,
                run_id=f"conversation-{entry.conversation}",
                metadata=sources | {"writer": WRITER},
                infer=bool(model),
            )
        except Exception as error:
            raise error.__cause__ if isinstance(error.__cause__, InspectorError) else error from None

    def search(self, user: str, query: str, limit: int = 10) -> list[StoredMemory]:
        found = self.memory.search(query, filters=_scope(user), top_k=limit)["results"] if query.strip() else []
        return [_memory(each["id"], self._vectors.get(each["id"]).payload) for each in found]

    def scan(self) -> Iterator[StoredMemory]:
        user_of = {}
        for id, point in self._points(self._vectors):
            user_of[id] = user_in(point)
            yield _memory(id, point)
        for id, entity in self._points(self._entities):
            links = tuple(entity.get("linked_memory_ids") or ())
            yield StoredMemory(id, entity.get("data", ""), user=user_in(entity), place=ENTITIES, links=links)
        if self._history:
            yield from chain(self._history.changes(user_of), self._history.messages())

    def _points(self, store: Any) -> Iterator[tuple[str, dict[str, Any]]]:
        from mem0.memory.main import _vector_store_list_rows

        if store is None:
            return
        if self._provider != "qdrant":
            rows = all_of(lambda most: _vector_store_list_rows(store.list(top_k=most)))
            yield from ((str(row.id), row.payload) for row in rows)
            return
        # Mem0's `list` drops the cursor that Qdrant gives with each page. Embedded, it sorts all its points for each.
        cursor, size = None, 20 * PAGE if self._folder else PAGE
        while True:
            rows, cursor = store.client.scroll(store.collection_name, limit=size, offset=cursor)
            yield from ((str(row.id), row.payload) for row in rows)
            if cursor is None:
                return

    def remove(self, items: Collection[StoredMemory]) -> None:
        """The memories go last: should this fail halfway, their history still has its user."""
        gone = {each.id for each in items if not each.place}
        doomed = {each.id for each in items if each.place == ENTITIES}
        if self._history:
            self._history.remove(items)
        for id, entity in list(self._points(self._entities)):
            if id in doomed:
                self._entities.delete(id)
            elif not gone.isdisjoint(linked := entity.get("linked_memory_ids") or ()):
                kept = [each for each in linked if each not in gone]
                self._entities.update(id, payload=entity | {"linked_memory_ids": kept})
        for id in gone:
            self._vectors.delete(id)  # `Memory.delete` would copy the text into the history once more.
        files = self._folder.glob("collection/*/storage.sqlite") if self._folder else ()
        for path in filter(Path.exists, (self._history_file, *files)):
            sqlite_files.rewrite(path)

    def verifiable(self) -> Verifiable:
        files = (*sqlite_files.with_journals(self._history_file), *filter(None, [self._folder]))
        unchecked = [
            "" if self._folder else Phrase("the vector store's own files, logs and snapshots"),
            "" if self._history else Phrase("Mem0's history file, which is not on this machine"),
        ]
        return Verifiable(files, tuple(filter(None, unchecked)))


def _scope(user: str) -> dict[str, str]:
    kind, _, id = user.partition(":")
    return {f"{kind}_id": id} if id and kind in ("agent", "run") else {"user_id": user}


def _memory(id: str, point: Mapping[str, Any]) -> StoredMemory:
    run, time = point.get("run_id") or "", point.get("created_at") or ""
    memory = StoredMemory(id, point.get("data", ""), user=user_in(point), at=run, time=time)
    if point.get("writer") == WRITER:
        return as_ours(memory, point)
    return replace(memory, notes=as_lines({key: each for key, each in point.items() if key not in _BOOKKEEPING}))
