"""A model that reads a question and a text together. It ranks better than vectors, and takes far longer."""

from collections.abc import Callable, Sequence
from functools import cache, partial

import numpy as np
from numpy.typing import NDArray

from inspector.core.hub import RERANKER

_LAYERS = 12
_TOKENS, _OF_QUESTION = 160, 48
_CHARACTERS = 16 * _TOKENS

Rerank = Callable[[str, Sequence[str]], NDArray[np.float32]]
"""For a question, the logit that each of the texts answers it."""


@cache
def load_reranker() -> Rerank:
    """Reads 160 tokens of each pair. Raises ModelError if the model is neither cached nor to be had."""
    from inspector.detect.tagger.base import CLOSE, OPEN, Base, base_tokenizer
    from inspector.detect.tagger.runtime import Graph, cores

    base = Base(RERANKER, "roberta.")
    weights = base.weights(_LAYERS)
    graph, positions = Graph(weights), weights["positions"]
    session = graph.session([graph.encoder(graph.input("words", base.width), _LAYERS)])
    tokenizer = base_tokenizer(RERANKER)
    dense, dense_bias, out, out_bias = (
        base.tensor(f"classifier.{layer}.{part}") for layer in ("dense", "out_proj") for part in ("weight", "bias")
    )

    def tokens(text: str) -> list[int]:
        return list(tokenizer.encode(text[:_CHARACTERS], add_special_tokens=False).ids)

    def logit(asked: list[int], text: str) -> float:
        ids = [*[OPEN, *asked, CLOSE, CLOSE, *tokens(text)][: _TOKENS - 1], CLOSE]
        [[states]] = session.run(None, {"words": (base.vectors(ids) + positions[: len(ids)])[None]})
        return float((out @ np.tanh(dense @ states[0] + dense_bias) + out_bias)[0])

    def rerank(question: str, texts: Sequence[str]) -> NDArray[np.float32]:
        return np.fromiter(cores().map(partial(logit, tokens(question)[:_OF_QUESTION]), texts), np.float32)

    return rerank
