"""What the adapter of a memory system has to do."""

from collections.abc import Callable, Collection
from dataclasses import dataclass
from typing import Protocol

from inspector.core.conversation import Role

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
