"""Opening a LangGraph store in SQLite or PostgreSQL."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, closing, contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.retrieval.encoder import WIDTH
from inspector.systems import sqlite_files
from inspector.systems.adapter import Config, Verifiable
from inspector.systems.settings import existing
from inspector.systems.vectors import embed

_CONNECT_SECONDS = 5
_NO_STORE = "That database holds no LangGraph store; check the configuration."
_THREADS = Phrase("the threads that LangGraph's checkpointer keeps in the same database")


@dataclass
class OpenStore:
    """`store` is a `BaseStore`, which may be still without `tables`. `compact` erases the bytes of deleted items."""

    store: Any
    verifiable: Verifiable
    tables: bool = True
    compact: Callable[[], object] = lambda: None


def opened(config: Config) -> AbstractContextManager[OpenStore]:
    if ("path" in config.settings) == ("url" in config.settings):
        raise InputError("The configuration needs either path, for a SQLite file, or url, for PostgreSQL; give one.")
    return _sqlite(config) if "path" in config.settings else _postgres(config)


@contextmanager
def _sqlite(config: Config) -> Iterator[OpenStore]:
    from langgraph.store.sqlite import SqliteStore

    path = Path(config.settings["path"])
    if not config.own:
        existing(path, "path")
    with closing(sqlite_files.opened(path, read_only=config.read_only, create=config.own)) as db:
        db.execute("PRAGMA foreign_keys = ON")  # Without this, the store's `delete` leaves an item's vectors.
        store = SqliteStore(db)
        if config.own:
            # With an index, `setup` loads sqlite-vec for one function, and many a Python cannot load extensions.
            store.setup()
            db.executescript("".join(store.VECTOR_MIGRATIONS))
            db.create_function("vec_distance_cosine", 2, _cosine_distance, deterministic=True)
            store = SqliteStore(db, index={"dims": WIDTH, "embed": embed})
        store.is_setup = True  # Its first call would otherwise migrate the user's file.
        if "store" not in (tables := sqlite_files.tables(db)):
            raise InputError(_NO_STORE)
        verifiable = Verifiable(sqlite_files.with_journals(path), (_THREADS,) * ("checkpoints" in tables))
        yield OpenStore(store, verifiable, compact=partial(sqlite_files.rewrite, path))


def _cosine_distance(first: bytes, second: bytes) -> float:
    """Our vectors have unit length."""
    return 1 - float(np.frombuffer(first, np.float32) @ np.frombuffer(second, np.float32))


@contextmanager
def _postgres(config: Config) -> Iterator[OpenStore]:
    import psycopg
    from langgraph.store.postgres import PostgresStore
    from psycopg.rows import dict_row

    address, password = config.settings["url"], config.settings.get("password")
    with psycopg.connect(
        address, password=password, autocommit=True, row_factory=dict_row, connect_timeout=_CONNECT_SECONDS
    ) as db:
        db.execute("SET statement_timeout = '60s'")
        if config.read_only:
            db.execute("SET default_transaction_read_only = on")
        [has] = db.execute("SELECT to_regclass('store') AS store, to_regclass('checkpoints') AS threads")
        if config.read_only and not has["store"]:
            raise InputError(_NO_STORE)
        unchecked = Phrase("PostgreSQL's own files, write-ahead log, replicas and backups")
        verifiable = Verifiable((), (unchecked, _THREADS) if has["threads"] else (unchecked,))
        yield OpenStore(PostgresStore(db), verifiable, bool(has["store"]))
