"""A person's edits. An edit names only what it adds and removes, so two that cross lose nothing."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

from inspector.core.conversation import LabelSet, Message, Range, Span, current
from inspector.core.errors import InputError
from inspector.core.in_force import decided, is_within, ordered, standing, uncovered
from inspector.core.words import Phrase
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
    reviewed: bool | None = None


@dataclass(frozen=True, slots=True)
class Annotator:
    """Who is labelling. A `blind` annotator sees, and starts from, nobody else's labels."""

    name: str
    blind: bool = False

    def __post_init__(self) -> None:
        if not self.name.strip() or len(self.name) > MAX_NAME:
            raise InputError(Phrase("Labels are signed: enter your name, in at most {n} characters.", n=MAX_NAME))

    def visible(self, notes: Iterable[Note]) -> list[Note]:
        return [note for note in notes if not self.blind or note.author == self.name]

    def start(self, message: Message) -> LabelSet | None:
        """The labels that they see and edit: their own, else everybody's. None while there are none to see."""
        if own := message.version("person", self.name):
            return own
        if self.blind:
            return LabelSet("person", self.name, blind=True)
        if not (other := current(message.versions)) or message.in_force is None:
            return None
        spans = ordered([*other.spans, *uncovered(decided(message.versions), other.spans)])
        return LabelSet(other.kind, other.author, spans, time=other.time)

    def unseen(self, message: Message) -> list[Span]:
        """What a detector, a file or the list hides, and their own labels neither have nor have removed."""
        if self.blind or not (own := self.start(message)):
            return []
        first, found = standing(message.versions), message.version("detector")
        spans = ordered([*(first.spans if first else ()), *(found.pinned if found else ())])
        lifted = found.settled if found else ()
        return [
            s for s in uncovered(spans, own.spans) if (s.start, s.end) not in own.settled and not is_within(s, lifted)
        ]


def relabel(message_id: int, length: int, old: Iterable[Span], new: Iterable[Span]) -> Edit:
    """Put the `new` spans in the place of the `old`. Without one or the other, it is a deletion or an addition."""
    old = tuple(old)
    added = tuple(replace(span, score=1.0, source="person", reason="A person labelled it.") for span in new)
    return Edit(message_id, length, added, old, tuple((span.start, span.end) for span in old))


def edited(old: LabelSet, edit: Edit, annotator: Annotator, action: str) -> LabelSet | None:
    """The annotator's set after the edit, or None if that changes nothing. A blind edit settles nothing."""
    for span in edit.add:
        if not 0 <= span.start < span.end <= edit.length:
            raise InputError("That span lies outside its message; select the text again.")
        if not span.type.strip() or len(span.type) > MAX_NAME:
            raise InputError("That span has no usable type; choose one from the list.")
    removed = {span.label for span in edit.remove}
    spans = ordered([*(span for span in old.spans if span.label not in removed), *edit.add])
    settled = tuple(sorted({*old.settled, *(() if annotator.blind else edit.settle)}))
    reviewed = old.reviewed if edit.reviewed is None else edit.reviewed
    blind = annotator.blind if edit.reviewed else old.blind
    same_labels = {span.label for span in spans} == {span.label for span in old.spans}
    if same_labels and (settled, reviewed, blind) == (old.settled, old.reviewed, old.blind):
        return None
    return LabelSet("person", annotator.name, spans, settled, reviewed, action, blind=blind)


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
