"""Applying a forgetting request: block, prune, erase."""

from inspector.errors import StalePlanError
from inspector.memory.plan import Plan, plan_forgetting
from inspector.memory.pruning import block, prune
from inspector.memory.targets import Request
from inspector.workspace import Workspace


def forget(workspace: Workspace, request: Request, previewed: str) -> Plan:
    """Do what the plan with the digest `previewed` showed, or nothing."""
    with workspace.lock:
        plan = plan_forgetting(workspace, request)
        if plan.digest != previewed:
            raise StalePlanError(
                "The workspace changed after the preview, so nothing was forgotten; check the new plan."
            )
        with workspace.writing():
            block(workspace, plan, workspace.store.db.ids("request")[0])
            prune(workspace, plan)
        workspace.store.db.erase()
    return plan
