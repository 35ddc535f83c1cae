"""The DuckDB file: opening, migrating, transactions and erasure."""

import json
import os
import threading
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import UTC, datetime
from pathlib import Path
from typing import Any

import duckdb

from inspector.core.errors import InputError, WorkspaceError, WorkspaceInUseError
from inspector.core.text import well_formed
from inspector.core.words import Phrase
from inspector.store.migrations import MIGRATIONS

FILE_NAME = "workspace.duckdb"
# DuckDB would otherwise download extensions, and spill large queries, private text included, into files.
_CONFIG: dict[str, Any] = {
    "autoinstall_known_extensions": False,
    "autoload_known_extensions": False,
    "temp_directory": "",
}
_BATCH = 20_000
# A wrong checksum is a plain duckdb.Error, which only its words tell apart.
_DAMAGE = (duckdb.IOException, duckdb.FatalException, duckdb.SerializationException)


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def among(column: str, ids: Iterable[int] | None) -> str:
    """A condition on whole numbers, which None leaves out. The range lets DuckDB skip most of a table."""
    if ids is None:
        return "true"
    numbers = sorted(set(map(int, ids)))
    if not numbers:
        return "false"
    span = f"{column} BETWEEN {numbers[0]} AND {numbers[-1]}"
    if numbers[-1] - numbers[0] == len(numbers) - 1:
        return span
    return f"{span} AND {column} IN (SELECT unnest('{numbers}'::BIGINT[]))"


TEXTS = """(SELECT unnest(from_json(?, '["TEXT"]')))"""
"""A subquery for a parameter that is a JSON list of strings: binding a long Python list is far slower."""


