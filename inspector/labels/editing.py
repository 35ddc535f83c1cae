"""A person's edits. An edit names only what it adds and removes, so two that cross lose nothing."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from inspector.core.conversation import LabelSet, Message, Range, Span, current
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.core.text import Lexicon
from inspector.store.conversations import ConversationInfo
from inspector.workspace import Workspace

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


def apply(workspace: Workspace, annotator: Annotator, edits: Sequence[Edit], action: str) -> list[Edit]:
    """Commit the edits, at most one a message, together. Returns the edits that undo them."""
    stored = workspace.store.conversations
    undo, changes = [], defaultdict(list)
    with workspace.writing():
        ids = [edit.message_id for edit in edits]
        messages, conversation_of = {message.id: message for message in stored.messages(ids)}, stored.by_message(ids)
        for edit in edits:
            message = messages.get(edit.message_id)
            if message is None or len(message.content) != edit.length:
                raise InputError("Text was forgotten from that message after you opened it; reload and label it again.")
            old = annotator.start(message)
            if old is None:
                raise InputError("That message is still being analysed; wait a moment, or label it in blind mode.")
            new = _edited(old, edit, annotator.name, action)
            inverse = _difference(new, old, edit)
            if inverse != Edit(edit.message_id, edit.length):
                undo.append(inverse)
                changes[conversation_of[message.id]].append((message, [new]))
                if not message.version("adjudicated"):
                    retype(workspace, conversation_of[message.id], message, edit.add)
        for info, changed in changes.items():
            workspace.record(info, changed)
        stored.adopt(info.id for info in changes if info.sample)
    return undo


def retype(workspace: Workspace, info: ConversationInfo, message: Message, spans: Iterable[Span]) -> None:
    """A person's choice of type shows in the value's placeholder."""
    vault = workspace.vault(info.owner_id)
    for span in spans:
        if span.level > Level.PL1:
            vault.reserve(message.content)
            vault.retype(span.text(message.content), span.type, span.level)


def _edited(old: LabelSet, edit: Edit, author: str, action: str) -> LabelSet:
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


def _difference(old: LabelSet, new: LabelSet, edit: Edit) -> Edit:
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


def occurrences(workspace: Workspace, value: str, conversation_ids: Iterable[int]) -> list[tuple[Message, list[Range]]]:
    """The messages in which the value stands as a word, each with the places."""
    lexicon: Lexicon[None] = Lexicon()
    lexicon.add(value, None)
    stored = workspace.store.conversations
    with workspace.lock:
        messages = stored.messages(stored.holding(value, conversation_ids))
    found = ((message, [(start, end) for start, end, _ in lexicon.find(message.content)]) for message in messages)
    return [(message, ranges) for message, ranges in found if ranges]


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
