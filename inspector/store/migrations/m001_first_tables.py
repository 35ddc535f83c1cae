"""Conversations, labels, vaults, the memory and the blocklist."""

from duckdb import DuckDBPyConnection

SPANS = 'STRUCT(start INTEGER, "end" INTEGER, type TEXT, level TEXT, score DOUBLE, source TEXT, reason TEXT)[]'


def migrate(db: DuckDBPyConnection) -> None:
    # No keys or indexes: DuckDB scans these columns in milliseconds, and an index would slow imports and erasure.
    db.execute(f"""
        CREATE TABLE settings (name TEXT NOT NULL, value TEXT NOT NULL);
        CREATE TABLE owners (id BIGINT NOT NULL, name TEXT NOT NULL);
        CREATE TABLE conversations (
            id BIGINT NOT NULL, owner_id BIGINT NOT NULL, uuid TEXT NOT NULL, title TEXT NOT NULL,
            extra TEXT NOT NULL, digest TEXT NOT NULL, sample BOOLEAN NOT NULL, imported_at TEXT NOT NULL);
        CREATE TABLE messages (
            id BIGINT NOT NULL, conversation_id BIGINT NOT NULL, role TEXT NOT NULL, speaker TEXT NOT NULL,
            content TEXT NOT NULL, time TEXT NOT NULL, audience TEXT[] NOT NULL, folded TEXT NOT NULL,
            digest TEXT NOT NULL);
        CREATE TABLE label_events (
            id BIGINT NOT NULL, message_id BIGINT NOT NULL, kind TEXT NOT NULL, author TEXT NOT NULL,
            action TEXT NOT NULL, time TEXT NOT NULL, reviewed BOOLEAN NOT NULL, spans {SPANS} NOT NULL,
            settled INTEGER[][] NOT NULL);
        CREATE TABLE notes (
            id BIGINT NOT NULL, message_id BIGINT NOT NULL, kind TEXT NOT NULL, author TEXT NOT NULL,
            time TEXT NOT NULL, text TEXT NOT NULL);
        CREATE TABLE vault (
            id BIGINT NOT NULL, owner_id BIGINT NOT NULL, stem TEXT NOT NULL, number BIGINT NOT NULL, value TEXT,
            folded TEXT, type TEXT NOT NULL, level TEXT NOT NULL, typed BOOLEAN NOT NULL);
        CREATE TABLE memory_links (
            owner_id BIGINT NOT NULL, node TEXT NOT NULL, source TEXT NOT NULL, message_id BIGINT NOT NULL,
            start INTEGER NOT NULL, "end" INTEGER NOT NULL, by_person BOOLEAN NOT NULL, about TEXT NOT NULL,
            level TEXT NOT NULL);
        CREATE TABLE blocklist (
            digest TEXT NOT NULL, kind TEXT NOT NULL, length INTEGER NOT NULL, bucket INTEGER NOT NULL,
            request BIGINT NOT NULL);

        CREATE VIEW latest_labels AS
            SELECT * FROM label_events WHERE id IN (SELECT max(id) FROM label_events GROUP BY message_id, kind, author);
        CREATE VIEW current_labels AS
            SELECT * FROM label_events WHERE id IN (
                SELECT arg_max(id, (list_position(['detector', 'imported', 'person', 'adjudicated'], kind), id))
                FROM label_events GROUP BY message_id);
        CREATE VIEW current_spans AS
            SELECT m.conversation_id, l.message_id, l.kind, l.author, unnest(l.span),
                   substr(m.content, l.span.start + 1, l.span."end" - l.span.start) AS text
            FROM (SELECT message_id, kind, author, unnest(spans) AS span FROM current_labels) l
            JOIN messages m ON m.id = l.message_id;
    """)
