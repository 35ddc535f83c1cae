"""Releases: for each message, the label event that was gold and its split."""

import json
import secrets
from collections.abc import Iterable
from typing import Any, NamedTuple

from inspector.core.conversation import LabelSet
from inspector.labels.releases import Release
from inspector.store.database import Tables, among, now
from inspector.store.labels import spans_of


class Member(NamedTuple):
    conversation_id: int
    message_id: int
    event_id: int
    split: str


class Releases(Tables):
    def secret(self) -> str:
        """Made on first use, so that workspaces which start as copies of one template do not share it."""
        with self._db.lock:
            if self._db.setting("release secret") is None:
                self._db.set_setting("release secret", secrets.token_hex(16))
            return str(self._db.setting("release secret"))

    def all(self) -> list[Release]:
        rows = self._db.run("SELECT id, name, author, time, hash, figures FROM releases ORDER BY id")
        return [Release(id, name, author, time, hash, json.loads(rest)) for id, name, author, time, hash, rest in rows]

    def add(self, name: str, author: str, hash: str, figures: dict[str, Any], members: Iterable[Member]) -> Release:
        with self._db.transaction():
            [id] = self._db.ids("release")
            row = {"id": id, "name": name, "author": author, "time": now(), "hash": hash}
            self._db.insert("releases", [row | {"figures": json.dumps(figures)}])
            rows = [
                {"release_id": id, "message_id": m.message_id, "event_id": m.event_id, "split": m.split}
                for m in members
            ]
            self._db.insert("release_messages", rows)
            return self.all()[-1]

    def members(self, id: int) -> list[Member]:
        rows = self._db.run(
            """SELECT conversation_id, message_id, event_id, split
               FROM release_messages JOIN messages m ON m.id = message_id WHERE release_id = ? ORDER BY ALL""",
            id,
        )
        return [Member(*row) for row in rows]

    def splits(self) -> dict[int, str]:
        """The split of every owner who is in any release."""
        return dict(
            self._db.run("""
                SELECT owner_id, arg_min(split, release_id) FROM release_messages
                JOIN messages m ON m.id = message_id JOIN conversations c ON c.id = m.conversation_id GROUP BY ALL""")
        )

    def candidates(self) -> list[tuple[int, int, int]]:
        """The id, conversation and owner of each message outside the samples that more than a detector labelled."""
        return self._db.run("""
            SELECT m.id, c.id, owner_id FROM messages m JOIN conversations c ON c.id = m.conversation_id
            WHERE NOT sample AND m.id IN (SELECT message_id FROM label_events WHERE kind <> 'detector')
            ORDER BY c.id, m.id""")

    def latest_events(self, message_ids: Iterable[int]) -> dict[tuple[int, str, str], int]:
        """By message, kind and author, the id of the last event."""
        where = among("message_id", message_ids) + " AND NOT undone"
        rows = self._db.run(f"SELECT message_id, kind, author, max(id) FROM label_events WHERE {where} GROUP BY ALL")
        return {(message_id, kind, author): id for message_id, kind, author, id in rows}

    def events(self, ids: Iterable[int]) -> dict[int, LabelSet]:
        rows = self._db.run(f"SELECT id, kind, author, spans, reviewed FROM label_events WHERE {among('id', ids)}")
        return {id: LabelSet(kind, author, spans_of(spans), (), reviewed) for id, kind, author, spans, reviewed in rows}

    def covers(self, conversation_ids: Iterable[int]) -> dict[int, tuple[str, str, str, dict[str, Any]]]:
        """The owner, title, uuid and other fields of each conversation."""
        rows = self._db.run(f"""
            SELECT c.id, o.name, title, uuid, extra FROM conversations c JOIN owners o ON o.id = owner_id
            WHERE {among("c.id", conversation_ids)}""")
        return {id: (owner, title, uuid, json.loads(extra)) for id, owner, title, uuid, extra in rows}
