"""Finding private spans."""

from collections.abc import Callable, Sequence
from functools import lru_cache
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple, Protocol, runtime_checkable

from inspector.core.conversation import Conversation, Findings, LabelSet, Span
from inspector.core.errors import InputError, ModelError
from inspector.core.plugins import Registry
from inspector.core.progress import Advance
from inspector.core.words import Phrase, tally
from inspector.detect.base import Detector
from inspector.detect.plugin import PluginDetector

if TYPE_CHECKING:
    from inspector.core.endpoint import Endpoint
    from inspector.detect.default import TokenScore

__all__ = ["DETECTORS", "Detector", "Scoring", "label_sets", "load_detector", "remarks"]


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


class _Options(NamedTuple):
    model: Path | None
    label_map: Path | None
    endpoint: "Endpoint | None"


def _default(options: _Options) -> Detector:
    model = options.model
    if model and not model.is_dir():
        return _from_hub(model, options.label_map)
    written = tuple(file.stat().st_mtime_ns for file in sorted(model.glob("*.json"))) if model else ()
    return _with_weights(model, options.label_map, written)


@lru_cache(maxsize=2)
def _from_hub(model: Path, label_map: Path | None) -> Detector:
    """A missing folder inside one that exists is a mistyped path, and is not asked of the hub."""
    if model.is_absolute() or len(model.parts) != 2 or model.parent.exists():
        raise ModelError(Phrase("{model} is not a folder; name one that holds a trained model.", model=model))
    from inspector.core.hub import model_folder
    from inspector.detect.classifier import ClassifierDetector

    try:
        folder = model_folder(model.as_posix())
    except Exception as error:  # The hub's client raises the errors of its transport as well as its own.
        raise ModelError(
            Phrase(
                "{model} is no folder, and could not be downloaded ({error}); check the name and the connection.",
                model=model,
                error=type(error).__name__,
            )
        ) from error
    return ClassifierDetector(folder, label_map, model.as_posix())


@lru_cache(maxsize=4)
def _with_weights(model: Path | None, label_map: Path | None, written: tuple[int, ...]) -> Detector:
    """`written` is only part of the key, so that a folder which was trained into again is loaded again."""
    if model and (model / "config.json").is_file():
        from inspector.detect.classifier import ClassifierDetector

        return ClassifierDetector(model, label_map)
    from inspector.detect.default import DefaultDetector

    return DefaultDetector(model)


def _rules(_: _Options) -> Detector:
    from inspector.detect.rules import RuleDetector

    return RuleDetector()


def _llm(options: _Options) -> Detector:
    from inspector.core.endpoint import Endpoint
    from inspector.detect.llm import LanguageModelDetector

    served = options.model.as_posix() if options.model else ""
    return LanguageModelDetector(options.endpoint or Endpoint.configured(model=served))


DETECTORS: Registry[Callable[[_Options], Detector]] = Registry(
    "detector",
    {"default": _default, "rules": _rules, "llm": _llm},
    lambda name, make: lambda _: PluginDetector(name, make),
)


def load_detector(
    name: str = "default",
    model: Path | None = None,
    *,
    label_map: Path | None = None,
    endpoint: "Endpoint | None" = None,
) -> Detector:
    """The detector of that name. Weights are loaded once and shared.

    `model`, a folder or a name on the Hugging Face Hub, takes the place of the shipped tagger. For "llm" it is the
    served model's name, and the environment gives the `endpoint` if there is none.
    """
    load = DETECTORS[name]
    if label_map and not (name == "default" and model and not (model / "tagger.json").is_file()):
        raise InputError("--label-map goes with a token-classification model; name its folder with --model.")
    if model and name not in ("default", "llm"):
        raise InputError("That detector uses no model; leave out --model or --detector.")
    return load(_Options(model, label_map, endpoint))


def label_sets(detector: Detector, conversation: Conversation, advance: Advance | None = None) -> list[LabelSet | None]:
    """What the detector finds in each message, signed with its name; None where it could not analyse one."""
    findings = detector(conversation, advance)
    return [None if spans is None else LabelSet("detector", detector.name, spans) for spans in findings]


def remarks(detector: Detector) -> list[str]:
    """What a language model got wrong so far. Other detectors have nothing to report."""
    dropped, problem = getattr(detector, "dropped", 0), getattr(detector, "problem", "")
    counted = tally("Items dropped because their text is not in the message", dropped) if dropped else ""
    return [sentence for sentence in (counted, problem) if sentence]
