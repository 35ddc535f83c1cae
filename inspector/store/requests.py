"""Forgetting requests. Receipts and the pending record are JSON."""

from inspector.store.database import Tables


class Requests(Tables):
    def add(self, id: int, author: str, work: str) -> None:
        self._db.insert("requests", [{"id": id, "author": author, "state": "", "receipt": ""}])
        self._db.insert("pending", [{"request": id, "work": work}])

    def update(self, id: int, state: str, receipt: str) -> None:
        self._db.run("UPDATE requests SET state = ?, receipt = ? WHERE id = ?", state, receipt, id)

    def all(self) -> list[tuple[int, str, str]]:
        """The id, author and receipt of each."""
        return self._db.run("SELECT id, author, receipt FROM requests ORDER BY id")

    def unfinished(self) -> int | None:
        id: int | None = self._db.value("SELECT min(id) FROM requests WHERE state <> 'done'")
        return id

    def pending(self) -> str | None:
        work: str | None = self._db.value("SELECT work FROM pending")
        return work

    def drop_pending(self) -> None:
        self._db.run("DELETE FROM pending")

    def withdraw(self, id: int) -> None:
        """Take back a request that has blocked its targets and done nothing else."""
        for table, column in ("blocklist", "request"), ("pending", "request"), ("requests", "id"):
            self._db.run(f"DELETE FROM {table} WHERE {column} = ?", id)
