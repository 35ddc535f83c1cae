"""Disclosure rules that outlive the sentence that gave them."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    # Names are keyed hashes, and words are places in surviving messages. Only `roles_text` is text.
    db.execute("""
        CREATE TABLE kept_rules (
            id BIGINT NOT NULL, owner_id BIGINT NOT NULL, sample BOOLEAN NOT NULL, conversation BIGINT NOT NULL,
            follows BIGINT NOT NULL, request BIGINT NOT NULL, kind TEXT NOT NULL, extent TEXT NOT NULL,
            topics TEXT[] NOT NULL, giver TEXT NOT NULL, who TEXT[] NOT NULL, aliases TEXT[] NOT NULL,
            matters TEXT[] NOT NULL, roles_text TEXT NOT NULL);
        CREATE TABLE kept_rule_places (
            rule_id BIGINT NOT NULL, part TEXT NOT NULL, message_id BIGINT NOT NULL, start INTEGER NOT NULL,
            "end" INTEGER NOT NULL);
        CREATE TABLE spent_sentences (message_id BIGINT NOT NULL, start INTEGER NOT NULL, "end" INTEGER NOT NULL);
    """)
