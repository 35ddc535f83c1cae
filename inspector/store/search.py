"""Searching the whole workspace."""

import json
from typing import NamedTuple

from inspector.core.text import fold
from inspector.store.database import Database

# $1 is the folded text, $2 the speakers whose name holds it, and $3 the conversations whose title does.
_SAID = """(contains(folded, $1) OR speaker IN (SELECT unnest(from_json($2, '["TEXT"]'))))"""
_TITLED = """conversation_id IN (SELECT unnest(from_json($3, '["BIGINT"]')))"""
_LABELS = f"""
    SELECT message_id, 0, span.start, span."end", span.level
    FROM (SELECT message_id, unnest(spans) AS span FROM current_labels
          WHERE message_id IN (SELECT id FROM messages WHERE {_SAID} OR {_TITLED}))
    WHERE $4 IN ('', span.type) AND $5 IN ('', span.level)"""
_WORDS = f"""
    SELECT id, unnest(range(greatest(1, (strlen(folded) - strlen(replace(folded, $1, ''))) // strlen($1)))), 0, 0, ''
    FROM messages WHERE {_SAID} OR id IN (SELECT min(id) FROM messages WHERE {_TITLED} GROUP BY conversation_id)"""


class Found(NamedTuple):
    """A label with its range, or without a `level` the text's `occurrence` in the message, counted from 0."""

    message_id: int
    occurrence: int
    start: int
    end: int
    level: str


def search(db: Database, text: str, type: str, level: str, page: range) -> tuple[int, int, list[Found]]:
    """How many results there are, in how many messages, and those on the page.

    The text may stand in a message, its speaker's name or its conversation's title. With a type or a level, each such
    label of those messages is a result. Otherwise each occurrence is, and a title gives its first message.
    """
    folded = fold(text)
    speakers = [name for name in db.column("SELECT DISTINCT speaker FROM messages") if folded in fold(name)]
    titled = [id for id, title in db.run("SELECT id, title FROM conversations") if folded in fold(title)]
    sql, labelled = (_LABELS, (type, level)) if type or level else (_WORDS, ())
    given = folded, json.dumps(speakers), json.dumps(titled), *labelled
    [(count, messages)] = db.run(f"SELECT count(*), count(DISTINCT id) FROM ({sql}) found(id)", *given)
    rows = db.run(f"FROM ({sql}) ORDER BY ALL LIMIT {len(page)} OFFSET {page.start}", *given)
    return count, messages, [Found(*row) for row in rows]
