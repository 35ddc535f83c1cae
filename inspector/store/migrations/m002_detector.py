"""Words to hide always or never, messages to analyse again, and trained models."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    db.execute("""
        CREATE TABLE pins (
            id BIGINT NOT NULL, message_id BIGINT, text TEXT NOT NULL, hide BOOLEAN NOT NULL, type TEXT NOT NULL,
            level TEXT NOT NULL, author TEXT NOT NULL);
        CREATE TABLE reanalysis (message_id BIGINT NOT NULL);
        CREATE TABLE trained_models (folder TEXT NOT NULL, time TEXT NOT NULL, report TEXT NOT NULL);
        CREATE TABLE model_lessons (folder TEXT NOT NULL, message_id BIGINT NOT NULL, digest TEXT NOT NULL);
    """)
