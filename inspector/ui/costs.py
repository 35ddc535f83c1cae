"""What masking costs, measured on the open owner's conversations."""

from collections.abc import Sequence
from itertools import groupby
from typing import TYPE_CHECKING

import plotly.graph_objects as go

from inspector.core.endpoint import Endpoint
from inspector.masking.mask import Mode
from inspector.service.deployment import Deployment
from inspector.service.session import Session, needs
from inspector.ui.figures import drawn
from inspector.ui.panel import Json, Panel, job_state

if TYPE_CHECKING:
    from inspector.bench.masking import Measurement

_JOB = "costs"
_MOST_MESSAGES = 500
_LINE = {"dash": "dot", "width": 1.5, "color": "var(--ink)"}
_LOOKS = {Mode.TYPED: ("--accent", ""), Mode.UNTYPED: ("--edge", "/"), Mode.IRREVERSIBLE: ("--deleted", "x")}


def costs(session: Session) -> Json:
    job, info = session.jobs[_JOB], session.conversation
    result = job.result if job.result and job.result.owner_id == info.owner_id else None
    groups = groupby(result.rows if result else (), lambda row: (row.measure, row.generated))
    return job_state(job) | {
        "owner": info.owner,
        "endpoint": Endpoint.is_configured(),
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
def measure(session: Session) -> None:
    _start(session, None)


@needs("configure")
def measure_answers(session: Session) -> None:
    _start(session, Endpoint.configured())


def _start(session: Session, endpoint: Endpoint | None) -> None:
    from inspector.bench.costs import measuring

    session.start(_JOB, "Measuring what masking costs", measuring(session, endpoint, _MOST_MESSAGES))


def build(deployment: Deployment) -> None:
    Panel(deployment, "costs", [costs, measure, measure_answers])
