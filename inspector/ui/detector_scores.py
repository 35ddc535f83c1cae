"""The Detector tab's figures against the labels, and the examples behind each."""

from collections import Counter
from dataclasses import asdict, dataclass
from typing import Annotated, Any, Literal
from weakref import WeakKeyDictionary

import plotly.graph_objects as go
from pydantic import Field

from inspector.core.conversation import Conversation, Span
from inspector.core.errors import InputError
from inspector.core.scores import figures
from inspector.core.taxonomy import Level
from inspector.detect import mistakes, remarks, runs
from inspector.detect.mistakes import By, Case, Outcome
from inspector.ui.figures import as_text, drawn
from inspector.ui.panel import Call, Handler, Json
from inspector.workspace import Workspace

Scope = Literal["conversation", "workspace"]
Count = Annotated[int, Field(ge=1, le=5000)]
_PLOTTED = 14
_CONTEXT = 70


@dataclass(frozen=True)
class _Judged:
    key: object
    headline: dict[str, float]
    cases: list[Case]
    messages: int
    unread: int


@dataclass(frozen=True)
class _Curve:
    ids: list[int]
    revision: object
    points: list[runs.Point]
    used: float | None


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


_latest: WeakKeyDictionary[Workspace, _Judged] = WeakKeyDictionary()


def job_state(call: Call, kind: str) -> tuple[Json, Any]:
    """Whether the latest job of a kind runs or failed, and its result."""
    job = call.desk.jobs.latest.get(kind)
    return {"running": bool(job and job.running), "error": job.error if job else ""}, job and job.result


def _ids(call: Call, scope: Scope) -> list[int]:
    return [call.view.conversation] if scope == "conversation" else runs.scope(call.workspace, samples=True)


def _judged(call: Call, ids: list[int], run: runs.Run | None = None) -> _Judged:
    call.refuse_blind()
    key = call.workspace.revision, ids, run
    if (known := _latest.get(call.workspace)) and known.key == key:
        return known
    conversations = runs.labelled(call.workspace, ids)
    pairs = runs.paired(conversations, run)
    scored = _labelled([each for each, _ in pairs])
    judged = _Judged(key, figures(pairs), mistakes.judge(pairs), scored, _labelled(conversations) - scored)
    _latest[call.workspace] = judged
    return judged


def _labelled(conversations: list[Conversation]) -> int:
    return sum(message.labels is not None for each in conversations for message in each.messages)


def scores(call: Call, scope: Scope, by: By) -> Json:
    ids = _ids(call, scope)
    judged = _judged(call, ids)
    summary = mistakes.summary(judged.cases)
    matrix = mistakes.confusion(judged.cases, "type" if by == "type" else "level")
    sizes: Counter[str] = Counter()
    for sides, count in matrix.items():
        sizes.update(dict.fromkeys(filter(None, sides), count))
    return {
        "messages": judged.messages,
        "unread": judged.unread,
        "samples": all(info.sample for info in call.store.conversations.infos(ids)),
        "remarks": remarks(call.desk.detector.get()) if call.desk.detector.ready else [],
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


def examples(call: Call, scope: Scope, wanted: Wanted, most: Count = 25) -> Json:
    ids, run = _ids(call, scope), None
    if wanted.threshold is not None and (measured := job_state(call, "curve")[1]):
        ids = measured.ids
        run = next((point.run for point in measured.points if point.threshold == wanted.threshold), None)
    found = list(filter(wanted.holds, _judged(call, ids, run).cases))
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


def measure_curve(call: Call, scope: Scope) -> None:
    workspace, choice, ids = call.workspace, call.desk.detector, _ids(call, scope)
    if choice.name == "llm":
        raise InputError("A language model gives no scores, so it has no threshold; use another detector for this.")

    def work(progress: runs.Progress) -> _Curve:
        detector, revision = choice.get(), workspace.revision
        points = runs.curve(detector, runs.labelled(workspace, ids), progress)
        return _Curve(ids, revision, points, getattr(detector, "threshold", None))

    call.desk.jobs.start("curve", "Threshold curve", work)


def curve(call: Call, scope: Scope) -> Json:
    state, measured = job_state(call, "curve")
    if not measured or measured.ids != _ids(call, scope):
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
        "old": measured.revision != call.workspace.revision,
    }


HANDLERS: list[Handler] = [scores, examples, measure_curve, curve]
