"""The adapter for Mem0: embedded Qdrant and SQLite in one folder, a local embedder, and no request of its own."""

import json
import logging
import os
import warnings
from collections.abc import Callable, Collection, Iterator
from contextlib import closing, contextmanager
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from inspector.core.errors import InspectorError
from inspector.core.text import fold
from inspector.retrieval.encoder import WIDTH, load_encoder
from inspector.systems.adapter import Complete, OutgoingMessage, StoredMemory
from inspector.systems.mem0_files import HistoryTable, rewrite

_ALL = 10**9
_WRITER = "memory-privacy-inspector"


class Embedder:
    """The encoder that our own retrieval uses. It loads on first use, as reading and erasing need none."""

    def __init__(self, config: object) -> None:
        self.config = config

    def embed(self, text: str, memory_action: str = "") -> list[float]:
        return self.embed_batch([text])[0]

    def embed_batch(self, texts: list[str], memory_action: str = "") -> list[list[float]]:
        vectors: list[list[float]] = load_encoder()(texts).tolist()
        return vectors


class LanguageModel:
    """Mem0's own client takes its host from the environment, where OPENROUTER_API_KEY overrides any setting."""

    complete: Complete

    def __init__(self, config: object) -> None:
        self.config = config

    def generate_response(self, messages: list[dict[str, str]], **_: object) -> str:
        return self.complete(messages)


def _memory(folder: Path) -> Any:
    # Both are read on import, when Mem0 would write ~/.mem0 and start its telemetry.
    os.environ.update(MEM0_DIR=str(folder), MEM0_TELEMETRY="False")
    logging.getLogger("mem0").setLevel(logging.CRITICAL + 1)  # Its warnings quote the text.
    warnings.filterwarnings("ignore", "Payload indexes have no effect")
    from mem0 import Memory
    from mem0.configs.base import MemoryConfig
    from mem0.embeddings.configs import EmbedderConfig
    from mem0.llms.configs import LlmConfig
    from mem0.utils import factory, spacy_models
    from mem0.vector_stores.qdrant import Qdrant

    # The first `add` would download a spaCy pipeline and install it, and a BM25 model if fastembed is there.
    spacy_models._load_failed_full = spacy_models._load_failed_lemma = not find_spec("en_core_web_sm")
    Qdrant._get_bm25_encoder = lambda self: None
    factory.EmbedderFactory.provider_to_class[_WRITER] = f"{__name__}.Embedder"
    factory.LlmFactory.register_provider(_WRITER, f"{__name__}.LanguageModel")
    vectors = {"path": str(folder / "qdrant"), "embedding_model_dims": WIDTH, "on_disk": True}
    return Memory(
        MemoryConfig(
            vector_store={"provider": "qdrant", "config": vectors},
            embedder=EmbedderConfig.model_construct(provider=_WRITER, config={}),
            llm=LlmConfig.model_construct(provider=_WRITER, config={}),
            history_db_path=str(folder / "history.db"),
            custom_instructions="Words such as <Email_1> stand for private values. Copy them exactly as they are.",
        )
    )


@contextmanager
def connect(folder: Path) -> Iterator["Mem0"]:
    with closing(_memory(folder)) as memory, closing(memory.vector_store.client):
        yield Mem0(memory, folder)


def _points(store: Any) -> dict[str, dict[str, Any]]:
    return {point.id: point.payload for point in store.list(top_k=_ALL)[0]}


def _run(conversation: int) -> str:
    return f"conversation-{conversation}"


class Mem0:
    def __init__(self, memory: Any, folder: Path) -> None:
        self.memory = memory
        self._folder = folder
        self._history = HistoryTable(memory.db.connection)

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        if model:
            self.memory.llm.complete = model
        role = "assistant" if model and entry.role == "tool" else entry.role  # Mem0 shows its model no tool's message.
        sources = {"conversation": entry.conversation, "sources": [entry.message], "inferred": bool(model)}
        try:
            self.memory.add(
                {"role": role, "content": entry.text},
                user_id=f"owner-{entry.owner}",
                run_id=_run(entry.conversation),
                metadata=sources | {"writer": _WRITER},
                infer=bool(model),
            )
        except Exception as error:
            raise error.__cause__ if isinstance(error.__cause__, InspectorError) else error from None

    def held(self) -> list[StoredMemory]:
        points = sorted(_points(self.memory.vector_store).items(), key=lambda point: point[1].get("created_at", ""))
        return [
            StoredMemory(id, point["data"], point["conversation"], tuple(point["sources"]), point["inferred"])
            if point.get("writer") == _WRITER
            else StoredMemory(
                id, point.get("data", ""), notes=json.dumps([*point.values()], ensure_ascii=False, default=str)
            )
            for id, point in points
        ]

    def traces(self) -> dict[str, list[str]]:
        entities = [entity["data"] for entity in _points(self.memory.entity_store).values()]
        return {"history": self._history.changes(), "saved messages": self._history.messages(), "entities": entities}

    def erase(self, ids: Collection[str], conversations: Collection[int], doomed: Callable[[str], bool]) -> None:
        for id in ids:
            self.memory.vector_store.delete(id)  # `Memory.delete` would copy the text into the history once more.
        live = {each.id: each.text for each in self.held()}
        entities = self.memory.entity_store
        for id, entity in _points(entities).items():
            linked = entity["linked_memory_ids"]
            kept = [each for each in linked if each in live]
            # Mem0 merges entities that are alike, so a shared one may be spelled as only the deleted memory had it.
            orphaned = kept != linked and not any(fold(entity["data"]) in fold(live[each]) for each in kept)
            if orphaned or doomed(entity["data"]):
                entities.delete(id)
            elif kept != linked:
                entities.update(id, payload=entity | {"linked_memory_ids": kept})
        self._history.erase(live, {f"run_id={_run(id)}" for id in conversations}, doomed)
        for path in self._folder / "history.db", *self._folder.rglob("*.sqlite"):
            rewrite(path)
