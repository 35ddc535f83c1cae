"""Who is asking, and which workspace is theirs."""

from dataclasses import dataclass
from typing import Literal

import gradio as gr

from inspector.background import Analyser, DetectorChoice, Jobs
from inspector.importing import store_samples
from inspector.workspace import Workspace

Right = Literal["label", "manage", "configure"]
"""To view and label; to forget, release and export; to name endpoints, models and paths, and to train."""


class Desk:
    """A workspace that is open in the page, with the samples in it and its background work running."""

    def __init__(self, workspace: Workspace, detector: DetectorChoice) -> None:
        store_samples(workspace)
        self.workspace = workspace
        self.detector = detector
        self.analyser = Analyser(workspace, detector)
        self.jobs = Jobs()

    def stop(self) -> None:
        self.jobs.stop()
        self.analyser.stop()


@dataclass(frozen=True)
class Visit:
    """`name` signs labels. Unless it is a `login`, the visitor may type another."""

    desk: Desk
    name: str
    rights: frozenset[Right]
    login: bool = False


class Site:
    """One person's own server."""

    def __init__(self, workspace: Workspace, detector: DetectorChoice, name: str) -> None:
        self._visit = Visit(Desk(workspace, detector), name, frozenset({"label", "manage", "configure"}))

    def visit(self, request: gr.Request) -> Visit:
        return self._visit

    def stop(self) -> None:
        self._visit.desk.stop()
