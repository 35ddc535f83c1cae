"""Forgetting traffic once it is older than the policy's `keep_days`."""

from datetime import UTC, datetime, timedelta

from inspector.core.progress import Progress
from inspector.forgetting import execution
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.traffic.outbound import current_policy
from inspector.workspace import Workspace
from inspector.workspace.traffic import drop_traffic_memory

AUTHOR = "keep_days"


def expired_before(workspace: Workspace) -> str:
    """The start of a day in UTC, so that there is one receipt a day at most. Empty while nothing is that old."""
    days = current_policy(workspace).proxy.keep_days
    time = (datetime.now(UTC) - timedelta(days)).date().isoformat()
    return time if days and workspace.store.traffic.has_older(time) else ""


def expire(workspace: Workspace, time: str, report: Progress) -> None:
    """A message goes when no request has sent it since then, and with it the values that no other message holds."""
    traffic = workspace.store.traffic
    with workspace.lock:
        if ids := traffic.idle_messages(time):
            request = Request(messages=tuple(ids), expired=True)
            execution.begin(workspace, request, plan_forgetting(workspace, request).digest, AUTHOR)
        with workspace.writing():
            traffic.delete_older(time)
        drop_traffic_memory(workspace)
    if ids:
        execution.finish(workspace, report)
