"""The blocklist, and the only statements that remove or rewrite stored text."""

import json
import re
from collections.abc import Callable, Iterable, Sequence
from typing import Any, NamedTuple

from inspector.core.conversation import Message
from inspector.core.cutting import MARK
from inspector.core.text import fold
from inspector.store.database import TEXTS, Tables, among

# Forgetting finds its way by column names, so that a new table cannot be overlooked. Apart from messages and the
# vault, a column that can hold a user's words has one of these names, or ends in one after an underscore.
_FREE_TEXT = "(.*_)?(name|title|uuid|extra|author|text)"
_EMPTY_VAULT = "UPDATE vault SET value = NULL, folded = NULL, escaped = NULL, detected = NULL, type = ''"
_JSON = {"extra"}


class Block(NamedTuple):
    """A keyed hash of something forgotten. A value's `length` and `bucket` say where in a text it is worth trying."""

    digest: str
    kind: str
    length: int = 0
    bucket: int = 0


def map_strings(value: Any, change: Callable[[str], str]) -> Any:
    """A JSON value with `change` applied to each text and number in it, and to keys that are no field names."""
    if isinstance(value, dict):
        return {
            key if re.fullmatch("[a-z_]+", key) else change(key): map_strings(each, change)
            for key, each in value.items()
        }
    if isinstance(value, list):
        return [map_strings(each, change) for each in value]
    if isinstance(value, str | int | float) and (changed := change(str(value))) != str(value):
        return changed
    return value


def _strings(value: Any) -> list[str]:
    found: dict[str, str] = {}
    map_strings(value, lambda text: found.setdefault(text, text))
    return list(found)


class Erasure(Tables):
    def columns(self, pattern: str) -> list[tuple[str, str]]:
        """The table and the name of each column whose name matches."""
        return self._db.run(
            """SELECT table_name, column_name FROM duckdb_columns() JOIN duckdb_tables() USING (table_oid, table_name)
               WHERE table_name <> 'settings' AND regexp_full_match(column_name, ?) ORDER BY ALL""",
            pattern,
        )

    def blocks(self) -> list[Block]:
        return [Block(*row) for row in self._db.run("SELECT digest, kind, length, bucket FROM blocklist ORDER BY ALL")]

    def block(self, blocks: Iterable[Block], request: int) -> None:
        self._db.insert("blocklist", [block._asdict() | {"request": request} for block in blocks])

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
            {"id": m.id, "content": m.content, "folded": fold(m.content), "speaker": m.speaker, "audience": m.audience}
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

    def free_text(self) -> list[str]:
        """Every distinct text outside messages' contents and the vault."""
        texts = self.names()
        for table, column in self.columns(_FREE_TEXT):
            for text in self._db.column(f"SELECT DISTINCT {column} FROM {table} WHERE {column} IS NOT NULL"):
                texts += _strings(json.loads(text)) if column in _JSON else [text]
        return list(dict.fromkeys(texts))

    def extra_texts(self, conversation_id: int) -> list[str]:
        return _strings(
            json.loads(self._db.value("SELECT extra FROM conversations WHERE id = ?", conversation_id) or "{}")
        )

    def names(self) -> list[str]:
        """Everybody who speaks or is present."""
        return self._db.column("SELECT speaker FROM messages UNION SELECT unnest(audience) FROM messages ORDER BY 1")

    def naming(self, names: Sequence[str]) -> list[int]:
        """The messages at which one of these people speaks or is present."""
        sql = "SELECT id FROM messages WHERE list_contains($1, speaker) OR list_has_any(audience, $1) ORDER BY id"
        return self._db.column(sql, list(names)) if names else []

    def scrub(self, change: Callable[[str], str]) -> int:
        """Apply `change` to all the text outside messages and the vault, and say how many texts it changed."""
        return sum(self._scrub(table, column, "true", change) for table, column in self.columns(_FREE_TEXT))

    def scrub_around(self, conversation_ids: Iterable[int], change: Callable[[str], str]) -> None:
        """The same for what may quote these conversations: their titles, other fields and comments."""
        ids = list(conversation_ids)
        for column in "title", "extra":
            self._scrub("conversations", column, among("id", ids), change)
        messages = f"SELECT id FROM messages WHERE {among('conversation_id', ids)}"
        self._scrub("notes", "text", f"message_id IN ({messages})", change)

    def _scrub(self, table: str, column: str, where: str, change: Callable[[str], str]) -> int:
        changed = 0
        for old in self._db.column(f"SELECT DISTINCT {column} FROM {table} WHERE {where} AND {column} IS NOT NULL"):
            if column in _JSON:
                value = json.loads(old)
                cut = map_strings(value, change)
                new = old if cut == value else json.dumps(cut, ensure_ascii=False)
            else:
                new = change(old)
            if new != old:
                changed += 1
                self._db.run(f"UPDATE {table} SET {column} = ? WHERE {where} AND {column} = ?", new, old)
        return changed

    def vault_values(self, holding: str = "", owner_ids: Iterable[int] | None = None) -> list[tuple[int, str]]:
        """(owner id, value) for the values in which that text stands."""
        where = among("owner_id", owner_ids)
        sql = f"SELECT DISTINCT owner_id, value FROM vault WHERE {where} AND contains(folded, ?)"
        return self._db.run(sql, fold(holding))

    def contents(self, owner_id: int | None = None) -> list[str]:
        where = "true" if owner_id is None else f"owner_id = {int(owner_id)}"
        sql = f"SELECT content FROM messages WHERE conversation_id IN (SELECT id FROM conversations WHERE {where})"
        return self._db.column(f"{sql} ORDER BY id")

    def empty_vault(self, owner_id: int, values: Iterable[str]) -> int:
        """The numbers stay, so that they are never issued again."""
        emptied: int = self._db.value(
            f"{_EMPTY_VAULT} WHERE owner_id = ? AND value IN {TEXTS}", owner_id, json.dumps(list(values))
        )
        return emptied

    def erase_owners(self, forgotten: Iterable[int], touched: Iterable[int]) -> None:
        """The `forgotten` owners lose their name and their values, and so do those `touched` who have nothing left.

        Their rows stay, so that an owner who comes back is never given a placeholder's number a second time.
        """
        busy = "SELECT owner_id FROM conversations UNION SELECT owner_id FROM vault WHERE detected IS NOT NULL"
        ids = [*forgotten, *self._db.column(f"SELECT id FROM owners WHERE {among('id', touched)} EXCEPT ({busy})")]
        self._db.run(f"{_EMPTY_VAULT} WHERE {among('owner_id', ids)}")
        self._db.run(f"UPDATE owners SET name = ? WHERE {among('id', ids)}", MARK)
