"""The Detector tab."""

from inspector.service.deployment import Deployment
from inspector.service.editor import label
from inspector.ui import detector_models, detector_scores, detector_why, editor
from inspector.ui.panel import Panel


def build(deployment: Deployment) -> None:
    Panel(
        deployment,
        "detector",
        [*detector_scores.HANDLERS, *detector_why.HANDLERS, *detector_models.HANDLERS, editor.with_rows(label)],
    )
