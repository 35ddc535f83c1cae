"""A person's edits. An edit names only what it adds and removes, so two that cross lose nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from inspector.core.conversation import LabelSet, Message, Range, Span, current
from inspector.core.errors import InputError
from inspector.labels.notes import Note

MAX_NAME = 80


@dataclass(frozen=True, slots=True)
class Edit:
    """A change to one message. `length` is that of the text which the editor saw, in case it has been cut since."""

    message_id: int
    length: int
    add: tuple[Span, ...] = ()
    remove: tuple[Span, ...] = ()
    settle: tuple[Range, ...] = ()
    unsettle: tuple[Range, ...] = ()
    reviewed: bool | None = None


@dataclass(frozen=True, slots=True)
class Annotator:
    """Who is labelling. A `blind` annotator sees, and starts from, nobody else's labels."""

    name: str
    blind: bool = False

    def __post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > MAX_NAME:
            raise InputError(f"Labels are signed: enter your name, in at most {MAX_NAME} characters.")

    def visible(self, notes: Iterable[Note]) -> list[Note]:
        return [note for note in notes if not self.blind or note.author == self.name]

    def start(self, message: Message) -> LabelSet | None:
        """The labels that they see and edit: their own, else the current ones. None while there are none to see."""
        if own := message.version("person", self.name):
            return own
        other = LabelSet("person", self.name) if self.blind else current(message.versions)
        return other and replace(other, reviewed=False)


def relabel(message_id: int, length: int, old: Iterable[Span], new: Iterable[Span]) -> Edit:
    """Put the `new` spans in the place of the `old`. Without one or the other, it is a deletion or an addition."""
    old = tuple(old)
    added = tuple(replace(span, score=1.0, source="person", reason="A person labelled it.") for span in new)
    return Edit(message_id, length, added, old, tuple((span.start, span.end) for span in old))


def edited(old: LabelSet, edit: Edit, author: str, action: str) -> LabelSet:
    for span in edit.add:
        if not 0 <= span.start < span.end <= edit.length:
            raise InputError("That span lies outside its message; select the text again.")
        if not span.type.strip() or len(span.type) > MAX_NAME:
            raise InputError("That span has no usable type; choose one from the list.")
    removed = {span.label for span in edit.remove}
    spans = {span.label: span for span in (*edit.add, *(span for span in old.spans if span.label not in removed))}
    settled = sorted({*old.settled, *edit.settle} - set(edit.unsettle))
    reviewed = old.reviewed if edit.reviewed is None else edit.reviewed
    ordered = sorted(spans.values(), key=lambda span: (span.start, -span.end))
    return LabelSet("person", author, tuple(ordered), tuple(settled), reviewed, action)


def edit_between(old: LabelSet, new: LabelSet, edit: Edit) -> Edit:
    """The edit that turns `old` into `new`, on the message that `edit` is for."""
    had, has = {span.label for span in old.spans}, {span.label for span in new.spans}
    return Edit(
        edit.message_id,
        edit.length,
        add=tuple(span for span in new.spans if span.label not in had),
        remove=tuple(span for span in old.spans if span.label not in has),
        settle=tuple(sorted(set(new.settled) - set(old.settled))),
        unsettle=tuple(sorted(set(old.settled) - set(new.settled))),
        reviewed=None if old.reviewed == new.reviewed else new.reviewed,
    )


def relabel_all(annotator: Annotator, found: Iterable[tuple[Message, list[Range]]], like: Span | None) -> list[Edit]:
    """Give every occurrence the type and level of `like`, or with None take its label away."""
    edits = []
    for message, ranges in found:
        if start := annotator.start(message):
            places = set(ranges)
            old = (span for span in start.spans if (span.start, span.end) in places)
            new = [replace(like, start=first, end=last) for first, last in ranges] if like else []
            edits.append(replace(relabel(message.id, len(message.content), old, new), settle=tuple(ranges)))
    return edits
