import zlib

import numpy as np
import pytest

from inspector.retrieval.encoder import WIDTH


@pytest.fixture(scope="session")
def embed():
    """Stands in for the encoder: a random direction for each text."""

    def random_vectors(texts):
        rows = [np.random.default_rng(zlib.crc32(text.encode())).normal(size=WIDTH) for text in texts]
        return np.array([row / np.linalg.norm(row) for row in rows], np.float32).reshape(-1, WIDTH)

    return random_vectors
