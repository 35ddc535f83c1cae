"""The adapter for MemSearch: Markdown files, which are the source, and an index of them in Milvus.

The settings are those of MemSearch's config.toml, and `paths`, the folders that it indexes. Each path is a user;
with `user_folders`, each folder directly inside a path is.
"""

import os
import re
from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any
from uuid import uuid4

from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.systems import markdown_files
from inspector.systems.adapter import (
    NOBODY,
    Complete,
    Config,
    OutgoingMessage,
    Scanning,
    StoredMemory,
    Verifiable,
)
from inspector.systems.memsearch_index import Chunk, Index
from inspector.systems.settings import existing
from inspector.systems.vectors import OURS

INDEX = "index"
# Each of our messages is a file of its own, so that no heading in its text can pass for another message.
_OUR_FILE = re.compile(r"([^/]*owner-[0-9]+)/conversation-([0-9]+)/message-([0-9]+)-([0-9a-f]{32})\.md\Z")


def embedded(folder: Path) -> dict[str, Any]:
    (folder / "memory").mkdir(exist_ok=True)
    return {
        "paths": [str(folder / "memory")],
        "milvus": {"uri": str(folder / "milvus.db")},
        "embedding": {"provider": OURS},
    }


@contextmanager
def connect(config: Config) -> Iterator["MemSearch"]:
    paths = config.settings.get("paths")
    if not paths:
        raise InputError("The configuration has no paths; list the folders of Markdown files that MemSearch indexes.")
    roots = [existing(Path(each), "paths").resolve() for each in ([paths] if isinstance(paths, str) else paths)]
    with closing(Index(config.settings, read_only=config.read_only)) as index:
        yield MemSearch(roots, index, config.settings)


class MemSearch(Scanning):
    """A memory is a paragraph, a list item or a heading. A trace is an indexed chunk that no file holds any more."""

    places = (INDEX,)

    def __init__(self, roots: Sequence[Path], index: Index, settings: Mapping[str, Any]) -> None:
        self._roots, self._index, self._settings = roots, index, settings

    def _home(self, path: Path) -> tuple[str, Path]:
        """The user of a file, and their folder."""
        if ours := _OUR_FILE.search(path.as_posix()):
            return ours[1], path.parents[1]
        for root in filter(path.is_relative_to, self._roots):
            first, *below = path.relative_to(root).parts or [""]
            if self._settings.get("user_folders"):
                return (first, root / first) if below else (NOBODY, root)
            return root.name if len({each.name for each in self._roots}) == len(self._roots) else str(root), root
        return NOBODY, path

    def _files(self) -> list[Path]:
        from memsearch.scanner import scan_paths

        return [each.path for each in scan_paths(list(self._roots), **self._settings.get("indexing", {}))]

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        self._index.require_embedder()
        folder = self._roots[0] / entry.user / f"conversation-{entry.conversation}"
        folder.mkdir(parents=True, exist_ok=True)
        path = folder / f"message-{entry.message}-{uuid4().hex}.md"
        path.write_bytes(entry.text.encode())

    def flush(self) -> None:
        """Also indexes our files again if their folder was moved, as the index knows a file by its whole path."""
        if ours := [path for path in self._files() if _OUR_FILE.search(path.as_posix())]:
            self._index.add(ours)

    def search(self, user: str, query: str, limit: int = 10) -> list[StoredMemory]:
        folder = self._folder_of(user)
        chunks = self._index.search(query, f"{folder}{os.sep * folder.is_dir()}", limit) if query.strip() else []
        found = (each for chunk in chunks for each in self._memories_in(chunk))
        return [each for each in dict.fromkeys(found) if each.user == user][:limit]

    def _folder_of(self, user: str) -> Path:
        inside = self._roots[0] / user
        if self._home(inside / "conversation-0" / f"message-0-{'0' * 32}.md") == (user, inside):
            return inside
        return next((folder for name, folder in map(self._home, self._files()) if name == user), inside)

    def _memories_in(self, chunk: Chunk) -> list[StoredMemory]:
        path = Path(chunk["source"])
        return [each for each in self._memories(path) if _overlap(each.text, chunk)] if path.is_file() else []

    def _memories(self, path: Path) -> list[StoredMemory]:
        user, at = self._home(path)[0], str(path)
        if ours := _OUR_FILE.search(path.as_posix()):
            text, order = path.read_bytes().decode(errors="replace"), ours[3].zfill(20)
            return [StoredMemory(ours[4], text, int(ours[2]), (int(ours[3]),), user=user, at=at, time=order)]
        texts = {each.id: each.text for each in markdown_files.blocks(path)}
        return [StoredMemory(id, text, user=user, at=at) for id, text in texts.items()]

    def scan(self) -> Iterator[StoredMemory]:
        texts = {}
        for path in self._files():
            texts[str(path)] = path.read_bytes().decode(errors="replace")
            yield from self._memories(path)
        for chunk in self._index.chunks():
            text, heading, at = chunk["content"], chunk["heading"], chunk["source"]
            if text not in texts.get(at, "") or heading not in texts[at]:
                links = (ours[4],) if (ours := _OUR_FILE.search(Path(at).as_posix())) else ()
                user, notes = self._home(Path(at))[0], "" if heading in text else heading
                yield StoredMemory(chunk["chunk_hash"], text, notes=notes, user=user, place=INDEX, at=at, links=links)

    def remove(self, items: Collection[StoredMemory]) -> None:
        """The index goes first: should this fail halfway, the files still list what is to go.

        A chunk takes the neighbours of a removed paragraph with it. They stay in the file, and only our own encoder
        indexes them again here: an erasure sends no text to anybody's embedding service.
        """
        by_file: dict[str, list[StoredMemory]] = defaultdict(list)
        for each in items:
            by_file[each.at] += [] if each.place else [each]
        stale = {each.id for each in items if each.place}
        self._index.remove(
            [
                chunk["chunk_hash"]
                for chunk in self._index.chunks()
                if chunk["chunk_hash"] in stale
                or any(each.sources or _overlap(each.text, chunk) for each in by_file.get(chunk["source"], ()))
            ]
        )
        edited = []
        for at, memories in by_file.items():
            if any(each.sources for each in memories):
                Path(at).unlink()
            elif memories:
                markdown_files.take_out(Path(at), {each.id for each in memories})
                edited.append(Path(at))
        if edited and self._index.provider == OURS and self._index.exists:
            self._index.add(edited)

    def verifiable(self) -> Verifiable:
        folder, unchecked = self._index.folder, []
        if not folder:
            unchecked.append(Phrase("the vector store's own files, logs and snapshots"))
        if not self._index.exists and self._files():
            unchecked.append(Phrase("MemSearch's index, which is missing or open in another program"))
        if any((parent / ".git").exists() for path in self._files()[:1] for parent in path.parents):
            unchecked.append(Phrase("earlier versions of the files in Git"))
        again = "Run `memsearch index`, so that the lines beside those removed can be found again."
        files = (*self._files(), *filter(None, [folder]))
        return Verifiable(files, tuple(unchecked), "" if self._index.provider == OURS else again)


def _overlap(text: str, chunk: Chunk) -> bool:
    """Whether the chunk holds a line of the text, or is a piece of one. Each chunk also repeats its heading."""
    lines = [line.strip() for line in text.splitlines() if line.strip()]
    return chunk["content"] in text or any(
        line in chunk["content"] or line.lstrip("# ") == chunk["heading"] for line in lines
    )
