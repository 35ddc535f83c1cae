"""Which detector is used."""

import threading
from pathlib import Path
from typing import Any

from inspector.core.errors import ModelError
from inspector.core.progress import interruptible
from inspector.core.words import joined
from inspector.detect import load_detector
from inspector.detect.base import Detector
from inspector.workspace import Workspace
from inspector.workspace.models import adopted


class DetectorChoice:
    """The server's detector. If the default one cannot be had, it is the rules, and `warning` says so.

    `model` was asked for by name, and `own_model` adopted by the workspace. `options` go to `load_detector`.
    """

    def __init__(
        self, name: str = "default", model: Path | None = None, *, own_model: Path | None = None, **options: Any
    ) -> None:
        self.name, self.model = name, model or own_model
        self.warning = ""
        self._lock = threading.Lock()
        # Only the default may need a download. A mistake in any other choice is reported before serving.
        chosen = model or name != "default" or any(options.values())
        self._detector = load_detector(name, model, **options) if chosen else None

    @property
    def ready(self) -> bool:
        return self._detector is not None

    @property
    def in_use(self) -> str:
        return "rules" if self.warning else self.name

    @property
    def model_in_use(self) -> Path | None:
        return None if self.warning else self.model

    def get(self) -> Detector:
        return self._detector or interruptible(self._load)

    def at_full_strength(self) -> Detector:
        """For text that leaves at once, where nobody would see the page's warning."""
        detector = self.get()
        if self.warning:
            refusal = (
                "Only the rules could be loaded, so nothing was masked; to accept that, serve with --detector rules."
            )
            raise ModelError(joined(" ", [refusal, self.warning]))
        return detector

    def _load(self) -> Detector:
        with self._lock:
            if self._detector is None:
                try:
                    self._detector = load_detector("default", self.model)
                except ModelError as error:
                    self._detector, self.warning = load_detector("rules"), error.sentence
            return self._detector

    def use(self, model: Path | None) -> None:
        """Change to the default detector with that model. If it cannot be loaded, nothing changes."""
        detector = load_detector("default", model)
        with self._lock:
            self.name, self.model, self._detector, self.warning = "default", model, detector, ""


def adopted_model(workspace: Workspace | None, detector: str) -> Path | None:
    """The model that takes the shipped tagger's place in a workspace, if that detector is the default one."""
    return adopted(workspace) if workspace and detector == "default" else None
