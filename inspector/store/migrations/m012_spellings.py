"""Placeholders such as <Real_Name_1b>, for another spelling of a value."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    db.execute("ALTER TABLE vault ADD COLUMN letter TEXT DEFAULT ''")
