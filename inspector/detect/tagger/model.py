"""Running a trained network over messages."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from inspector.core.conversation import Span
from inspector.core.words import Phrase
from inspector.detect.combine import TAGGER
from inspector.detect.tagger.base import CLOSE, OPEN, POSITIONS, Weights
from inspector.detect.tagger.edges import tidied
from inspector.detect.tagger.runtime import Graph, cores
from inspector.detect.tagger.stored import SHIPPED, Settings, read_model, usable
from inspector.detect.tagger.tags import OUTSIDE, TAGS, SpanClass, decode, ranges
from inspector.detect.tagger.tokens import FEATURES, Tokens, windows

_DOUBT = 0.4


@dataclass(frozen=True)
class Reading:
    """For each token of a message, the probabilities of the boundary tags and of the kinds in `names`."""

    text: str
    tokens: Tokens
    tags: NDArray[np.float32]
    kinds: NDArray[np.float32]
    names: Sequence[SpanClass]

    @property
    def private(self) -> NDArray[np.float32]:
        return 1 - self.tags[:, OUTSIDE]

    def spans(self, floor: float) -> list[Span]:
        """The likeliest spans, and apart from them the doubtful ones, as far down as the score `floor`."""
        private = self.private
        taken = np.zeros(len(private), bool)
        found = []
        for doubt in (_DOUBT, max(floor, 1e-3)) if floor < _DOUBT else (_DOUBT,):
            if not (private[~taken] > doubt).any():
                continue
            for first, last in ranges(decode(self.tags, self.tokens.glued, doubt)):
                score = float(private[first:last].mean())
                if score >= floor and not taken[first:last].any():
                    taken[first:last] = True
                    kind = self.names[int((private[first:last] @ self.kinds[first:last]).argmax())]
                    reason = Phrase(
                        "The tagger reads this as {type}, from its words and those around it.", type=kind.type
                    )
                    start, end = tidied(self.text, self.tokens.starts[first], self.tokens.ends[last - 1])
                    found.append(Span(start, end, kind.type, kind.level, round(score, 4), TAGGER, reason))
        return found


class Tagger:
    """A trained network, ready to read. It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path | None = None) -> None:
        self.settings, weights = read_model(folder or SHIPPED)
        with usable(folder or SHIPPED):
            self._positions = weights["positions"]
            self._session = _session(self.settings, weights)
            del weights  # Before the tokenizer is loaded, which takes the most memory.
            list(self.read(["Load the tokenizer now, so that a failure comes before any work."]))

    def read(self, texts: Iterable[str]) -> Iterator[Reading]:
        """The work starts at once, on other threads, and each reading is waited for when it is asked for."""
        return self.read_tokens((text, self.settings.tokenise(text)) for text in texts)

    def read_tokens(self, texts: Iterable[tuple[str, Tokens]]) -> Iterator[Reading]:
        """As `read`, for texts that come with their tokens."""
        return map(_finished, list(starmap(self._start, texts)))

    def _start(self, text: str, tokens: Tokens) -> tuple[Reading, Iterator[None]]:
        kinds = self.settings.kinds
        reading = Reading(text, tokens, _table(len(tokens), TAGS), _table(len(tokens), len(kinds)), kinds)
        return reading, cores().map(partial(self._fill, reading), windows(len(tokens)))

    def _fill(self, reading: Reading, window: tuple[slice, slice]) -> None:
        """An eight-bit batch shares one scale. Read alone, a window is tagged the same whatever is read beside it."""
        read, kept = window
        tokens = reading.tokens[read]
        words = self.settings.base.vectors([OPEN, *tokens.ids.tolist(), CLOSE]) + self._positions[: len(tokens) + 2]
        present = np.zeros((len(words), FEATURES), np.float32)
        np.put_along_axis(present, np.pad(tokens.features, ((1, 1), (0, 0))), 1, -1)
        [tags], [kinds] = self._session.run(None, {"words": words[None], "present": present[None]})
        inner = slice(kept.start - read.start, kept.stop - read.start)
        reading.tags[kept], reading.kinds[kept] = tags[inner], kinds[inner]


def _finished(started: tuple[Reading, Iterator[None]]) -> Reading:
    reading, work = started
    list(work)
    return reading


def _session(settings: Settings, weights: Weights) -> Any:
    """From a window's word vectors and features to the probabilities of its tags and kinds."""
    graph = Graph(weights)
    step, part = graph.step, graph.part
    words, present = graph.input("words", settings.base.width), graph.input("present", FEATURES)
    states = graph.encoder(step("Add", words, step("MatMul", present, graph.weight("features"))), settings.layers)
    before, own, after = (part(states, start, end, 1) for start, end in ((0, -2), (1, -1), (2, POSITIONS)))
    local = graph.linear(step("Concat", before, own, after, axis=-1), "head_neighbours")
    local = step("Gelu", step("Add", local, step("MatMul", part(present, 1, -1, 1), graph.weight("head_features"))))
    kinds = step("Softmax", graph.linear(own, "head_kinds"))
    caution = graph.constant(np.outer(weights["caution"], np.arange(TAGS) == OUTSIDE))
    tags = step("Softmax", step("Add", graph.linear(local, "head_tags"), step("MatMul", kinds, caution)))
    return graph.session([tags, kinds])


def _table(rows: int, columns: int) -> NDArray[np.float32]:
    return np.empty((rows, columns), np.float32)
