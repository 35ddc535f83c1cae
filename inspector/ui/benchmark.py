"""The Benchmark tab: freezing the gold labels, and reading, comparing and downloading releases."""

from collections.abc import Mapping
from typing import Any

import plotly.graph_objects as go

from inspector import exporting
from inspector.core.taxonomy import Level, PrivacyType
from inspector.labels import releases
from inspector.labels.card import THIN, census, difference
from inspector.store.releases import Releases
from inspector.ui.editor import excerpt
from inspector.ui.figures import as_text, colour, drawn
from inspector.ui.panel import Call, Json, Panel, download, needs
from inspector.ui.site import Site

_CHANGES_SHOWN = 100


def _contents(call: Call, name: str) -> releases.Contents:
    """No name stands for the gold labels as they are now."""
    return releases.contents(call.workspace, releases.find(call.workspace, name) if name else None)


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


def overview(call: Call, name: str = "") -> Json:
    """The list of releases, and the data card of one of them or of the next."""
    made = Releases(call.store.db).all()
    release = next((each for each in made if each.name == name), None)
    draft = releases.contents(call.workspace, None)
    contents = releases.contents(call.workspace, release) if release else draft
    found, types = census(contents), call.workspace.policy.types
    total = sum(info.size for info in call.store.conversations.infos() if not info.sample)
    return {
        "names": [each.name for each in made],
        "release": release,
        "hash": contents.hash(call.workspace),
        "census": found,
        "gold": len(draft.messages),
        "total": total,
        "measures": releases.MEASURES,
        "thin": THIN,
        "absent": [type for type in types if type not in found.types],
        "formats": {key: exporting.FORMATS[key].title for key in exporting.LABELLED},
        "growth": _growth({each.name: each.figures for each in made} | {"(now)": draft.counts()}),
        "types": _types(found.types, types),
    }


def compare(call: Call, old: str, new: str) -> Json:
    found = difference(_contents(call, old), _contents(call, new))
    rows = [
        excerpt(change.message, span.start, span.end) | {"type": span.type, "level": span.level, "added": added}
        for change in found.changes[:_CHANGES_SHOWN]
        for added, spans in ((False, change.removed), (True, change.added))
        for span in spans
    ]
    counts = {"added": found.added, "removed": found.removed, "changed": len(found.changes)}
    return counts | {"types": found.types, "rows": [] if call.view.blind else rows, "most": _CHANGES_SHOWN}


@needs("manage")
def freeze(call: Call, name: str) -> str:
    return releases.freeze(call.workspace, name, call.annotator.name).name


@needs("manage")
def export(call: Call, name: str, format: str, fakes: bool) -> Json:
    return download(*exporting.export_release(call.workspace, name, format, fakes=fakes))


def build(site: Site) -> None:
    Panel(site, "benchmark", [overview, compare, freeze, export])
