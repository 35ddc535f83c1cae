"""Finding private spans."""

from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, Protocol, runtime_checkable

from inspector.core.conversation import Conversation, Span
from inspector.core.errors import InputError, ModelError
from inspector.detect.base import Advance, Detector, Findings

if TYPE_CHECKING:
    from inspector.core.endpoint import Endpoint
    from inspector.detect.default import TokenScore

__all__ = ["Advance", "Detector", "Findings", "Scoring", "load_detector", "remarks"]


@runtime_checkable
class Scoring(Detector, Protocol):
    """A detector with a model that scores every token, so that its doubts can be shown and its threshold moved."""

    threshold: float

    def candidates(
        self, conversation: Conversation, advance: Advance | None = None, floor: float = 0.1
    ) -> list[list[Span]]: ...

    def decide(
        self, conversation: Conversation, candidates: Sequence[Sequence[Span]], threshold: float | None = None
    ) -> Findings: ...

    def tokens(self, text: str) -> list["TokenScore"]: ...


def load_detector(
    name: str = "default",
    model: Path | None = None,
    *,
    label_map: Path | None = None,
    endpoint: "Endpoint | None" = None,
) -> Detector:
    """The detector of that name. Weights are loaded once and shared.

    `model` takes the place of the shipped tagger. For "llm" it is the served model's name, and the environment gives
    the `endpoint` if there is none.
    """
    if label_map and not (name == "default" and model and (model / "config.json").is_file()):
        raise InputError("--label-map goes with a token-classification model; name its folder with --model.")
    if name == "llm":
        from inspector.core.endpoint import Endpoint
        from inspector.detect.llm import LanguageModelDetector

        return LanguageModelDetector(endpoint or Endpoint.configured(model=model.as_posix() if model else ""))
    if name == "rules" and model:
        raise InputError("The rules use no model; leave out --model or --detector.")
    if model and not model.is_dir():
        raise ModelError(f"{model} is not a folder; name one that holds a trained model.")
    written = tuple(file.stat().st_mtime_ns for file in sorted(model.glob("*.json"))) if model else ()
    return _load(name, model, label_map, written)


@lru_cache(maxsize=4)
def _load(name: str, model: Path | None, label_map: Path | None, written: tuple[int, ...]) -> Detector:
    """`written` is only part of the key, so that a folder which was trained into again is loaded again."""
    if name == "rules":
        from inspector.detect.rules import RuleDetector

        return RuleDetector()
    if name != "default":
        raise InputError("The detector is not known; use default, rules or llm.")
    if model and (model / "config.json").is_file():
        from inspector.detect.classifier import ClassifierDetector

        return ClassifierDetector(model, label_map)
    from inspector.detect.default import DefaultDetector

    detector = DefaultDetector(model)
    if model:
        detector.name = f"default ({model.name})"
    return detector


def remarks(detector: Detector) -> list[str]:
    """What a language model got wrong so far. Other detectors have nothing to report."""
    dropped, problem = getattr(detector, "dropped", 0), getattr(detector, "problem", "")
    counted = f"Items dropped because their text is not in the message: {dropped:,}." if dropped else ""
    return [sentence for sentence in (counted, problem) if sentence]
