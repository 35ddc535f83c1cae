"""From the cloud's text back to the user's, with nothing but the vault."""

from collections.abc import AsyncIterable, AsyncIterator, Callable, Iterable, Iterator
from dataclasses import dataclass
from typing import Protocol

from inspector.masking.placeholders import Placeholder, Scanner
from inspector.masking.vault import Entry

_CONTEXT = 2  # How far the scanner looks back.


class Restorable(Protocol):
    """A vault, or the part of one that a request sent."""

    @property
    def scanner(self) -> Scanner: ...

    def lookup(self, placeholder: Placeholder) -> Entry | None: ...

    def settled(self, text: str, start: int) -> int: ...


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a reply, from `start` on. A placeholder that the vault cannot restore stays, and is `lost`.

    `written` is a placeholder as the reply spelled it.
    """

    start: int
    text: str
    entry: Entry | None = None
    lost: bool = False
    written: str = ""


def pieces(
    reply: str, vault: Restorable, start: int = 0, end: int | None = None, names: set[str] | None = None
) -> Iterator[Piece]:
    """`names` gathers what the reply has used as a name in code, and is left from there on."""
    end, names = len(reply) if end is None else end, set() if names is None else names
    for seen in vault.scanner.find(reply, start):
        if seen.end > end:
            break
        entry, written = vault.lookup(seen.placeholder), reply[seen.start : seen.end]
        names.update([written] if seen.doubtful else [])
        if written in names and not entry:
            continue
        yield Piece(start, reply[start : seen.start])
        entry = None if written in names else entry
        text = entry.value if entry and entry.value is not None else written
        yield Piece(seen.start, text, entry, entry is None, written)
        start = seen.end
    yield Piece(start, reply[start:end])


def joined(restored: Iterable[Piece]) -> str:
    return "".join(piece.text for piece in restored)


def restore(reply: str, vault: Restorable) -> str:
    return joined(pieces(reply, vault))


class Restorer:
    """Restores a reply as it arrives, holding back only what may yet become a placeholder.

    The vault is fetched for each chunk, so that what is forgotten meanwhile is not restored.
    """

    def __init__(self, current_vault: Callable[[], Restorable]) -> None:
        self._current_vault = current_vault
        self._buffer, self._start, self._names = "", 0, set[str]()

    def feed(self, chunk: str, last: bool = False) -> list[Piece]:
        """What can be passed on now. After the `last` chunk nothing is held, and another text may begin."""
        buffer, vault = self._buffer + chunk, self._current_vault()
        cut = len(buffer) if last else vault.settled(buffer, self._start)
        restored = list(pieces(buffer, vault, self._start, cut, self._names)) if cut > self._start else []
        self._start = 0 if last else min(cut, _CONTEXT)
        self._buffer = buffer[cut - self._start :]
        return restored


def restore_stream(chunks: Iterable[str | None], current_vault: Callable[[], Restorable]) -> Iterator[str]:
    restorer = Restorer(current_vault)
    for chunk in filter(None, chunks):
        if restored := restorer.feed(chunk):
            yield joined(restored)
    if restored := restorer.feed("", last=True):
        yield joined(restored)


async def arestore_stream(
    chunks: AsyncIterable[str | None], current_vault: Callable[[], Restorable]
) -> AsyncIterator[str]:
    restorer = Restorer(current_vault)
    async for chunk in chunks:
        if chunk and (restored := restorer.feed(chunk)):
            yield joined(restored)
    if restored := restorer.feed("", last=True):
        yield joined(restored)
