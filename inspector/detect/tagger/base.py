"""The pretrained encoder under a tagger or the search: its tokenizer, its word vectors and its layers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, cast

import ml_dtypes  # noqa: F401 (It teaches NumPy bfloat16, in which a base may be stored.)
import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError, safe_open
from tokenizers import Tokenizer

from inspector.core.errors import ModelError
from inspector.core.hub import GRANITE, RERANKER, base_file
from inspector.core.words import Phrase

Floats = NDArray[np.float32]
Weights = dict[str, Floats]

OPEN, PAD, CLOSE, UNKNOWN = range(4)
POSITIONS = 192
HEAD_WIDTH = 32
"""The width of one attention head."""

_FIRST_POSITION = {GRANITE: 2, RERANKER: 2}  # RoBERTa counts from after its padding token, and BERT from 0.
_THEIR_NAMES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "narrow_norm": ("output.LayerNorm",),
}


class Base:
    """A hub model of BERT's build. Its file stays mapped, so only the word vectors in use take memory.

    A model with a head of its own has a `prefix` before the names of the encoder's weights.
    """

    def __init__(self, name: str, prefix: str = "") -> None:
        self.name, self._prefix = name, prefix
        self._path = base_file(name, "model.safetensors")
        with _reading(self._path):
            self._file = cast(Any, safe_open(self._path, "np"))
            self._words = self._file.get_slice(f"{prefix}embeddings.word_embeddings.weight")
        self.width: int = self._words.get_shape()[1]

    def vectors(self, ids: Iterable[int]) -> Floats:
        return np.array([self._words[number] for number in ids], np.float32)

    def weights(self, layers: int) -> Weights:
        """Those of the lower layers, under the names that `Network` gives them."""
        first = _FIRST_POSITION.get(self.name, 0)
        segment = self._read("embeddings.token_type_embeddings.weight")[0]
        found = {"positions": self._read("embeddings.position_embeddings.weight")[first : first + POSITIONS] + segment}
        for part in ("weight", "bias"):
            found[f"norm.{part}"] = self._read(f"embeddings.LayerNorm.{part}")
            for layer in range(layers):
                for ours, theirs in _THEIR_NAMES.items():
                    names = (f"encoder.layer.{layer}.{name}.{part}" for name in theirs)
                    found[f"layers.{layer}.{ours}.{part}"] = self._read(*names)
        return found

    def tensor(self, name: str) -> Floats:
        with _reading(self._path):
            return np.asarray(self._file.get_tensor(name).astype(np.float32))

    def _read(self, *names: str) -> Floats:
        return np.concatenate([self.tensor(self._prefix + name) for name in names])


def base_tokenizer(base: str) -> Tokenizer:
    """It neither pads nor cuts, and reads a special token's name in the text as ordinary words."""
    path = base_file(base, "tokenizer.json")
    with _reading(path, Exception):  # The library raises nothing narrower.
        tokenizer = Tokenizer.from_file(str(path))
    tokenizer.no_truncation()
    tokenizer.no_padding()
    tokenizer.encode_special_tokens = True
    return tokenizer


@contextmanager
def _reading(path: Path, damage: type[Exception] = SafetensorError) -> Iterator[None]:
    try:
        yield
    except (OSError, damage) as error:
        raise ModelError(Phrase("{path} is damaged; delete it so that it is downloaded again.", path=path)) from error
