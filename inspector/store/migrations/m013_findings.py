"""What the instruction reader found in each message that it has read."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    # `found` is JSON with kinds and offsets but no words, or NULL where there is no instruction.
    db.execute("CREATE TABLE findings (message_id BIGINT NOT NULL, reader TEXT NOT NULL, found TEXT)")
