"""Searching passages, and only those that the caller allows.

    index = Index(passages, load_encoder())         # Index(passages) loads no model, and ranks by words alone
    visible = index.only(ids, {7: "See you at 3"})  # before the question is read
    hits = visible.search("When do we meet?")

`only` gives the index that would have been built from the allowed text alone. A passage allowed in part is given as the
text that may be seen: its terms and its vector are made anew from that text, and it leaves the profile. Neighbours are
the nearest allowed passages, and rarity, lengths and score scales are counted over allowed text. So nothing hidden
moves a score, and a hit holds nothing hidden. One index, or one result of `only`, serves any number of searches.

For a workspace, `workspace.indexes.index_of` keeps an index of an owner's messages up to date.
"""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import cached_property

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from inspector.retrieval.encoder import WIDTH, Embed, Vectors
from inspector.retrieval.passage import Backend, Hit, Passage, for_encoder
from inspector.retrieval.ranking import ROW, Ranking
from inspector.retrieval.reranker import Rerank
from inspector.retrieval.terms import terms


class Index:
    """It never changes, so threads may share it. `vectors` are the passages' own, where they are already known."""

    def __init__(
        self, passages: Iterable[Passage] = (), embed: Embed | None = None, vectors: Vectors | None = None
    ) -> None:
        self.embed = embed
        self._columns: dict[str, int] = {}
        self._speakers: dict[str, int] = {}
        self._rows: NDArray[np.void] = np.zeros(0, ROW)
        self._counts: csr_array = csr_array(np.zeros((0, 0), np.float32))
        self._vectors: Vectors = np.zeros((0, WIDTH), np.float16)
        self._fill(np.zeros(0, np.int64), list(passages), vectors)

    @property
    def passages(self) -> list[Passage]:
        """In the order of their conversations."""
        return list(self._rows["passage"])

    def search(
        self, question: str, backend: Backend = Backend.FUSION, most: int = 10, rerank: Rerank | None = None
    ) -> list[Hit]:
        """The best passages first. Without vectors, every backend but vanilla ranks by words."""
        if not len(self._rows) or most < 1:
            return []
        return self._ranking.search(question, self._vector(question, backend), backend, most, rerank)

    def candidates(self, question: str, backend: Backend, most: int) -> list[Hit]:
        """The first of the two passes of `search`, for a caller that weighs what is found in its own way."""
        if not len(self._rows) or most < 1:
            return []
        return self._ranking.candidates(question, self._vector(question, backend), backend, most)

    def only(self, allowed: Iterable[int], parts: Mapping[int, str] | None = None) -> "Index":
        """An index of the `allowed` ids and of the `parts`, which map an id to the text that stands in for its own."""
        parts, cut = parts or {}, []
        kept = self._among(allowed)
        for row in np.flatnonzero(self._among(parts)):
            passage = self._rows["passage"][row]
            kept[row] = parts[passage.id] == passage.text
            if not kept[row] and parts[passage.id].strip():
                cut.append(replace(passage, text=parts[passage.id], reflections=()))
        return self if kept.all() else self._with(np.flatnonzero(kept), cut, None)

    def updated(self, passages: Sequence[Passage], vectors: Vectors | None = None) -> "Index":
        """An index with these passages too, in place of any that have their ids."""
        return self._with(np.flatnonzero(~self._among(passage.id for passage in passages)), passages, vectors)

    def for_reranking(self, pieces: Iterable[Passage]) -> "Index":
        """A ranking of a few pieces of what was found, such as its sentences, with the same encoder."""
        return Index(pieces, self.embed)

    def holds(self, term: str) -> bool:
        return bool(len(self._rows)) and term in self._columns and self._ranking.holds(term)

    def _vector(self, question: str, backend: Backend) -> Vectors | None:
        dense, text = backend not in (Backend.BM25, Backend.VANILLA), for_encoder(question)
        return self.embed([text])[0] if self.embed and dense and text else None

    def _among(self, ids: Iterable[int]) -> NDArray[np.bool_]:
        return np.isin(self._rows["id"], np.fromiter(ids, np.int64))

    def _with(self, kept: NDArray[np.int64], new: Sequence[Passage], vectors: Vectors | None) -> "Index":
        other = copy(self)
        vars(other).pop("_ranking", None)
        if new:
            other._columns, other._speakers = dict(self._columns), dict(self._speakers)
        other._fill(kept, new, vectors)
        return other

    def _fill(self, kept: NDArray[np.int64], new: Sequence[Passage], vectors: Vectors | None) -> None:
        rows = np.concatenate([self._rows[kept], np.array(list(map(self._row, new)), ROW)])
        order = np.lexsort([rows["id"], rows["order"], rows["conversation"]])
        added, old = self._count(new), self._counts[kept]
        old = csr_array((old.data, old.indices, old.indptr), (len(kept), len(self._columns)))
        if vectors is None and self.embed and new:
            vectors = self.embed([passage.meant for passage in new])
        # The vectors are most of the memory, so they are copied once, straight into their order.
        sources = np.r_[kept, np.zeros(len(new), np.int64)][order]
        self._vectors = self._vectors[sources] if len(kept) else np.zeros((len(rows), WIDTH), np.float16)
        self._vectors[np.argsort(order)[len(kept) :]] = 0 if vectors is None else vectors
        self._rows, self._counts = rows[order], vstack([old, added], format="csr")[order]

    def _row(self, passage: Passage) -> tuple[object, ...]:
        speaker, text = self._speakers.setdefault(passage.speaker, len(self._speakers)), passage.text
        asks = "?" in text[-80:] or "？" in text[-40:]
        return passage, passage.id, passage.order, passage.conversation, speaker, passage.time[:10], asks

    def _count(self, passages: Sequence[Passage]) -> csr_array:
        counts: list[int] = []
        columns: list[int] = []
        ends = [0]
        for passage in passages:
            found = Counter(terms(passage.text, types=True))
            counts += found.values()
            columns += [self._columns.setdefault(term, len(self._columns)) for term in found]
            ends.append(len(counts))
        return csr_array(
            (np.array(counts, np.float32), np.array(columns, np.int32), np.array(ends, np.int32)),
            (len(passages), len(self._columns)),
        )

    @cached_property
    def _ranking(self) -> Ranking:
        return Ranking(self._rows, list(self._speakers), self._counts, self._columns, self._vectors)
