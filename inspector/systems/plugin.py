"""A plugin's system behind the contract. It gives its memories as dictionaries, and its errors may quote them."""

from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import asdict, replace
from pathlib import Path
from typing import Any

from inspector.core.errors import InputError
from inspector.core.plugins import plugin_errors
from inspector.core.words import Phrase
from inspector.systems.adapter import (
    NOBODY,
    PAGE,
    Complete,
    Config,
    Connection,
    OutgoingMessage,
    StoredMemory,
    Verifiable,
    in_pages,
)


def _memories(records: Iterable[Mapping[str, Any]]) -> list[StoredMemory]:
    memories = (StoredMemory(**each) for each in records)
    return [replace(each, sources=tuple(each.sources), links=tuple(each.links)) for each in memories]


class _Plugin(Connection):
    def __init__(self, name: str, theirs: Any) -> None:
        self._name, self._theirs = name, theirs
        self.places = tuple(getattr(theirs, "places", ()))

    def _call(self, method: str, *arguments: object, read: Callable[[Any], Any] = lambda result: result) -> Any:
        if not hasattr(self._theirs, method):
            raise InputError(
                Phrase("The plugin {name} has no method {method}; update it.", name=self._name, method=method)
            )
        with plugin_errors(self._name):
            return read(getattr(self._theirs, method)(*arguments))

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        self._call("add", entry, model)

    def flush(self) -> None:
        if hasattr(self._theirs, "flush"):
            self._call("flush")

    def search(self, user: str, query: str, limit: int = 10) -> list[StoredMemory]:
        return list(self._call("search", user, query, limit, read=_memories))[:limit]

    def users(self) -> list[str]:
        return list(self._call("users", read=sorted))

    def pages(self, user: str, size: int = PAGE) -> Iterator[Sequence[StoredMemory]]:
        pages = self._call("pages", user, size, read=lambda pages: list(map(_memories, pages)))
        return ([replace(each, user=user) for each in page] for page in pages)

    def remove(self, items: Collection[StoredMemory]) -> None:
        self._call("remove", list(map(asdict, items)))

    def verifiable(self) -> Verifiable:
        if not hasattr(self._theirs, "verifiable"):
            return Verifiable(unchecked=(Phrase("whatever the plugin does not list"),))
        found = self._call("verifiable", read=dict)
        return Verifiable(tuple(map(Path, found.get("files", ()))), tuple(found.get("unchecked", ())))


class _FolderPlugin(_Plugin):
    """One that is given a folder of its own, and has `held`, `traces` and `erase`. It knows no users."""

    def users(self) -> list[str]:
        return [NOBODY]

    def pages(self, user: str, size: int = PAGE) -> Iterator[Sequence[StoredMemory]]:
        return in_pages(self._call("held", read=_memories) if user == NOBODY else (), size)

    def traces(self, users: Iterable[str] | None = None) -> dict[str, list[str]]:
        return dict(self._call("traces", read=dict))

    def remove(self, items: Collection[StoredMemory]) -> None:
        self.erase([each.id for each in items], (), lambda text: False)

    def erase(
        self,
        ids: Collection[str],
        conversations: Collection[int],
        doomed: Callable[[str], bool],
        users: Iterable[str] | None = None,
    ) -> None:
        self._call("erase", ids, conversations, doomed)


class PluginAdapter:
    """What an adapter's module has, for an entry point: an object with `open`, or else a function of a folder."""

    def __init__(self, name: str, entry: Any) -> None:
        self._name, self._entry = name, entry
        self.takes_settings = hasattr(entry, "open")
        self.embeds = not self.takes_settings or hasattr(entry, "embedded")

    def embedded(self, folder: Path) -> dict[str, Any]:
        with plugin_errors(self._name):
            return dict(self._entry.embedded(folder)) if self.takes_settings else {"folder": folder}

    def _open(self, config: Config) -> Any:
        if self.takes_settings:
            return self._entry.open(config.settings, config.read_only)
        return self._entry(config.settings["folder"])

    @contextmanager
    def connect(self, config: Config) -> Iterator[Connection]:
        with ExitStack() as stack:
            with plugin_errors(self._name):
                theirs = stack.enter_context(self._open(config))
            yield (_Plugin if self.takes_settings else _FolderPlugin)(self._name, theirs)
