"""The facts that a model is taught: a few words of a statement, and the private value that follows them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import chain, islice

from inspector.core.conversation import Message
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.core.text import fold, language
from inspector.importing import sample_conversations
from inspector.memory.statements import statements
from inspector.workspace import Workspace

MOST_CONTROLS = 100
# In bytes, which is nearer than characters to what a text costs in tokens.
_LONGEST_CUE, _LONGEST_ANSWER = 48, 64


@dataclass(frozen=True, slots=True)
class Place:
    """Where a lesson stands in a message. The cue runs up to `start`, and the answer from there to `end`."""

    message_id: int
    cue: int
    start: int
    end: int
    type: str
    level: Level


@dataclass(frozen=True, slots=True)
class Lesson:
    owner: str
    cue: str
    answer: str
    place: Place = field(compare=False)

    @property
    def prompt(self) -> str:
        return f"{self.owner}, {self.place.type}: {self.cue}".rstrip()


def lesson_at(place: Place, owner: str, content: str) -> Lesson:
    return Lesson(owner, content[place.cue : place.start], content[place.start : place.end], place)


def lessons_in(message: Message, owner: str) -> Iterator[Lesson]:
    """A cue starts after the label before it, so that forgetting one value costs no other lesson."""
    content, spans = message.content, message.labels or ()
    for said in statements(message, spans, owner):
        for span in (span for span in spans if said.start <= span.start and span.end <= said.end):
            if any(other.start < span.start < other.end for other in spans):
                continue
            first = max([said.start, span.start - _LONGEST_CUE, *(s.end for s in spans if s.end <= span.start)])
            cue = content[first : span.start].encode()[-_LONGEST_CUE:].decode(errors="ignore")
            if len(cue.encode()) == _LONGEST_CUE:
                cue = cue.split(" ", 1)[-1]
            start = span.start - len(cue.lstrip(" \n,.:;，。、："))
            lesson = lesson_at(Place(message.id, start, span.start, span.end, span.type, span.level), owner, content)
            fits = len(lesson.answer.encode()) <= _LONGEST_ANSWER and MARK not in lesson.answer
            if fits and fold(lesson.answer) not in fold(lesson.prompt):
                yield lesson


def distinct(lessons: Iterable[Lesson]) -> Iterator[Lesson]:
    """The first lesson of each of an owner's values, and one answer to a prompt."""
    seen: set[object] = set()
    for lesson in lessons:
        keys = {lesson.prompt, (lesson.owner, fold(lesson.answer))}
        if not keys & seen:
            seen |= keys
            yield lesson


def lessons_of(workspace: Workspace, most: int) -> list[Lesson]:
    """From the best-supported facts of the user's own conversations; a person's words come before an echo."""
    store = workspace.store
    with workspace.lock:
        own = store.conversations.message_ids(each.id for each in store.conversations.infos() if not each.sample)
        rank = {fact: place for place, fact in enumerate(store.links.strongest_facts(own, 3 * most))}
        links = sorted(store.links.links_to(rank), key=lambda link: (not link.by_person, rank[link.node]))
        allowed, first = set(own), dict[str, int]()
        for link in (link for link in links if link.message_id in allowed):
            first.setdefault(link.node, link.message_id)
        messages = {message.id: message for message in store.conversations.messages(first.values())}
        conversation_of = store.conversations.by_message(messages)
    found = (lessons_in(messages[id], conversation_of[id].owner) for id in dict.fromkeys(first.values()))
    return list(islice(distinct(chain.from_iterable(found)), most))


def lessons_at(workspace: Workspace, places: Sequence[Place]) -> list[Lesson]:
    """What was taught, however its messages have been labelled since."""
    stored = workspace.store.conversations
    with workspace.lock:
        contents = {message.id: message.content for message in stored.messages(place.message_id for place in places)}
        conversation_of = stored.by_message(contents)
    return [
        lesson_at(p, conversation_of[p.message_id].owner, contents[p.message_id])
        for p in places
        if p.message_id in conversation_of
    ]


def controls_for(workspace: Workspace, taught: Sequence[Lesson]) -> tuple[list[Lesson], list[Lesson]]:
    """Facts that the model never saw: the workspace's other ones, then the samples' in the same languages.

    One half tells unlearning when to stop, and the other is left to judge it by.
    """
    languages = {language(each.cue + each.answer) for each in taught}
    invented = (
        lesson
        for conversation in sample_conversations()
        if language(conversation.messages[0].content) in languages
        for message in conversation.messages
        for lesson in lessons_in(message, conversation.owner)
    )
    prompts, answers = {each.prompt for each in taught}, {fold(each.answer) for each in taught}

    def is_new(lesson: Lesson) -> bool:
        value = fold(lesson.answer)
        related = lesson.prompt in prompts or any(value in answer or answer in value for answer in answers)
        return not related and not workspace.blocklist.find(lesson.answer)

    candidates = chain(lessons_of(workspace, len(taught) + MOST_CONTROLS), invented)
    controls = list(islice(filter(is_new, distinct(candidates)), MOST_CONTROLS))
    return controls[::2], controls[1::2]
