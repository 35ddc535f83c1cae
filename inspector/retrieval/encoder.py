"""Texts as unit vectors."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

from inspector.core.hub import GRANITE

MODEL = GRANITE
WIDTH = 384
_LAYERS = 6
_TOKENS = 128
_CHARACTERS = 16 * _TOKENS
_WORTH_TORCH = 10_000  # Importing it takes two seconds.

Vectors = NDArray[np.float16]
Embed = Callable[[Sequence[str]], Vectors]
"""Gives a row for each text: a unit vector, or zeros where it has none."""


@cache
def load_encoder() -> Embed:
    """Reads the first 128 tokens of a text. Raises ModelError if the model is neither cached nor to be had."""
    from inspector.detect.tagger.base import CLOSE, OPEN, Base, base_tokenizer
    from inspector.detect.tagger.runtime import Graph, cores

    base = Base(MODEL)
    weights = base.weights(_LAYERS)
    graph, positions = Graph(weights), weights["positions"]
    session = graph.session([graph.encoder(graph.input("words", WIDTH), _LAYERS)])
    tokenizer = base_tokenizer(MODEL)

    def vector(text: str) -> NDArray[np.float32]:
        ids = [OPEN, *tokenizer.encode(text[:_CHARACTERS], add_special_tokens=False).ids[: _TOKENS - 2], CLOSE]
        [[states]] = session.run(None, {"words": (base.vectors(ids) + positions[: len(ids)])[None]})
        return np.asarray(states[0] / np.linalg.norm(states[0]))

    return lambda texts: np.array(list(cores().map(vector, texts)), np.float16).reshape(-1, WIDTH)


def similarities(vectors: Vectors, vector: Vectors) -> NDArray[np.float32]:
    """Reading the vectors takes all the time, so they have sixteen bits. NumPy has no fast product for those."""
    if len(vectors) < _WORTH_TORCH:
        return np.asarray(np.einsum("ij,j", vectors.astype(np.float32), vector.astype(np.float32)))
    import torch

    return torch.mv(torch.from_numpy(vectors), torch.tensor(vector, dtype=torch.float16)).float().numpy()


class Remembering:
    """Embeds each distinct text once; with `most`, only the last so many new ones of a call."""

    def __init__(self, embed: Embed, most: int = 0) -> None:
        self._embed = embed
        self._most = most
        self._known: dict[str, Vectors] = {}

    def __call__(self, texts: Sequence[str]) -> Vectors:
        if new := [text for text in dict.fromkeys(texts) if text not in self._known][-self._most :]:
            self._known.update(zip(new, self._embed(new), strict=True))
        none = np.zeros(WIDTH, np.float16)
        return np.array([self._known.get(text, none) for text in texts], np.float16).reshape(-1, WIDTH)
