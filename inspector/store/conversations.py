"""Conversations and messages."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

from inspector.core.conversation import Conversation, ConversationInfo, Message
from inspector.core.errors import InputError
from inspector.core.matcher import searchable, sieves
from inspector.core.text import finder, fold
from inspector.store.database import TEXTS, Database, among
from inspector.store.labels import Labels


class Conversations:
    def __init__(self, db: Database, labels: Labels) -> None:
        self._db = db
        self._labels = labels

    def uuid(self, id: int) -> str:
        uuid: str = self._db.value("SELECT uuid FROM conversations WHERE id = ?", id)
        return uuid

    def digests(self, message_ids: Iterable[int]) -> dict[int, str]:
        return dict(self._db.run(f"SELECT id, digest FROM messages WHERE {among('id', message_ids)}"))

    def other_digests(self, message_ids: Iterable[int]) -> set[tuple[int, str]]:
        """What these messages are known by in copies of their conversation that open differently."""
        return set(
            self._db.run(f"SELECT message_id, digest FROM other_digests WHERE {among('message_id', message_ids)}")
        )

    def add_other_digests(self, digests: Mapping[int, str]) -> None:
        known = self.other_digests(digests)
        rows = [{"message_id": id, "digest": digest} for id, digest in digests.items() if (id, digest) not in known]
        self._db.insert("other_digests", rows)

    def append(self, id: int, messages: Sequence[Message], digests: Sequence[str]) -> list[Message]:
        """Store messages, and give them back as they now are: with ids and without labels."""
        ids = self._db.ids("message", len(messages))
        stored = [replace(message, id=number).with_versions([]) for message, number in zip(messages, ids, strict=True)]
        self._db.insert(
            "messages", [message_row(message, id, mark) for message, mark in zip(stored, digests, strict=True)]
        )
        return stored

    def adopt(self, ids: Iterable[int]) -> None:
        """From now on these are the user's own, not samples."""
        self._db.run(f"UPDATE conversations SET sample = false WHERE sample AND {among('id', ids)}")

    def infos(self, ids: Iterable[int] | None = None) -> list[ConversationInfo]:
        where = among("conversation_id", ids)
        rows = self._db.run(f"""
            SELECT c.id, c.title, o.name, o.id, c.sample, m.size
            FROM (SELECT conversation_id, count(*) AS size FROM messages WHERE {where} GROUP BY ALL) m
            JOIN conversations c ON c.id = m.conversation_id JOIN owners o ON o.id = c.owner_id ORDER BY c.id""")
        return [ConversationInfo(*row) for row in rows]

    def own(self, *, else_samples: bool = False) -> list[ConversationInfo]:
        """The user's own conversations. With `else_samples`, the samples while there are none."""
        infos = self.infos()
        return [info for info in infos if not info.sample] or (infos if else_samples else [])

    def of_owner(self, owner_id: int) -> list[ConversationInfo]:
        return self.infos(self._db.column("SELECT id FROM conversations WHERE owner_id = ?", owner_id))

    def info(self, id: int) -> ConversationInfo:
        for info in self.infos([id]):
            return info
        raise InputError("That conversation is no longer in the workspace; choose another.")

    def read(self, id: int) -> Conversation:
        with self._db.lock:
            info = self.info(id)
            [(uuid, extra)] = self._db.run("SELECT uuid, extra FROM conversations WHERE id = ?", id)
            messages = tuple(self.messages_of([id]))
        return Conversation(messages, info.owner, info.title, uuid, json.loads(extra), id)

    def read_all(self, ids: Iterable[int]) -> Iterator[Conversation]:
        """Those that still exist. The lock is let go between them."""
        for id in ids:
            with self._db.lock:
                found = [self.read(id) for _ in self.infos([id])]
            yield from found

    def messages_of(self, conversation_ids: Iterable[int]) -> list[Message]:
        return self.messages(self.message_ids(conversation_ids))

    def message(self, id: int) -> tuple[Message, ConversationInfo]:
        with self._db.lock:
            for message in self.messages([id]):
                return message, self.by_message([id])[id]
        raise InputError("That message was forgotten; reload the page.")

    def message_ids(self, conversation_ids: Iterable[int] | None) -> list[int]:
        return self._db.column(
            f"SELECT id FROM messages WHERE {among('conversation_id', conversation_ids)} ORDER BY id"
        )

    def messages(self, ids: Iterable[int], conversation_id: int | None = None) -> list[Message]:
        """Those of the messages that exist (in that conversation), in order, with each author's latest labels."""
        ids = list(ids)
        where = among("id", ids) + ("" if conversation_id is None else f" AND conversation_id = {int(conversation_id)}")
        with self._db.lock:
            versions = self._labels.latest(ids)
            rows = self._db.run(
                f"SELECT id, role, content, speaker, time, audience FROM messages WHERE {where} ORDER BY id"
            )
        return [
            Message(role, content, speaker, time, tuple(audience), id=id).with_versions(versions[id])
            for id, role, content, speaker, time, audience in rows
        ]

    def by_message(self, message_ids: Iterable[int]) -> dict[int, ConversationInfo]:
        """The conversation of each message."""
        with self._db.lock:
            rows = self._db.run(f"SELECT id, conversation_id FROM messages WHERE {among('id', message_ids)}")
            infos = {info.id: info for info in self.infos(conversation for _, conversation in rows)}
        return {id: infos[conversation] for id, conversation in rows}

    def holding(self, text: str, conversation_ids: Iterable[int] | None = None) -> list[int]:
        """The messages in which the text stands, whatever its case, spacing or width, even inside a word."""
        where = among("conversation_id", conversation_ids)
        return self._db.column(f"SELECT id FROM messages WHERE {where} AND contains(folded, ?) ORDER BY id", fold(text))

    def holding_any(self, texts: Sequence[str], conversation_ids: Iterable[int]) -> dict[int, list[str]]:
        """As `holding`, for many texts in one pass: those that each message holds, in the order given."""
        places = {fold(text): place for place, text in enumerate(texts)}
        find = finder(places, words=False)
        rows = self._db.run(f"SELECT id, folded FROM messages WHERE {among('conversation_id', conversation_ids)}")
        found = {id: {places[folded[start:end]] for start, end in find(folded)} for id, folded in rows}
        return {id: [texts[place] for place in sorted(held)] for id, held in found.items() if held}

    def may_hold(self, values: Iterable[str], conversation_ids: Iterable[int] | None = None) -> list[int]:
        """All the messages in which the matcher can find one of the values, and a few more."""
        where = among("conversation_id", conversation_ids)
        sql = f"SELECT id FROM messages WHERE {where} AND regexp_matches(folded, ?)"
        return sorted({id for pattern in sieves(values) for id in self._db.column(sql, pattern)})

    def around(self, conversation_id: int, first: int, last: int, count: int) -> list[Message]:
        """A conversation's messages from one id to another, with `count` more on each side, and without labels."""
        theirs = "SELECT id, role, content, speaker, time FROM messages WHERE conversation_id = $1"
        rows = self._db.run(
            f"""({theirs} AND id < $2 ORDER BY id DESC LIMIT $4) UNION ALL ({theirs} AND id BETWEEN $2 AND $3)
                UNION ALL ({theirs} AND id > $3 ORDER BY id LIMIT $4) ORDER BY id""",
            conversation_id,
            first,
            last,
            count,
        )
        return [Message(role, content, speaker, time, id=id) for id, role, content, speaker, time in rows]

    def extras(self, ids: Iterable[int], holding: str = "") -> dict[int, dict[str, Any]]:
        """The other fields of those conversations whose JSON holds that text."""
        sql = f"SELECT id, extra FROM conversations WHERE {among('id', ids)} AND contains(extra, ?) ORDER BY id"
        return {id: json.loads(extra) for id, extra in self._db.run(sql, holding)}

    def set_extra(self, id: int, extra: Mapping[str, Any]) -> None:
        self._db.run("UPDATE conversations SET extra = ? WHERE id = ?", json.dumps(extra, ensure_ascii=False), id)

    def following(self, message_ids: Iterable[int], count: int) -> list[int]:
        """The next `count` messages after each of these, within its conversation."""
        these = among("id", message_ids)
        return self._db.column(
            f"""SELECT id FROM messages WHERE conversation_id IN (SELECT conversation_id FROM messages WHERE {these})
                QUALIFY bool_or({these}) OVER (
                    PARTITION BY conversation_id ORDER BY id ROWS BETWEEN {int(count)} PRECEDING AND 1 PRECEDING)"""
        )

    def saying(self, texts: Iterable[str]) -> list[int]:
        """The messages that are one of these texts, whatever the case, spacing or width."""
        sql = f"SELECT id FROM messages WHERE split_part(folded, ' ', 1) IN {TEXTS} ORDER BY id"
        return self._db.column(sql, json.dumps(list(map(fold, texts))))

    def unanalysed(self, detector: str) -> dict[int, list[int]]:
        """By conversation, the messages that this detector has yet to read. The rules never replace a model's work."""
        read = "$1 = 'rules' OR author NOT IN ('rules', 'imported')"
        return dict(
            self._db.run(
                f"""SELECT conversation_id, list(id ORDER BY id) FROM messages
                    WHERE id NOT IN (SELECT message_id FROM label_events WHERE kind = 'detector' AND ({read}))
                    GROUP BY ALL ORDER BY conversation_id""",
                detector,
            )
        )

    def totals(self) -> tuple[int, int]:
        """How many messages there are outside the samples, and how many characters they have."""
        own = "conversation_id IN (SELECT id FROM conversations WHERE NOT sample)"
        [totals] = self._db.run(f"SELECT count(*), coalesce(sum(length(content)), 0) FROM messages WHERE {own}")
        return totals

    def sizes(self, id: int) -> list[tuple[int, int]]:
        """The id and the length of each message of a conversation."""
        return self._db.run("SELECT id, length(content) FROM messages WHERE conversation_id = ? ORDER BY id", id)


def message_row(message: Message, conversation_id: int, digest: str) -> dict[str, Any]:
    return {
        "id": message.id,
        "conversation_id": conversation_id,
        "role": message.role,
        "speaker": message.speaker,
        "content": message.content,
        "time": message.time,
        "audience": message.audience,
        "folded": searchable(message.content),
        "digest": digest,
    }
