"""Searching the whole workspace."""

from inspector.core.text import fold
from inspector.store.database import Database


def search(db: Database, text: str, type: str, level: str, most: int) -> tuple[int, list[tuple[int, int, int, str]]]:
    """How many messages hold the text and a label of that type and level, where any of the three may be empty.

    With that come the first ones: the message's id, and the range and the level of its first such label.
    """
    holding = "SELECT id FROM messages WHERE contains(folded, $1)"
    if type or level:
        sql = f"""SELECT message_id, min((span.start, span."end", span.level))
                  FROM (SELECT message_id, unnest(spans) AS span FROM current_labels WHERE message_id IN ({holding}))
                  WHERE $2 IN ('', span.type) AND $3 IN ('', span.level) GROUP BY ALL"""
    else:
        sql = f"SELECT id, (0, 0, $2 || $3) FROM ({holding})"
    rows = db.run(f"SELECT *, count(*) OVER () FROM ({sql}) ORDER BY 1 LIMIT {int(most)}", fold(text), type, level)
    return rows[0][2] if rows else 0, [(id, *label) for id, label, _ in rows]
