"""Each owner's vault."""

import json
from collections.abc import Iterable, Mapping

from inspector.core.matcher import searchable
from inspector.core.taxonomy import Level
from inspector.core.text import well_formed
from inspector.masking.placeholders import Placeholder
from inspector.masking.vault import Entry, Vault
from inspector.store.database import TEXTS, Tables


class Vaults(Tables):
    def read(self, owner_id: int) -> Vault:
        rows = self._db.run(
            "SELECT stem, number, letter, value, escaped, type, level, typed FROM vault WHERE owner_id = ? ORDER BY id",
            owner_id,
        )
        return Vault(
            Entry(Placeholder(stem, number, letter), _exact(value, escaped), type, Level(level), typed)
            for stem, number, letter, value, escaped, type, level, typed in rows
        )

    def save(self, owner_id: int, vault: Vault, detected: Mapping[str, Level] = {}) -> None:
        """`detected` are the values that were found in text that is not stored."""
        with self._db.transaction():
            rows = [
                {
                    "id": id,
                    "owner_id": owner_id,
                    "stem": entry.placeholder.stem,
                    "number": entry.placeholder.number,
                    "letter": entry.placeholder.letter,
                    "value": entry.value and well_formed(entry.value),
                    "escaped": _escaped(entry.value or ""),
                    "detected": detected.get(entry.value or ""),
                    "folded": entry.value and searchable(entry.value),
                    "type": entry.type,
                    "level": entry.level,
                    "typed": entry.typed,
                }
                for id, entry in zip(self._db.ids("entry", len(vault.unsaved)), vault.unsaved, strict=True)
            ]
            self._db.insert("vault", rows)
            earlier = detected.keys() - {entry.value for entry in vault.unsaved}
            for level in {detected[value] for value in earlier}:
                self.set_detected(owner_id, (value for value in earlier if detected[value] is level), level)
        vault.unsaved.clear()

    def detected(self, owner_id: int) -> list[tuple[str, str, Level]]:
        """The value, type and level of what was found in text that is not stored."""
        sql = "SELECT value, type, detected FROM vault WHERE owner_id = ? AND detected IS NOT NULL ORDER BY id"
        return [(value, type, Level(level)) for value, type, level in self._db.run(sql, owner_id)]

    def set_detected(self, owner_id: int, values: Iterable[str], level: Level | None) -> None:
        sql = f"UPDATE vault SET detected = ? WHERE owner_id = ? AND value IN {TEXTS}"
        self._db.run(sql, level, owner_id, json.dumps(list(map(well_formed, values))))


def _escaped(value: str) -> str | None:
    return None if value == well_formed(value) else value.encode("unicode_escape").decode()


def _exact(value: str | None, escaped: str | None) -> str | None:
    return escaped.encode().decode("unicode_escape") if escaped else value
