"""The Memory tab: what an owner's memory holds. `forget_plan` has what a forgetting request would do to it."""

from inspector.service.deployment import Deployment
from inspector.service.forget import forget
from inspector.service.memory import picture_of
from inspector.service.session import Session
from inspector.ui.forget_plan import preview, suggest
from inspector.ui.memory_picture import Width, drawn_picture
from inspector.ui.panel import Json, Panel


def picture(session: Session, width: Width, cloud: bool, search: str = "") -> Json:
    return drawn_picture(session, picture_of(session, search, cloud), width)


def build(deployment: Deployment) -> None:
    Panel(deployment, "memory", [picture, preview, suggest, forget])
