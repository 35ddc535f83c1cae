"""What the review queue and adjudication ask of the whole workspace."""

from collections import defaultdict
from collections.abc import Sequence

from inspector.store.database import Tables


class Review(Tables):
    def split(self) -> tuple[tuple[str, ...], int]:
        """The annotators and their overlap. Forgetting can make two names one."""
        rows = self._db.run("SELECT name, overlap FROM review_split ORDER BY place")
        names = tuple(dict.fromkeys(name for name, _ in rows))
        return (names, rows[0][1]) if len(names) > 1 else ((), 0)

    def set_split(self, names: Sequence[str], overlap: int) -> None:
        with self._db.transaction():
            self._db.run("DELETE FROM review_split")
            rows = [{"place": place, "name": name, "overlap": overlap} for place, name in enumerate(names)]
            self._db.insert("review_split", rows)

    def reviewed(self) -> defaultdict[str, set[int]]:
        """The messages that each annotator has marked reviewed."""
        rows = self._db.run(
            """SELECT author, list(message_id) FILTER (reviewed) FROM (
                   SELECT author, message_id, arg_max(reviewed, id) AS reviewed FROM label_events
                   WHERE kind = 'person' AND NOT undone GROUP BY ALL)
               GROUP BY ALL ORDER BY author"""
        )
        return defaultdict(set, {author: set(ids or ()) for author, ids in rows})

    def adjudicated(self) -> set[int]:
        return set(self._db.column("SELECT message_id FROM label_events WHERE kind = 'adjudicated'"))

    def flagged(self, author: str | None = None) -> set[int]:
        """With an author, as if nobody else had set or removed a flag."""
        sql = """SELECT message_id FROM notes WHERE kind <> 'comment' AND author = coalesce(?, author)
                 GROUP BY ALL HAVING arg_max(kind, id) = 'flag'"""
        return set(self._db.column(sql, author))

    def labelled_twice(self) -> list[int]:
        """The messages with two or more sets of labels by annotators and adjudicators."""
        return self._db.column(
            """SELECT message_id FROM label_events WHERE kind IN ('person', 'adjudicated') AND NOT undone
               GROUP BY ALL HAVING count(DISTINCT (kind, author)) > 1 ORDER BY message_id"""
        )
