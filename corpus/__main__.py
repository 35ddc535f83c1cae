"""Rebuild the shipped tagger from the base encoder and this folder's text."""

import argparse
from pathlib import Path
from random import Random

import torch
from tqdm import tqdm

from corpus.lines import CODES, read_lines
from corpus.messages import messages
from corpus.slots import ChineseSlots, Slots
from corpus.swaps import Swaps
from inspector.detect.tagger.examples import epoch, examples
from inspector.detect.tagger.fitting import Stage, fit
from inspector.detect.tagger.tags import OUTSIDE, Kind
from inspector.detect.tagger.weights import SHIPPED, new_network, save_network
from inspector.taxonomy import TYPES

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = 6
EPOCHS = 6
RATE = 3e-4
SEED = 0
CAUTION = 1.5
"""Added to the log-odds that a token is not private, as private values are far denser here than in real chat."""


def rebuild(out: Path, epochs: int) -> None:
    random = Random(SEED)
    torch.manual_seed(SEED)
    network = new_network(BASE, LAYERS, [Kind(type, TYPES[type].level) for type in CODES.values()])
    sources = [(read_lines(slots.language), slots) for slots in (Slots(random), ChineseSlots(random))]
    swaps = Swaps(BASE, random)
    batches = []
    for _ in range(epochs):
        filled = [message for lines, slots in sources for message in messages(lines, slots, random)]
        batches += epoch(list(map(swaps, examples(network, filled))), random)
    with tqdm(total=len(batches), desc="Training", unit="batch") as bar:
        fit(network, Stage(batches, RATE), lambda _: bar.update())
    network.head_tags.bias.data[OUTSIDE] += CAUTION
    save_network(network, out)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m corpus", description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write (default: assets/tagger)")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    arguments = parser.parse_args()
    rebuild(arguments.out, arguments.epochs)
