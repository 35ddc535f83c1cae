"""Texts as unit vectors."""

from collections.abc import Callable, Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray

MODEL = "ibm-granite/granite-embedding-107m-multilingual"
WIDTH = 384
_LAYERS = 6
_TOKENS = 128
_CHARACTERS = 16 * _TOKENS
_TOKENS_AT_ONCE = 1024
_FIRST_POSITION = 2
_OPEN, _PAD, _CLOSE = range(3)

Vectors = NDArray[np.float16]
Embed = Callable[[Sequence[str]], Vectors]
"""Gives a row for each text: a unit vector, or zeros where it has none."""


@cache
def load_encoder() -> Embed:
    """Reads the first 128 tokens of a text. Raises ModelError if the model is neither cached nor to be had."""
    import torch

    from inspector.core.taxonomy import Level
    from inspector.detect.tagger.cpu import has_bfloat16
    from inspector.detect.tagger.hub import base_tokenizer
    from inspector.detect.tagger.network import batches
    from inspector.detect.tagger.tags import SpanClass
    from inspector.detect.tagger.weights import new_network

    tokenizer = base_tokenizer(MODEL)
    precision = torch.bfloat16 if has_bfloat16() else torch.float32
    # It has the shape of the tagger's network, whose heads stay unused.
    network = new_network(MODEL, _LAYERS, [SpanClass("", Level.PL1)]).eval().to(precision)

    @torch.inference_mode()
    def embed(texts: Sequence[str]) -> Vectors:
        pieces = (tokenizer.encode(text[:_CHARACTERS], add_special_tokens=False).ids for text in texts)
        rows = [torch.tensor([_OPEN, *ids[: _TOKENS - 2], _CLOSE]) for ids in pieces]
        vectors = np.zeros((len(rows), WIDTH), np.float16)
        for batch in batches([len(row) for row in rows], _TOKENS_AT_ONCE):
            ids = torch.nn.utils.rnn.pad_sequence([rows[at] for at in batch], True, _PAD)
            positions = network.positions[_FIRST_POSITION : _FIRST_POSITION + ids.shape[1]]
            states = network.norm(network.vocabulary.vectors[ids].to(precision) + positions)
            for layer in network.layers:
                states = layer(states, (ids != _PAD)[:, None, None])
            vectors[batch] = torch.nn.functional.normalize(states[:, 0].float()).numpy()
        return vectors

    return embed


def similarities(vectors: Vectors, vector: Vectors) -> NDArray[np.float32]:
    """Reading the vectors takes all the time, so they have sixteen bits. NumPy has no fast product for those."""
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
