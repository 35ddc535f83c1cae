"""The Detector tab's figures against the labels, and the examples behind each."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Annotated, Literal

import plotly.graph_objects as go
from pydantic import Field

from inspector.core.conversation import Span
from inspector.core.taxonomy import Level
from inspector.detect import mistakes, remarks
from inspector.detect.mistakes import By, Case, Outcome
from inspector.service import scoring
from inspector.service.deployment import Action
from inspector.service.scoring import measure_curve
from inspector.service.session import Scope, Session
from inspector.ui.figures import as_text, drawn
from inspector.ui.panel import Json, job_state

Count = Annotated[int, Field(ge=1, le=5000)]
_PLOTTED = 14
_CONTEXT = 70


@dataclass(frozen=True)
class Wanted:
    """Which examples to list. `name` is a bar of `by`, and `cell` the label's and the found span's side of it."""

    outcome: Outcome | Literal["errors", "all"] = "errors"
    by: By = "level"
    name: str | None = None
    cell: tuple[str, str] | None = None
    threshold: float | None = None

    def holds(self, case: Case) -> bool:
        sides = case.sides(self.by)
        outcomes = case.outcome, "all", "all" if case.outcome == "correct" else "errors"
        return self.outcome in outcomes and self.name in (None, *sides) and self.cell in (None, sides)


def scores(session: Session, scope: Scope, by: By) -> Json:
    judged = scoring.judge(session, scope)
    summary = mistakes.summary(judged.cases)
    matrix = mistakes.confusion(judged.cases, "type" if by == "type" else "level")
    sizes: Counter[str] = Counter()
    for sides, count in matrix.items():
        sizes.update(dict.fromkeys(filter(None, sides), count))
    return {
        "messages": judged.messages,
        "unread": judged.unread,
        "samples": judged.samples,
        "remarks": remarks(session.detector.get()) if session.detector.ready else [],
        "headline": judged.headline,
        "secrets": any(case.label and case.label.level is Level.PL4 for case in judged.cases),
        "outcomes": summary["outcomes"],
        "rows": summary["by"][by],
        "bars": _bars(summary["by"][by][:_PLOTTED]),
        "names": [name for name, _ in sizes.most_common()] if by == "type" else sorted(sizes, reverse=True),
        "cells": [[*sides, count] for sides, count in matrix.items()],
    }


def _bars(rows: list[Json]) -> Json:
    names = [row["name"] for row in rows]
    bars = [
        go.Bar(
            name=title,
            y=list(map(as_text, names)),
            x=[row[rate] for row in rows],
            customdata=list(range(len(rows))),
            orientation="h",
            marker={"color": f"var(--{colour})", "pattern": {"shape": pattern}},
            hovertemplate="%{x}%",
        )
        for rate, title, colour, pattern in (
            ("precision", "Precision", "edge", "/"),
            ("recall", "Recall", "muted", ""),
            ("f1", "F1", "accent", ""),
        )
    ]
    axes = {"xaxis": {"range": [0, 100], "ticksuffix": "%"}, "yaxis": {"autorange": "reversed", "showgrid": False}}
    return drawn(go.Figure(bars, axes | {"height": max(200, 60 + 36 * len(rows))}))


def examples(session: Session, scope: Scope, wanted: Wanted, most: Count = 25) -> Json:
    found = list(filter(wanted.holds, scoring.judge(session, scope, wanted.threshold).cases))
    return {"count": len(found), "shown": list(map(example, found[:most]))}


def example(case: Case) -> Json:
    """A case in its context. `text` starts at `offset` in the message."""
    content = case.message.content
    spans = [span for span in (case.label, case.found) if span]
    offset = max(0, min(span.start for span in spans) - _CONTEXT)
    end = max(span.end for span in spans) + _CONTEXT

    def side(span: Span | None) -> Json | None:
        return asdict(span) | {"text": span.text(content)} if span else None

    shown = {"offset": offset, "text": content[offset:end], "more": end < len(content)}
    outcome = "unlabelled" if case.message.labels is None else case.outcome
    return shown | {
        "message": case.message.id,
        "outcome": outcome,
        "label": side(case.label),
        "found": side(case.found),
    }


def curve(session: Session, scope: Scope) -> Json:
    job = session.jobs[scoring.CURVE]
    state, measured = job_state(job), job.result
    if not measured or measured.ids != scoring.ids_in(session, scope):
        return state
    thresholds = [point.threshold for point in measured.points]
    lines = [
        go.Scatter(
            name=title,
            x=thresholds,
            y=[getattr(point, share) for point in measured.points],
            customdata=thresholds,
            mode="lines+markers",
            line={"color": f"var(--{colour})", "dash": dash},
            marker={"size": 9},
            hovertemplate="%{y}%",
        )
        for share, title, colour, dash in (
            ("leaked", "Private text that leaks", "deleted", "solid"),
            ("over_masked", "Hidden text that is not private", "accent", "dash"),
        )
    ]
    axes = {"xaxis": {"title": "Score that a span needs"}, "yaxis": {"rangemode": "tozero", "ticksuffix": "%"}}
    figure = go.Figure(lines, axes | {"height": 300})
    if measured.used:
        figure.add_vline(measured.used, line={"color": "var(--muted)", "dash": "dot"}, annotation_text="in use")
    return state | {
        "figure": drawn(figure),
        "thresholds": thresholds,
        "old": measured.revision != session.workspace.revision,
    }


HANDLERS: list[Action] = [scores, examples, measure_curve, curve]
