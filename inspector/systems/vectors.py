"""The vectors that an embedded system gets: those of our own retrieval's encoder, which loads on first use."""

from collections.abc import Sequence

import numpy as np

from inspector.retrieval.encoder import load_encoder, similarities
from inspector.systems.adapter import StoredMemory

OURS = "inspector"
"""That encoder's name, where a configuration names an embedding provider."""
NO_EMBEDDER = (
    "The configuration names no embedding provider, so the system would send the text to OpenAI; name the one that "
    "the store uses, and connect it again."
)


def embed(texts: Sequence[str]) -> list[list[float]]:
    vectors: list[list[float]] = load_encoder()(texts).tolist()
    return vectors


def nearest(memories: Sequence[StoredMemory], query: str, limit: int) -> list[StoredMemory]:
    """For memories that their store cannot rank."""
    vectors = load_encoder()([query, *(each.text for each in memories)])
    return [memories[place] for place in np.argsort(-similarities(vectors[1:], vectors[0]), kind="stable")[:limit]]
