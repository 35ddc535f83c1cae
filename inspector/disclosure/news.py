"""Answering a question that names only a person and a topic, with what that person has said about themselves."""

from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from inspector.core.taxonomy import Level
from inspector.disclosure.questions import Question, subjects_in
from inspector.disclosure.sentences import FIRST_PERSON
from inspector.disclosure.visibility import Decision
from inspector.retrieval.encoder import Embed
from inspector.retrieval.terms import terms

_COMPARED = 24
_MOST = 3
_LONGEST_MESSAGE = 320
_TELLING = 6
# A statement's score is the cosine of its vector and the question's, moved by these.
_SAME_SUBJECT, _OTHER_SUBJECT, _SHARED_WORD, _SAYS_MUCH = 0.05, -0.02, 0.04, 0.04
_FITS, _NEAR, _BESIDE_BEST = 0.77, 0.68, 0.05
_WITHOUT_VECTORS = 0.69


class Statement(NamedTuple):
    """The heard sentences of one message, without its questions. `prompt` is the question that it answers, if any."""

    sentences: Sequence[Decision]
    prompt: str = ""

    @property
    def text(self) -> str:
        return " ".join(each.text for each in self.sentences)

    @property
    def subjects(self) -> frozenset[str]:
        labels = (topic for each in self.sentences if each.whole for topic in each.sentence.topics)
        return subjects_in(f"{self.prompt} {self.text}", set(labels))

    @property
    def weight(self) -> float:
        """From 0 for "lol, same" to 1 for something that a person tells about themselves at some length."""
        words = sum(1 if term.isascii() else 0.25 for term in set(terms(self.text)))
        labelled = any(each.whole and each.sentence.level > Level.PL1 for each in self.sentences)
        return (
            2 * min(words / _TELLING, 1) + bool(FIRST_PERSON.search(self.text)) + (labelled or bool(self.subjects))
        ) / 4


class News(NamedTuple):
    """Unless `sure`, nothing clearly fits, and these are only the nearest."""

    statements: list[Statement]
    sure: bool


def statements_of(question: Question, heard: Sequence[Decision], prompt: str) -> Iterable[Statement]:
    """What one message tells of the people asked about. A long one is taken a sentence at a time."""
    told = [
        each
        for each in heard
        if not each.sentence.asks
        and each.sentence.message.role == "user"
        and (each.sentence.speaker in question.people or (each.whole and each.sentence.named & question.people))
    ]
    is_long = sum(len(each.text) for each in told) > _LONGEST_MESSAGE
    return (Statement(list(part), prompt) for _, part in groupby(told, lambda each: is_long and each.sentence.place))


def news(question: Question, statements: Sequence[Statement], embed: Embed | None) -> News:
    """`statements` come with the likeliest first."""
    if not (question.subjects or question.details):
        latest = sorted(statements, key=lambda each: (each.weight, each.sentences[0].sentence.place), reverse=True)
        return News([each for each in latest[:_MOST] if each.weight >= 0.6 * latest[0].weight], True)
    asked = set(terms(question.text)) - set(terms(" ".join(question.people)))
    moved = [(_moved(question, asked, each), each) for each in statements]
    moved = sorted(moved, key=lambda pair: -pair[0])[:_COMPARED]
    said = (f"{each.sentences[0].sentence.speaker}: {each.prompt} {each.text}" for _, each in moved)
    vectors = embed([question.text, *said]).astype(np.float32) if embed and moved else np.zeros((len(moved) + 1, 1))
    cosines = (vectors[1:] @ vectors[0]).tolist()
    scored = [(by + (cosine or _WITHOUT_VECTORS), each) for (by, each), cosine in zip(moved, cosines, strict=True)]
    scored.sort(key=lambda pair: -pair[0])
    best = scored[0][0] if scored else 0
    if best < (_NEAR if question.is_open and vectors.any() else _FITS):
        return News([], False)
    return News([each for score, each in scored[:_MOST] if score >= max(best - _BESIDE_BEST, _NEAR)], best >= _FITS)


def _moved(question: Question, asked: set[str], statement: Statement) -> float:
    subjects = statement.subjects
    by = _SAME_SUBJECT if subjects & question.subjects else _OTHER_SUBJECT * bool(subjects and question.subjects)
    shared = (term for term in asked.intersection(terms(f"{statement.prompt} {statement.text}")) if len(term) > 1)
    return by + _SHARED_WORD * any(shared) + _SAYS_MUCH * statement.weight
