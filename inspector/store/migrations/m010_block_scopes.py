"""A block can hold for one owner or inside one text, and the search columns see through escapes and accents."""

import json

from duckdb import DuckDBPyConnection

from inspector.core.matcher import searchable
from inspector.core.progress import batched

_AT_ONCE = 20_000


def migrate(db: DuckDBPyConnection) -> None:
    # `kept_matches` are the messages in which a request left a match of that family of blocks unticked.
    db.execute("""
        ALTER TABLE blocklist ADD COLUMN family TEXT DEFAULT '';
        ALTER TABLE blocklist ADD COLUMN owner_id BIGINT DEFAULT 0;
        ALTER TABLE blocklist ADD COLUMN within TEXT DEFAULT '';
        ALTER TABLE blocklist ADD COLUMN means TEXT DEFAULT '';
        CREATE TABLE kept_matches (message_id BIGINT NOT NULL, family TEXT NOT NULL);
    """)
    for table, column in ("messages", "content"), ("vault", "value"):
        rows = db.execute(
            rf"SELECT id, {column}, folded FROM {table} WHERE regexp_matches({column}, '[^\n -~]|[\\%&]')"
        )
        changed = [{"id": id, "folded": new} for id, text, old in rows.fetchall() if (new := searchable(text)) != old]
        for some in batched(changed, _AT_ONCE):
            db.execute(
                f"""UPDATE {table} SET folded = row.folded
                    FROM (SELECT unnest(from_json(?, '[{{"id": "BIGINT", "folded": "TEXT"}}]')) AS row)
                    WHERE {table}.id = row.id""",
                [json.dumps(some)],
            )
