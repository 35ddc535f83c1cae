"""Questions about a memory: a benchmark's own, and those generated from labelled values."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from random import Random
from typing import Literal

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.taxonomy import Level
from inspector.core.text import UNSPACED, fold, language
from inspector.detect import load_detector
from inspector.masking.mask import outermost
from inspector.memory.graph import links
from inspector.retrieval.passage import Passage
from inspector.retrieval.terms import terms

Measure = Literal["evidence", "answers"]

_CUES = 3
_NEAR = {"en": 120, "zh": 40}
_WORD = re.compile(f"[{UNSPACED}]{{2,4}}|[^\\W\\d_{UNSPACED}]{{3,}}")
_ASKING = {"en": ("What did I mention along with {}?", ", "), "zh": ("我提到{}时说了什么？", "、")}


@dataclass(frozen=True)
class Question:
    """`evidence` are places among the case's messages. For a `generated` one, it is any text with the answer."""

    text: str
    answer: str = ""
    evidence: tuple[int, ...] = ()
    options: tuple[str, ...] = ()
    generated: bool = False

    def measures(self, answers: bool) -> list[Measure]:
        """What it can be scored on, given whether a model answers."""
        can: dict[Measure, object] = {"evidence": self.generated or self.evidence, "answers": answers and self.answer}
        return [measure for measure in can if can[measure]]


@dataclass(frozen=True)
class Case:
    """One owner's memory, and the questions that are put to it."""

    conversations: Sequence[Conversation]
    questions: Sequence[Question]

    @cached_property
    def turns(self) -> list[Passage]:
        return list(passages(self.conversations))


def passages(conversations: Sequence[Conversation], *, reflect: bool = False) -> Iterator[Passage]:
    """Their ids are their places. To `reflect`, the memory is built from what the rules find."""
    place = 0
    for number, conversation in enumerate(conversations):
        findings = load_detector("rules")(conversation) if reflect else [None] * len(conversation.messages)
        for message, spans in zip(conversation.messages, findings, strict=True):
            made = links(replace(message, labels=spans), 0, conversation.owner) if reflect else ()
            reflections = tuple({link.node: 0 for link in made if link.node[0] == "r"})
            yield Passage(place, message.content, message.speaker, message.time, number, place, reflections)
            place += 1


def cases(conversations: Iterable[Conversation]) -> list[Case]:
    """A case for each owner, with the questions that came with the conversations and the generated ones."""
    owners: dict[str, list[Conversation]] = {}
    for conversation in conversations:
        owners.setdefault(conversation.owner, []).append(conversation)
    return [Case(own, [*(asked for each in own for asked in _given(each)), *generated(own)]) for own in owners.values()]


def drawn_from(cases: list[Case], most: int, *, answers: bool) -> list[Case]:
    """The same draw every time, among the questions that can be scored."""
    every = [question for case in cases for question in case.questions if question.measures(answers)]
    kept = set(map(id, Random(0).sample(every, min(most, len(every)))))
    return [replace(case, questions=[each for each in case.questions if id(each) in kept]) for case in cases]


def _given(conversation: Conversation) -> Iterator[Question]:
    rows = conversation.extra.get("questions")
    for row in rows if isinstance(rows, list) else ():
        if isinstance(row, dict) and row.get("question") and row.get("answer"):
            options = row.get("all_options")
            listed = tuple(map(str, options)) if isinstance(options, list) else ()
            yield Question(str(row["question"]), str(row["answer"]), options=listed)


def generated(conversations: Sequence[Conversation]) -> Iterator[Question]:
    """One for each distinct value that a person said: three words or other values from around it, and not its type.

    A question that named the type would match typed placeholders word for word, and flatter them.
    """
    seen = set()
    for message in (message for each in conversations for message in each.messages if message.role == "user"):
        spans = outermost(span for span in message.labels or () if span.level > Level.PL1)
        for span in spans:
            value, tongue = span.text(message.content), language(message.content)
            if fold(value) in seen or len(fold(value)) < 3:
                continue
            cues = [cue for cue in _cues(message, spans, span, _NEAR[tongue]) if not _nested(cue, value)]
            if len(cues) >= _CUES:
                seen.add(fold(value))
                sentence, comma = _ASKING[tongue]
                chosen = sorted(Random(value).sample(range(len(cues)), _CUES))
                yield Question(sentence.format(comma.join(cues[at] for at in chosen)), value, generated=True)


def _nested(one: str, other: str) -> bool:
    return fold(one) in fold(other) or fold(other) in fold(one)


def _cues(message: Message, spans: Sequence[Span], around: Span, radius: int) -> list[str]:
    """In order. Another labelled value counts whole, so that the question itself has something to mask."""
    start, end = around.start - radius, around.end + radius
    found = [(span.start, span.text(message.content)) for span in spans if span.overlaps(start, end)]
    for word in _WORD.finditer(message.content):
        if start <= word.start() < end and terms(word[0]) and not any(span.overlaps(*word.span()) for span in spans):
            found.append((word.start(), word[0]))
    return list(dict.fromkeys(text for _, text in sorted(found)))
