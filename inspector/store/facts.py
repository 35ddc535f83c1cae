"""An owner's facts as a list: how many there are of each kind, which pass a filter, and when they were said."""

import json
from collections.abc import Iterable

from inspector.store.database import TEXTS, Tables

_FACTS = "memory_links WHERE owner_id = $1 AND node LIKE 'f%'"
_MENTIONS = "memory_links WHERE owner_id = $1 AND node LIKE 'e%'"


class Facts(Tables):
    def by_topic(self, owner_id: int) -> list[tuple[str, str, int]]:
        """How many facts there are of each topic and level. A fact has the highest level that a source gives it."""
        return self._db.run(
            f"""SELECT topic, level, count(*) FROM (
                    SELECT unnest(list(DISTINCT about)) AS topic, max(level) AS level FROM {_FACTS} GROUP BY node)
                GROUP BY ALL ORDER BY ALL""",
            owner_id,
        )

    def by_type(self, owner_id: int) -> dict[str, int]:
        """How many facts mention a value of each type."""
        sql = f"SELECT about, count(DISTINCT source) FROM {_MENTIONS} GROUP BY ALL ORDER BY ALL"
        return dict(self._db.run(sql, owner_id))

    def by_entity(self, owner_id: int, types: Iterable[str]) -> list[tuple[str, str, list[str]]]:
        """Each entity of these types, with its type and the facts that mention it."""
        sql = f"""SELECT node, about, list(DISTINCT source) FROM {_MENTIONS}
                  AND list_contains($2, about) GROUP BY ALL ORDER BY min(message_id), node"""
        return self._db.run(sql, owner_id, list(types))

    def by_speaker(self, owner_id: int) -> dict[str, list[str]]:
        """The facts that each person stated, where messages name their speaker."""
        sql = f"""SELECT speaker, list(DISTINCT node) FROM (FROM {_FACTS} AND by_person)
                  JOIN messages ON id = message_id WHERE speaker != '' GROUP BY ALL ORDER BY min(id)"""
        return dict(self._db.run(sql, owner_id))

    def ids(self, owner_id: int, topic: str, level: str, type: str) -> list[str]:
        """The most private first, then the best supported. An empty topic, level or type stands for any."""
        return self._db.column(
            f"""SELECT node FROM {_FACTS} AND ($4 = '' OR node IN (SELECT source FROM {_MENTIONS} AND about = $4))
                GROUP BY node HAVING ($2 = '' OR bool_or(about = $2)) AND $3 IN ('', max(level))
                ORDER BY max(level) DESC, count(*) DESC, min(message_id), node""",
            owner_id,
            topic,
            level,
            type,
        )

    def dates(self, facts: Iterable[str]) -> dict[str, tuple[str, str]]:
        """The first and the last day on which each was said. Those without a dated source are left out."""
        rows = self._db.run(
            f"""SELECT node, min(time[:10]), max(time[:10]) FROM memory_links JOIN messages ON id = message_id
                WHERE node IN {TEXTS} AND time != '' GROUP BY node""",
            json.dumps(list(facts)),
        )
        return {fact: (first, last) for fact, first, last in rows}

    def wordings(self, owner_id: int) -> list[tuple[str, int, str]]:
        """Each fact with each of its wordings and a message that has it, a person's words before an assistant's."""
        return self._db.run(
            f"""SELECT node, min(id), substr(content, start + 1, "end" - start) AS wording
                FROM (FROM {_FACTS}) JOIN messages ON id = message_id
                GROUP BY node, wording ORDER BY bool_or(by_person) DESC, min(id), node""",
            owner_id,
        )
