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
from scipy.sparse import csr_array, vstack

from inspector.retrieval.encoder import WIDTH, Embed, Vectors
from inspector.retrieval.passage import Backend, Hit, Passage
from inspector.retrieval.ranking import Ranking
from inspector.retrieval.terms import terms


class Index:
    """It never changes, so threads may share it. `vectors` are the passages' own, where they are already known."""

    def __init__(
        self, passages: Iterable[Passage] = (), embed: Embed | None = None, vectors: Vectors | None = None
    ) -> None:
        self.passages: Sequence[Passage] = ()
        self._embed = embed
        self._columns: dict[str, int] = {}
        self._counts: csr_array = csr_array(np.zeros((0, 0), np.float32))
        self._vectors: Vectors = np.zeros((0, WIDTH), np.float16)
        self._fill([], list(passages), vectors)

    def search(self, question: str, backend: Backend = Backend.FUSION, most: int = 10) -> list[Hit]:
        """The best passages first. Without vectors, every backend but vanilla ranks by words."""
        if not self.passages or most < 1:
            return []
        dense = backend not in (Backend.BM25, Backend.VANILLA)
        vector = self._embed([question])[0] if self._embed and dense else None
        return self._ranking.search(question, vector, backend, most)

    def only(self, allowed: Iterable[int], parts: Mapping[int, str] | None = None) -> "Index":
        """An index of the `allowed` ids and of the `parts`, which map an id to the text that stands in for its own."""
        whole, parts = set(allowed), parts or {}
        kept, cut = [], []
        for row, passage in enumerate(self.passages):
            if passage.id not in parts:
                kept += [row] * (passage.id in whole)
            elif parts[passage.id] == passage.text:
                kept.append(row)
            elif parts[passage.id].strip():
                cut.append(replace(passage, text=parts[passage.id], reflections=()))
        return self if len(kept) == len(self.passages) else self._with(kept, cut, None)

    def updated(self, passages: Sequence[Passage], vectors: Vectors | None = None) -> "Index":
        """An index with these passages too, in place of any that have their ids."""
        ids = {passage.id for passage in passages}
        return self._with([row for row, old in enumerate(self.passages) if old.id not in ids], passages, vectors)

    def for_reranking(self, pieces: Iterable[Passage]) -> "Index":
        """A ranking of a few pieces of what was found, such as its sentences, with the same encoder."""
        return Index(pieces, self._embed)

    def _with(self, kept: list[int], new: Sequence[Passage], vectors: Vectors | None) -> "Index":
        other = copy(self)
        vars(other).pop("_ranking", None)
        other._columns = dict(self._columns) if new else self._columns
        other._fill(kept, new, vectors)
        return other

    def _fill(self, kept: list[int], new: Sequence[Passage], vectors: Vectors | None) -> None:
        passages = [*(self.passages[row] for row in kept), *new]
        order = np.lexsort(np.array([(p.id, p.order, p.conversation) for p in passages], np.int64).reshape(-1, 3).T)
        added, old = self._count(new), self._counts[kept]
        old = csr_array((old.data, old.indices, old.indptr), (len(kept), len(self._columns)))
        if vectors is None and self._embed and new:
            vectors = self._embed([passage.said for passage in new])
        places, rows = np.argsort(order), np.zeros((len(passages), WIDTH), np.float16)
        rows[places[: len(kept)]] = self._vectors[kept]
        if vectors is not None:
            rows[places[len(kept) :]] = vectors
        self.passages = [passages[row] for row in order]
        self._counts, self._vectors = vstack([old, added], format="csr")[order], rows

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
        return Ranking(self.passages, self._counts, self._columns, self._vectors)
