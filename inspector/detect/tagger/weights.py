"""Between a model on disk and the network that learns."""

from pathlib import Path

import torch

from inspector.detect.tagger.base import Weights
from inspector.detect.tagger.network import Network
from inspector.detect.tagger.stored import Settings, read_model, usable, write_model


def new_network(settings: Settings) -> Network:
    """The base's lower layers under untrained heads."""
    network = Network(settings)
    network.load_state_dict(_tensors(settings.base.weights(settings.layers)), strict=False)
    return network


def load_network(folder: Path) -> Network:
    settings, weights = read_model(folder)
    network = Network(settings)
    with usable(folder):
        network.load_state_dict(_tensors(weights))
    return network


def save_network(network: Network, folder: Path) -> None:
    write_model(folder, network.settings, {name: each.cpu().numpy() for name, each in network.state_dict().items()})


def _tensors(weights: Weights) -> dict[str, torch.Tensor]:
    return {name: torch.from_numpy(weight) for name, weight in weights.items()}
