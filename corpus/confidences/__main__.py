"""Rebuild the shipped instruction reader from the base encoder and this folder's text."""

import argparse
from collections.abc import Iterator
from pathlib import Path
from random import Random

import torch

from corpus.checkpoints import Run
from corpus.confidences.lessons import Lessons
from inspector.core.hub import MINILM
from inspector.core.taxonomy import Level
from inspector.detect.tagger.base import Base
from inspector.detect.tagger.examples import Batch, epoch
from inspector.detect.tagger.fitting import rise_and_fall
from inspector.detect.tagger.stored import Settings
from inspector.detect.tagger.tags import SpanClass
from inspector.detect.tagger.weights import new_network, save_network
from inspector.disclosure.reader import CLASSES, SHIPPED

BASE = MINILM
LAYERS = 12
STEPS, CLOSING_STEPS = 1800, 620
RATE, CLOSING_RATE = 1.5e-4, 8e-5
SEED = 0


def rebuild(out: Path, steps: int, closing_steps: int, checkpoints: Path | None = None) -> None:
    """The network has the tagger's build. Its classes need a level there, which means nothing here."""
    torch.manual_seed(SEED)
    network = new_network(Settings(Base(BASE), LAYERS, tuple(SpanClass(name, Level.PL1) for name in CLASSES)))
    run = Run(network, checkpoints)
    run.learn(
        f"reader-{steps}", _batches(network.settings, False), steps, lambda step: RATE * rise_and_fall(step / steps)
    )
    name, closing = f"reader-{steps}-closing-{closing_steps}", _batches(network.settings, True)
    run.learn(name, closing, closing_steps, lambda step: CLOSING_RATE * rise_and_fall(step / closing_steps))
    save_network(network, out)


def _batches(settings: Settings, closing: bool) -> Iterator[Batch]:
    random = Random(SEED + closing)
    lessons = Lessons(settings, random)
    while True:
        yield from epoch(lessons.epoch(closing=closing), random)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m corpus.confidences", description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write (default: assets/reader)")
    parser.add_argument("--steps", type=int, default=STEPS, help="batches to learn")
    parser.add_argument("--closing-steps", type=int, default=CLOSING_STEPS, help="batches with the hard cases")
    parser.add_argument("--checkpoints", type=Path, help="a folder to save progress in, and to resume from")
    arguments = parser.parse_args()
    rebuild(arguments.out, arguments.steps, arguments.closing_steps, arguments.checkpoints)
