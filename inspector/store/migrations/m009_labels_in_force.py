"""Labels can be blind, pinned and undone, and what is in force on a message can be several authors' together."""

from duckdb import DuckDBPyConnection

from inspector.store.migrations.m001_first_tables import SPANS


def migrate(db: DuckDBPyConnection) -> None:
    # `combined_labels` has a row only where the spans in force are not just those of the current event.
    # `other_digests` are what a message is known by in copies of its conversation that open differently.
    db.execute(f"""
        ALTER TABLE label_events ADD COLUMN blind BOOLEAN DEFAULT false;
        ALTER TABLE label_events ADD COLUMN pinned {SPANS};
        ALTER TABLE label_events ADD COLUMN step BIGINT;
        ALTER TABLE label_events ADD COLUMN undone BOOLEAN DEFAULT false;
        CREATE TABLE combined_labels (message_id BIGINT NOT NULL, spans {SPANS} NOT NULL);
        CREATE TABLE other_digests (message_id BIGINT NOT NULL, digest TEXT NOT NULL);

        CREATE OR REPLACE VIEW latest_labels AS
            SELECT * FROM label_events WHERE id IN (
                SELECT max(id) FROM label_events WHERE NOT undone GROUP BY message_id, kind, author);
        CREATE OR REPLACE VIEW current_labels AS
            SELECT e.* REPLACE (coalesce(c.spans, e.spans) AS spans)
            FROM label_events e LEFT JOIN combined_labels c USING (message_id) WHERE id IN (
                SELECT arg_max(id, (list_position(['detector', 'imported', 'person', 'adjudicated'], kind), id))
                FROM label_events WHERE NOT undone GROUP BY message_id);
    """)
    # An annotator has not seen the labels before theirs if there were none, or if one is neither kept nor settled.
    db.execute("""
        UPDATE label_events SET pinned = list_filter(spans, lambda span: span.source = 'always hide')
        WHERE kind = 'detector' AND len(list_filter(spans, lambda span: span.source = 'always hide')) > 0;

        WITH before AS (
            SELECT p.id, p.settled || list_transform(p.spans, lambda s: [s.start, s."end"]) AS named,
                   list_transform(arg_max(b.spans, (b.kind <> 'detector', b.id)), lambda s: [s.start, s."end"]) AS given
            FROM label_events p LEFT JOIN label_events b ON b.message_id = p.message_id AND b.id < p.id
                 AND (b.kind IN ('detector', 'imported') OR b.kind = 'person' AND b.action = 'import')
            WHERE p.kind = 'person' AND p.action <> 'import' GROUP BY p.id, named)
        UPDATE label_events SET blind = true
        WHERE id IN (SELECT id FROM before WHERE given IS NULL OR NOT list_has_all(named, given));

        INSERT INTO settings SELECT 'labels to combine', 'true' FROM label_events LIMIT 1;
    """)
