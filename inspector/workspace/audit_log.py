"""The audit log: one line for each step of a forgetting request, written before the step is taken.

Each line's keyed hash covers the line before it, and the store holds the last hash, so no line can be changed, moved or
dropped unseen. Lines hold counts, ids and keyed hashes, never text.
"""

import json
import os
from collections.abc import Callable
from typing import Any

from inspector.core.errors import WorkspaceError
from inspector.core.words import Phrase
from inspector.store.database import Database, now

FILE_NAME = "audit.jsonl"
LogEntry = dict[str, Any]


class AuditLog:
    def __init__(self, db: Database, digest: Callable[[str], str]) -> None:
        self._db = db
        self._digest = digest
        self._path = db.folder / FILE_NAME

    @property
    def head(self) -> tuple[int, str]:
        """How many entries there are, and the last one's hash."""
        count, last = self._db.setting("audit head") or (0, "")
        return count, last

    def append(self, request: int, step: str, **details: object) -> str:
        with self._db.lock:
            count, previous = self.head
            entry = {"number": count + 1, "time": now(), "request": request, "step": step, **details}
            line = self._line(entry, previous)
            try:
                self._path.touch(mode=0o600)
                with self._path.open("ab") as file:
                    file.write(line + b"\n")
                    file.flush()
                    os.fsync(file.fileno())
            except OSError as error:
                raise WorkspaceError(
                    Phrase("{path}: {why}; make room, and start again.", path=self._path, why=error.strerror)
                ) from None
            self._db.set_setting("audit head", (count + 1, json.loads(line)["hash"]))
            return self.head[1]

    def _line(self, entry: LogEntry, previous: str) -> bytes:
        linked = {key: value for key, value in entry.items() if key != "hash"} | {"previous": previous}
        return json.dumps(linked | {"hash": self._digest(json.dumps(linked))}).encode()

    def _lines(self) -> list[bytes]:
        """The last is what follows the last line end."""
        return (self._path.read_bytes() if self._path.exists() else b"").split(b"\n")

    def entries(self) -> tuple[list[LogEntry], bool]:
        """The entries as far as the chain holds, and whether that is all of the file, up to the stored head."""
        *lines, tail = self._lines()
        chain: list[LogEntry] = []
        last = ""
        for line in lines:
            try:
                entry = dict(json.loads(line))
            except (ValueError, TypeError):
                break
            if line != self._line(entry, last):
                break
            chain.append(entry)
            last = entry["hash"]
        return chain, not tail and len(chain) == len(lines) and (len(chain), last) == self.head

    def recover(self) -> LogEntry | None:
        """Mend what a crash inside `append` leaves, and nothing else: half a line, or a line ahead of the head.

        Gives the last entry of a chain that holds.
        """
        (count, last), (chain, _), (*lines, tail) = self.head, self.entries(), self._lines()
        if not count <= len(chain) == len(lines):
            return None
        if len(chain) == count + 1 and chain[-1]["previous"] == last:
            self._db.set_setting("audit head", (count + 1, chain[-1]["hash"]))
        opening = b'{"number": %d,' % (count + 1)
        if tail and opening.startswith(tail[: len(opening)]):
            os.truncate(self._path, self._path.stat().st_size - len(tail))
        return chain[-1] if chain else None
