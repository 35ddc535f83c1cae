"""The Review tab: the queue, agreement and adjudication."""

from inspector.service.deployment import Deployment
from inspector.service.review import adjudicate, disputes, split_queue
from inspector.ui.agreement import agreed, dispute
from inspector.ui.panel import Panel
from inspector.ui.queue import queue


def build(deployment: Deployment) -> None:
    Panel(deployment, "review", [queue, split_queue, agreed, disputes, dispute, adjudicate])
