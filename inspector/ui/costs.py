"""What masking costs, measured on the open owner's conversations."""

import os
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from itertools import groupby
from typing import TYPE_CHECKING

import plotly.graph_objects as go

from inspector.core.endpoint import Endpoint
from inspector.core.errors import InputError
from inspector.masking.mask import Mode
from inspector.ui.figures import drawn
from inspector.ui.panel import Call, Json, Panel, needs
from inspector.ui.site import Site

if TYPE_CHECKING:
    from inspector.bench.masking import Measurement

_JOB = "costs"
_MOST_MESSAGES, _MOST_QUESTIONS = 500, 200
_LINE = {"dash": "dot", "width": 1.5, "color": "var(--ink)"}
_LOOKS = {Mode.TYPED: ("--accent", ""), Mode.UNTYPED: ("--edge", "/"), Mode.IRREVERSIBLE: ("--deleted", "x")}


@dataclass(frozen=True)
class _Result:
    """Numbers only, so that there is nothing in it to forget."""

    owner_id: int
    messages: int
    rows: list["Measurement"]


def costs(call: Call) -> Json:
    job, info = call.desk.jobs.latest.get(_JOB), call.info
    result: _Result | None = job.result if job and job.result and job.result.owner_id == info.owner_id else None
    groups = groupby(result.rows if result else (), lambda row: (row.measure, row.generated))
    return {
        "owner": info.owner,
        "running": bool(job and job.running),
        "error": job.error if job else "",
        "endpoint": bool(os.environ.get("INSPECTOR_ENDPOINT")),
        "most": _MOST_MESSAGES,
        "messages": result.messages if result else 0,
        "sets": [_set(list(rows)) for _, rows in groups],
    }


def _set(rows: Sequence["Measurement"]) -> Json:
    plain, sources = rows[0], {}
    for spans in dict.fromkeys(row.condition.spans for row in rows if row.condition):
        cells = {row.condition[1:]: row for row in rows if row.condition and row.condition.spans == spans}
        levels = list(dict.fromkeys(level for level, _ in cells))
        table = {mode: [cells[level, mode] for level in levels] for mode in Mode}
        sources[spans] = {"levels": levels, "table": table, "figure": _figure(plain.score, levels, table)}
    return {"plain": plain, "sources": sources}


def _figure(plain: float, levels: Sequence[str], table: dict[Mode, list["Measurement"]]) -> Json:
    figure = go.Figure()
    for mode, rows in table.items():
        colour, pattern = _LOOKS[mode]
        figure.add_bar(
            name=mode,
            x=levels,
            y=[row.score for row in rows],
            error_y={"array": [row.margin for row in rows], "thickness": 1.2, "color": "var(--ink)"},
            marker={"color": f"var({colour})", "pattern": {"shape": pattern, "solidity": 0.15, "fillmode": "overlay"}},
            hovertemplate="%{y:.1f}%",
        )
    figure.add_scatter(x=[None], y=[None], mode="lines", name="none", line=_LINE)
    figure.add_hline(plain, line=_LINE)
    figure.update_layout(yaxis={"range": [0, 105], "ticksuffix": "%", "fixedrange": True}, xaxis={"fixedrange": True})
    return drawn(figure)


@needs("manage")
def measure(call: Call) -> None:
    _start(call, None)


@needs("configure")
def measure_answers(call: Call) -> None:
    _start(call, Endpoint.configured())


def _start(call: Call, endpoint: Endpoint | None) -> None:
    from inspector.bench.answers import asking
    from inspector.bench.masking import experiment
    from inspector.bench.questions import cases, drawn_from
    from inspector.retrieval.encoder import load_encoder

    workspace, choice, stored = call.workspace, call.desk.detector, call.store.conversations
    with workspace.lock:
        owner_id, reloads = call.info.owner_id, workspace.revision[0]
        infos = [each for each in stored.infos() if each.owner_id == owner_id]
        ids = stored.message_ids(each.id for each in infos)[-_MOST_MESSAGES:]
        conversation_of = dict.fromkeys(home.id for home in stored.by_message(ids).values())
        own = [replace(stored.read(id), messages=tuple(stored.messages(ids, id))) for id in sorted(conversation_of)]
    if endpoint and not endpoint.is_local and not all(each.sample for each in infos):
        raise InputError(f"{endpoint.host} would receive these messages unmasked; use a sample or a local endpoint.")
    [case] = drawn_from(cases(own), _MOST_QUESTIONS, answers=bool(endpoint))
    if not case.questions:
        raise InputError("No labelled value here has words around it to ask with; label some, or open a sample.")

    def work(report: Callable[[float, str], None]) -> _Result:
        def check(share: float, step: str) -> None:
            report(share, step)
            if workspace.revision[0] != reloads:
                raise InputError("Something was forgotten meanwhile; measure again.")

        check(0, "Loading")
        detector = choice.get()
        embed = None if detector.name == "rules" else load_encoder()
        ask = asking(endpoint) if endpoint else None
        return _Result(owner_id, len(ids), experiment([case], detector, embed, ask, check))

    call.desk.jobs.start(_JOB, "Measuring what masking costs", work)


def build(site: Site) -> None:
    Panel(site, "costs", [costs, measure, measure_answers])
