"""The scores of passages for a question. Every statistic is of the passages that are given, and of no others."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log1p
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inspector.retrieval.corrections import corrected, when
from inspector.retrieval.encoder import Vectors, similarities
from inspector.retrieval.passage import Backend, Hit, Passage
from inspector.retrieval.periods import nearness
from inspector.retrieval.reranker import Rerank
from inspector.retrieval.telling import telling
from inspector.retrieval.terms import terms

Scores = NDArray[np.float32]

_K1, _B = 1.2, 0.5
_RARE_WORD = 6.0  # Points for a word that one passage holds, however many passages there are.
_DENSE = 1.5  # Points for a standard deviation of similarity.
_LEAST_SPREAD = 0.04  # Among a few passages, a smaller one would blow chance differences up.
_NEIGHBOURS = {-2: 0.2, -1: 0.3, 1: 0.2, 2: 0.15}  # The share that a turn gets of the score so many turns away.
_ANSWER = 0.3  # More of the turn before, if that asks something.
_SITTING = 0.5  # And of the best turn of its sitting.
_SPEAKER = 4.0
_DATE = 5.0
_CANDIDATES = 30

# The second pass adds these points.
_LOOKED_AT = 100
_DENSE_AGAIN, _SPEAKER_AGAIN, _DATE_AGAIN = 3.0, 6.0, 22.0
_EXCHANGE = 18.0  # If the turns around it hold all the question's words.
_AROUND = np.array([-2, -1, 0, 1])
_OPENING = 6.5  # People open a sitting with their news.
_ASKS = -4.0
_WITHOUT_MEANING = 0.35  # Words alone spread the scores less, so all of the above count for less.
_RERANKER = 2.3  # For a unit of its logit.
_PROMPT = 400
_QUESTION = re.compile(r"[^.!?。！？]*[?？]")


ROW = np.dtype(
    [
        ("passage", object),
        *((name, np.int64) for name in ("id", "order", "conversation", "speaker")),
        ("day", "M8[D]"),
        ("asks", bool),
    ]
)
"""A passage, with those of its fields that are worked on in bulk."""


class _Fit(NamedTuple):
    """A question's first pass. `named` is by speaker and `near` by day; the other arrays are by passage."""

    scores: Scores
    coverage: Scores
    similarity: Scores
    meaning: Scores
    named: NDArray[np.bool_]
    near: Scores
    asked: set[str]
    by_words: bool


