"""The Forget tab's "Send a masked copy": what we sent there beside the restored view, and a loaded dump's graph."""

from functools import partial
from typing import Annotated

import networkx as nx
from pydantic import Field

from inspector.core.endpoint import Endpoint
from inspector.masking.restore import Piece
from inspector.service.deployment import Deployment
from inspector.service.session import Session, needs
from inspector.service.systems import (
    Destination,
    RestoredMemory,
    destinations,
    disconnect_from,
    dump_of,
    holdings_of,
    is_connected,
    send_to,
)
from inspector.systems import dumps
from inspector.systems.model import configured_model
from inspector.systems.registry import SYSTEMS
from inspector.ui.graph_figure import graph_figure
from inspector.ui.memory_picture import Width
from inspector.ui.panel import Json, Panel
from inspector.ui.rows import twin

_JOB = "sending"


def holdings(session: Session, most: Annotated[int, Field(ge=1)] = 100, system: str = "mem0", store: str = "") -> Json:
    """The first memories of the open conversation, in our own copy of that system or else in that store."""
    workspace, id, kind = session.workspace, session.conversation.id, SYSTEMS[system]
    connected = is_connected(workspace, kind, store)
    state = {"missing": kind.missing, "connected": connected, "model": Endpoint.is_configured()}
    if kind.missing or session.jobs[_JOB].running or workspace.is_forgetting:
        return state | {"busy": not kind.missing}
    found = holdings_of(workspace, kind, [id], store)
    sent = found.sent.get(id)
    return state | {
        "sent": sent and {"level": sent.level, "mode": sent.mode, "inferred": sent.inferred},
        "rows": [_row(each) for each in found.memories[:most]],
        "memories": len(found.memories),
        "outdated": sum(each.outdated for each in found.memories),
        "clear": sum(len(each.clear) for each in found.memories),
        "unsent": found.unsent,
        "total": found.total,
        "foreign": found.foreign,
        "traces": found.traces,
    }


def _row(seen: RestoredMemory) -> Json:
    def part(text: str, piece: Piece) -> Json:
        marks = {"level": piece.entry.level, "type": piece.entry.type, "twin": twin(piece.text)} if piece.entry else {}
        return {"text": text, **marks}

    text, ends = seen.held.text, [*(piece.start for piece in seen.pieces[1:]), None]
    return {
        "sources": seen.held.sources,
        "outdated": seen.outdated,
        "held": [part(text[piece.start : end], piece) for piece, end in zip(seen.pieces, ends, strict=True)],
        "restored": [part(piece.text, piece) | {"lost": piece.lost} for piece in seen.pieces],
        "clear": [{"text": value, "level": span.level} for value, span in seen.clear],
    }


def places(session: Session) -> list[Destination]:
    return destinations(session.workspace)


@needs("configure")
def send(session: Session, infer: bool, system: str = "mem0", store: str = "") -> None:
    workspace, kind = session.workspace, SYSTEMS[system]
    send_open = partial(send_to, workspace, kind, [session.conversation.id], session.policy, session.view.mode)
    infers = infer and kind.model == "ours"
    session.start(_JOB, "Sending", lambda report: send_open(configured_model() if infers else None, report, store))


def outcome(session: Session) -> Json | None:
    """How the last sending ended; None while it runs."""
    job = session.jobs[_JOB]
    return {"counts": job.result, "error": job.error} if job.ended else None


@needs("manage")
def disconnect(session: Session, system: str = "mem0", store: str = "") -> None:
    disconnect_from(session.workspace, SYSTEMS[system], store)


def dump(session: Session, width: Width, focus: str = "", search: str = "") -> Json | None:
    """The part of the conversation's own graph around a node or a search, if it came with one."""
    whole = dump_of(session)
    return None if whole is None else drawn_part(whole, width, focus, search)


def drawn_part(whole: "nx.DiGraph[str]", width: int, focus: str, search: str) -> Json:
    """For `graphCard` in assets/js/dump.js."""
    part = dumps.neighbourhood(whole, focus, search)
    return {
        "figure": graph_figure(part, None, focus, width),
        "nodes": [{"node": data["node"], "message": data["message"]} for _, data in part.nodes(data=True)],
        "total": len(whole),
        "inferred": sum(link["inferred"] for _, _, link in part.edges(data=True)),
        "forgotten": whole.graph["forgotten"],
        "unanalysed": whole.graph["unanalysed"],
    }


def build(deployment: Deployment) -> None:
    Panel(deployment, "systems", [places, holdings, send, outcome, disconnect, dump])
