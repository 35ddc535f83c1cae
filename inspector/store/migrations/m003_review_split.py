"""How the review queue is split between annotators."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    db.execute("CREATE TABLE review_split (place INTEGER NOT NULL, name TEXT NOT NULL, overlap INTEGER NOT NULL)")
