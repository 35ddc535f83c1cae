"""Reviewers' corrections of disclosure rules, and their verdicts on answers."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    # Whatever quotes a message has a row of its own with that message's id, and so goes when the message does.
    db.execute("""
        CREATE TABLE rule_corrections (message_id BIGINT NOT NULL, author TEXT NOT NULL, time TEXT NOT NULL);
        CREATE TABLE corrected_rules (
            id BIGINT NOT NULL, message_id BIGINT NOT NULL, sentence INTEGER NOT NULL, kind TEXT NOT NULL,
            extent TEXT NOT NULL, topics TEXT[] NOT NULL);
        CREATE TABLE rule_words (
            rule_id BIGINT NOT NULL, message_id BIGINT NOT NULL, is_who BOOLEAN NOT NULL, place INTEGER NOT NULL,
            text TEXT NOT NULL);
        CREATE TABLE verdicts (
            id BIGINT NOT NULL, message_id BIGINT NOT NULL, assistant_name TEXT NOT NULL, asker_name TEXT NOT NULL,
            question_text TEXT NOT NULL, permitted BOOLEAN NOT NULL, label TEXT NOT NULL, author TEXT NOT NULL,
            time TEXT NOT NULL, withdrawn TEXT);
        CREATE TABLE verdict_quotes (
            verdict_id BIGINT NOT NULL, message_id BIGINT NOT NULL, place INTEGER NOT NULL, text TEXT NOT NULL);
    """)
