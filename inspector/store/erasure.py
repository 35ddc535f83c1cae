"""The only statements that remove or rewrite stored text."""

import json
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from typing import Any

from inspector.core.conversation import Message
from inspector.core.cutting import MARK
from inspector.core.fields import Change, map_strings, strings
from inspector.core.matcher import searchable, sieves
from inspector.store.database import TEXTS, Tables, among

# Forgetting finds its way by column names, so that a new table cannot be overlooked. Apart from messages and the
# vault, a column that can hold a user's words has one of these names, or ends in one after an underscore.
_FREE_TEXT = "(.*_)?(name|title|uuid|extra|author|text)"
_NAME = "(.*_)?(name|author)"
_EMPTY_VAULT = "UPDATE vault SET value = NULL, folded = NULL, escaped = NULL, detected = NULL, type = ''"
_JSON = {"extra"}


def _of_owner(owner_id: int, column: str = "conversation_id") -> str:
    """A condition on a column of conversations' ids. The owner 0 is everybody."""
    return f"{column} IN (SELECT id FROM conversations WHERE owner_id = {int(owner_id)})" if owner_id else "true"


class Erasure(Tables):
    def columns(self, pattern: str) -> list[tuple[str, str]]:
        """The table and the name of each column whose name matches."""
        return self._db.run(
            """SELECT table_name, column_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_oid, table_name)
               WHERE table_name <> 'settings' AND regexp_full_match(column_name, ?) ORDER BY ALL""",
            pattern,
        )

    def with_digests(self, digests: Iterable[str]) -> list[int]:
        return self._db.column(
            f"SELECT id FROM messages WHERE digest IN {TEXTS} ORDER BY id", json.dumps(list(digests))
        )

    def delete_messages(self, ids: Sequence[int]) -> None:
        """With them goes every row that has their `message_id`, and any conversation that is left empty."""
        if not ids:
            return
        self._db.run(f"DELETE FROM messages WHERE {among('id', ids)}")
        for table, _ in self.columns("message_id"):
            self._db.run(f"DELETE FROM {table} WHERE {among('message_id', ids)}")
        self._db.run("DELETE FROM conversations WHERE id NOT IN (SELECT conversation_id FROM messages)")

    def rewrite_messages(self, messages: Sequence[Message]) -> None:
        """Their rows in tables named derived_* go, to be worked out again from the new text."""
        if not messages:
            return
        for table, _ in self.columns("message_id"):
            if table.startswith("derived_"):
                self._db.run(f"DELETE FROM {table} WHERE {among('message_id', (m.id for m in messages))}")
        rows = [
            {
                "id": m.id,
                "content": m.content,
                "folded": searchable(m.content),
                "speaker": m.speaker,
                "audience": m.audience,
            }
            for m in messages
        ]
        shape = '[{"id": "BIGINT", "content": "TEXT", "folded": "TEXT", "speaker": "TEXT", "audience": "TEXT[]"}]'
        self._db.run(
            f"""UPDATE messages
                SET content = row.content, folded = row.folded, speaker = row.speaker, audience = row.audience
                FROM (SELECT unnest(from_json(?, '{shape}')) AS row) WHERE messages.id = row.id""",
            json.dumps(rows, ensure_ascii=False),
        )

    def retitle(self, conversation_id: int, title: str) -> None:
        self._db.run("UPDATE conversations SET title = ? WHERE id = ?", title, conversation_id)

    def orphans(self) -> int:
        """How many rows point to a message that is not there."""
        lost = "message_id NOT IN (SELECT id FROM messages)"
        return sum(
            self._db.value(f"SELECT count(*) FROM {table} WHERE {lost}") for table, _ in self.columns("message_id")
        )

    def _free_text_columns(self, owner_id: int) -> Iterator[tuple[str, str, str]]:
        """The table, the column and the condition on the rows that are this owner's. The owner 0 is everybody."""
        of_messages = f"message_id IN (SELECT id FROM messages WHERE {_of_owner(owner_id)})"
        theirs = {table: of_messages for table, _ in self.columns("message_id")}
        theirs |= {"conversations": _of_owner(owner_id, "id"), "owners": f"id = {int(owner_id)}"}
        theirs["exchanges"] = f"owner_id = {int(owner_id)}"
        for table, column in self.columns(_FREE_TEXT):
            if not owner_id:
                yield table, column, "true"
            elif table in theirs and column != "author":  # An annotator is in nobody's memory.
                yield table, column, theirs[table]

    def _distinct(self, table: str, column: str, where: str) -> list[str]:
        return self._db.column(f"SELECT DISTINCT {column} FROM {table} WHERE {where} AND {column} IS NOT NULL")

    def free_text(self, owner_id: int = 0) -> list[str]:
        """Every distinct text outside messages' contents and the vault."""
        texts = self.names(owner_id)
        for table, column, where in self._free_text_columns(owner_id):
            for text in self._distinct(table, column, where):
                texts += strings(json.loads(text)) if column in _JSON else [text]
        return list(dict.fromkeys(texts))

    def extra_texts(self, conversation_id: int) -> list[str]:
        return strings(
            json.loads(self._db.value("SELECT extra FROM conversations WHERE id = ?", conversation_id) or "{}")
        )

    def names(self, owner_id: int = 0) -> list[str]:
        """Everybody who speaks or is present."""
        theirs = f"FROM messages WHERE {_of_owner(owner_id)}"
        return self._db.column(f"SELECT speaker {theirs} UNION SELECT unnest(audience) {theirs} ORDER BY 1")

    def naming(self, names: Sequence[str], owner_id: int = 0) -> list[int]:
        """The messages at which one of these people speaks or is present."""
        sql = f"""SELECT id FROM messages WHERE {_of_owner(owner_id)}
                  AND (list_contains($1, speaker) OR list_has_any(audience, $1)) ORDER BY id"""
        return self._db.column(sql, list(names)) if names else []

    def scrub(self, change: Change, rename: Change, fields: Callable[[Any], Any], owner_id: int = 0) -> None:
        """Rewrite all text outside messages and the vault: names by `rename`, a file's other fields by `fields`."""
        for table, column, where in self._free_text_columns(owner_id):
            is_name = re.fullmatch(_NAME, column) or table == "rule_words"
            self._scrub(table, column, where, fields if column in _JSON else rename if is_name else change)

    def scrub_around(self, conversation_ids: Iterable[int], change: Change) -> None:
        """Rewrite what may quote these conversations: their titles, other fields, comments and verdicts."""
        ids = list(conversation_ids)
        self._scrub("conversations", "title", among("id", ids), change)
        self._scrub("conversations", "extra", among("id", ids), lambda extra: map_strings(extra, change))
        messages = f"SELECT id FROM messages WHERE {among('conversation_id', ids)}"
        for table in "notes", "verdict_quotes":
            self._scrub(table, "text", f"message_id IN ({messages})", change)

    def _scrub(self, table: str, column: str, where: str, change: Callable[[Any], Any]) -> None:
        for old in self._distinct(table, column, where):
            value = json.loads(old) if column in _JSON else old
            if (new := change(value)) != value:
                new = json.dumps(new, ensure_ascii=False) if column in _JSON else new
                self._db.run(f"UPDATE {table} SET {column} = ? WHERE {where} AND {column} = ?", new, old)

    def vault_values(
        self, may_hold: Iterable[str] | None = None, owner_ids: Iterable[int] | None = None
    ) -> list[tuple[int, str]]:
        """(owner id, value) for all values, or for those in which the matcher may find one of these."""
        where = among("owner_id", owner_ids)
        sql = f"SELECT DISTINCT owner_id, value FROM vault WHERE {where} AND regexp_matches(folded, ?) ORDER BY ALL"
        patterns = [""] if may_hold is None else sieves(may_hold)
        return list(dict.fromkeys(row for pattern in patterns for row in self._db.run(sql, pattern)))

    def contents(self, owner_id: int = 0) -> list[str]:
        return self._db.column(f"SELECT content FROM messages WHERE {_of_owner(owner_id)} ORDER BY id")

    def empty_vault(self, owner_id: int, values: Iterable[str]) -> int:
        """The numbers stay, so that they are never issued again."""
        emptied: int = self._db.value(
            f"{_EMPTY_VAULT} WHERE owner_id = ? AND value IN {TEXTS}", owner_id, json.dumps(list(values))
        )
        return emptied

    def erase_owners(self, forgotten: Iterable[int], touched: Iterable[int]) -> None:
        """The `forgotten` owners lose their name, values and traffic, and so do those `touched` who have nothing left.

        Their rows stay, so that an owner who comes back is never given a placeholder's number a second time.
        """
        busy = "SELECT owner_id FROM conversations UNION SELECT owner_id FROM vault WHERE detected IS NOT NULL"
        ids = [*forgotten, *self._db.column(f"SELECT id FROM owners WHERE {among('id', touched)} EXCEPT ({busy})")]
        self._db.run(f"{_EMPTY_VAULT} WHERE {among('owner_id', ids)}")
        for table in "exchanges", "reply_notes":
            self._db.run(f"DELETE FROM {table} WHERE {among('owner_id', ids)}")
        self._db.run(f"UPDATE owners SET name = ? WHERE {among('id', ids)}", MARK)
