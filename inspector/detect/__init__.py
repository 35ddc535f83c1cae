"""Finding private spans."""

from functools import lru_cache
from pathlib import Path

from inspector.detect.base import Advance, Detector, Findings
from inspector.errors import InputError

__all__ = ["Advance", "Detector", "Findings", "load_detector"]


def load_detector(name: str = "default", model: Path | None = None) -> Detector:
    """The detector of that name, loaded once and shared. `model` takes the place of the shipped tagger."""
    if model and name != "default":
        raise InputError("--model goes with the default detector; leave out one of the two.")
    return _load(name, model)


@lru_cache(maxsize=4)
def _load(name: str, model: Path | None) -> Detector:
    if name == "default":
        from inspector.detect.default import DefaultDetector

        return DefaultDetector(model)
    if name == "rules":
        from inspector.detect.rules import RuleDetector

        return RuleDetector()
    raise InputError("The detector is not known; use default or rules.")
