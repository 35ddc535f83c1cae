"""The training loop, and the supervised loss."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional

from inspector.detect.tagger.cpu import has_bfloat16
from inspector.detect.tagger.examples import Batch
from inspector.detect.tagger.network import Logits, Network, best_device
from inspector.detect.tagger.tags import NO_KIND

Loss = Callable[[Logits, Batch], Tensor]

_WARM_UP = 0.06
_HEAD_RATE = 8
_KIND_WEIGHT = 0.7


def supervised_loss(logits: Logits, batch: Batch) -> Tensor:
    """Cross-entropy of every token's tag, and of the kind of every private token."""
    tags = _cross_entropy(logits.tags, (example.tags for example in batch))
    kinds = _cross_entropy(logits.kinds, (example.kinds for example in batch))
    return (tags + _KIND_WEIGHT * kinds) / sum(len(example.tags) for example in batch)


@dataclass(frozen=True)
class Stage:
    """A run of training. The learning rate falls to zero as the batches or the minutes run out, whichever is first."""

    batches: Sequence[Batch]
    rate: float
    minutes: float = inf
    loss: Loss = supervised_loss
    dropout: bool = True


def fit(network: Network, stage: Stage, progress: Callable[[float], object]) -> None:
    """Train in place. `progress` is told the share that is done before each step, and may raise."""
    network.to(best_device()).train(stage.dropout)
    heads = [weight for name, weight in network.named_parameters() if name.startswith("head_")]
    body = [weight for name, weight in network.named_parameters() if not name.startswith("head_")]
    optimiser = torch.optim.AdamW([{"params": body}, {"params": heads}], betas=(0.9, 0.98), fused=True)
    halved = best_device().type == "cpu" and has_bfloat16()
    began = time.monotonic()
    for step, batch in enumerate(stage.batches):
        done = max((step + 0.5) / len(stage.batches), (time.monotonic() - began) / (60 * stage.minutes))
        if done >= 1:
            break
        progress(done)
        rate = stage.rate * min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))
        optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate, rate * _HEAD_RATE
        with torch.autocast("cpu", torch.bfloat16, enabled=halved):
            tags, kinds = network([example.tokens for example in batch])
        torch.autograd.backward(stage.loss(Logits(tags.float(), kinds.float()), batch))
        nn.utils.clip_grad_norm_(network.parameters(), 1.0)
        optimiser.step()
        optimiser.zero_grad()
    network.eval()


def _cross_entropy(logits: Tensor, rows: Iterable[list[int]]) -> Tensor:
    targets = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, NO_KIND).to(logits.device)
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_KIND, reduction="sum")
