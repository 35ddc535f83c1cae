"""A model on disk: `tagger.json`, and in `tagger.safetensors` how each weight differs from the base encoder's.

The large matrices' differences take four bits a weight, with a scale for every 64; the rest take sixteen.
"""

import hashlib
import json
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import torch
from safetensors import SafetensorError, safe_open
from safetensors.torch import load, save
from torch import Tensor

from inspector.core.errors import ModelError
from inspector.core.resources import ASSETS
from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.detect.tagger.hub import base_file
from inspector.detect.tagger.network import Network, Vocabulary
from inspector.detect.tagger.tags import SpanClass
from inspector.detect.tagger.tokens import FORMAT, WINDOW

SHIPPED = ASSETS / "tagger"
SETTINGS = "tagger.json"
WEIGHTS = "tagger.safetensors"
_GROUP = 64
_BASE_NAMES = {
    "attend": ("attention.self.query", "attention.self.key", "attention.self.value"),
    "mix": ("attention.output.dense",),
    "mix_norm": ("attention.output.LayerNorm",),
    "widen": ("intermediate.dense",),
    "narrow": ("output.dense",),
    "narrow_norm": ("output.LayerNorm",),
}


def new_network(base: str, layers: int, kinds: Sequence[SpanClass]) -> Network:
    """The base's lower layers under untrained heads."""
    vocabulary, state = _base(base, layers)
    network = Network(vocabulary, layers, kinds)
    network.load_state_dict(state, strict=False)
    return network


def save_network(network: Network, folder: Path) -> None:
    _, base = _base(network.vocabulary.base, len(network.layers))
    tensors = {}
    for name, weight in network.state_dict().items():
        change = weight.cpu() - base.get(name, 0)
        if name.startswith("layers.") and change.dim() == 2:
            tensors[name], tensors[f"{name}.scale"] = _pack(change)
        else:
            tensors[name] = change.half()
    settings = {
        "format": network.vocabulary.format,
        "base": network.vocabulary.base,
        "base_digest": _digest(base),
        "layers": len(network.layers),
        "kinds": [f"{kind.level} {kind.type}" for kind in network.kinds],
    }
    folder.mkdir(parents=True, exist_ok=True)
    (folder / WEIGHTS).write_bytes(save(tensors))
    (folder / SETTINGS).write_text(json.dumps(settings, indent=1) + "\n", encoding="utf-8")


def load_network(folder: Path) -> Network:
    try:
        settings = json.loads((folder / SETTINGS).read_text(encoding="utf-8"))
        if settings["format"] not in range(1, FORMAT + 1):
            raise ModelError(
                Phrase("{folder} was written by another version of the tagger; train it again.", folder=folder)
            )
        tensors = load((folder / WEIGHTS).read_bytes())
        vocabulary, base = _base(settings["base"], settings["layers"])
        if settings["base_digest"] != _digest(base):
            raise ModelError(
                Phrase(
                    "{folder} was trained on another revision of {base}; train it again.",
                    folder=folder,
                    base=vocabulary.base,
                )
            )
        kinds = [SpanClass(row[4:], Level(row[:3])) for row in settings["kinds"]]
        network = Network(replace(vocabulary, format=settings["format"]), settings["layers"], kinds)
        for name, weight in network.state_dict().items():
            scale = tensors.get(f"{name}.scale")
            change = tensors[name].float() if scale is None else _unpack(tensors[name], scale)
            weight.copy_(change.view_as(weight) + base.get(name, 0))
    except (OSError, ValueError, KeyError, TypeError, RuntimeError, SafetensorError) as error:
        raise ModelError(
            Phrase("{folder} holds no usable tagger; name a folder that `inspector train` wrote.", folder=folder)
        ) from error
    return network


def _base(name: str, layers: int) -> tuple[Vocabulary, dict[str, Tensor]]:
    """The base's weights under the network's names."""
    path = base_file(name, "model.safetensors")
    try:
        with safe_open(path, "pt") as file:
            read = file.get_tensor
            segment = read("embeddings.token_type_embeddings.weight")[0]
            state = {"positions": read("embeddings.position_embeddings.weight")[: WINDOW + 2] + segment}
            for part in ("weight", "bias"):
                state[f"norm.{part}"] = read(f"embeddings.LayerNorm.{part}")
                for layer in range(layers):
                    for ours, theirs in _BASE_NAMES.items():
                        pieces = [read(f"encoder.layer.{layer}.{piece}.{part}") for piece in theirs]
                        state[f"layers.{layer}.{ours}.{part}"] = torch.cat(pieces)
            return Vocabulary(name, read("embeddings.word_embeddings.weight")), state
    except (OSError, SafetensorError) as error:
        raise ModelError(Phrase("{path} is damaged; delete it so that it is downloaded again.", path=path)) from error


def _digest(base: dict[str, Tensor]) -> str:
    return hashlib.sha256(base["layers.0.attend.weight"].numpy().tobytes()).hexdigest()[:16]


def _pack(change: Tensor) -> tuple[Tensor, Tensor]:
    groups = change.reshape(-1, _GROUP)
    scale = groups.abs().amax(1, keepdim=True) / 7.5
    steps = (groups / scale.clamp(min=1e-12) + 7.5).round().clamp(0, 15).to(torch.uint8)
    return steps[:, 0::2] << 4 | steps[:, 1::2], scale.half()


def _unpack(packed: Tensor, scale: Tensor) -> Tensor:
    return (torch.stack([packed >> 4, packed & 15], -1).flatten(1) - 7.5) * scale.float()
