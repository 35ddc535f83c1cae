"""The blocklist's rows, and the matches that requests left unticked."""

import json
from collections.abc import Iterable
from typing import Literal, NamedTuple

from inspector.store.database import TEXTS, Tables

Meaning = Literal["", "full name", "given name", "family name"]


class Block(NamedTuple):
    """A keyed hash of something forgotten. A key's `length` and `bucket` say where in a text it is worth trying.

    The blocks of one value are a `family`. A block holds for one owner, or for all if `owner_id` is 0, and only inside
    the text with the hash `within`, if that is given. One that `means` a person takes the whole statement.
    """

    digest: str
    kind: str
    length: int = 0
    bucket: int = 0
    family: str = ""
    owner_id: int = 0
    within: str = ""
    means: Meaning = ""


class Blocks(Tables):
    def all(self) -> list[Block]:
        """A block of format 1, or of a message, is a family of its own."""
        columns = "digest, kind, length, bucket, if(family = '', digest, family), owner_id, within, means"
        return [Block(*row) for row in self._db.run(f"SELECT {columns} FROM blocklist ORDER BY ALL")]

    def add(self, blocks: Iterable[Block], request: int) -> None:
        self._db.insert("blocklist", [block._asdict() | {"request": request} for block in blocks])

    def lift(self, families: Iterable[str]) -> None:
        named = json.dumps(list(families))
        self._db.run(f"DELETE FROM blocklist WHERE if(family = '', digest, family) IN {TEXTS}", named)
        self._db.run(f"DELETE FROM kept_matches WHERE family IN {TEXTS}", named)

    def kept(self) -> set[tuple[int, str]]:
        """The message and the family of each match that was left unticked."""
        return set(self._db.run("SELECT message_id, family FROM kept_matches"))

    def keep(self, families: Iterable[str], matches: Iterable[tuple[int, str]]) -> None:
        """From now on, only these matches of those families were left on purpose."""
        self._db.run(f"DELETE FROM kept_matches WHERE family IN {TEXTS}", json.dumps(list(families)))
        self._db.insert("kept_matches", [{"message_id": id, "family": family} for id, family in matches])
