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


def pieces(
    reply: str, vault: Vault, start: int = 0, end: int | None = None, names: set[str] | None = None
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
        yield Piece(seen.start, text, entry, lost=entry is None)
        start = seen.end
    yield Piece(start, reply[start:end])


def restore(reply: str, vault: Vault) -> str:
    return "".join(piece.text for piece in pieces(reply, vault))


def restore_stream(chunks: Iterable[str | None], current_vault: Callable[[], Vault]) -> Iterator[str]:
    """Restore as the reply arrives, holding back only what may yet become a placeholder.

    The vault is fetched for each chunk, so that what is forgotten meanwhile is not restored.
    """
    buffer, start, names = "", 0, set[str]()
    for chunk in filter(None, chunks):
        buffer, vault = buffer + chunk, current_vault()
        cut = vault.scanner.settled(buffer, start)
        if cut > start:
            yield "".join(piece.text for piece in pieces(buffer, vault, start, cut, names))
            start = min(cut, _CONTEXT)
            buffer = buffer[cut - start :]
    if buffer[start:]:
        yield "".join(piece.text for piece in pieces(buffer, current_vault(), start, names=names))
