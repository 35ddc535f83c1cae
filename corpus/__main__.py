"""Rebuild the shipped tagger from the base encoder and this folder's text."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from corpus import mining
from corpus.checkpoints import Run
from corpus.lessons import batches, closing_lines, filled, held_out_lines, main_lines
from corpus.lines import CODES
from inspector.core.hub import MINILM
from inspector.core.taxonomy import TYPES
from inspector.detect.tagger.base import Base
from inspector.detect.tagger.everyday import CHECKS, REHEARSAL, write_messages
from inspector.detect.tagger.examples import Batch
from inspector.detect.tagger.network import Network
from inspector.detect.tagger.stored import SHIPPED, Settings
from inspector.detect.tagger.tags import SpanClass
from inspector.detect.tagger.weights import new_network, save_network

BASE = MINILM
LAYERS = 6
STEPS = 2900
CLOSING_STEPS = 3500
RATE = 3e-4
SEED = 0
_WARM_UP_STEPS = 80
_PASSAGES, _MINED = 1000, 150
_REHEARSED, _CHECKED = 5000, 120
# Added to the log-odds that a token is harmless, by the type that it looks like. Private things are far denser here
# than in real chat, so the network is made warier, most of all of jobs and places. Secrets and money are too costly to
# miss, and it is made bolder with names, which it would otherwise take for those of public figures.
_USUAL_CAUTION = 1.0
_CAUTION = {
    **dict.fromkeys("name person".split(), -1.5),
    **dict.fromkeys("otp pin cvv password recovery backup key token session question answer".split(), 0.0),
    **dict.fromkeys("txn account debt income worth".split(), 0.0),
    **dict.fromkeys("job employer school background org stay place".split(), 2.0),
}


def rebuild(out: Path, steps: int, closing_steps: int, checkpoints: Path | None = None) -> None:
    """Learn the main text at a steady rate, then the hard and the mined cases with it as the rate falls to zero."""
    torch.manual_seed(SEED)
    network = new_network(
        Settings(Base(BASE), LAYERS, tuple(SpanClass(each, TYPES[each].level) for each in CODES.values()))
    )
    run = Run(network, checkpoints)
    run.learn("main", _main_batches(network), steps, lambda step: RATE * min(step / _WARM_UP_STEPS, 1))
    closing = _closing_batches(network)
    run.learn(
        f"closing-{steps}-{closing_steps}", closing, closing_steps, lambda step: RATE * (1 - step / closing_steps)
    )
    network.caution = torch.tensor([_CAUTION.get(code, _USUAL_CAUTION) for code in CODES])
    save_network(network, out)
    write_everyday(out)


def write_everyday(out: Path) -> None:
    """What `inspector train` rehearses, and what it checks its result on."""
    random = Random(SEED + 2)
    write_messages(out / REHEARSAL, random.sample(filled(closing_lines, random), _REHEARSED))
    private = [message for message in filled(held_out_lines, random) if message.labels]
    write_messages(out / CHECKS, random.sample(private, _CHECKED))


def _main_batches(network: Network) -> Iterator[Batch]:
    random = Random(SEED)
    while True:
        yield from batches(network, filled(main_lines, random), random)


def _closing_batches(network: Network) -> Iterator[Batch]:
    random = Random(SEED + 1)
    mined = mining.hardest(network, mining.passages(_PASSAGES, random), _MINED, random)
    while True:
        yield from batches(network, filled(closing_lines, random), random, mined)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m corpus", description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write (default: assets/tagger)")
    parser.add_argument("--steps", type=int, default=STEPS, help="batches to learn at a steady rate")
    parser.add_argument("--closing-steps", type=int, default=CLOSING_STEPS, help="batches to learn as the rate falls")
    parser.add_argument("--checkpoints", type=Path, help="a folder to save progress in, and to resume from")
    arguments = parser.parse_args()
    rebuild(arguments.out, arguments.steps, arguments.closing_steps, arguments.checkpoints)
