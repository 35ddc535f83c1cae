"""A model on disk: `tagger.json`, and in `tagger.safetensors` how each weight differs from the base encoder's.

The large matrices' differences take four bits a weight, with a scale for every 64; the rest take sixteen.
"""

import hashlib
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray
from safetensors import SafetensorError
from safetensors.numpy import load, save

from inspector.core.errors import ModelError
from inspector.core.resources import ASSETS
from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.detect.tagger.base import Base, Floats, Weights
from inspector.detect.tagger.tags import SpanClass
from inspector.detect.tagger.tokens import FORMAT, Tokens, tokenise

SHIPPED = ASSETS / "tagger"
SETTINGS = "tagger.json"
WEIGHTS = "tagger.safetensors"
_GROUP = 64


@dataclass(frozen=True)
class Settings:
    """All of a model but its weights."""

    base: Base
    layers: int
    kinds: tuple[SpanClass, ...]
    format: int = FORMAT

    def tokenise(self, content: str) -> Tokens:
        return tokenise(self.base.name, content, self.format)


def write_model(folder: Path, settings: Settings, weights: Weights) -> None:
    base = settings.base.weights(settings.layers)
    tensors: dict[str, NDArray[Any]] = {}
    for name, weight in weights.items():
        change = weight - base.get(name, 0)
        if name.startswith("layers.") and change.ndim == 2:
            tensors[name], tensors[f"{name}.scale"] = _pack(change)
        else:
            tensors[name] = change.astype(np.float16)
    described = {
        "format": settings.format,
        "base": settings.base.name,
        "base_digest": _digest(base),
        "layers": settings.layers,
        "kinds": [f"{kind.level} {kind.type}" for kind in settings.kinds],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(save(tensors))
    (folder / SETTINGS).write_text(json.dumps(described, indent=1) + "\n", encoding="utf-8")


def read_model(folder: Path) -> tuple[Settings, Weights]:
    with usable(folder):
        described = json.loads((folder / SETTINGS).read_text(encoding="utf-8"))
        if described["format"] not in range(1, FORMAT + 1):
            raise ModelError(
                Phrase("{folder} was written by another version of the tagger; train it again.", folder=folder)
            )
        tensors = load((folder / WEIGHTS).read_bytes())
        kinds = tuple(SpanClass(row[4:], Level(row[:3])) for row in described["kinds"])
        settings = Settings(Base(described["base"]), described["layers"], kinds, described["format"])
        weights = settings.base.weights(settings.layers)
        if described["base_digest"] != _digest(weights):
            raise ModelError(
                Phrase(
                    "{folder} was trained on another revision of {base}; train it again.",
                    folder=folder,
                    base=settings.base.name,
                )
            )
        for name, weight in weights.items():
            change, scale = tensors.pop(name), tensors.pop(f"{name}.scale", None)
            weight += change if scale is None else _unpack(change, scale).reshape(weight.shape)
    return settings, weights | {name: head.astype(np.float32) for name, head in tensors.items()}


@contextmanager
def usable(folder: Path) -> Iterator[None]:
    """Around work that fails if the folder's files are damaged or do not fit each other."""
    try:
        yield
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            Phrase("{folder} holds no usable tagger; name a folder that `inspector train` wrote.", folder=folder)
        ) from error


def _digest(base: Weights) -> str:
    return hashlib.sha256(base["layers.0.attend.weight"].tobytes()).hexdigest()[:16]


def _pack(change: Floats) -> tuple[NDArray[np.uint8], NDArray[np.float16]]:
    groups = change.reshape(-1, _GROUP)
    scale = np.abs(groups).max(1, keepdims=True) / 7.5
    steps = (groups / scale.clip(min=1e-12) + 7.5).round().clip(0, 15).astype(np.uint8)
    return steps[:, 0::2] << 4 | steps[:, 1::2], scale.astype(np.float16)


def _unpack(packed: NDArray[np.uint8], scale: NDArray[np.float16]) -> Floats:
    steps = np.stack([packed >> 4, packed & 15], -1).reshape(-1, _GROUP)
    return np.asarray((steps.astype(np.float32) - np.float32(7.5)) * scale.astype(np.float32))
