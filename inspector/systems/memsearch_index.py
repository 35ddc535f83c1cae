"""MemSearch's index in Milvus, which holds a copy of the text of every chunk of the files."""

import asyncio
import json
import os
from collections.abc import Collection, Iterable, Mapping
from functools import cached_property
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.retrieval.encoder import WIDTH
from inspector.systems.adapter import PAGE, in_pages
from inspector.systems.isolation import environment, silence
from inspector.systems.vectors import NO_EMBEDDER, OURS, embed

Chunk = dict[str, Any]
_FIELDS = ["chunk_hash", "content", "source", "heading", "heading_level", "start_line", "end_line"]


class Embedder:
    model_name, dimension, batch_size = OURS, WIDTH, 256

    async def embed(self, texts: list[str]) -> list[list[float]]:
        return embed(texts)


class Index:
    """Listing and removing need no embedder. Indexing and searching use the one that the settings name."""

    def __init__(self, settings: Mapping[str, Any], *, read_only: bool) -> None:
        with environment(PYTHON_DOTENV_DISABLED="1"):  # It would take settings from any .env file above it.
            import pymilvus  # noqa: F401
        from memsearch.config import MilvusConfig
        from memsearch.store import MilvusStore

        silence("memsearch", "milvus_lite", "pymilvus", "pymilvus.milvus_client", "grpc")
        # Milvus Lite is a server on this machine, and gRPC would reach even that through the user's proxy.
        direct = (os.environ.get("no_grpc_proxy") or os.environ.get("no_proxy", "")).split(",")  # noqa: SIM112
        os.environ["no_grpc_proxy"] = ",".join(filter(None, dict.fromkeys([*direct, "127.0.0.1"])))  # noqa: SIM112
        self._settings, self._milvus = settings, MilvusConfig(**settings.get("milvus", {}))
        self._store: Any = None
        uri = self._milvus.uri
        self.folder = None if uri.startswith(("http", "tcp", "unix:")) else Path(uri).expanduser()
        try:
            self._store = MilvusStore(uri, token=self._milvus.token, collection=self._milvus.collection, dimension=None)
        except RuntimeError:  # A running `memsearch watch` locks Milvus Lite, and the files can still be read.
            if not (read_only and self.folder):
                raise
        self.provider: str = settings.get("embedding", {}).get("provider", "")
        self._name, self._draft = self._milvus.collection, f"{self._milvus.collection}_rewritten"

    def close(self) -> None:
        if self._store:
            self._store.close()

    @property
    def exists(self) -> bool:
        return bool(self._store and self._store._collection_exists)

    def require_embedder(self) -> None:
        if not self.provider:
            raise InputError(NO_EMBEDDER)

    @cached_property
    def _engine(self) -> Any:
        from memsearch import MemSearch, embeddings

        self.require_embedder()
        embeddings._PROVIDERS[OURS] = __name__, "Embedder"
        given = {f"embedding_{name}": value for name, value in self._settings["embedding"].items() if value}
        self.close()
        engine = MemSearch(milvus_uri=self._milvus.uri, milvus_token=self._milvus.token, collection=self._name, **given)
        self._store = engine.store
        return engine

    def chunks(self, fields: Iterable[str] = _FIELDS) -> list[Chunk]:
        if not self.exists:
            return []
        if self.folder:  # Milvus Lite gives everything at once, and a server at most 16,384 rows.
            return list(self._store._client.query(self._name, 'chunk_hash != ""', list(fields)))
        pages = self._store._client.query_iterator(self._name, PAGE, output_fields=list(fields))
        return [chunk for page in iter(pages.next, []) for chunk in page]

    def add(self, files: Iterable[Path]) -> None:
        """Index those chunks of the files that are missing. MemSearch's `index_file` would make two calls a file."""
        from memsearch.chunker import chunk_markdown
        from memsearch.io import read_utf8_text_replace

        engine, sizes = self._engine, self._settings.get("chunking", {})
        known = {(each["source"], each["content"]) for each in self.chunks(["source", "content"])}
        chunks = (each for path in files for each in chunk_markdown(read_utf8_text_replace(path), str(path), **sizes))
        asyncio.run(engine._embed_and_store([each for each in chunks if (each.source, each.content) not in known]))

    def search(self, query: str, files: str, limit: int) -> list[Chunk]:
        """As `MemSearch.search` does it, whose own filter would take "owner-1" to cover "owner-10" too."""
        [vector] = asyncio.run(self._engine._embedder.embed([query]))
        wanted = f"source like {json.dumps(files + '%', ensure_ascii=False)}"
        return (
            list(self._store.search(vector, query_text=query, top_k=limit, filter_expr=wanted)) if self.exists else []
        )

    def remove(self, hashes: Collection[str]) -> None:
        """Milvus Lite only marks a row as deleted and cannot be told to compact, so the rest is copied afresh."""
        client = self._store._client
        if self.exists:
            self._store.delete_by_hashes(list(hashes))
        if not self.folder or client is None:
            return
        if self.exists:
            self._copy_to_draft()
            client.drop_collection(self._name)
        if client.has_collection(self._draft):  # Also after a crash between these two steps.
            client.rename_collection(self._draft, self._name)
            self._store._ensure_collection(create_if_missing=False)

    def _copy_to_draft(self) -> None:
        from memsearch.store import MilvusStore

        client, rows = self._store._client, self.chunks([*_FIELDS, "embedding"])
        described = client.describe_collection(self._name)
        [width] = (int(each["params"]["dim"]) for each in described["fields"] if each["name"] == "embedding")
        client.drop_collection(self._draft)
        draft = MilvusStore(
            self._milvus.uri, collection=self._draft, dimension=width, description=described.get("description", "")
        )
        draft._ensure_collection_for_write()
        for some in in_pages(rows, PAGE):
            draft.upsert([dict(row) for row in some])
        client.flush(self._draft)
        draft._client.close()  # The store's own `close` would stop the server that both share.
