"""The SQL for Mem0's own SQLite files. Mem0 has no call that removes history or saved messages."""

import sqlite3
from collections.abc import Callable, Collection
from contextlib import closing
from pathlib import Path


class HistoryTable:
    def __init__(self, connection: sqlite3.Connection) -> None:
        self._db = connection

    def changes(self) -> list[str]:
        return [text for _, _, text in self._changes()]

    def messages(self) -> list[str]:
        return [text for _, _, text in self._messages()]

    def _changes(self) -> list[tuple[str, str, str]]:
        return self._rows("SELECT id, memory_id, old_memory, new_memory, actor_id FROM history")

    def _messages(self) -> list[tuple[str, str, str]]:
        return self._rows("SELECT id, session_scope, content, name FROM messages")

    def _rows(self, sql: str) -> list[tuple[str, str, str]]:
        return [(id, about, "\n".join(filter(None, texts))) for id, about, *texts in self._db.execute(sql)]

    def erase(self, live: Collection[str], scopes: Collection[str], doomed: Callable[[str], bool]) -> None:
        """Keep only the history of `live` memories, and no saved message whose scope has one of these parts."""
        changes = [(id,) for id, memory, text in self._changes() if memory not in live or doomed(text)]
        messages = [
            (id,)
            for id, scope, text in self._messages()
            if any(part in scopes for part in scope.split("&")) or doomed(f"{scope}\n{text}")
        ]
        with self._db:
            self._db.executemany("DELETE FROM history WHERE id = ?", changes)
            self._db.executemany("DELETE FROM messages WHERE id = ?", messages)


def rewrite(path: Path) -> None:
    """Unless it was built to zero them, SQLite leaves deleted rows in free pages. VACUUM copies only the live ones."""
    with closing(sqlite3.connect(path)) as db:
        db.execute("PRAGMA temp_store = MEMORY")  # The copy would otherwise pass through the system's temporary folder.
        db.execute("VACUUM")
