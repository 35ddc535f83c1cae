"""Parquet: a row for each message."""

from collections.abc import Iterable, Iterator
from io import BytesIO
from typing import Any

from inspector.core.conversation import Conversation, current
from inspector.core.words import Phrase
from inspector.formats.labels import carried
from inspector.formats.reading import Reading, Unreadable
from inspector.formats.rows import rows_of

MAGIC = b"PAR1"
_ROWS_AT_ONCE = 1024
_BYTES_A_VALUE = 8


def records(data: bytes, reading: Reading) -> Iterator[tuple[str, dict[str, Any]]]:
    import pyarrow as pa
    import pyarrow.parquet as pq

    try:
        file = pq.ParquetFile(pa.BufferReader(data))
        groups = [file.metadata.row_group(number) for number in range(file.num_row_groups)]
        chunks = [group.column(number) for group in groups for number in range(group.num_columns)]
        sizes = [max(chunk.total_uncompressed_size, _BYTES_A_VALUE * chunk.num_values, 1) for chunk in chunks]
        # A value that repeats is stored once, so the declared size is only a floor: rows are counted as they come, and
        # in batches that cannot pass the limit by much.
        reading.unpack(sum(sizes))
        at_once = min(_ROWS_AT_ONCE, max(1, reading.limit // max(sizes, default=1)))
        reading.room += sum(sizes)
        number = 0
        for batch in file.iter_batches(at_once, use_threads=False):
            reading.unpack(batch.nbytes)
            for record in batch.to_pylist():
                number += 1
                yield Phrase("row {number}", number=str(number)), record
    except (pa.ArrowException, OSError, ValueError, OverflowError):
        raise Unreadable("the Parquet file is damaged or cut off; export it again") from None


def write(conversations: Iterable[Conversation]) -> bytes:
    """The schema is fixed, so that every split has the same one. `spans` is null where nobody has labelled."""
    import pyarrow as pa
    import pyarrow.parquet as pq

    text, number = pa.string(), pa.int32()
    offsets = {"start": number, "end": number}
    version = {"kind": text, "author": text, "reviewed": pa.bool_()}
    version |= {"labels": pa.list_(pa.struct(offsets | {"label": text})), "settled": pa.list_(pa.struct(offsets))}
    schema = pa.schema(
        {"conversation": text, "title": text, "owner": text, "position": number, "role": text, "speaker": text}
        | {"time": text, "audience": pa.list_(text), "text": text, "labelled_by": text}
        | {"spans": pa.list_(pa.struct(offsets | {"text": text, "type": text, "level": text}))}
        | {"versions": pa.list_(pa.struct(version))}
    )
    rows = []
    for fields, m in rows_of(conversations):
        latest = current(m.versions)
        spans = m.labels and [
            {"start": s.start, "end": s.end, "text": s.text(m.content), "type": s.type, "level": s.level.value}
            for s in m.labels
        ]
        labelled = {"labelled_by": latest and latest.kind, "spans": spans, "versions": carried(m)}
        rows.append(fields | {"text": m.content} | labelled)
    pq.write_table(pa.Table.from_pylist(rows, schema), written := BytesIO(), row_group_size=10_000)
    return written.getvalue()