class Database:
    """One connection, shared by threads under `lock`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.path = folder / FILE_NAME
        self.lock = threading.RLock()
        self._depth = 0
        self._shapes: dict[str, str] = {}
        self._last_ids: dict[str, int] = {}
        if (shown := well_formed(str(folder.absolute()))) != str(folder.absolute()):
            raise WorkspaceError(
                Phrase("{folder}: the folder's name is not UTF-8; rename it, or use another --workspace.", folder=shown)
            )
        try:
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        except OSError as error:
            raise WorkspaceError(
                Phrase("{folder}: {why}; choose another folder with --workspace.", folder=folder, why=error.strerror)
            ) from None
        with self._explained():
            self._db = self._connect()
        try:
            self._discard_copy()
            self._migrate()
        except BaseException:
            self.close()
            raise

    def _connect(self) -> duckdb.DuckDBPyConnection:
        db = duckdb.connect(self.path, config=_CONFIG)
        self.path.chmod(0o600)
        db.execute("SET enable_progress_bar = false")
        return db

    def _migrate(self) -> None:
        with self.transaction():
            self.run("CREATE TABLE IF NOT EXISTS migrations (number INTEGER NOT NULL, applied_at TEXT NOT NULL)")
            done = self.value("SELECT count(*) FROM migrations")
            if done > len(MIGRATIONS):
                raise WorkspaceError(
                    Phrase("{path} was written by a newer version; upgrade the inspector to open it.", path=self.path)
                )
            for number, migration in enumerate(MIGRATIONS[done:], done + 1):
                with self._explained():
                    migration(self._db)
                self.run("INSERT INTO migrations VALUES (?, ?)", number, now())

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """DuckDB's own messages can quote stored text, so none is passed on."""
        try:
            yield
        except (duckdb.Error, OSError) as error:
            said, kind = str(error).lower(), WorkspaceError
            if "conflicting lock" in said or "could not set lock" in said or "another process" in said:
                kind = WorkspaceInUseError
                advice = (
                    "{path} is open in another program; "
                    "stop the server or do this in its page, or use another --workspace."
                )
            elif any(sign in said for sign in ("no space left", "quota exceeded", "file too large")):
                advice = "{path} cannot grow, so the last change was not saved; free some disk space and start again."
            elif "permission denied" in said or "read-only" in said:
                advice = "{path} cannot be written; check its permissions, or use another --workspace."
            elif "newer version" in said:
                advice = "{path} was written by a newer DuckDB; upgrade the inspector to open it."
            elif "cannot encode str as utf-8" in said:
                raise InputError("A name or text is not UTF-8; check the encoding of your terminal or file.") from None
            elif isinstance(error, duckdb.OutOfMemoryException):
                advice = "{path} ran out of memory, and nothing was saved; close other programs, or load less at once."
            elif isinstance(error, _DAMAGE) or said.startswith("corrupt database"):
                advice = (
                    "{path} is damaged or unreadable and was left as it is; "
                    "restore a backup, or use another --workspace."
                )
            elif isinstance(error, duckdb.CatalogException):
                advice = "{path} has other tables than a workspace and was left as it is; use another --workspace."
            else:
                advice = "{path} refused a change ({error}), and nothing was saved; try again."
            raise kind(Phrase(advice, path=self.path, error=type(error).__name__)) from None

    def run(self, sql: str, *parameters: object) -> list[tuple[Any, ...]]:
        with self.lock, self._explained():
            return self._db.execute(sql, parameters).fetchall()

    def column(self, sql: str, *parameters: object) -> list[Any]:
        return [row[0] for row in self.run(sql, *parameters)]

    def value(self, sql: str, *parameters: object) -> Any:
        return next(iter(self.column(sql, *parameters)), None)

    def insert(self, table: str, rows: Sequence[dict[str, Any]]) -> None:
        """Rows travel as one JSON text, which is hundreds of times faster than `executemany`."""
        if rows and table not in self._shapes:
            self._shapes[table] = json.dumps([{name: type for name, type, *_ in self.run(f"DESCRIBE {table}")}])
        for first in range(0, len(rows), _BATCH):
            self.run(
                f"""INSERT INTO {table} SELECT unnest(row)
                    FROM (SELECT unnest(from_json_strict(?, '{self._shapes[table]}')) AS row)""",
                json.dumps(rows[first : first + _BATCH], ensure_ascii=False),
            )

    def setting(self, name: str) -> Any:
        return json.loads(self.value("SELECT value FROM settings WHERE name = ?", name) or "null")

    def set_setting(self, name: str, value: object) -> None:
        with self.transaction():
            if not self.value("UPDATE settings SET value = ? WHERE name = ?", json.dumps(value), name):
                self.run("INSERT INTO settings VALUES (?, ?)", name, json.dumps(value))

    def ids(self, series: str, count: int = 1) -> range:
        """New ids. None is given twice, even after its row was forgotten."""
        with self.transaction():
            last = self.last_id(series)
            self.set_setting(f"last {series}", last + count)
            self._last_ids[series] = last + count
        return range(last + 1, last + count + 1)

    def last_id(self, series: str) -> int:
        """Kept in memory, as each request to the proxy asks for one, and a statement takes a millisecond."""
        with self.lock:
            if series not in self._last_ids:
                self._last_ids[series] = self.setting(f"last {series}") or 0
            return self._last_ids[series]

    @contextmanager
    def transaction(self, *, keep: bool = True) -> Iterator[None]:
        """All or nothing; an inner one joins the outer. With `keep=False` it is a trial that is always rolled back."""
        with self.lock:
            if self._depth:
                assert keep, "a trial cannot run inside a transaction"
                yield
                return
            self.run("BEGIN")
            self._depth, before = 1, dict(self._last_ids)
            try:
                yield
                self.run("COMMIT" if keep else "ROLLBACK")
                before = self._last_ids if keep else before
            except BaseException:
                with suppress(duckdb.Error):
                    self._db.execute("ROLLBACK")
                raise
            finally:
                self._depth, self._last_ids = 0, before

    def copy_to(self, path: Path) -> None:
        """Write the live rows, and nothing else, to a new file."""
        with self.lock:
            name = self.value("SELECT current_database()")
            quoted = str(path).replace("'", "''")
            self.run(f"ATTACH '{quoted}' AS fresh")
            try:
                self.run(f'COPY FROM DATABASE "{name}" TO fresh')
            finally:
                self.run("DETACH fresh")
            path.chmod(0o600)

    def erase(self, while_closed: Callable[[], object] = lambda: None) -> None:
        """Get rid of deleted bytes. DuckDB keeps them in free blocks and its WAL, so the file is replaced by a copy.

        Only `while_closed` may read the file itself: at any other time, closing it would let go of DuckDB's lock.
        """
        with self.lock, self._explained():
            self._discard_copy()
            # With the WAL folded in first, a crash cannot leave it to be replayed onto the new file.
            self.run("CHECKPOINT")
            self.copy_to(self._copy)
            with self._copy.open("rb+") as file:
                os.fsync(file.fileno())
            with self.closed():
                self._copy.replace(self.path)
                while_closed()

    @contextmanager
    def closed(self) -> Iterator[None]:
        """For replacing the file, by one of this version's format."""
        with self.lock, self._explained():
            self._db.close()
            try:
                yield
            finally:
                self._db, self._last_ids = self._connect(), {}

    def is_fresh(self) -> bool:
        """Whether nothing has been written since `erase`, so that no deleted row can be in a file."""
        free = self.value("SELECT free_blocks FROM pragma_database_size() WHERE database_name = current_database()")
        return not free and not any(path.stat().st_size for path in self.folder.glob("*.wal"))

    @property
    def _copy(self) -> Path:
        return self.folder / "erasing.duckdb"

    def _discard_copy(self) -> None:
        for leftover in self.folder.glob(f"{self._copy.name}*"):
            leftover.unlink()

    def close(self) -> None:
        with self.lock:
            self._db.close()


class Tables:
    """The statements on one group of tables."""

    def __init__(self, db: Database) -> None:
        self._db = db
