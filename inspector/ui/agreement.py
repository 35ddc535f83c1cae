"""The calls of the agreement and adjudication views. They show people's labels, so none answers in blind mode."""

from dataclasses import asdict
from itertools import combinations
from typing import Literal

import plotly.graph_objects as go

from inspector.core.conversation import Message
from inspector.core.errors import InputError
from inspector.labels import adjudication
from inspector.labels.agreement import Agreement, agreement
from inspector.labels.comparing import compare, people
from inspector.store.review import Review
from inspector.ui.editor import stored_message
from inspector.ui.figures import as_text, drawn
from inspector.ui.panel import Call, Json
from inspector.ui.queue import read

Measure = Literal["span_f1", "kappa_level", "kappa_type"]
_MEASURES: tuple[Measure, ...] = ("span_f1", "kappa_level", "kappa_type")


def _labelled_twice(call: Call) -> list[Message]:
    call.refuse_blind()
    return list(read(call.workspace, Review(call.store.db).labelled_twice()))


def agreed(call: Call, reviewed_only: bool = False) -> Json:
    messages = _labelled_twice(call)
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


def disputes(call: Call, pair: tuple[str, str] | None = None, type: str = "", everything: bool = False) -> list[int]:
    """The messages that wait for a ruling; or, ruled on or not, those with a conflict: any, a pair's or a type's."""

    def conflicts(message: Message) -> bool:
        versions = [version for version in people(message) if not pair or version.author in pair]
        found = (conflict for both in combinations(versions, 2) for conflict in compare(both)[1])
        return any(type in ("", span.type) for conflict in found for side in conflict.sides for span in side)

    wanted = conflicts if pair or type or everything else adjudication.is_open
    return [message.id for message in _labelled_twice(call) if wanted(message)]


def dispute(call: Call, message: int) -> Json:
    call.refuse_blind()
    found = stored_message(call, message)
    sides = adjudication.sides(found)
    if not sides:
        raise InputError("No annotator has labelled that message; label it on the Inspect tab.")
    shared, conflicts = compare(sides)
    return {
        "message": message,
        "text": found.content,
        "stamp": adjudication.stamp(found),
        "sides": [{"kind": side.kind, "author": side.author, "reviewed": side.reviewed} for side in sides],
        "shared": shared,
        "conflicts": conflicts,
        "objected": bool(adjudication.objections(found)),
        "comments": [note for note in call.store.labels.notes([message])[message] if note.kind == "comment"],
    }


def adjudicate(call: Call, message: int, stamp: int, choices: list[int | None]) -> None:
    call.refuse_blind()
    adjudication.adjudicate(call.workspace, call.annotator.name, message, stamp, choices)
