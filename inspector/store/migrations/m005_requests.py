"""Forgetting requests with their receipts, and the pending record of the one that is under way."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    db.execute("""
        CREATE TABLE requests (id BIGINT NOT NULL, author TEXT NOT NULL, state TEXT NOT NULL, receipt TEXT NOT NULL);
        CREATE TABLE pending (request BIGINT NOT NULL, work TEXT NOT NULL);
    """)
