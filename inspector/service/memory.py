"""The part of an owner's memory graph that one picture shows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import networkx as nx

from inspector.forgetting.plan import NodeChange, Plan
from inspector.memory.graph import FACTS_DRAWN, KINDS, Node, NodeKind
from inspector.service.session import Session
from inspector.workspace import graph


@dataclass(frozen=True)
class Picture:
    """`drawn` has the nodes as they are, or as the cloud sees them.

    `counts` has, for each kind of node, how many the owner has and how many of those have several sources.
    """

    drawn: "nx.DiGraph[str]"
    nodes: dict[str, Node]
    cloud: dict[str, Node]
    counts: dict[NodeKind, tuple[int, int]]


def picture_around(session: Session, focus: Sequence[str], as_cloud: bool) -> Picture:
    workspace, store = session.workspace, session.workspace.store
    with workspace.lock:
        owner_id, ids = session.conversation.owner_id, graph.neighbourhood(store, focus)
        plain, masked = (
            graph.describe(store, ids, with_values=True),
            graph.as_cloud_sees(workspace, ids, session.policy, session.view.mode),
        )
        counts = {KINDS[letter]: count for letter, count in store.links.counts(owner_id).items()}
        counts["episode"] = sum(info.size for info in store.conversations.of_owner(owner_id)), 0
        return Picture(graph.graph_of(store, masked if as_cloud else plain), plain, masked, counts)


def picture_of(session: Session, search: str, as_cloud: bool) -> Picture:
    """Around a search; else around what the open conversation says most often."""
    store, info = session.workspace.store, session.conversation
    with session.workspace.lock:
        if search.strip():
            focus = graph.search(store, (each.id for each in store.conversations.of_owner(info.owner_id)), search)
        else:
            focus = store.links.strongest_facts(store.conversations.message_ids([info.id]), FACTS_DRAWN)
        return picture_around(session, focus[:FACTS_DRAWN], as_cloud)


def rows_as_cloud_sees(session: Session, plan: Plan, rows: Sequence[NodeChange]) -> list[NodeChange]:
    """Rows of a plan with the texts that the cloud has now, and would have afterwards."""
    workspace, ids, masking = session.workspace, [row.node for row in rows], (session.policy, session.view.mode)
    with workspace.lock:
        was = graph.as_cloud_sees(workspace, ids, *masking)
        now = graph.as_cloud_would_see(workspace, ids, plan.after, plan.links, *masking)
    before, after = ({id: node.text for id, node in nodes.items()} for nodes in (was, now))
    return [replace(row, before=before.get(row.node, ""), after=after.get(row.node, "")) for row in rows]
