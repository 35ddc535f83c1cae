"""The one contract between the inspector and a memory system, whether that is embedded or served.

An adapter is a module with `connect(config)`, a context manager that gives a `Connection`. It only moves text in and
out: what is masked, what is to be forgotten and how it is shown are decided elsewhere.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import chain, count, islice
from pathlib import Path
from typing import Any, TypeVar

from inspector.core.conversation import Role
from inspector.core.text import fold

T = TypeVar("T")
Complete = Callable[[list[dict[str, str]]], str]
"""A language model: chat messages in, JSON text out."""

WRITER = "memory-privacy-inspector"
"""Marks what we wrote, in a system that keeps other fields beside a memory's text."""
NOBODY = ""
"""The user of an item that the system ties to nobody, such as the history of a deleted memory."""
KEEP_PLACEHOLDERS = "Words such as <Email_1> stand for private values. Copy them exactly as they are."
UNUSABLE_REPLY = "The language model's reply is not the JSON that the memory system asked for."
PAGE = 500


@dataclass(frozen=True)
class Config:
    """Where a store is. The `settings` are the system's own, with the keys already read from the environment.

    A `read_only` connection changes nothing, or is refused; with `changes_allowed`, it may use a library that writes
    as it opens. Only a store that is our `own` is made when it is not there.
    """

    settings: Mapping[str, Any]
    read_only: bool = False
    own: bool = False
    changes_allowed: bool = False


@dataclass(frozen=True)
class OutgoingMessage:
    """A masked message. Its owner and its conversation go by number, so that no name leaves with it.

    In a store that others use too, `prefix` keeps our users apart from theirs.
    """

    owner: int
    conversation: int
    message: int
    role: Role
    text: str
    prefix: str = ""

    @property
    def user(self) -> str:
        return user_of(self.owner, self.prefix)


def user_of(owner: int, prefix: str = "") -> str:
    """What a system calls one of our owners."""
    return f"{prefix}owner-{owner}"


@dataclass(frozen=True)
class StoredMemory:
    """A memory, or with a `place` a trace: other text that the system keeps, such as a row of its history.

    `sources` are the messages behind one that we wrote. `notes` are the other fields of one that we did not.
    `at` is where the system files it, such as a namespace or a file; an id is unique there. A trace's `links` are
    the ids of the memories that it belongs to.
    """

    id: str
    text: str
    conversation: int = 0
    sources: tuple[int, ...] = ()
    inferred: bool = False
    notes: str = ""
    user: str = NOBODY
    place: str = ""
    at: str = ""
    links: tuple[str, ...] = ()
    time: str = ""

    @property
    def words(self) -> str:
        """All that it says."""
        return f"{self.text}\n{self.notes}" if self.notes else self.text


@dataclass(frozen=True)
class Verifiable:
    """What can be checked after an erasure, besides listing the store again.

    `files` are the files and folders whose bytes can be searched. `unchecked` names each place that may still hold
    the text and cannot be read, in words that complete "Not checked: …". `afterwards` is a sentence on what an
    erasure leaves for the user to do.
    """

    files: tuple[Path, ...] = ()
    unchecked: tuple[str, ...] = ()
    afterwards: str = ""


