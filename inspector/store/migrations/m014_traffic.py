"""The requests that went through the proxy."""

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    # A sending is one way in which a message was masked: `swaps` is JSON with offsets and placeholders, and no words.
    # An exchange lists the sendings of its request and of its reply. `hidden` and `clear` count spans from PL2 to PL4.
    # A reply note is found by the keyed hash of a reply's text or id, and holds offsets or placeholders.
    db.execute("""
        CREATE TABLE exchanges (
            id BIGINT NOT NULL, owner_id BIGINT NOT NULL, conversation_id BIGINT NOT NULL, time TEXT NOT NULL,
            api TEXT NOT NULL, model_name TEXT NOT NULL, level TEXT NOT NULL, status INTEGER NOT NULL,
            added_ms DOUBLE NOT NULL, hidden INTEGER[] NOT NULL, clear INTEGER[] NOT NULL, unread INTEGER NOT NULL,
            lost_text TEXT NOT NULL, sent BIGINT[] NOT NULL, received BIGINT[] NOT NULL);
        CREATE TABLE derived_sendings (id BIGINT NOT NULL, message_id BIGINT NOT NULL, swaps TEXT NOT NULL);
        CREATE TABLE reply_notes (
            owner_id BIGINT NOT NULL, digest TEXT NOT NULL, time TEXT NOT NULL, note TEXT NOT NULL);
    """)
