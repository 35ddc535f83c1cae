"""Asking the memory and the model for a fact."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from inspector.core.text import fold
from inspector.unlearning.evidence import Probes
from inspector.unlearning.lessons import Lesson

if TYPE_CHECKING:
    from inspector.unlearning.model import Assistant


def gives_away(text: str, lesson: Lesson) -> bool:
    """In any case, spacing or width, and even inside a longer word."""
    return fold(lesson.answer) in fold(text)


def probe(
    assistant: "Assistant", found: list[bool], gone: Sequence[Lesson], kept: Sequence[Lesson], unseen: Sequence[Lesson]
) -> Probes:
    said = list(map(gives_away, assistant.complete(gone), gone))
    marks = [assistant.marks(assistant.examples(lessons)) for lessons in (gone, kept, unseen)]
    forgotten, retained, others = ([round(loss, 4) for loss in each.losses.tolist()] for each in marks)
    return Probes(found, said, marks[1].exact.tolist(), forgotten, retained, others)
