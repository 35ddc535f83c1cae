"""The memory graph, kept as its links. A node exists for as long as enough links support it."""

import json
from collections.abc import Iterable, Sequence

from inspector.memory.graph import Derived, Link, Quote
from inspector.store.database import TEXTS, Tables, among

QUOTED_IN_REFLECTION = 3
_EXISTS = "count(DISTINCT source) >= CASE WHEN node LIKE 'r%' THEN 2 ELSE 1 END"


class Links(Tables):
    def replace(self, message_ids: Iterable[int], links: Sequence[Link]) -> None:
        self._db.run(f"DELETE FROM memory_links WHERE {among('message_id', message_ids)}")
        self._db.insert("memory_links", [link._asdict() for link in links])

    def links_of(self, message_ids: Iterable[int]) -> list[Link]:
        where = among("message_id", message_ids)
        return [
            Link(*row)
            for row in self._db.run(f"SELECT * FROM memory_links WHERE {where} ORDER BY message_id, start, node")
        ]

    def links_to(self, nodes: Iterable[str]) -> list[Link]:
        sql = f"SELECT * FROM memory_links WHERE node IN {TEXTS} ORDER BY message_id, start, node"
        return [Link(*row) for row in self._db.run(sql, json.dumps(list(nodes)))]

    def nodes(self, ids: Iterable[str]) -> dict[str, Derived]:
        """Those that exist. A node quotes its best-supported sources, a person's words before an assistant's echo."""
        rows = self._db.run(
            f"""WITH sources AS (
                    SELECT node, source, any_value(owner_id) AS owner_id, max(level) AS level, count(*) AS links,
                           min((NOT by_person, message_id, start, "end", about)) AS best
                    FROM memory_links WHERE node IN {TEXTS} GROUP BY ALL)
                SELECT node, any_value(owner_id), max(level), count(*), sum(links),
                       min((-links, best), {QUOTED_IN_REFLECTION})
                FROM sources GROUP BY node HAVING {_EXISTS}""",
            json.dumps(list(ids)),
        )
        found = {}
        for id, owner_id, level, sources, links, ranked in rows:
            best = [each for _, each in (ranked if id.startswith("r") else ranked[:1])]
            quotes = tuple(Quote(*each[1:4]) for each in best)
            found[id] = Derived(id, owner_id, best[0][4], level, sources, links, quotes)
        return found

    def edges(self, nodes: Iterable[str], most: int) -> list[tuple[str, str]]:
        """(source, node) pairs that touch these nodes: for each, up to `most` that lead in and `most` that lead out."""
        wanted = json.dumps(list(nodes))
        return self._db.run(
            " UNION ALL ".join(
                f"""(SELECT source, node FROM memory_links WHERE {end} IN {TEXTS} GROUP BY source, node
                     QUALIFY row_number() OVER (
                         PARTITION BY {end} ORDER BY count(*) DESC, min(message_id), source, node) <= {int(most)}
                     ORDER BY count(*) DESC, min(message_id), source, node)"""
                for end in ("node", "source")
            ),
            wanted,
            wanted,
        )

    def edges_among(self, nodes: Iterable[str]) -> list[tuple[str, str]]:
        wanted = json.dumps(list(nodes))
        sql = f"SELECT DISTINCT source, node FROM memory_links WHERE node IN {TEXTS} AND source IN {TEXTS} ORDER BY ALL"
        return self._db.run(sql, wanted, wanted)

    def strongest_facts(self, message_ids: Iterable[int], most: int) -> list[str]:
        """The facts that these messages support most often."""
        return self._db.column(
            f"""SELECT node FROM memory_links WHERE node LIKE 'f%' AND {among("message_id", message_ids)}
                GROUP BY node ORDER BY count(*) DESC, max(level) DESC, min(message_id), node LIMIT {int(most)}"""
        )

    def facts_about(self, owner_id: int, about: str) -> list[str]:
        """The owner's facts on a topic, or those that mention a value of a type."""
        return self._db.column(
            """SELECT DISTINCT if(node LIKE 'f%', node, source) FROM memory_links
               WHERE owner_id = ? AND about = ? AND node NOT LIKE 'r%' ORDER BY ALL""",
            owner_id,
            about,
        )

    def reflection_on(self, entity: str) -> str | None:
        """The id that the reflection on a person has once two facts name them."""
        found: str | None = self._db.value("SELECT node FROM memory_links WHERE about = ? LIMIT 1", entity)
        return found

    def counts(self, owner_id: int) -> dict[str, tuple[int, int]]:
        """By the first letter of their ids: how many nodes there are, and how many of them have several sources."""
        rows = self._db.run(
            f"""SELECT node[1], count(*), count(*) FILTER (sources > 1) FROM (
                    SELECT node, count(DISTINCT source) AS sources FROM memory_links WHERE owner_id = ?
                    GROUP BY node HAVING {_EXISTS}) GROUP BY ALL""",
            owner_id,
        )
        return {letter: (count, shared) for letter, count, shared in rows}
