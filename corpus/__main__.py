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
from inspector.core.conversation import Message
from inspector.core.taxonomy import TYPES
from inspector.detect.tagger.examples import Batch, epoch, examples
from inspector.detect.tagger.fitting import Stage, fit
from inspector.detect.tagger.network import Network
from inspector.detect.tagger.tags import SpanClass
from inspector.detect.tagger.weights import SHIPPED, new_network, save_network

BASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"
LAYERS = 6
EPOCHS = 6
RATE = 3e-4
SEED = 0
# Conditions, payments and codes are far denser here than in real chat, so the network is made warier of them.
# It is made bolder with names, which it would otherwise take for those of public figures.
_USUAL_CAUTION = 1.5
_CAUTION = {
    **dict.fromkeys("name person".split(), -1.5),
    **dict.fromkeys("rel job background school employer religion politics identity trip place debt".split(), 0.0),
}


class Lessons:
    """Batches of the text, filled anew on every call."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._random = Random(SEED)
        self._slots = Slots(self._random), ChineseSlots(self._random)
        self._swaps = Swaps(BASE, self._random)

    def batches(self, share: float = 1, hard_repeats: int = 0) -> list[Batch]:
        """That `share` of the main lines, mixed with the hard cases so many times over."""
        filled: list[Message] = []
        for slots in self._slots:
            main = read_lines(slots.language)
            lines = self._random.sample(main, round(share * len(main)))
            filled += messages(lines + hard_repeats * read_lines(slots.language, hard=True), slots, self._random)
        return epoch(list(map(self._swaps, examples(self._network, filled))), self._random)


def rebuild(out: Path, epochs: int) -> None:
    torch.manual_seed(SEED)
    network = new_network(BASE, LAYERS, [SpanClass(type, TYPES[type].level) for type in CODES.values()])
    lessons = Lessons(network)
    _run(network, Stage([batch for _ in range(epochs) for batch in lessons.batches()], RATE), "Training")
    finish(network, lessons)
    save_network(network, out)


def finish(network: Network, lessons: Lessons) -> None:
    _run(network, Stage(lessons.batches(share=0.3, hard_repeats=4), RATE / 3), "Hard cases")
    network.caution = torch.tensor([_CAUTION.get(code, _USUAL_CAUTION) for code in CODES])


def _run(network: Network, stage: Stage, name: str) -> None:
    with tqdm(total=len(stage.batches), desc=name, unit="batch") as bar:
        fit(network, stage, lambda _: bar.update())


if __name__ == "__main__":
    parser = argparse.ArgumentParser(prog="python -m corpus", description=__doc__)
    parser.add_argument("--out", type=Path, default=SHIPPED, help="the folder to write (default: assets/tagger)")
    parser.add_argument("--epochs", type=int, default=EPOCHS)
    arguments = parser.parse_args()
    rebuild(arguments.out, arguments.epochs)
