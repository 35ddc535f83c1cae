"""Importing many conversations in a few statements."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import NamedTuple

from inspector.core.conversation import Conversation, ConversationInfo
from inspector.store.conversations import message_row
from inspector.store.database import TEXTS, Tables, now

_RIVALS = 5


class NewConversation(NamedTuple):
    """`identity` is the digest that the conversation is known by, and `digests` are its messages'."""

    conversation: Conversation
    owner_id: int
    identity: str
    digests: list[str]


class BulkImport(Tables):
    def known(self, identities: Iterable[str]) -> defaultdict[str, dict[int, list[str]]]:
        """By digest and id, the stored conversations, each with its messages' digests and speakers in order."""
        rows = self._db.run(
            f"""SELECT c.digest, c.id, list(m.digest || m.speaker ORDER BY m.id)
                FROM conversations c JOIN messages m ON m.conversation_id = c.id
                WHERE c.digest IN {TEXTS} GROUP BY ALL ORDER BY c.id""",
            json.dumps(list(identities)),
        )
        known: defaultdict[str, dict[int, list[str]]] = defaultdict(dict)
        for identity, id, digests in rows:
            known[identity][id] = digests
        return known

    def last_conversation(self) -> int:
        return self._db.setting("last conversation") or 0

    def quoting(self, said: Iterable[tuple[str, str]], up_to: int) -> dict[tuple[str, str], list[int]]:
        """By an owner's digest and a message's text, the newest few conversations up to that id which have it."""
        rows = self._db.run(
            f"""SELECT o.digest, content, max(DISTINCT c.id, {_RIVALS}) FROM messages m
                JOIN conversations c ON c.id = m.conversation_id JOIN owners o ON o.id = c.owner_id
                WHERE c.id <= ? AND o.digest || content IN {TEXTS} GROUP BY ALL""",
            up_to,
            json.dumps([owner + text for owner, text in said], ensure_ascii=False),
        )
        return {(owner, text): ids for owner, text, ids in rows}

    def add(self, new: Sequence[NewConversation], sample: bool) -> list[tuple[ConversationInfo, range]]:
        """Store conversations, and give each back with its messages' ids."""
        free = self._db.ids("message", sum(len(each.digests) for each in new))
        added, conversations, messages = [], [], []
        for id, (each, owner_id, identity, digests) in zip(self._db.ids("conversation", len(new)), new, strict=True):
            ids, free = free[: len(digests)], free[len(digests) :]
            row = {"id": id, "owner_id": owner_id, "uuid": each.uuid, "title": each.title, "digest": identity}
            extra = json.dumps(each.extra, ensure_ascii=False)
            conversations.append(row | {"extra": extra, "sample": sample, "imported_at": now()})
            messages += [
                message_row(replace(m, id=n), id, d) for m, n, d in zip(each.messages, ids, digests, strict=True)
            ]
            added.append((ConversationInfo(id, each.title, each.owner, owner_id, sample, len(ids)), ids))
        self._db.insert("conversations", conversations)
        self._db.insert("messages", messages)
        return added
