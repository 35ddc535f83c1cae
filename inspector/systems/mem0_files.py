"""The SQL for Mem0's history file. Mem0 has no call that lists or removes its history or its saved messages."""

import re
import sqlite3
from collections.abc import Collection, Iterator, Mapping
from typing import Any
from urllib.parse import unquote

from inspector.systems import sqlite_files
from inspector.systems.adapter import NOBODY, StoredMemory

HISTORY, MESSAGES = "history", "saved messages"


def user_in(scope: Mapping[str, Any]) -> str:
    """Mem0 files a memory under a user, or else under an agent or a run."""
    kinds = {"user_id": "", "agent_id": "agent:", "run_id": "run:"}
    return next((f"{prefix}{scope[key]}" for key, prefix in kinds.items() if scope.get(key)), NOBODY)


def _joined(*texts: str | None) -> str:
    return "\n".join(filter(None, texts))


class HistoryTable:
    """An older Mem0's file has no table of messages."""

    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def changes(self, user_of: Mapping[str, str]) -> Iterator[StoredMemory]:
        """A row names no user, so it is that of its memory, or nobody's once that is deleted."""
        rows = self._rows("history", "id, memory_id, old_memory, new_memory, actor_id")
        for id, memory, old, new, actor in rows:
            user = user_of.get(memory, NOBODY)
            yield StoredMemory(id, _joined(old, new), notes=actor or "", user=user, place=HISTORY, links=(memory,))

    def messages(self) -> Iterator[StoredMemory]:
        for id, scope, content, name in self._rows("messages", "id, session_scope, content, name"):
            ids = {key: unquote(value) for key, value in re.findall(r"([^&=]+)=([^&]*)", scope or "")}
            ours = re.fullmatch(r"conversation-([0-9]+)", run := ids.get("run_id", ""))
            conversation = int(ours[1]) if ours else 0
            yield StoredMemory(
                id, content or "", conversation, notes=name or "", user=user_in(ids), place=MESSAGES, at=run
            )

    def _rows(self, table: str, columns: str) -> list[Any]:
        there = table in sqlite_files.tables(self._db)
        return self._db.execute(f"SELECT {columns} FROM {table}").fetchall() if there else []

    def remove(self, items: Collection[StoredMemory]) -> None:
        with self._db:
            self._db.execute("BEGIN IMMEDIATE")
            for table, place in ("history", HISTORY), ("messages", MESSAGES):
                if ids := [(each.id,) for each in items if each.place == place]:
                    self._db.executemany(f"DELETE FROM {table} WHERE id = ?", ids)
