"""Mem0's own objects, made so that they report to nobody, download nothing and use only the models that we name."""

import json
import os
import warnings
from collections.abc import Mapping
from functools import cache
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from inspector.core.endpoint import ReplyError
from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.systems.adapter import KEEP_PLACEHOLDERS, UNUSABLE_REPLY, Complete, Config
from inspector.systems.isolation import environment, silence
from inspector.systems.vectors import NO_EMBEDDER, OURS, embed

_OPEN_UNCHANGED = ("qdrant", "pgvector", "faiss")


class Embedder:
    def __init__(self, config: object) -> None:
        self.config = config

    def embed(self, text: str, memory_action: str = "") -> list[float]:
        return embed([text])[0]

    def embed_batch(self, texts: list[str], memory_action: str = "") -> list[list[float]]:
        return embed(texts)


class LanguageModel:
    """Mem0's own client takes its host from the environment, where OPENROUTER_API_KEY overrides any setting."""

    complete: Complete

    def __init__(self, config: object) -> None:
        self.config = config

    def generate_response(self, messages: list[dict[str, str]], **_: object) -> str:
        """Mem0 would take a reply that it cannot parse for one without facts, and fail on a list of plain texts."""
        from mem0.memory.utils import extract_json, remove_code_blocks

        reply = remove_code_blocks(self.complete(messages))
        try:
            facts = json.loads(reply if reply[:1] + reply[-1:] == "{}" else extract_json(reply), strict=False)["memory"]
            if isinstance(facts, list):
                facts = [{"text": each} if isinstance(each, str) else each for each in facts]
                if all(isinstance(each["text"], str) for each in facts):
                    return json.dumps({"memory": facts})
        except (ValueError, LookupError, TypeError):
            pass
        raise ReplyError(UNUSABLE_REPLY)


@cache
def load() -> None:
    """Import Mem0, which would then write to ~/.mem0 and start its telemetry."""
    os.environ["MEM0_TELEMETRY"] = "False"
    silence("mem0", "psycopg")
    with TemporaryDirectory() as scratch, environment(MEM0_DIR=scratch):
        from mem0.utils import factory, spacy_models
        from mem0.vector_stores.qdrant import Qdrant
    # The first `add` would download a spaCy pipeline and install it, and a BM25 model if fastembed is there.
    spacy_models._load_failed_full = spacy_models._load_failed_lemma = not find_spec("en_core_web_sm")
    Qdrant._get_bm25_encoder = lambda self: None
    factory.EmbedderFactory.provider_to_class[OURS] = f"{__name__}.Embedder"
    factory.LlmFactory.register_provider(OURS, f"{__name__}.LanguageModel")


def vector_config(settings: Mapping[str, Any]) -> Any:
    from mem0.vector_stores.configs import VectorStoreConfig

    warnings.filterwarnings("ignore", "Payload indexes have no effect|Failed to obtain server version")
    given = settings.get("vector_store", {})
    try:
        return VectorStoreConfig(provider=given.get("provider", "qdrant"), config=dict(given.get("config") or {}))
    except (ValueError, TypeError, AttributeError):
        raise InputError(
            "Mem0 refuses the setting vector_store; give the provider and the config that your assistant uses."
        ) from None


def folder_of(vectors: Any) -> Path | None:
    """Where the vector store keeps its files, unless it is a server."""
    config = vars(vectors.config)
    served = config.get("url") or config.get("api_key") or (config.get("host") and config.get("port"))
    return Path(config["path"]) if config.get("path") and not served else None


def full_memory(settings: Mapping[str, Any], history: Path) -> Any:
    """A `Memory`, to write and search with. It makes whatever collection or table is missing."""
    from mem0 import Memory
    from mem0.configs.base import MemoryConfig
    from mem0.embeddings.configs import EmbedderConfig
    from mem0.llms.configs import LlmConfig

    embedder = settings.get("embedder", {})
    if not embedder.get("provider"):
        raise InputError(NO_EMBEDDER)
    return Memory(
        MemoryConfig.model_construct(
            vector_store=vector_config(settings),
            embedder=EmbedderConfig.model_construct(provider=embedder["provider"], config=embedder.get("config", {})),
            llm=LlmConfig.model_construct(provider=OURS, config={}),
            history_db_path=str(history),
            custom_instructions=KEEP_PLACEHOLDERS,
        )
    )


def existing_stores(vectors: Any, config: Config) -> tuple[Any, Any]:
    """The stores of the memories and of the entities (or None), opened without making a collection or an index."""
    from mem0.memory.main import _entity_collection_name
    from mem0.utils.factory import VectorStoreFactory, load_class

    provider, options = vectors.provider, vectors.config.model_dump()
    kind = load_class(VectorStoreFactory.provider_to_class[provider])
    names = options["collection_name"], _entity_collection_name(provider, options["collection_name"])
    if provider not in _OPEN_UNCHANGED:
        if config.read_only and not config.changes_allowed:
            raise InputError(
                Phrase(
                    "Mem0 cannot open {name} without writing to it; allow changes to connect it all the same.",
                    name=provider,
                )
            )
        return kind(**options), kind(**options | {"collection_name": names[1]})
    # A FAISS store saves itself as it loads a file of the older kind.
    unchanging = ("create_col", "_save") if config.read_only else ("create_col",)
    kind = type(kind.__name__, (kind,), dict.fromkeys(unchanging, lambda *_, **__: None))
    memories = kind(**options)
    try:
        there = _collections(provider, memories)
        if names[0] not in there:
            raise InputError("The vector store has no such collection; check collection_name in the configuration.")
        shared = {"client": memories.client} if provider == "qdrant" else {}
        entities = kind(**options | shared | {"collection_name": names[1]}) if names[1] in there else None
        # Mem0 takes a FAISS store that it cannot read for an empty one.
        if provider == "faiss" and any(_is_unread(each) for each in (memories, entities) if each):
            raise OSError
    except BaseException:
        close(memories)
        raise
    return memories, entities


def _collections(provider: str, store: Any) -> list[str]:
    if provider == "faiss":
        return [path.stem for path in Path(store.path).glob("*.faiss")]
    found = store.list_cols()
    return [each.name for each in found.collections] if provider == "qdrant" else list(found)


def _is_unread(store: Any) -> bool:
    return store.index is None or bool(store.index.ntotal and not store.docstore)


def close(store: Any) -> None:
    for holder in getattr(store, "client", None), getattr(store, "connection_pool", None):
        if hasattr(holder, "close") and holder:
            holder.close()
