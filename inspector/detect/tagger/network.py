"""The network: the lower layers of a BERT encoder, with one head for a span's boundaries and one for its kind.

This is the form that learns. `runtime.py` has the form that reads, which must compute the same.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import torch
from torch import Tensor, nn
from torch.nn import functional

from inspector.detect.tagger.base import CLOSE, HEAD_WIDTH, OPEN, PAD, POSITIONS, UNKNOWN
from inspector.detect.tagger.stored import Settings
from inspector.detect.tagger.tags import OUTSIDE, TAGS, SpanClass
from inspector.detect.tagger.tokens import FEATURES, Tokens

_TAG_WIDTH = 256
_LENGTH_STEP = 8
_DROPOUT = 0.1
_HIDDEN_TOKENS = 0.04


class Logits(NamedTuple):
    """For each window and token, scores of the boundary tags and of the kinds."""

    tags: Tensor
    kinds: Tensor


class _SharedDropout(nn.Module):
    """One draw serves every window of a batch: drawing for each would take a tenth of the training time."""

    def forward(self, states: Tensor) -> Tensor:
        return states * functional.dropout(torch.ones_like(states[0]), _DROPOUT) if self.training else states


class Layer(nn.Module):
    def __init__(self, width: int) -> None:
        super().__init__()
        self.attend = nn.Linear(width, 3 * width)
        self.mix = nn.Linear(width, width)
        self.mix_norm = nn.LayerNorm(width, eps=1e-12)
        self.widen = nn.Linear(width, 4 * width)
        self.narrow = nn.Linear(4 * width, width)
        self.narrow_norm = nn.LayerNorm(width, eps=1e-12)
        self.dropout = _SharedDropout()

    def forward(self, states: Tensor, mask: Tensor | None) -> Tensor:
        query, key, value = self.attend(states).unflatten(-1, (3, -1, HEAD_WIDTH)).permute(2, 0, 3, 1, 4)
        if query.dtype == torch.bfloat16:  # On a processor, the fused kernel is three times slower at this precision.
            scores = (query * HEAD_WIDTH**-0.5) @ key.transpose(-1, -2)
            seen = (scores if mask is None else scores + torch.where(mask, 0, -1e4).to(scores)).softmax(-1) @ value
        else:
            seen = functional.scaled_dot_product_attention(query, key, value, mask)
        seen = seen.transpose(1, 2).flatten(2)
        states = self.mix_norm(states + self.dropout(self.mix(seen)))
        result: Tensor = self.narrow_norm(states + self.dropout(self.narrow(functional.gelu(self.widen(states)))))
        return result


class Network(nn.Module):
    caution: Tensor
    """For each kind, what is added to the log-odds that a token which looks like it is not private."""

    def __init__(self, settings: Settings) -> None:
        super().__init__()
        self.settings = settings
        width, kinds = settings.base.width, settings.kinds
        self.positions = nn.Parameter(torch.zeros(POSITIONS, width))
        self.features = nn.Parameter(torch.zeros(FEATURES, width))
        self.norm = nn.LayerNorm(width, eps=1e-12)
        self.layers = nn.ModuleList(Layer(width) for _ in range(settings.layers))
        self.head_neighbours = nn.Linear(3 * width, _TAG_WIDTH)
        self.head_features = nn.Parameter(torch.zeros(FEATURES, _TAG_WIDTH))
        self.head_tags = nn.Linear(_TAG_WIDTH, TAGS)
        self.head_kinds = nn.Linear(width, len(kinds))
        self.register_buffer("caution", torch.zeros(len(kinds)))
        self.dropout = _SharedDropout()

    def forward(self, batch: Sequence[Tokens]) -> Logits:
        longest = max(map(len, batch))
        # Sixteen-bit kernels are compiled and cached for each shape, so training keeps to a few.
        spare = -(longest + 2) % _LENGTH_STEP if torch.is_autocast_enabled("cpu") else 0
        ids = torch.full((len(batch), longest + 2 + spare), PAD)
        features = torch.zeros((*ids.shape, 3), dtype=torch.int64)
        for row, tokens in enumerate(batch):
            words = torch.from_numpy(tokens.ids)
            if self.training:  # Hiding a few tokens teaches it to judge by context, as it must for unseen values.
                words = words.masked_fill(torch.rand(len(words)) < _HIDDEN_TOKENS, UNKNOWN)
            ids[row, 0], ids[row, 1 : len(tokens) + 1], ids[row, len(tokens) + 1] = OPEN, words, CLOSE
            features[row, 1 : len(tokens) + 1] = torch.from_numpy(tokens.features)

        device = self.positions.device
        mask = (ids != PAD)[:, None, None].to(device) if (ids == PAD).any() else None
        present = torch.zeros((*ids.shape, FEATURES)).scatter_(-1, features, 1.0).to(device)
        vectors = torch.from_numpy(self.settings.base.vectors(ids.flatten().tolist())).view(*ids.shape, -1)
        states = vectors.to(device) + self.positions[: ids.shape[1]] + present @ self.features
        states = self.dropout(self.norm(states))
        for layer in self.layers:
            states = layer(states, mask)
        states = self.dropout(states)
        local = self.head_neighbours(torch.cat([states[:, :-2], states[:, 1:-1], states[:, 2:]], -1))
        local = functional.gelu(local + present[:, 1:-1] @ self.head_features)
        tags, kinds = self.head_tags(local).float(), self.head_kinds(states[:, 1:-1]).float()
        tags[..., OUTSIDE] += (kinds.detach().softmax(-1) * self.caution).sum(-1)
        return Logits(tags[:, :longest], kinds[:, :longest])

    def add_kinds(self, kinds: Sequence[SpanClass]) -> None:
        """Give the head a row for each kind that it does not know."""
        known, new = len(self.settings.kinds), sorted(set(kinds) - set(self.settings.kinds))
        self.settings = replace(self.settings, kinds=(*self.settings.kinds, *new))
        head = nn.Linear(self.head_kinds.in_features, known + len(new), device=self.positions.device)
        with torch.no_grad():
            head.weight[:known], head.bias[:known] = self.head_kinds.weight, self.head_kinds.bias
        self.head_kinds = head
        self.caution = functional.pad(self.caution, (0, len(new)))


def best_device() -> torch.device:
    return torch.accelerator.current_accelerator(check_available=True) or torch.device("cpu")
