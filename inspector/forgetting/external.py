"""The places outside the store that a forgetting request has to reach, between pruning and erasure."""

from typing import Any, Protocol

from inspector.core.progress import Progress
from inspector.forgetting import in_model, in_stores, in_systems
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check
from inspector.workspace import Workspace


class ExternalStore(Protocol):
    def prepare(self, workspace: Workspace, plan: Plan) -> Any:
        """Before pruning: JSON for the pending record, or None if this workspace has nothing there."""

    def forget(self, workspace: Workspace, prepared: Any, report: Progress) -> list[Check]:
        """After pruning, without the workspace's lock: forget there too."""

    def purge(self, workspace: Workspace, prepared: Any) -> list[Check]:
        """After a cancellation, a fault or a crash: quickly make sure of it, or leave it pending. It may run twice."""


EXTERNAL_STORES: dict[str, ExternalStore] = {"systems": in_systems, "stores": in_stores, "model": in_model}
"""The names are stored, in the audit log and in a pending request."""
