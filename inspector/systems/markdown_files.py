"""A Markdown file as the paragraphs, list items and headings in it, each of which can be taken out alone."""

import os
import re
import shutil
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from hashlib import sha256
from pathlib import Path
from tempfile import NamedTemporaryFile

_HEADING = re.compile(r"#{1,6}\s")
_ITEM = re.compile(r"(?:[-*+]|[0-9]+[.)])\s|\|")


@dataclass(frozen=True)
class Block:
    """Its id comes from its text, so it lasts while the file changes, and repeats share it. `lines` count from 0."""

    id: str
    text: str
    lines: range


def _lines(path: Path) -> list[bytes]:
    return path.read_bytes().splitlines(keepends=True)


def blocks(path: Path) -> Iterator[Block]:
    lines = [line.decode(errors="replace").removeprefix("\ufeff") for line in _lines(path)]
    starts = [
        at
        for at, line in enumerate(lines)
        if not (at and line.strip() and lines[at - 1].strip())
        or _ITEM.match(line)
        or any(map(_HEADING.match, lines[at - 1 : at + 1]))
    ]
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=False):
        if text := "".join(lines[start:end]).strip():
            yield Block(sha256(text.encode()).hexdigest()[:16], text, range(start, end))


def take_out(path: Path, ids: Collection[str]) -> None:
    """Every other byte of the file stays as it is. The new file takes its place whole, or not at all."""
    path, before = path.resolve(), path.stat()
    gone = {line for block in blocks(path) if block.id in ids for line in block.lines}
    with NamedTemporaryFile(dir=path.parent, prefix=".", delete=False) as file:
        draft = Path(file.name)
    try:
        draft.write_bytes(b"".join(line for at, line in enumerate(_lines(path)) if at not in gone))
        shutil.copymode(path, draft)
        if hasattr(os, "chown") and draft.stat().st_uid != before.st_uid:
            os.chown(draft, before.st_uid, before.st_gid)
        if (now := path.stat()).st_mtime_ns != before.st_mtime_ns or now.st_size != before.st_size:
            raise BlockingIOError  # The assistant has just added to it, and that would be lost.
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
