"""A part of the memory graph, as the Memory tab draws it beside a list of facts or a forgetting plan."""

from collections.abc import Mapping
from typing import Annotated

from pydantic import Field

from inspector.forgetting.plan import Fate
from inspector.service.memory import Picture
from inspector.service.session import Session
from inspector.ui.graph_figure import graph_figure
from inspector.ui.panel import Json

Width = Annotated[int, Field(ge=300, le=10_000)]


def drawn_picture(
    session: Session, shown: Picture, width: int, fates: Mapping[str, Fate] | None = None, selected: str = ""
) -> Json:
    return {
        "figure": graph_figure(shown.drawn, fates, selected, width),
        "nodes": [shown.drawn.nodes[id]["node"] for id in shown.drawn],
        "cloud": {id: node.text for id, node in shown.cloud.items()},
        "owner": session.conversation.owner,
        "counts": shown.counts,
    }
