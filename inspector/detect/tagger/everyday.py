"""Labelled messages from the shipped tagger's own text, which keep further training from unlearning it."""

import gzip
import json
from collections.abc import Iterable
from pathlib import Path

from inspector.core.conversation import Message, Span
from inspector.core.taxonomy import Level

REHEARSAL = "rehearsal.json.gz"
"""Messages that the shipped tagger learned from, to mix with a team's own."""

CHECKS = "checks.json.gz"
"""Messages that no model learns from, to tell whether a new one hides less."""


def write_messages(path: Path, messages: Iterable[Message]) -> None:
    rows = [[each.role, each.content, [span.label for span in each.labels or ()]] for each in messages]
    path.write_bytes(gzip.compress(json.dumps(rows, ensure_ascii=False).encode(), mtime=0))


def read_messages(path: Path) -> list[Message]:
    return [
        Message(role, content, labels=tuple(Span(start, end, type, Level(level)) for start, end, type, level in labels))
        for role, content, labels in json.loads(gzip.decompress(path.read_bytes()))
    ]
