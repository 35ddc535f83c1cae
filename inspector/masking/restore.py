"""From the cloud's text back to the user's, with nothing but the vault."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass

from inspector.masking.vault import Entry, Vault

_CONTEXT = 2  # How far the scanner looks back.


@dataclass(frozen=True, slots=True)
class Piece:
    """A stretch of a reply, from `start` on. A placeholder that the vault cannot restore stays, and is `lost`."""

    start: int
    text: str
    entry: Entry | None = None
    lost: bool = False


def pieces(reply: str, vault: Vault, start: int = 0, end: int | None = None) -> Iterator[Piece]:
    end = len(reply) if end is None else end
    for seen in vault.scanner.find(reply, start):
        if seen.end > end:
            break
        entry = vault.lookup(seen.placeholder)
        if seen.doubtful and not entry:
            continue
        yield Piece(start, reply[start : seen.start])
        entry = None if seen.doubtful else entry
        text = entry.value if entry and entry.value is not None else reply[seen.start : seen.end]
        yield Piece(seen.start, text, entry, lost=entry is None)
        start = seen.end
    yield Piece(start, reply[start:end])


def restore(reply: str, vault: Vault) -> str:
    return "".join(piece.text for piece in pieces(reply, vault))


def restore_stream(chunks: Iterable[str], current_vault: Callable[[], Vault]) -> Iterator[str]:
    """Restore as the reply arrives, holding back only what may yet become a placeholder.

    The vault is fetched for each chunk, so that what is forgotten meanwhile is not restored.
    """
    buffer, start = "", 0
    for chunk in chunks:
        buffer, vault = buffer + chunk, current_vault()
        cut = vault.scanner.settled(buffer, start)
        if cut > start:
            yield "".join(piece.text for piece in pieces(buffer, vault, start, cut))
            start = min(cut, _CONTEXT)
            buffer = buffer[cut - start :]
    if buffer[start:]:
        yield "".join(piece.text for piece in pieces(buffer, current_vault(), start))
