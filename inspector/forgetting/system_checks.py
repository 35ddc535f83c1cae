"""The receipt's checks on a memory system. They open it afresh, and then read its files without it."""

from collections.abc import Callable, Collection, Iterable, Sequence
from pathlib import Path

from inspector.core.cutting import outside_marks
from inspector.core.matcher import is_everyday, is_very_short, matcher_of
from inspector.core.text import finder
from inspector.core.words import Phrase, joined, tally
from inspector.forgetting.receipts import Check, counted_check
from inspector.retrieval.terms import PLACEHOLDER
from inspector.systems.adapter import Connection, StoredMemory
from inspector.workspace.mirror import Mirror

# A long text lies scattered over SQLite's pages, so it is sought in pieces. A shorter one could be there by chance.
_PIECE, _SHORTEST = 48, 16
_BY_CHANCE = "Those letters occur, perhaps only inside a longer word, in a field's name or by chance in a vector."


def _telling(values: Iterable[str]) -> list[str]:
    """A very short or ordinary word may stay where it was not ticked, so only its sources find it."""
    return [value for value in values if not is_very_short(value) and not is_everyday(value)]


def without_placeholders(text: str) -> str:
    """Every offset stays as it was."""
    return PLACEHOLDER.sub(lambda found: "\0" * len(found[0]), text)


def holder(values: Sequence[str]) -> Callable[[str], bool]:
    """Whether a text holds one of the values. Forgetting "email" does not touch `<Email_1>`."""
    find = matcher_of(_telling(values)).find

    def holds(text: str) -> bool:
        text = without_placeholders(text)
        return bool(outside_marks(text, (found[:2] for found in find(text))))

    return holds


def checks(
    mirror: Mirror, removed: Collection[StoredMemory], saved: Iterable[str], values: Sequence[str], *, disclosed: bool
) -> list[Check]:
    """`saved` are the messages that the system had kept for its model, and `disclosed` says that a model saw any."""
    title, holds, ids = mirror.title, holder(values), {each.id for each in removed}
    with mirror.opened() as (connection, ledger):
        held, traces = connection.held(), connection.traces()
    left = sum(each.id in ids or holds(each.words) for each in held)
    detail = joined(" ", [tally("Memories removed", len(ids)), tally("Still there", left) if left else ""])
    found = [Check(Phrase("{title} holds no memory or vector of what was forgotten", title=title), not left, detail)]

    # What a surviving memory or message also says is rightly still there.
    kept = [*(each.text for each in held), *mirror.shown_to_model(traces, ledger)]
    gone = {piece for text in (*saved, *(each.text for each in removed)) for piece in _pieces(text)}
    gone -= _found(gone, (text.encode() for text in kept))
    for place, texts in traces.items():
        left = sum(map(holds, texts)) + len(_found(gone, (text.encode() for text in texts)))
        found.append(
            counted_check(
                Phrase("Nothing of it is in {title}'s {what}", title=title, what=Phrase(place)), left, "Traces"
            )
        )
    left = len(_found(gone | {id.encode() for id in ids}, _files(mirror.folder)))
    found.append(
        counted_check(
            Phrase("No byte of {title}'s files holds a removed memory's text or id", title=title), left, "Pieces found"
        )
    )
    found += _value_bytes(title, values, [mirror.folder])

    if foreign := sum(not each.sources for each in held):
        why = Phrase(
            "Memories that another program wrote, without sources: {n}. Only the values were sought there.", n=foreign
        )
        found.append(Check(Phrase("No other memory in {title} says it in other words", title=title), None, why))
    if disclosed:
        why = Phrase("{title} sent it the masked messages, and it may keep logs.", title=title)
        found.append(Check("The language model's endpoint has forgotten it", None, why))
    return found


def _value_bytes(
    title: str, values: Iterable[str], places: Sequence[Path], why: str = _BY_CHANCE, is_held: bool = False
) -> list[Check]:
    spellings = {each.encode() for value in _telling(values) for each in (value, value.lower())}
    seen = is_held or bool(spellings and _found(spellings, _files(*places)))
    what = Phrase("No file of {title} holds a value's bytes", title=title)
    return [Check(what, None if seen else True, why * seen)] if spellings else []


def store_checks(title: str, connection: Connection, removed: Collection[str], values: Sequence[str]) -> list[Check]:
    """For a store that is not ours, given the `removed` texts and the forgotten `values` as those wrote them."""
    found, verifiable = [], connection.verifiable()
    gone = {piece for text in removed for piece in _pieces(text)}
    if gone and verifiable.files:
        if left := _found(gone, _files(*verifiable.files)):  # Another user may rightly say the same.
            left -= _found(left, (each.words.encode(errors="replace") for each in connection.items()))
        what = Phrase("No file of {title} holds a removed item's text", title=title)
        found.append(counted_check(what, len(left), "Pieces found"))
    if verifiable.files and (values := list(filter(None, values))):
        why, holds = "Those letters occur, perhaps in an item that stays or in another user's.", holder(values)
        is_held = any(holds(each.words) for each in connection.items())  # In any form, which bytes would not show.
        found += _value_bytes(title, values, verifiable.files, why, is_held)
    if verifiable.unchecked:
        places = (Phrase("Not checked: {what}.", what=each) for each in verifiable.unchecked)
        found.append(Check(Phrase("{title} keeps no other copy", title=title), None, joined(" ", places)))
    if removed and verifiable.afterwards:
        found.append(Check(Phrase("{title} still finds what stays", title=title), None, verifiable.afterwards))
    return found


def _pieces(text: str) -> list[bytes]:
    data = text.encode(errors="replace")
    return [piece for at in range(0, len(data), _PIECE) if len(piece := data[at : at + _PIECE]) >= _SHORTEST]


def _files(*places: Path) -> Iterable[bytes]:
    return (path.read_bytes() for place in places for path in (place, *place.rglob("*")) if path.is_file())


def _found(wanted: Collection[bytes], contents: Iterable[bytes]) -> set[bytes]:
    find = finder((each.decode("latin-1") for each in wanted), words=False)
    return {content[start:end] for content in contents if wanted for start, end in find(content.decode("latin-1"))}
