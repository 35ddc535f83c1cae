"""The requests that went through the proxy. Their words are in the messages, where forgetting reaches them."""

import json
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass

from inspector.store.database import Tables, among, now

Swaps = tuple[tuple[int, int, str, str], ...]
"""The start, the end and the level of each range of a message that the cloud got otherwise, and what it got there."""
UNRECORDED = '"unrecorded"'
"""The note on a private turn that was not stored. Erasing its owner blocks it, as it would a stored message."""


@dataclass(frozen=True)
class ExchangeRow:
    """`hidden` and `clear` count the request's spans from PL2 to PL4, and `unread` its images, sounds and files.

    `status` is 0 until the reply has ended. `lost_text` are the placeholders that could not be restored. `sent` and
    `received` are ids of sendings, with 0 for a text that was not recorded.
    """

    id: int
    owner_id: int
    conversation_id: int
    time: str
    api: str
    model_name: str
    level: str
    status: int
    added_ms: float
    hidden: list[int]
    clear: list[int]
    unread: int
    lost_text: str
    sent: list[int]
    received: list[int]


class Traffic(Tables):
    def save(self, rows: Sequence[ExchangeRow], replacing: Iterable[int]) -> None:
        if ids := list(replacing):
            self._db.run(f"DELETE FROM exchanges WHERE {among('id', ids)}")
        self._db.insert("exchanges", list(map(vars, rows)))

    def newest(self, count: int, owner_id: int = 0, before: int = 0) -> list[tuple[ExchangeRow, str]]:
        """With each one's owner, and without the lists of sendings."""
        rows = self._db.run(
            """SELECT e.* REPLACE ([] AS sent, [] AS received), o.name FROM exchanges e JOIN owners o ON o.id = owner_id
               WHERE $1 IN (0, owner_id) AND ($2 = 0 OR e.id < $2) ORDER BY e.id DESC LIMIT $3""",
            owner_id,
            before,
            count,
        )
        return [(ExchangeRow(*fields), owner) for *fields, owner in rows]

    def one(self, id: int) -> tuple[ExchangeRow, str] | None:
        sql = "SELECT e.*, o.name FROM exchanges e JOIN owners o ON o.id = owner_id WHERE e.id = ?"
        return next(((ExchangeRow(*fields), owner) for *fields, owner in self._db.run(sql, id)), None)

    def owners(self) -> list[tuple[int, str, int]]:
        """The id, the name and the number of requests of each, the most recent first."""
        return self._db.run("""SELECT o.id, o.name, count(*) FROM exchanges e JOIN owners o ON o.id = owner_id
                               GROUP BY ALL ORDER BY max(e.id) DESC""")

    def span(self, owner_id: int) -> tuple[float, float]:
        """The first and the last request's time, in seconds since 1970."""
        sql = "SELECT epoch(min(time)::TIMESTAMP), epoch(max(time)::TIMESTAMP) FROM exchanges WHERE ? IN (0, owner_id)"
        [(first, last)] = self._db.run(sql, owner_id)
        return first or 0, last or 0

    def over_time(self, owner_id: int, seconds: int) -> list[tuple[int, ...]]:
        """For each stretch: its start, its requests, those that failed, hidden spans by level, and spans in clear."""
        return self._db.run(
            """SELECT (floor(epoch(time::TIMESTAMP) / $2) * $2)::BIGINT, count(*), count(*) FILTER (status >= 400),
                      sum(hidden[1]), sum(hidden[2]), sum(hidden[3]), sum(list_sum(clear))
               FROM exchanges WHERE $1 IN (0, owner_id) GROUP BY 1 ORDER BY 1""",
            owner_id,
            seconds,
        )

    def add_sendings(self, sendings: Sequence[tuple[int, Swaps]]) -> range:
        """Each is a message's id and one way in which it was masked. Gives their ids."""
        ids = self._db.ids("sending", len(sendings)) if sendings else range(0)
        rows = zip(ids, sendings, strict=True)
        self._db.insert("derived_sendings", [{"id": n, "message_id": m, "swaps": json.dumps(s)} for n, (m, s) in rows])
        return ids

    def sendings(self, ids: Iterable[int]) -> dict[int, tuple[int, Swaps]]:
        """Those of a message that has been cut or deleted are gone."""
        rows = self._db.run(f"SELECT id, message_id, swaps FROM derived_sendings WHERE {among('id', ids)}")
        return {id: (message_id, tuple(map(tuple, json.loads(swaps)))) for id, message_id, swaps in rows}

    def conversation(self, identity: str) -> tuple[int, dict[str, int]]:
        """The id of the conversation with that digest, or 0, and its messages' ids by their digests."""
        id = self._db.value("SELECT min(id) FROM conversations WHERE digest = ?", identity) or 0
        return id, dict(self._db.run("SELECT digest, id FROM messages WHERE conversation_id = ?", id) if id else ())

    def notes(self, owner_id: int) -> dict[str, str]:
        return dict(self._db.run("SELECT digest, note FROM reply_notes WHERE owner_id = ? ORDER BY time", owner_id))

    def add_notes(self, owner_id: int, notes: Mapping[str, str]) -> None:
        rows = [{"owner_id": owner_id, "digest": digest, "time": now(), "note": note} for digest, note in notes.items()]
        self._db.insert("reply_notes", rows)

    def unrecorded(self, owner_id: int) -> list[str]:
        """The digests of the private turns that were sent and not stored."""
        sql = "SELECT DISTINCT digest FROM reply_notes WHERE owner_id = ? AND note = ? ORDER BY 1"
        return self._db.column(sql, owner_id, UNRECORDED)

    def idle_messages(self, time: str) -> list[int]:
        """The recorded messages that no request has sent since then."""
        return self._db.column(
            """SELECT id FROM messages WHERE conversation_id IN (SELECT conversation_id FROM exchanges) AND time < $1
               EXCEPT SELECT message_id FROM derived_sendings
                      WHERE id IN (SELECT unnest(sent || received) FROM exchanges WHERE time >= $1) ORDER BY 1""",
            time,
        )

    def has_older(self, time: str) -> bool:
        return bool(self._db.value("SELECT count(*) FROM exchanges WHERE time < ?", time))

    def delete_older(self, time: str) -> None:
        for table in "exchanges", "reply_notes":
            self._db.run(f"DELETE FROM {table} WHERE time < ?", time)
