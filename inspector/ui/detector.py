"""The Detector tab."""

from inspector.ui import detector_models, detector_scores, detector_why, editor
from inspector.ui.panel import Panel
from inspector.ui.site import Site


def build(site: Site) -> None:
    Panel(
        site, "detector", [*detector_scores.HANDLERS, *detector_why.HANDLERS, *detector_models.HANDLERS, editor.label]
    )
