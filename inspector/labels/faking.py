"""A release that can be shared: its private values swapped for fakes, and a count of those that are left."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace

from inspector.core.conversation import Conversation, LabelSet, Message, Span, is_name
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.labels.cores import Cores
from inspector.labels.fakes import TITLES, squeezed
from inspector.labels.leftovers import leftovers
from inspector.labels.people import type_of_person
from inspector.labels.releases import Contents, Leftover
from inspector.labels.swapping import Swapper
from inspector.masking.mask import outermost

Hidden = Mapping[int, Sequence[Span]]
"""By message id, the spans to swap besides the gold ones."""


def _values(contents: Contents, labelled: Iterable[tuple[str, str]], hidden: Hidden) -> Iterator[tuple[str, str]]:
    """The release's labels and people; then, in case gold missed one, the owners' other labels and hidden spans."""
    messages = contents.messages
    yield from ((s.text(m.content), s.type) for m in messages for s in m.labels or () if s.level > Level.PL1)
    people = {each.owner for each in contents.conversations} | {n for m in messages for n in (m.speaker, *m.audience)}
    yield from ((name, type_of_person(name)) for name in sorted(people) if is_name(name) and name != MARK)
    yield from labelled
    yield from ((span.text(m.content), span.type) for m in messages for span in _to_hide(m, hidden))


def _to_hide(message: Message, hidden: Hidden) -> list[Span]:
    private = (span for span in hidden[message.id] if span.level > Level.PL1)
    return [span for span in private if (text := span.text(message.content)) != MARK and squeezed(text) not in TITLES]


def _nests(message: Message) -> bool:
    return len(outermost(message.labels or ())) < len(message.labels or ())


@dataclass(frozen=True)
class Faked:
    """A release with fakes, its name, and the messages in which a real value was still found."""

    contents: Contents
    name: str
    left: list[Leftover]


def faked(
    contents: Contents, name: str, seed: Callable[[str], str], labelled: Iterable[tuple[str, str]], hidden: Hidden
) -> Faked:
    """Titles, times, ids and other fields were never labelled, and stay behind.

    `labelled` are the values and types of all the owners' labels, in any of their conversations.
    """
    swapper = Swapper(seed, _values(contents, labelled, hidden), Cores(m.content for m in contents.messages))
    for message in filter(_nests, contents.messages):  # These decide the fakes of the values that hold others.
        swapper.swap(message.content, message.labels or (), _to_hide(message, hidden))
    authors: dict[str, str] = {}

    def shared(message: Message) -> Message:
        [gold] = message.versions
        text, spans = swapper.swap(message.content, gold.spans, _to_hide(message, hidden))
        author = "model" if gold.author == "model" else authors.setdefault(gold.author, f"annotator {len(authors) + 1}")
        audience = tuple(sorted(map(swapper.person, message.audience)))
        bare = Message(message.role, text, swapper.person(message.speaker), audience=audience)
        return bare.with_versions([LabelSet(gold.kind, author, spans, reviewed=gold.reviewed)])

    conversations = [
        Conversation(tuple(map(shared, each.messages)), swapper.person(each.owner), "", f"c{number}", id=each.id)
        for number, each in enumerate(contents.conversations, 1)
    ]
    for fake, real in zip(conversations, contents.conversations, strict=True):
        if real.extra.get("metadata", {}).get("labelled_by") == "model":
            fake.extra["metadata"] = {"labelled_by": "model"}
    swapped, shown = replace(contents, conversations=conversations), swapper.swap(name)[0]
    return Faked(swapped, shown, leftovers(contents, swapped, (name, shown), swapper.real.items()))
