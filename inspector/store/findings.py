"""The instruction reader's findings."""

from collections.abc import Iterable

from pydantic import TypeAdapter

from inspector.disclosure.findings import Finding, Findings
from inspector.store.database import Tables, among

_FOUND = TypeAdapter(tuple[Finding, ...])


class FindingTable(Tables):
    def unread(self, reader: str, conversation_ids: Iterable[int] | None = None) -> dict[int, list[int]]:
        """By conversation, the people's messages that this version of the reader has yet to read."""
        return dict(
            self._db.run(
                f"""SELECT conversation_id, list(id ORDER BY id) FROM messages
                    WHERE role = 'user' AND {among("conversation_id", conversation_ids)}
                    AND id NOT IN (SELECT message_id FROM findings WHERE reader = ?)
                    GROUP BY ALL ORDER BY conversation_id""",
                reader,
            )
        )

    def save(self, reader: str, message_ids: Iterable[int], findings: Findings) -> None:
        """These messages are read, be there findings in them or not."""
        ids = list(message_ids)
        rows = [{"message_id": id, "reader": reader, "found": _json(findings.get(id, ()))} for id in ids]
        with self._db.transaction():
            self._db.run(f"DELETE FROM findings WHERE {among('message_id', ids)}")
            self._db.insert("findings", rows)
            self._db.ids("reading")

    def rewrite(self, findings: Findings) -> None:
        """Only forgetting does this, so that the places follow its cuts."""
        for id, found in findings.items():
            self._db.run("UPDATE findings SET found = ? WHERE message_id = ?", _json(found), id)

    def of(self, conversation_ids: Iterable[int] | None) -> dict[int, tuple[Finding, ...]]:
        rows = self._db.run(
            f"""SELECT message_id, found FROM findings WHERE found IS NOT NULL
                AND message_id IN (SELECT id FROM messages WHERE {among("conversation_id", conversation_ids)})
                ORDER BY message_id"""
        )
        return {id: _FOUND.validate_json(found) for id, found in rows}

    def last_reading(self) -> int:
        """Grows whenever findings are saved."""
        return self._db.setting("last reading") or 0


def _json(findings: Iterable[Finding]) -> str | None:
    return _FOUND.dump_json(found).decode() if (found := tuple(findings)) else None
