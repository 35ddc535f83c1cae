"""Opening another program's SQLite file, and erasing what was deleted from it."""

import sqlite3
from contextlib import closing
from pathlib import Path


def opened(path: Path, *, read_only: bool, create: bool = False) -> sqlite3.Connection:
    """It commits each statement at once."""
    mode = "ro" if read_only else "rwc" if create else "rw"
    address = f"{path.resolve().as_uri()}?mode={mode}"
    return sqlite3.connect(address, uri=True, check_same_thread=False, isolation_level=None)


def tables(db: sqlite3.Connection) -> set[str]:
    return {name for (name,) in db.execute("SELECT name FROM sqlite_master WHERE type = 'table'")}


def with_journals(path: Path) -> tuple[Path, ...]:
    return tuple(Path(f"{path}{ending}") for ending in ("", "-wal", "-journal"))


def rewrite(path: Path) -> None:
    """Unless it was built to zero them, SQLite leaves deleted rows in free pages. VACUUM copies only the live ones."""
    with closing(opened(path, read_only=False)) as db:
        db.execute("PRAGMA temp_store = MEMORY")  # The copy would otherwise pass through the system's temporary folder.
        db.execute("VACUUM")
        [(busy, *_)] = db.execute("PRAGMA wal_checkpoint(TRUNCATE)")
    if busy:  # Another program's read keeps the old pages.
        raise sqlite3.OperationalError
