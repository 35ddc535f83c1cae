"""Messages as retrieval reads them, and their vectors."""

from collections.abc import Iterable, Sequence
from typing import Any

from inspector.retrieval.encoder import MODEL
from inspector.store.database import Tables, among


class VectorTable(Tables):
    def last_message(self) -> int:
        return self._db.value("SELECT max(id) FROM messages") or 0

    def missing(self, message_ids: Iterable[int] | None = None) -> list[int]:
        """Of these messages, or of all, those without a vector, the newest last."""
        known = "SELECT message_id FROM derived_vectors WHERE model = ?"
        return self._db.column(
            f"SELECT id FROM messages WHERE {among('id', message_ids)} AND id NOT IN ({known}) ORDER BY id", MODEL
        )

    def save(self, message_ids: Sequence[int], vectors: Sequence[bytes]) -> None:
        with self._db.transaction():
            self._db.run(f"DELETE FROM derived_vectors WHERE {among('message_id', message_ids)}")
            sql = "INSERT INTO derived_vectors SELECT unnest(?), ?, unnest(?)"
            self._db.run(sql, list(message_ids), MODEL, list(vectors))

    def of(self, message_ids: Iterable[int]) -> dict[int, bytes]:
        """The vectors of those of these messages that have one."""
        sql = f"SELECT message_id, vector FROM derived_vectors WHERE {among('message_id', message_ids)} AND model = ?"
        return dict(self._db.run(sql, MODEL))

    def changed(self, owner_id: int, last_message: int, last_event: int, also: Iterable[int]) -> list[int]:
        """The owner's messages that were added or labelled since, or are among `also`."""
        return self._db.column(
            f"""SELECT id FROM messages WHERE conversation_id IN (SELECT id FROM conversations WHERE owner_id = ?)
                AND (id > ? OR id IN (SELECT message_id FROM label_events WHERE id > ?) OR {among("id", also)})""",
            owner_id,
            last_message,
            last_event,
        )

    def rows(self, message_ids: Sequence[int]) -> list[tuple[Any, ...]]:
        """(id, content, speaker, time, conversation id, reflections or None, vector or None), in order."""
        wanted = among("message_id", message_ids)
        return self._db.run(
            f"""SELECT id, content, speaker, time, conversation_id, nodes, vector FROM messages
                LEFT JOIN (SELECT message_id AS id, list(DISTINCT node ORDER BY node) AS nodes FROM memory_links
                           WHERE {wanted} AND node LIKE 'r%' GROUP BY ALL) USING (id)
                LEFT JOIN (SELECT message_id AS id, vector FROM derived_vectors WHERE {wanted} AND model = ?) USING (id)
                WHERE {among("id", message_ids)} ORDER BY id""",
            MODEL,
        )
