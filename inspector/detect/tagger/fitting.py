"""The training loop, and the supervised loss."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import reduce
from math import inf

import torch
from torch import Tensor, nn
from torch.nn import functional
from torch.optim import Optimizer

from inspector.detect.tagger.cpu import cores, has_bfloat16
from inspector.detect.tagger.examples import Batch
from inspector.detect.tagger.network import Logits, Network, best_device
from inspector.detect.tagger.tags import NO_KIND

Loss = Callable[[Logits, Batch], Tensor]

_WARM_UP = 0.06
_HEAD_RATE = 8
_KIND_WEIGHT = 1.0


def supervised_loss(logits: Logits, batch: Batch) -> Tensor:
    """Cross-entropy of every token's tag, and of the kind of every private token."""
    tags = _cross_entropy(logits.tags, (example.tags for example in batch))
    kinds = _cross_entropy(logits.kinds, (example.kinds for example in batch))
    return (tags + _KIND_WEIGHT * kinds) / sum(len(example.tags) for example in batch)


def rise_and_fall(done: float) -> float:
    return min(done / _WARM_UP, (1 - done) / (1 - _WARM_UP))


@dataclass(frozen=True)
class Stage:
    """A run of training, which ends with its batches or its minutes, whichever run out first.

    `schedule` turns the share that is done into the share of `rate` to learn at.
    """

    batches: Sequence[Batch]
    rate: float
    minutes: float = inf
    loss: Loss = supervised_loss
    dropout: bool = True
    schedule: Callable[[float], float] = rise_and_fall


def new_optimiser(network: Network) -> Optimizer:
    """Moves the network to the device that it will be trained on."""
    named = list(network.to(best_device()).named_parameters())
    heads = [weight for name, weight in named if name.startswith("head_")]
    body = [weight for name, weight in named if not name.startswith("head_")]
    return torch.optim.AdamW([{"params": body}, {"params": heads}], betas=(0.9, 0.98), fused=True)


def fit(
    network: Network, stage: Stage, progress: Callable[[float], object], optimiser: Optimizer | None = None
) -> None:
    """Train in place. `progress` is told the share that is done before each step, and may raise."""
    optimiser = optimiser or new_optimiser(network)
    network.train(stage.dropout)
    weights = list(network.parameters())

    def update(gradients: Sequence[Sequence[Tensor]]) -> None:
        for weight, *parts in zip(weights, *gradients, strict=True):
            weight.grad = reduce(Tensor.add_, parts)
        nn.utils.clip_grad_norm_(weights, 1.0, foreach=True)
        optimiser.step()
        optimiser.zero_grad()

    began = time.monotonic()
    for step, batch in enumerate(stage.batches):
        done = max((step + 0.5) / len(stage.batches), (time.monotonic() - began) / (60 * stage.minutes))
        if done >= 1:
            break
        progress(done)
        rate = stage.rate * stage.schedule(done)
        optimiser.param_groups[0]["lr"], optimiser.param_groups[1]["lr"] = rate, rate * _HEAD_RATE
        # On one thread: threads that share such short work mostly wait, and on a busy machine for very long.
        cores().submit(update, _gradients(network, batch, stage.loss)).result()
    network.eval()


def _gradients(network: Network, batch: Batch, loss: Loss) -> list[tuple[Tensor, ...]]:
    """Gradients that add up to the batch's. On a processor each core takes a part, so that none waits for another."""
    on_cpu = network.positions.device.type == "cpu"
    count = min(torch.get_num_threads(), len(batch)) if on_cpu else 1

    def of(part: Batch) -> tuple[Tensor, ...]:
        with torch.autocast("cpu", torch.bfloat16, enabled=on_cpu and has_bfloat16()):
            logits = network([example.tokens for example in part])
        share = loss(logits, part) * len(part) / len(batch)
        return torch.autograd.grad(share, list(network.parameters()))

    return list(cores().map(of, [batch[first::count] for first in range(count)]))


def _cross_entropy(logits: Tensor, rows: Iterable[list[int]]) -> Tensor:
    targets = nn.utils.rnn.pad_sequence([torch.tensor(row) for row in rows], True, NO_KIND).to(logits.device)
    return functional.cross_entropy(logits.flatten(0, 1), targets.flatten(), ignore_index=NO_KIND, reduction="sum")
