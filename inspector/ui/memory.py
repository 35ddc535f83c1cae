"""The Memory tab: the graph, and what a forgetting request would do to it."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from inspector.forgetting.plan import FATES, Fate, NodeChange
from inspector.forgetting.targets import Request
from inspector.service.deployment import Deployment
from inspector.service.forget import forget, preview_of, suggestions_for
from inspector.service.memory import Picture, picture_of
from inspector.service.session import Session
from inspector.ui.excerpts import excerpt
from inspector.ui.graph_figure import graph_figure
from inspector.ui.panel import Json, Panel

Width = Annotated[int, Field(ge=300, le=10_000)]
_INDEPENDENT = "It rests on nothing that is forgotten."


def _drawn(
    session: Session, shown: Picture, width: int, fates: Mapping[str, Fate] | None = None, selected: str = ""
) -> Json:
    return {
        "figure": graph_figure(shown.drawn, fates, selected, width),
        "nodes": list(shown.nodes.values()),
        "cloud": {id: node.text for id, node in shown.cloud.items()},
        "owner": session.conversation.owner,
        "counts": shown.counts,
    }


def picture(session: Session, width: Width, cloud: bool, search: str = "") -> Json:
    return _drawn(session, picture_of(session, search, cloud), width)


def preview(session: Session, request: Request, width: Width, cloud: bool, most: int = 100) -> Json:
    """The plan, with up to `most` rows of each fate, and the picture of its surroundings."""
    found = preview_of(session, request, cloud)
    plan, others = found.plan, (node for node in found.picture.nodes.values() if node.id not in found.fates)
    around = [NodeChange(n.id, n.kind, "untouched", n.text, n.text, _INDEPENDENT, n.level) for n in others]
    rows = {fate: [row for row in (*plan.rows, *around) if row.fate == fate] for fate in FATES}
    return _drawn(session, found.picture, width, found.fates, next(iter(request.nodes), "")) | {
        "digest": plan.digest,
        "fates": {fate: len(each) for fate, each in rows.items()},
        "rows": [row for each in rows.values() for row in each[:most]],
        "values": plan.values,
        "vault": plan.vault_values,
        "conversations": len({info.id for info in plan.conversation_of.values()}),
        "doubtful": [excerpt(*each) for each in found.doubtful],
    }


def suggest(session: Session, wish: Annotated[str, Field(max_length=300)]) -> Json:
    """The script sends the description of what to forget as `wish`."""
    found = suggestions_for(session, wish)
    return {"values": found.values, "messages": [excerpt(message, *place) for message, place in found.messages]}


def build(deployment: Deployment) -> None:
    Panel(deployment, "memory", [picture, preview, suggest, forget])
