"""Each owner's vault."""

from inspector.core.taxonomy import Level
from inspector.core.text import fold
from inspector.masking.placeholders import Placeholder
from inspector.masking.vault import Entry, Vault
from inspector.store.database import Database


class Vaults:
    def __init__(self, db: Database) -> None:
        self._db = db

    def read(self, owner_id: int) -> Vault:
        rows = self._db.run(
            "SELECT stem, number, value, type, level, typed FROM vault WHERE owner_id = ? ORDER BY id", owner_id
        )
        return Vault(
            Entry(Placeholder(stem, number), value, type, Level(level), typed)
            for stem, number, value, type, level, typed in rows
        )

    def save(self, owner_id: int, vault: Vault) -> None:
        if not vault.unsaved:
            return
        with self._db.transaction():
            rows = [
                {
                    "id": id,
                    "owner_id": owner_id,
                    "stem": entry.placeholder.stem,
                    "number": entry.placeholder.number,
                    "value": entry.value,
                    "folded": entry.value and fold(entry.value),
                    "type": entry.type,
                    "level": entry.level,
                    "typed": entry.typed,
                }
                for id, entry in zip(self._db.ids("entry", len(vault.unsaved)), vault.unsaved, strict=True)
            ]
            self._db.insert("vault", rows)
        vault.unsaved.clear()
