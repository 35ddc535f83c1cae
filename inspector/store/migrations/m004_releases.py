"""Benchmark releases, which point to label events and copy no text."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    db.execute("""
        CREATE TABLE releases (
            id BIGINT NOT NULL, name TEXT NOT NULL, author TEXT NOT NULL, time TEXT NOT NULL, hash TEXT NOT NULL,
            figures TEXT NOT NULL);
        CREATE TABLE release_messages (
            release_id BIGINT NOT NULL, message_id BIGINT NOT NULL, event_id BIGINT NOT NULL, split TEXT NOT NULL);
    """)
