"""The scores of passages for a question. Every statistic is of the passages that are given, and of no others."""

from collections import Counter
from collections.abc import Mapping, Sequence
from functools import cached_property
from math import log1p

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from inspector.retrieval.corrections import corrected, when
from inspector.retrieval.encoder import Vectors, similarities
from inspector.retrieval.passage import Backend, Hit, Passage
from inspector.retrieval.periods import nearness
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


ROW = np.dtype(
    [
        ("passage", object),
        *((name, np.int64) for name in ("id", "order", "conversation", "speaker")),
        ("day", "M8[D]"),
        ("asks", bool),
    ]
)
"""A passage, with those of its fields that are worked on in bulk."""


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
        answers = np.roll(rows["asks"], 1)
        self._shares: dict[int, Scores] = {}
        for step, share in _NEIGHBOURS.items():
            there = np.arange(len(passages)) + step
            beside = (there == there % len(passages)) & (np.roll(self._sitting, -step) == self._sitting)
            self._shares[step] = (beside * (share + _ANSWER * answers * (step == -1))).astype(np.float32)

    def search(self, question: str, vector: Vectors | None, backend: Backend, most: int) -> list[Hit]:
        asked = set(terms(question))
        # One Chinese character, or an initial, does not name anybody.
        named = np.array([any(len(term) > 1 for term in name & asked) for name in self._names])
        names = {term for at in np.flatnonzero(named) for term in self._names[at] & asked}
        words, coverage = self._bm25(asked - names)
        words += self._bm25(names)[0]
        similarity = similarities(self._vectors, vector) if vector is not None and vector.any() else 0 * words
        if backend == Backend.VANILLA:
            rows = self._latest[:most]
            scores = np.zeros_like(words)
        else:
            own = np.zeros_like(words)
            if backend != Backend.DENSE or not similarity.any():
                own += words
            if backend != Backend.BM25:
                own += _DENSE * _standard(similarity)
            scores = self._in_context(own)
            scores += (np.float32(_SPEAKER) * named)[self._speaker]
            scores += (_DATE * nearness(question, self._days))[self._day]
            if backend == Backend.PROFILE:
                scores *= self._in_profile
            rows = _best(scores, max(most, _CANDIDATES))
        hits = [Hit(self._passages[r], float(scores[r]), float(coverage[r]), float(similarity[r])) for r in rows]
        return hits if backend == Backend.VANILLA else corrected(hits, self._overlap)[:most]

    def holds(self, term: str) -> bool:
        column = self._columns[term]
        return bool(self._postings.indptr[column] < self._postings.indptr[column + 1])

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
