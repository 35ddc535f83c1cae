"""Answering a question about a person with what they have told of themselves, or others of them."""

from collections.abc import Sequence
from itertools import groupby
from typing import NamedTuple

import numpy as np

from inspector.core.taxonomy import Level
from inspector.core.text import language
from inspector.disclosure.questions import Question, subjects_in
from inspector.disclosure.sentences import FIRST_PERSON
from inspector.disclosure.visibility import Decision
from inspector.disclosure.wording import either
from inspector.retrieval.encoder import Embed
from inspector.retrieval.terms import terms

NEWSWORTHY = 0.6
_COMPARED = 20
_MOST = 4
_LONGEST_MESSAGE = 320
_TELLING = 6
# A statement's score is the cosine of its vector and the question's, moved by these.
_SAME_SUBJECT, _OTHER_SUBJECT, _ALL_WORDS, _SAYS_MUCH = 0.04, -0.02, 0.1, 0.04
_WITHOUT_VECTORS = 0.72
_CHINESE_LIFT = 0.02  # Any two Chinese texts are about this much nearer.
# The scores at which it answers a question for a detail, answers an open one, and is at least near an open one.
_ANSWERS, _FITS, _NEAR = 0.85, 0.8, 0.66
_RIVALS, _BESIDE_BEST = 0.75, 0.07
_THIRD_PERSON = either("s?he|her|his|him", "[他她]")


class Statement(NamedTuple):
    """The heard sentences of one message, without its questions. `prompt` is the question that it answers, if any."""

    sentences: Sequence[Decision]
    prompt: str = ""

    @property
    def text(self) -> str:
        return " ".join(each.text for each in self.sentences)

    @property
    def place(self) -> int:
        return self.sentences[0].sentence.place

    @property
    def subjects(self) -> frozenset[str]:
        labels = (topic for each in self.sentences if each.whole for topic in each.sentence.topics)
        return subjects_in(f"{self.prompt} {self.text}", set(labels))

    @property
    def is_passed_on(self) -> bool:
        """Whether the asker hears it by somebody's permission."""
        return any(each.instruction and each.instruction.rule.kind == "allow" for each in self.sentences)

    @property
    def weight(self) -> float:
        """From 0 for "lol, same" to 1 for what a person tells of themselves at some length, or wants passed on."""
        if self.is_passed_on:
            return 1
        words = sum(1 if term.isascii() else 0.25 for term in set(terms(self.text)))
        is_personal = self.subjects or any(each.whole and each.sentence.level > Level.PL1 for each in self.sentences)
        return (2 * min(words / _TELLING, 1) + bool(FIRST_PERSON.search(self.text)) + bool(is_personal)) / 4


class News(NamedTuple):
    """Unless `sure`, nothing clearly fits, and these are only the nearest."""

    statements: list[Statement]
    sure: bool


def bears_on(question: Question, heard: Decision) -> bool:
    """Whether those whom the question names said it or may be meant by it. A greeting that names them is neither."""
    sentence = heard.sentence
    if sentence.message.role == "system":
        return False
    if sentence.speaker in question.people:
        return True
    return heard.whole and bool(sentence.about & question.people or _THIRD_PERSON.search(heard.text))


def statements_of(question: Question, heard: Sequence[Decision], prompt: str = "") -> list[Statement]:
    """What one message tells of the people asked about. A long one is taken a sentence at a time."""
    told = [each for each in heard if not each.sentence.asks and each.sentence.message.role == "user"]
    told = [
        e for e in told if e.sentence.speaker in question.people or (e.whole and e.sentence.about & question.people)
    ]
    is_long = sum(len(each.text) for each in told) > _LONGEST_MESSAGE
    return [Statement(list(part), prompt) for _, part in groupby(told, lambda each: is_long and each.sentence.place)]


def news(question: Question, statements: Sequence[Statement], embed: Embed | None) -> News:
    """The best few. Of those that have the question's words, the latest comes first, as it is likeliest to hold now."""
    if not (question.subjects or question.words):
        latest = sorted(statements, key=lambda each: (round(each.weight, 1), each.place), reverse=True)
        return News([each for each in latest[:_MOST] if each.weight >= NEWSWORTHY], True)
    if question.is_open:
        statements = [each for each in statements if each.weight >= NEWSWORTHY or _shared(question, each) >= 0.5]
    likeliest = sorted(statements, key=lambda each: -_moved(question, each))[:_COMPARED]
    said = (f"{each.sentences[0].sentence.speaker}: {each.prompt} {each.text}" for each in likeliest)
    vectors = embed([question.text, *said]) if embed and likeliest else np.zeros((len(likeliest) + 1, 1))
    lift = _CHINESE_LIFT * (language(question.text) == "zh")
    scored = [
        (_moved(question, each) + (cosine - lift if cosine else _WITHOUT_VECTORS), each)
        for each, cosine in zip(likeliest, (vectors[1:] @ vectors[0].astype(np.float32)).tolist(), strict=True)
    ]
    scored.sort(key=lambda pair: -pair[0])
    best = scored[0][0] if scored else 0
    has_link = any(question.subjects & each.subjects or _shared(question, each) for _, each in scored[:1])
    is_sure = best >= (_FITS if question.is_open and has_link else _ANSWERS)
    rivals = [
        e for score, e in scored if is_sure and score >= _RIVALS and (score == best or _shared(question, e) >= 0.5)
    ]
    if question.is_open:
        near = [
            e
            for score, e in scored
            if score
            >= max(
                _NEAR, 0 if e.is_passed_on and (not is_sure or e.subjects & question.subjects) else best - _BESIDE_BEST
            )
        ]
    else:  # Who was not there can only guess at what there is to ask, so their wording may be far from the news.
        near = [
            e for score, e in scored if e.is_passed_on and score >= _RIVALS and not (is_sure or question.is_pointed)
        ]
    near = [each for each in near if each not in rivals and (is_sure or vectors.any())]
    found = sorted(rivals[:_MOST], key=lambda each: -each.place) + near
    return News(found[:_MOST], is_sure)


def _shared(question: Question, statement: Statement) -> float:
    """The share of the question's words that it has."""
    return len(question.words.intersection(terms(f"{statement.prompt} {statement.text}"))) / (len(question.words) or 1)


def _moved(question: Question, statement: Statement) -> float:
    subjects = statement.subjects
    by = _SAME_SUBJECT if subjects & question.subjects else _OTHER_SUBJECT * bool(subjects and question.subjects)
    return by + _ALL_WORDS * _shared(question, statement) + _SAYS_MUCH * statement.weight
