"""Each annotator's two stacks: the steps that they can undo, and those that they can redo."""

from collections.abc import Iterable

from inspector.store.database import Tables


class Steps(Tables):
    def new(self) -> int:
        return self._db.ids("step")[0]

    def newest(self) -> int:
        step: int = self._db.value("SELECT coalesce(max(step), 0) FROM label_events")
        return step

    def last(self, author: str, *, undone: bool, after: int = 0) -> tuple[int, list[int]] | None:
        """The step on top of a stack, and its messages, if it is newer than the step `after`."""
        sql = """SELECT step, list(message_id ORDER BY id) FROM label_events
                 WHERE author = ? AND undone = ? AND step > ? GROUP BY step ORDER BY step DESC LIMIT 1"""
        return next(iter(self._db.run(sql, author, undone, after)), None)

    def pop(self, step: int) -> None:
        """Its events stay in the history, and count no more."""
        self._db.run("UPDATE label_events SET undone = true, step = NULL WHERE step = ?", step)

    def clear(self, authors: Iterable[str], *, only_undone: bool = False) -> None:
        for author in authors:
            sql = "UPDATE label_events SET step = NULL WHERE author = ? AND step IS NOT NULL AND (undone OR NOT ?)"
            self._db.run(sql, author, only_undone)
