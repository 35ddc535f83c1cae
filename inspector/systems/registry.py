"""The memory systems that can be connected."""

from collections.abc import Callable, Collection, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from inspector.core.plugins import Registry, plugin_errors
from inspector.core.words import Phrase
from inspector.systems.adapter import Complete, Connection, OutgoingMessage, StoredMemory


@dataclass(frozen=True)
class System:
    """`folder` is its place within a workspace. `needs` is a package that is installed with the extra of that name."""

    title: str
    folder: str
    connect: Callable[[Path], AbstractContextManager[Connection]]
    needs: str = ""

    @property
    def missing(self) -> str:
        """A sentence if its package is not installed."""
        if not self.needs or find_spec(self.needs):
            return ""
        return Phrase(
            "{title} is not installed; run `pip install '.[{needs}]'` in the inspector's folder, then start again.",
            title=self.title,
            needs=self.needs,
        )


def _mem0(folder: Path) -> AbstractContextManager[Connection]:
    from inspector.systems.mem0 import connect

    return connect(folder)


class _PluginConnection:
    """A plugin gives its memories as dictionaries, and its errors may quote them."""

    def __init__(self, name: str, connection: Any) -> None:
        self._name, self._connection = name, connection

    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        with plugin_errors(self._name):
            self._connection.add(entry, model)

    def held(self) -> list[StoredMemory]:
        with plugin_errors(self._name):
            memories = (StoredMemory(**each) for each in self._connection.held())
            return [replace(each, sources=tuple(each.sources)) for each in memories]

    def traces(self) -> dict[str, list[str]]:
        with plugin_errors(self._name):
            return dict(self._connection.traces())

    def erase(self, ids: Collection[str], conversations: Collection[int], doomed: Callable[[str], bool]) -> None:
        with plugin_errors(self._name):
            self._connection.erase(ids, conversations, doomed)


def _plugin(name: str, connect: Callable[[Path], AbstractContextManager[Any]]) -> System:
    @contextmanager
    def connected(folder: Path) -> Iterator[Connection]:
        with ExitStack() as stack:
            with plugin_errors(name):
                connection = stack.enter_context(connect(folder))
            yield _PluginConnection(name, connection)

    return System(name, f"{PLUGINS_FOLDER}/{name}", connected)


PLUGINS_FOLDER = "systems"
MEM0 = System("Mem0", "mem0", _mem0, needs="mem0")
SYSTEMS = Registry("system", {"mem0": MEM0}, _plugin)
