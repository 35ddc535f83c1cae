"""The Benchmark tab: freezing the gold labels, and reading, comparing and downloading releases."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from inspector.core.taxonomy import Level, PrivacyType
from inspector.labels.card import THIN, census, difference
from inspector.labels.releases import MEASURES, Contents
from inspector.service import releases
from inspector.service.deployment import Deployment
from inspector.service.export import EXPORT_FORMATS, LABELLED, export_release
from inspector.service.session import Session, needs
from inspector.ui.excerpts import excerpt
from inspector.ui.figures import as_text, colour, drawn
from inspector.ui.panel import Json, Panel, download

_CHANGES_SHOWN = 100


def _contents(session: Session, name: str) -> Contents:
    """No name stands for the gold labels as they are now."""
    return releases.contents(session.workspace, releases.find(session.workspace, name) if name else None)


def _growth(stages: Mapping[str, Mapping[str, Any]]) -> Json:
    names = list(map(as_text, stages))
    bars = [
        go.Bar(
            x=names, y=[counts[what] for counts in stages.values()], name=what.capitalize(), marker_color=paint
        ).update(texttemplate="%{y:,}", textposition="outside", cliponaxis=False)
        for what, paint in (("messages", "var(--edge)"), ("spans", "var(--accent)"))
    ]
    return drawn(go.Figure(bars, {"xaxis": {"type": "category"}, "height": 260}))


def _types(counts: Mapping[str, int], known: Mapping[str, PrivacyType]) -> Json:
    """The thinnest come first, as they are what to label next. Long bars are cut short."""
    order = sorted(counts, key=counts.__getitem__)
    levels = {type: known[type].level if type in known else None for type in order}
    bars = [
        go.Bar(
            y=list(map(as_text, types)),
            x=[min(counts[type], 2 * THIN) for type in types],
            text=[f"{counts[type]:,}" for type in types],
            hoverinfo="y+text",
            name=level or "Other",
            marker_color=colour(level) if level else "var(--muted)",
            orientation="h",
            textposition="outside",
            cliponaxis=False,
        )
        for level in (*Level, None)
        if (types := [type for type in order if levels[type] == level])
    ]
    axis = {"type": "category", "categoryarray": [as_text(type) for type in reversed(order)], "dtick": 1}
    figure = go.Figure(bars, {"yaxis": axis, "height": 90 + 20 * len(order), "barmode": "overlay", "showlegend": True})
    figure.update_layout(margin_r=40, xaxis={"range": [0, 2 * THIN], "visible": False})
    figure.add_vline(THIN, line={"dash": "dot", "color": "var(--muted)"})
    return drawn(figure)


def overview(session: Session, name: str = "") -> Json:
    """The list of releases, and the data card of one of them or of the next."""
    made = releases.listed(session.workspace)
    release = next((each for each in made if each.name == name), None)
    draft = releases.contents(session.workspace, None)
    contents = releases.contents(session.workspace, release) if release else draft
    found, types = census(contents), session.workspace.policy.types
    return {
        "names": [each.name for each in made],
        "release": release,
        "hash": releases.hash_of(session.workspace, contents),
        "census": found,
        "gold": len(draft.messages),
        "total": releases.message_count(session.workspace),
        "measures": MEASURES,
        "thin": THIN,
        "absent": [type for type in types if type not in found.types],
        "formats": {key: EXPORT_FORMATS[key].title for key in LABELLED},
        "growth": _growth({each.name: each.figures for each in made} | {"(now)": draft.counts()}),
        "types": _types(found.types, types),
    }


def compare(session: Session, old: str, new: str) -> Json:
    found = difference(_contents(session, old), _contents(session, new))
    rows = [
        excerpt(change.message, span.start, span.end) | {"type": span.type, "level": span.level, "added": added}
        for change in found.changes[:_CHANGES_SHOWN]
        for added, spans in ((False, change.removed), (True, change.added))
        for span in spans
    ]
    counts = {"added": found.added, "removed": found.removed, "changed": len(found.changes)}
    return counts | {"types": found.types, "rows": [] if session.view.blind else rows, "most": _CHANGES_SHOWN}


@needs("manage")
def freeze(session: Session, name: str) -> str:
    return releases.freeze(session.workspace, name, session.annotator.name).name


@needs("manage")
def export(session: Session, name: str, format: str, fakes: bool) -> Json:
    file, data, left = export_release(session.workspace, name, format, fakes=fakes)
    return download(file, data) | {"left": left}


def build(deployment: Deployment) -> None:
    Panel(deployment, "benchmark", [overview, compare, freeze, export])
