"""The Forget tab's "In Mem0": what a real Mem0 holds beside the restored view, and the graph of a loaded dump."""

from typing import Annotated

from pydantic import Field

from inspector.masking.restore import Piece
from inspector.systems import dumps, model, viewing
from inspector.systems.adapter import MEM0
from inspector.ui.graph_figure import graph_figure
from inspector.ui.memory import Width
from inspector.ui.panel import Call, Json, Panel, needs
from inspector.ui.rows import twin
from inspector.ui.site import Site
from inspector.workspace.mirror import Mirror

_JOB = "mem0"


def holdings(call: Call, most: Annotated[int, Field(ge=1)] = 100) -> Json:
    """The first memories of the open conversation."""
    mirror, job, id = Mirror(call.workspace, MEM0), call.desk.jobs.latest.get(_JOB), call.info.id
    state = {"missing": MEM0.missing, "connected": mirror.connected, "model": model.is_configured()}
    if MEM0.missing or (job and job.running) or call.store.requests.unfinished():
        return state | {"busy": not MEM0.missing}
    found = viewing.contents(mirror, [id])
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


def _row(seen: viewing.Seen) -> Json:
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
def send(call: Call, infer: bool) -> None:
    mirror, ids, level, mode = Mirror(call.workspace, MEM0), [call.info.id], call.policy.level, call.view.mode
    call.desk.jobs.start(
        _JOB, "Mem0", lambda report: mirror.send(ids, level, mode, model.configured_model() if infer else None, report)
    )


def outcome(call: Call) -> Json | None:
    """How the last sending ended; None while it runs."""
    job = call.desk.jobs.latest.get(_JOB)
    return None if job is None or job.running else {"counts": job.result, "error": job.error}


@needs("manage")
def disconnect(call: Call) -> None:
    Mirror(call.workspace, MEM0).disconnect()


def dump(call: Call, width: Width, focus: str = "", search: str = "") -> Json | None:
    """The part of the conversation's own graph around a node or a search, if it came with one."""
    whole = dumps.read(call.store.conversations.read(call.info.id))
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


def build(site: Site) -> None:
    Panel(site, "systems", [holdings, send, outcome, disconnect, dump])
