"""The calls of the agreement and adjudication views. They show people's labels, so none answers in blind mode."""

from dataclasses import asdict
from typing import Literal

import plotly.graph_objects as go

from inspector.labels import adjudication
from inspector.labels.agreement import Agreement, agreement
from inspector.labels.comparing import compare
from inspector.service.review import disputed, labelled_twice
from inspector.service.session import Session
from inspector.ui.figures import as_text, drawn
from inspector.ui.panel import Json

Measure = Literal["span_f1", "kappa_level", "kappa_type"]
_MEASURES: tuple[Measure, ...] = ("span_f1", "kappa_level", "kappa_type")


def agreed(session: Session, reviewed_only: bool = False) -> Json:
    messages = labelled_twice(session)
    found = agreement(m.with_versions([v for v in m.versions if v.reviewed or not reviewed_only]) for m in messages)
    maps = {measure: _heat_map(found, measure) for measure in _MEASURES}
    return asdict(found) | {"maps": maps, "open": sum(map(adjudication.is_open, messages))}


def _heat_map(found: Agreement, measure: Measure) -> Json:
    """A cell's `customdata` is the place of its pair in `found.pairs`."""
    names = sorted({name for pair in found.pairs for name in (pair.first, pair.second)})
    places = {frozenset((pair.first, pair.second)): place for place, pair in enumerate(found.pairs)}
    cells = [[places.get(frozenset((row, column))) for column in names] for row in names]
    values = [[None if place is None else getattr(found.pairs[place], measure) for place in row] for row in cells]
    heat = go.Heatmap(
        z=values,
        customdata=cells,
        text=[["" if value is None else f"{value:.2f}" for value in row] for row in values],
        texttemplate="%{text}",
        hovertemplate="%{z:.3f}<extra></extra>",
        hoverongaps=False,
        colorscale="Purples",
        zmin=0,
        zmax=1,
        xgap=3,
        ygap=3,
    )
    ticks = {"tickvals": list(range(len(names))), "ticktext": list(map(as_text, names))}
    axis = ticks | {"showgrid": False, "zeroline": False, "fixedrange": True}
    return drawn(go.Figure(heat).update_layout(xaxis=axis, yaxis=axis | {"autorange": "reversed"}, height=300))


def dispute(session: Session, message: int) -> Json:
    found, comments = disputed(session, message)
    sides = adjudication.sides(found)
    shared, conflicts = compare(sides)
    return {
        "message": message,
        "text": found.content,
        "stamp": adjudication.stamp(found),
        "sides": [{"kind": side.kind, "author": side.author, "reviewed": side.reviewed} for side in sides],
        "shared": shared,
        "conflicts": conflicts,
        "objected": bool(adjudication.objections(found)),
        "comments": comments,
    }