class Connection(ABC):
    """An open store. An adapter writes the abstract methods, and gets the rest."""

    places: tuple[str, ...] = ()
    """Where it keeps traces."""

    @abstractmethod
    def add(self, entry: OutgoingMessage, model: Complete | None) -> None:
        """Store it as it is, or what the model draws from it. The model may be shown only that conversation.

        Raises `ReplyError` if the model's reply cannot be used.
        """

    def flush(self) -> None:  # noqa: B027
        """Have the system take in what was added. Until then, a search or a listing may miss it."""

    @abstractmethod
    def search(self, user: str, query: str, limit: int = 10) -> list[StoredMemory]:
        """That user's memories, the best first."""

    @abstractmethod
    def users(self) -> list[str]:
        """Everybody for whom it holds something, sorted."""

    @abstractmethod
    def pages(self, user: str, size: int = PAGE) -> Iterator[Sequence[StoredMemory]]:
        """Every memory and trace of that user, once each, and at most `size` at a time."""

    @abstractmethod
    def remove(self, items: Collection[StoredMemory]) -> None:
        """Erase these listed items, with their vectors and as far as possible their bytes, and nothing else."""

    def remove_user(self, user: str) -> None:  # noqa: B027
        """Erase the account of a user who has no memories left, in a system that has accounts."""

    @abstractmethod
    def verifiable(self) -> Verifiable: ...

    def items(self, users: Iterable[str] | None = None) -> list[StoredMemory]:
        """The memories and traces of those users, or else of all."""
        pages = (page for user in (self.users() if users is None else users) for page in self.pages(user))
        return sorted(chain.from_iterable(pages), key=lambda each: each.time)

    def held(self, users: Iterable[str] | None = None) -> list[StoredMemory]:
        """The memories, oldest first."""
        return [each for each in self.items(users) if not each.place]

    def traces(self, users: Iterable[str] | None = None) -> dict[str, list[str]]:
        """The text of the traces, by their place."""
        items = self.items(users)
        return {place: [each.text for each in items if each.place == place] for place in self.places}

    def erase(
        self,
        ids: Collection[str],
        conversations: Collection[int],
        doomed: Callable[[str], bool],
        users: Iterable[str] | None = None,
    ) -> None:
        """Clean up what is ours, as `to_erase` says."""
        self.remove(to_erase(self.items(users), ids, conversations, doomed))


class Scanning(Connection):
    """A store that has to be read whole to tell whose an item is. One `scan` then serves for all its users."""

    @abstractmethod
    def scan(self) -> Iterator[StoredMemory]:
        """Every memory and trace."""

    def users(self) -> list[str]:
        return sorted({each.user for each in self.scan()})

    def pages(self, user: str, size: int = PAGE) -> Iterator[Sequence[StoredMemory]]:
        return in_pages((each for each in self.scan() if each.user == user), size)

    def items(self, users: Iterable[str] | None = None) -> list[StoredMemory]:
        wanted = None if users is None else set(users)
        found = (each for each in self.scan() if wanted is None or each.user in wanted) if wanted != set() else ()
        return sorted(found, key=lambda each: each.time)


def to_erase(
    items: Sequence[StoredMemory], ids: Collection[str], conversations: Collection[int], doomed: Callable[[str], bool]
) -> list[StoredMemory]:
    """These memories, the traces of any that is gone, what is saved for these conversations, and `doomed` traces."""
    ids = set(ids)
    staying = {each.id: each.text for each in items if not each.place and each.id not in ids}

    def goes(trace: StoredMemory) -> bool:
        return is_orphan(trace, staying) or doomed(trace.words) or (trace.conversation or None) in conversations

    return [each for each in items if (goes(each) if each.place else each.id in ids)]


def as_ours(memory: StoredMemory, fields: Mapping[str, Any]) -> StoredMemory:
    """With the fields that we had the system keep beside it."""
    conversation, sources = fields["conversation"], tuple(fields["sources"])
    return replace(memory, conversation=conversation, sources=sources, inferred=fields["inferred"])


def is_orphan(trace: StoredMemory, staying: Mapping[str, str]) -> bool:
    """Whether it belongs to a memory that is not among those `staying`, and none of the others says what it says."""
    kept = [staying[id] for id in trace.links if id in staying]
    return len(kept) < len(trace.links) and not any(fold(trace.text) in fold(text) for text in kept)


def in_pages(items: Iterable[T], size: int) -> Iterator[list[T]]:
    rest = iter(items)
    return iter(lambda: list(islice(rest, size)), [])


def all_of(first: Callable[[int], Sequence[T]]) -> Sequence[T]:
    """Everything from a call that gives the `first(n)` items, asked for more until it has no more.

    Offsets would not do: these libraries sort by a time that many items share, so that pages overlap and skip.
    """
    return next(found for step in count() if len(found := first(most := PAGE * 4**step)) < most)
