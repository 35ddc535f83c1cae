"""Owners. Each is known by a keyed hash of their name, as forgetting can cut two names down to the same text."""

from itertools import starmap
from typing import NamedTuple

from inspector.store.database import Tables

_CALLED = "FROM owners WHERE digest = ? OR (digest IS NULL AND name = ?) ORDER BY digest"


class Owner(NamedTuple):
    """`digest` is None if format 1 had already cut the name, and empty if no name may lead to this owner."""

    id: int
    name: str
    digest: str | None


class Owners(Tables):
    def all(self) -> list[Owner]:
        return [Owner(*row) for row in self._db.run("SELECT id, name, digest FROM owners ORDER BY id")]

    def claim(self, digest: str, name: str) -> int:
        """The id of the owner with that digest, else of the one of that name who has none yet, else of a new one."""
        sql = f"SELECT id, name, digest {_CALLED}"
        for found in starmap(Owner, self._db.run(sql, digest, name)):
            if found != (found.id, name, digest):
                self.update(Owner(found.id, name, digest))
            return found.id
        return self.add(name, digest)

    def find(self, digest: str, name: str) -> int | None:
        """The id that `claim` would give, unless it would make a new one."""
        id: int | None = self._db.value(f"SELECT id {_CALLED}", digest, name)
        return id

    def add(self, name: str, digest: str) -> int:
        with self._db.transaction():
            [id] = self._db.ids("owner")
            self._db.insert("owners", [Owner(id, name, digest)._asdict()])
        return id

    def update(self, owner: Owner) -> None:
        self._db.run("UPDATE owners SET name = ?, digest = ? WHERE id = ?", owner.name, owner.digest, owner.id)

    def imported_since(self, owner_id: int, time: str) -> list[int]:
        return self._db.column("SELECT id FROM conversations WHERE owner_id = ? AND imported_at > ?", owner_id, time)

    def give(self, conversation_id: int, owner_id: int) -> None:
        self._db.run("UPDATE conversations SET owner_id = ? WHERE id = ?", owner_id, conversation_id)