class Ranking:
    """`counts` and `vectors` go with the `rows`, which stand in the order of their conversations."""

    def __init__(
        self,
        rows: NDArray[np.void],
        speakers: Sequence[str],
        counts: csr_array,
        columns: Mapping[str, int],
        vectors: Vectors,
    ) -> None:
        passages = rows["passage"]
        self._passages, self._columns, self._vectors = passages, columns, vectors
        self._postings = counts.tocsc()
        holding = np.append(np.diff(self._postings.indptr), 0)
        # The last entry serves every term that has no column.
        self._rarity = np.log1p((len(passages) - holding + 0.5) / (holding + 0.5)).astype(np.float32)
        lengths = counts.sum(1)
        self._damping = (_K1 * (1 - _B + _B * lengths / max(lengths.mean(), 1))).astype(np.float32)
        speaking, self._speaker = np.unique(rows["speaker"], return_inverse=True)
        self._names = [set(terms(speakers[number])) for number in speaking]
        self._days, self._day = np.unique(rows["day"], return_inverse=True)
        # A sitting is what was said in one conversation on one day.
        conversations = rows["conversation"]
        starts = np.r_[True, (conversations[1:] != conversations[:-1]) | (self._day[1:] != self._day[:-1])]
        self._starts, self._sitting = np.flatnonzero(starts), starts.cumsum() - 1
        self._asks = rows["asks"]
        answers = np.roll(self._asks, 1)
        self._shares: dict[int, Scores] = {}
        for step, share in _NEIGHBOURS.items():
            there = np.arange(len(passages)) + step
            beside = (there == there % len(passages)) & (np.roll(self._sitting, -step) == self._sitting)
            self._shares[step] = (beside * (share + _ANSWER * answers * (step == -1))).astype(np.float32)

    def candidates(self, question: str, vector: Vectors | None, backend: Backend, most: int) -> list[Hit]:
        """The first pass, over all passages."""
        fit = self._fit(question, vector, backend)
        if backend == Backend.VANILLA:
            return [self._hit(row, 0, fit) for row in self._latest[:most]]
        hits = [self._hit(row, fit.scores[row], fit) for row in _best(fit.scores, max(most, _CANDIDATES))]
        return corrected(hits, self._overlap)[:most]

    def search(
        self, question: str, vector: Vectors | None, backend: Backend, most: int, rerank: Rerank | None
    ) -> list[Hit]:
        """The best of the first pass in the order of a second one, which weighs what takes too long for all."""
        if backend == Backend.VANILLA:
            return self.candidates(question, vector, backend, most)
        fit = self._fit(question, vector, backend)
        rows = np.array(_best(fit.scores, max(most, _LOOKED_AT)), np.int64)
        more = _SPEAKER_AGAIN * fit.named[self._speaker[rows]] + _DATE_AGAIN * fit.near[self._day[rows]]
        more += _OPENING * np.isin(rows, self._starts) + _ASKS * self._asks[rows]
        more += telling(question, self._passages[rows], set().union(*self._names))
        if fit.by_words:
            more += _EXCHANGE * self._held_around(rows, fit.asked)
        if fit.meaning.any():
            more += _DENSE_AGAIN * self._in_context(fit.meaning)[rows]
        else:
            more *= _WITHOUT_MEANING
        scores = fit.scores[rows] + more
        best = np.argsort(-scores, kind="stable")[: max(most, _CANDIDATES)]
        if rerank and len(best):
            scores[best] += _RERANKER * rerank(question, [self._with_prompt(row) for row in rows[best]])
        return corrected([self._hit(rows[at], scores[at], fit) for at in best], self._overlap)[:most]

    def holds(self, term: str) -> bool:
        column = self._columns[term]
        return bool(self._postings.indptr[column] < self._postings.indptr[column + 1])

    def _fit(self, question: str, vector: Vectors | None, backend: Backend) -> _Fit:
        asked = set(terms(question))
        # One Chinese character, or an initial, does not name anybody.
        named = np.array([any(len(term) > 1 for term in name & asked) for name in self._names])
        names = {term for at in np.flatnonzero(named) for term in self._names[at] & asked}
        words, coverage = self._bm25(asked - names)
        words += self._bm25(names)[0]
        similarity = similarities(self._vectors, vector) if vector is not None and vector.any() else 0 * words
        by_words = backend != Backend.DENSE or not similarity.any()
        meaning = 0 * words if backend == Backend.BM25 else _standard(similarity)
        near = nearness(question, self._days)
        scores = self._in_context(words * by_words + _DENSE * meaning)
        scores += (np.float32(_SPEAKER) * named)[self._speaker]
        scores += (_DATE * near)[self._day]
        if backend == Backend.PROFILE:
            scores *= self._in_profile
        return _Fit(scores, coverage, similarity, meaning, named, near, asked - names, by_words)

    def _hit(self, row: int, score: float, fit: _Fit) -> Hit:
        return Hit(self._passages[row], float(score), float(fit.coverage[row]), float(fit.similarity[row]))

    def _held_around(self, rows: NDArray[np.int64], asked: set[str]) -> Scores:
        """The share of the terms, weighted by rarity, that each turn and its neighbours hold between them."""
        around = (rows[:, None] + _AROUND).clip(0, len(self._passages) - 1)
        around = np.where(self._sitting[around] == self._sitting[rows, None], around, rows[:, None])
        held = np.zeros(len(rows), np.float32)
        for term in sorted(asked & self._columns.keys()):
            part = slice(*self._postings.indptr[self._columns[term] :][:2])
            held += self._rarity_of(term) * np.isin(around, self._postings.indices[part], kind="table").any(1)
        return held / (sum(map(self._rarity_of, sorted(asked))) or 1)

    def _with_prompt(self, row: int) -> str:
        """What was said, after the last question of the turn before it."""
        before = self._passages[row - 1].text[-_PROMPT:] if row and self._sitting[row - 1] == self._sitting[row] else ""
        return " ".join([*_QUESTION.findall(before)[-1:], self._passages[row].said]).strip()

    def _bm25(self, asked: set[str]) -> tuple[Scores, Scores]:
        scores, held = np.zeros((2, len(self._passages)), np.float32)
        total = 0.0
        for term in sorted(asked):
            total += (rarity := self._rarity_of(term))
            if (column := self._columns.get(term)) is not None:
                part = slice(*self._postings.indptr[column : column + 2])
                rows, counts = self._postings.indices[part], self._postings.data[part]
                scores[rows] += rarity * counts * (_K1 + 1) / (counts + self._damping[rows])
                held[rows] += rarity
        unit = _RARE_WORD / log1p((len(self._passages) - 0.5) / 1.5)
        return scores * unit, held / (total or 1)

    def _rarity_of(self, term: str) -> float:
        return float(self._rarity[self._columns.get(term, -1)])

    def _in_context(self, own: Scores) -> Scores:
        scores: Scores = own + (_SITTING * np.maximum.reduceat(own, self._starts))[self._sitting]
        for step, shares in self._shares.items():
            scores += np.roll(own, -step) * shares
        return scores

    def _overlap(self, one: Passage, other: Passage) -> float:
        """The share of the shorter passage's words that the other holds too, weighted by rarity."""
        first, second = set(terms(one.text)), set(terms(other.text))
        weights = [sum(map(self._rarity_of, sorted(each))) for each in (first & second, first, second)]
        return weights[0] / (min(weights[1:]) or 1)

    @cached_property
    def _latest(self) -> list[int]:
        return sorted(range(len(self._passages)), key=lambda row: when(self._passages[row]), reverse=True)

    @cached_property
    def _in_profile(self) -> NDArray[np.bool_]:
        support = Counter(name for passage in self._passages for name in passage.reflections)
        return np.array([any(support[name] > 1 for name in passage.reflections) for passage in self._passages])


def _standard(similarity: Scores) -> Scores:
    """By how many standard deviations each is above the mean of those that have a vector; never below 0."""
    known = similarity[similarity != 0]
    if len(known) < 2:
        return similarity
    standard: Scores = (similarity - known.mean()) / max(known.std(), _LEAST_SPREAD)
    return standard.clip(0)


def _best(scores: Scores, most: int) -> list[int]:
    """The rows with the highest scores above 0; of equals, the later."""
    floor = np.partition(scores, -most)[-most] if len(scores) > most else 0
    rows = np.flatnonzero((scores >= floor) & (scores > 0))[::-1]
    best: list[int] = rows[np.argsort(-scores[rows], kind="stable")[:most]].tolist()
    return best
