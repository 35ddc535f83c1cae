"""Running a trained network over messages."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from inspector.core.conversation import Span
from inspector.core.words import Phrase
from inspector.detect.combine import TAGGER
from inspector.detect.tagger.cpu import cores, quantise
from inspector.detect.tagger.network import batches, best_device
from inspector.detect.tagger.tags import OUTSIDE, TAGS, SpanClass, decode, ranges
from inspector.detect.tagger.tokens import Tokens, windows
from inspector.detect.tagger.weights import SHIPPED, load_network

_DOUBT = 0.4
_PAIRS = ("(", ")"), ("（", "）"), ("《", "》"), ("“", "”")
_GPU_BATCH_TOKENS = 16384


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
                    start, end = _closed(self.text, self.tokens.starts[first], self.tokens.ends[last - 1])
                    found.append(Span(start, end, kind.type, kind.level, round(score, 4), TAGGER, reason))
        return found


class _Part(NamedTuple):
    reading: Reading
    read: slice
    kept: slice


class Tagger:
    """A trained network, ready to read. It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path | None = None) -> None:
        device = best_device()
        self._network = load_network(folder or SHIPPED).to(device).eval()
        self._on_cpu = device.type == "cpu"
        if self._on_cpu:
            quantise(self._network)
        self.read(["Load the tokenizer now, so that a failure comes before any work."])

    def read(self, texts: Sequence[str]) -> list[Reading]:
        kinds = self._network.kinds
        readings = [
            Reading(text, tokens, _table(len(tokens), TAGS), _table(len(tokens), len(kinds)), kinds)
            for text, tokens in ((text, self._network.vocabulary.tokenise(text)) for text in texts)
        ]
        parts = [_Part(reading, *window) for reading in readings for window in windows(len(reading.tokens))]
        # An eight-bit batch shares one scale. Read alone, a window is tagged the same whatever is read beside it.
        size = 1 if self._on_cpu else _GPU_BATCH_TOKENS
        lengths = [part.read.stop - part.read.start for part in parts]
        longest_first = [[parts[index] for index in group] for group in batches(lengths, size)][::-1]
        list((cores().map if self._on_cpu else map)(self._fill, longest_first))
        return readings

    def _fill(self, batch: Sequence[_Part]) -> None:
        with torch.inference_mode():
            logits = self._network([part.reading.tokens[part.read] for part in batch])
            tags, kinds = (scores.softmax(-1).cpu().numpy() for scores in logits)
        for row, (reading, read, kept) in enumerate(batch):
            inner = slice(kept.start - read.start, kept.stop - read.start)
            reading.tags[kept], reading.kinds[kept] = tags[row, inner], kinds[row, inner]


def _closed(text: str, start: int, end: int) -> tuple[int, int]:
    """Take in the bracket or quotation mark that pairs with one inside the span, if it stands right at its edge."""
    for left, right in _PAIRS:
        unclosed = text.count(left, start, end) - text.count(right, start, end)
        if unclosed > 0 and text.startswith(right, end):
            end += 1
        elif unclosed < 0 and text.endswith(left, 0, start):
            start -= 1
    return start, end


def _table(rows: int, columns: int) -> NDArray[np.float32]:
    return np.empty((rows, columns), np.float32)
