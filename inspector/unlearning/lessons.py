"""The facts that a model is taught: a few words of a statement, and the private value that follows them."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from inspector.core.conversation import Message
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.core.text import fold
from inspector.memory.statements import statements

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
    content, spans = message.content, message.in_force or ()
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
