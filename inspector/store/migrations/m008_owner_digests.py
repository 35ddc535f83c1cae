"""Owners get a keyed hash of their name, and the vault says which of its values come from no label."""

import json
from hashlib import blake2b

from duckdb import DuckDBPyConnection


def migrate(db: DuckDBPyConnection) -> None:
    # `detected` is the level at which a value was found in text that is not stored. `escaped` is the exact form of
    # a value with lone surrogates, which a TEXT column cannot hold.
    db.execute("""
        ALTER TABLE owners ADD COLUMN digest TEXT;
        ALTER TABLE vault ADD COLUMN detected TEXT;
        ALTER TABLE vault ADD COLUMN escaped TEXT;
    """)
    # A value that was never labelled in any spelling, and is nobody's name, was put there by a Shield.
    db.execute("""
        WITH said AS (SELECT m.*, owner_id FROM messages m JOIN conversations c ON c.id = m.conversation_id),
             texts AS (
                 SELECT owner_id, substr(content, span.start + 1, span."end" - span.start) AS value
                 FROM (SELECT message_id, unnest(spans) AS span FROM label_events) JOIN said ON id = message_id
                 UNION SELECT owner_id, unnest(list_append(audience, speaker)) FROM said
                 UNION SELECT id, name FROM owners WHERE id IN (SELECT owner_id FROM said))
        UPDATE vault SET detected = level WHERE value IS NOT NULL AND type <> 'Literal' AND id NOT IN (
            SELECT id FROM vault
            SEMI JOIN (FROM vault SEMI JOIN texts USING (owner_id, value)) USING (owner_id, folded))
    """)
    for (key,) in db.execute("SELECT value FROM settings WHERE name = 'key'").fetchall():
        whole = db.execute("SELECT id, name FROM owners WHERE NOT contains(name, '[forgotten]')").fetchall()
        for id, name in whole:
            digest = blake2b(f"owner\0{name}".encode(), key=bytes.fromhex(json.loads(key)), digest_size=16)
            db.execute("UPDATE owners SET digest = ? WHERE id = ?", [digest.hexdigest(), id])
    db.execute("""INSERT INTO settings SELECT 'owner repair', '"due"' FROM owners WHERE digest IS NULL LIMIT 1""")
