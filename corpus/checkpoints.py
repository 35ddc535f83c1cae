"""Training that can be stopped, and taken up again where it was."""

from collections.abc import Callable, Iterable
from itertools import islice
from pathlib import Path

import torch
from tqdm import tqdm

from inspector.detect.tagger.examples import Batch
from inspector.detect.tagger.fitting import Stage, fit, new_optimiser
from inspector.detect.tagger.network import Network

_SAVED_EVERY = 100

Rate = Callable[[float], float]
"""The learning rate at each step of a stage."""


class Run:
    """Stages that share an optimiser. With a `folder`, progress is saved there, and saved steps are not taken again."""

    def __init__(self, network: Network, folder: Path | None) -> None:
        self._network = network
        self._optimiser = new_optimiser(network)
        self._folder = folder

    def learn(self, name: str, batches: Iterable[Batch], steps: int, rate: Rate) -> None:
        """Take `steps` of the batches, which are only drawn if there is something left to learn."""
        done = self._resume(name, steps)
        left = islice(batches, done, steps)
        with tqdm(desc=name, initial=done, total=steps, unit="step") as bar:
            while done < steps and (part := list(islice(left, _SAVED_EVERY))):
                self._fit(part, done, rate, lambda _: bar.update())
                done += len(part)
                self._save(name, done)

    def _fit(self, part: list[Batch], first: int, rate: Rate, progress: Callable[[float], object]) -> None:
        stage = Stage(part, 1, schedule=lambda share: rate(first + share * len(part)))
        fit(self._network, stage, progress, self._optimiser)

    def _resume(self, name: str, steps: int) -> int:
        for done in range(steps, 0, -1):
            if self._folder and (path := self._folder / f"{name}-{done}.pt").exists():
                weights, moments = torch.load(path)
                self._network.eval().load_state_dict(weights)
                self._optimiser.load_state_dict(moments)
                return done
        return 0

    def _save(self, name: str, done: int) -> None:
        if self._folder:
            self._folder.mkdir(parents=True, exist_ok=True)
            draft = self._folder / "draft"
            torch.save((self._network.state_dict(), self._optimiser.state_dict()), draft)
            draft.replace(self._folder / f"{name}-{done}.pt")
