"""The places outside the store that a forgetting request is carried to, between pruning and erasure."""

from collections.abc import Callable
from importlib import import_module
from typing import Any, Protocol, cast

from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check
from inspector.workspace import Workspace

Report = Callable[[float, str], object]
"""Told the share that is done and the name of the step. It raises to cancel."""

REACHES = {"systems": "inspector.forgetting.in_systems", "model": "inspector.forgetting.in_model"}


class ExternalStore(Protocol):
    """A module that is quick to import and has these functions."""

    def prepare(self, workspace: Workspace, plan: Plan) -> Any:
        """Before pruning: JSON for the pending record, or None if this workspace has nothing there."""

    def forget(self, workspace: Workspace, prepared: Any, report: Report) -> list[Check]:
        """After pruning, without the workspace's lock: forget there too."""

    def purge(self, workspace: Workspace, prepared: Any) -> list[Check]:
        """After a cancellation, a fault or a crash: make sure of it quickly, at any cost. It may run twice."""


def reach(name: str) -> ExternalStore:
    return cast(ExternalStore, import_module(REACHES[name]))
