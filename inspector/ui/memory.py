"""The Memory tab: what an owner's memory holds. `forget_plan` has what a forgetting request would do to it."""

from typing import Annotated

from pydantic import Field

from inspector.memory.graph import FACTS_DRAWN
from inspector.service.deployment import Deployment
from inspector.service.facts import facts, overview, sources
from inspector.service.forget import forget
from inspector.service.memory import picture_around, picture_of
from inspector.service.session import Session
from inspector.ui.forget_plan import preview, suggest
from inspector.ui.memory_picture import Width, drawn_picture
from inspector.ui.panel import Json, Panel

NodeId = Annotated[str, Field(pattern="^[fer][0-9a-f]+$")]


def picture(
    session: Session, width: Width, cloud: bool, search: str = "", focus: tuple[NodeId, ...] | None = None
) -> Json:
    """Around the first nodes of `focus`. Without one, around a search or the open conversation."""
    if focus is None:
        return drawn_picture(session, picture_of(session, search, cloud), width)
    shown = picture_around(session, focus[:FACTS_DRAWN], cloud)
    return drawn_picture(session, shown, width, selected=focus[0] if len(focus) == 1 else "")


def build(deployment: Deployment) -> None:
    Panel(deployment, "memory", [overview, facts, sources, picture, preview, suggest, forget])
