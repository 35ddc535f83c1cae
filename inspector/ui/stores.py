"""The Forget tab's "Your stores": connecting a store that we did not write, and what it holds of one user."""

from typing import Annotated

from pydantic import Field

from inspector.core.progress import Progress
from inspector.service import inspection, stores
from inspector.service.deployment import Action, Deployment
from inspector.service.inspection import Inspection, Scanned
from inspector.service.session import Session, needs
from inspector.systems import settings
from inspector.ui.memory_picture import Width
from inspector.ui.panel import Json, Panel
from inspector.ui.systems import drawn_part

_JOB = "inspection"
_VALUES = 200


@needs("manage")
def overview(session: Session) -> Json:
    workspace = session.workspace
    return {"stores": stores.summaries(workspace), "systems": stores.connectable(), "owners": stores.owners(workspace)}


@needs("configure")
def connect(session: Session, system: str, name: str, configuration: str, changes: bool) -> str:
    given = settings.parse(configuration)
    return stores.connect(session.workspace, system, given, name.strip(), allow_changes=changes)[0].name


@needs("configure")
def allow(session: Session, store: str, allowed: bool) -> None:
    stores.allow_changes(session.workspace, store, allowed)


@needs("configure")
def disconnect(session: Session, store: str) -> None:
    stores.disconnect(session.workspace, store, abandon=True)


@needs("manage")
def users(session: Session, store: str) -> list[stores.User]:
    return stores.users_of(session.workspace, store)


@needs("manage")
def choose(session: Session, store: str, user: str, owner: int | None) -> None:
    stores.choose(session.workspace, store, user, owner)


@needs("manage")
def inspect(session: Session, store: str, user: str) -> None:
    def work(report: Progress) -> None:
        inspection.inspect_and_keep(session.workspace, store, user, session.detector.get(), report)

    session.start(_JOB, "Inspecting the store", work)


@needs("manage")
def inspected(session: Session, store: str, user: str, most: Annotated[int, Field(ge=1)] = 50) -> Json:
    """The job's state and, once it has ended, the first items of that user."""
    job = session.jobs[_JOB]
    found = None if job.running or job.error else inspection.kept(session.workspace, store, user)
    forgetting = session.workspace.is_forgetting  # Until that ends, the store is not read.
    state = {"running": job.running or forgetting, "forgetting": forgetting, "error": job.error}
    return state | {"found": found and _summary(session, found, most)}


def _summary(session: Session, found: Inspection, most: int) -> Json:
    clear = found.in_clear(session.policy)
    return {
        "levels": found.levels,
        "places": found.places,
        "clear": clear[:_VALUES],
        "values": len(clear),
        "forgotten": found.forgotten,
        "unanalysed": found.unanalysed,
        "unchecked": found.unchecked,
        "items": [_item(each, found) for each in found.scanned[:most]],
        "total": len(found.scanned),
    }


def _item(each: Scanned, found: Inspection) -> Json:
    spans = [{"start": s.start, "end": s.end, "level": s.level, "type": s.type} for s in each.spans or ()]
    return {"text": each.text, "spans": spans, "place": each.item.place, "at": found.groups[each.item.at]}


@needs("manage")
def graph(session: Session, store: str, user: str, width: Width, focus: str = "", search: str = "") -> Json | None:
    found = inspection.kept(session.workspace, store, user)
    return drawn_part(found.graph, width, focus, search) if found else None


def build(deployment: Deployment) -> None:
    handlers: list[Action] = [overview, connect, allow, disconnect, users, choose, inspect, inspected, graph]
    Panel(deployment, "stores", handlers)
