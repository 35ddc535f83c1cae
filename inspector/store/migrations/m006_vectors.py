"""A vector for each message."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    db.execute("CREATE TABLE derived_vectors (message_id BIGINT NOT NULL, model TEXT NOT NULL, vector BLOB NOT NULL)")
