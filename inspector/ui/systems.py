"""The Forget tab's "In Mem0": what a real Mem0 holds beside the restored view, and the graph of a loaded dump."""

from functools import partial
from typing import Annotated

from pydantic import Field

from inspector.core.endpoint import Endpoint
from inspector.masking.restore import Piece
from inspector.service.deployment import Deployment
from inspector.service.session import Session, needs
from inspector.service.systems import RestoredMemory, disconnect_from, dump_of, holdings_of, is_connected, send_to
from inspector.systems import dumps
from inspector.systems.model import configured_model
from inspector.systems.registry import MEM0
from inspector.ui.graph_figure import graph_figure
from inspector.ui.memory_picture import Width
from inspector.ui.panel import Json, Panel
from inspector.ui.rows import twin

_JOB = "mem0"


def holdings(session: Session, most: Annotated[int, Field(ge=1)] = 100) -> Json:
    """The first memories of the open conversation."""
    workspace, id = session.workspace, session.conversation.id
    state = {"missing": MEM0.missing, "connected": is_connected(workspace, MEM0), "model": Endpoint.is_configured()}
    if MEM0.missing or session.jobs[_JOB].running or workspace.is_forgetting:
        return state | {"busy": not MEM0.missing}
    found = holdings_of(workspace, MEM0, [id])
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


@needs("configure")
def send(session: Session, infer: bool) -> None:
    send_open = partial(send_to, session.workspace, MEM0, [session.conversation.id], session.policy, session.view.mode)
    session.start(_JOB, "Mem0", lambda report: send_open(configured_model() if infer else None, report))


def outcome(session: Session) -> Json | None:
    """How the last sending ended; None while it runs."""
    job = session.jobs[_JOB]
    return {"counts": job.result, "error": job.error} if job.ended else None


@needs("manage")
def disconnect(session: Session) -> None:
    disconnect_from(session.workspace, MEM0)


def dump(session: Session, width: Width, focus: str = "", search: str = "") -> Json | None:
    """The part of the conversation's own graph around a node or a search, if it came with one."""
    whole = dump_of(session)
    if whole is None:
        return None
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
    Panel(deployment, "systems", [holdings, send, outcome, disconnect, dump])
