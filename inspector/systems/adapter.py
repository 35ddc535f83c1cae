"""What an adapter has to do. Another system is one more module with `connect`, and a row in `SYSTEMS`."""

from collections.abc import Callable, Collection
from contextlib import AbstractContextManager
from dataclasses import dataclass
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Protocol, cast

from inspector.core.conversation import Role
from inspector.core.errors import InputError

Complete = Callable[[list[dict[str, str]]], str]
"""A language model: chat messages in, JSON text out."""


@dataclass(frozen=True)
class OutgoingMessage:
    """A masked message. Its owner and its conversation go by number, so that no name leaves with it."""

    owner: int
    conversation: int
    message: int
    role: Role
    text: str


@dataclass(frozen=True)
class StoredMemory:
    """A memory. One that another program wrote has no `sources`, and `notes` are then its other fields."""

    id: str
    text: str
    conversation: int = 0
    sources: tuple[int, ...] = ()
    inferred: bool = False
    notes: str = ""


class Connection(Protocol):
    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        """Store it as it is, or what the model draws from it. The model may be shown only that conversation."""

    def held(self) -> list[StoredMemory]:
        """Every memory, oldest first."""

    def traces(self) -> dict[str, list[str]]:
        """The text that the system keeps besides its memories, by the name of the place."""

    def erase(self, ids: Collection[str], conversations: Collection[int], doomed: Callable[[str], bool]) -> None:
        """Remove these memories, the traces of any memory that is gone, the context saved for these conversations,
        and every trace that is `doomed`, all down to the bytes of the files."""


class _Adapter(Protocol):
    def connect(self, folder: Path) -> AbstractContextManager[Connection]: ...


@dataclass(frozen=True)
class System:
    """`name` is that of its adapter, its package, its extra and its folder in the workspace."""

    name: str
    title: str

    @property
    def missing(self) -> str:
        """A sentence if the package is not installed."""
        remedy = f"run `pip install '.[{self.name}]'` in the inspector's folder, then start again"
        return "" if find_spec(self.name) else f"{self.title} is not installed; {remedy}."

    def connect(self, folder: Path) -> AbstractContextManager[Connection]:
        if self.missing:
            raise InputError(self.missing)
        return cast(_Adapter, import_module(f"{__package__}.{self.name}")).connect(folder)


MEM0 = System("mem0", "Mem0")
SYSTEMS = {system.name: system for system in (MEM0,)}
