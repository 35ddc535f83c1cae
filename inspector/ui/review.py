"""The Review tab: the queue, agreement and adjudication."""

from inspector.ui.agreement import adjudicate, agreed, dispute, disputes
from inspector.ui.panel import Panel
from inspector.ui.queue import queue, split_queue
from inspector.ui.site import Site


def build(site: Site) -> None:
    Panel(site, "review", [queue, split_queue, agreed, disputes, dispute, adjudicate])
