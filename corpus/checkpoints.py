"""Training that can be stopped, and taken up again where it was."""

from collections.abc import Callable, Sequence
from pathlib import Path

import torch
from tqdm import tqdm

from inspector.detect.tagger.examples import Batch
from inspector.detect.tagger.fitting import Stage, fit, new_optimiser
from inspector.detect.tagger.network import Network

_STEPS = 100


class Run:
    """Stages that share an optimiser. With a `folder`, it is saved every hundred steps, and saved steps are skipped."""

    def __init__(self, network: Network, folder: Path | None) -> None:
        self._network = network
        self._optimiser = new_optimiser(network)
        self._folder = folder

    def learn(self, name: str, batches: Sequence[Batch], rate: Callable[[float], float]) -> None:
        """`rate` gives the learning rate at each step of the stage."""
        for first in tqdm(range(0, len(batches), _STEPS), desc=name, unit=f"{_STEPS} steps"):
            part = batches[first : first + _STEPS]
            path = self._folder and self._folder / f"{name}-{first + len(part)}.pt"
            if path and path.exists():
                self._load(path)
                continue
            self._fit(part, first, rate)
            if path:
                self._save(path)

    def _fit(self, part: Sequence[Batch], first: int, rate: Callable[[float], float]) -> None:
        stage = Stage(part, 1, schedule=lambda done: rate(first + done * len(part)))
        fit(self._network, stage, lambda _: None, self._optimiser)

    def _load(self, path: Path) -> None:
        weights, moments = torch.load(path)
        self._network.load_state_dict(weights)
        self._optimiser.load_state_dict(moments)
        self._network.eval()

    def _save(self, path: Path) -> None:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft = path.with_suffix(".part")
        torch.save((self._network.state_dict(), self._optimiser.state_dict()), draft)
        draft.replace(path)
