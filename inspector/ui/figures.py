"""What every plot shares. Colours are CSS variables, which the page fills in for light or dark."""

import html
import json
import unicodedata
from collections.abc import Sequence

import plotly.graph_objects as go

from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.ui.panel import Json


def colour(level: Level) -> str:
    return f"var(--{level.lower()})"


def as_text(text: str) -> str:
    """Plotly reads labels as HTML. Users' words pass through here, and never into a hover template."""
    return html.escape(text, quote=False)


def wrapped(text: str, width: int, lines: int) -> str:
    """A label of at most `lines` lines of `width` Latin letters; a Chinese character counts as nearly two."""
    rest = " ".join(text[: width * lines * 4].split())
    done: list[str] = []
    while rest and len(done) < lines:
        used, end = 0.0, 0
        while end < len(rest) and used < width:
            used += 1.9 if unicodedata.east_asian_width(rest[end]) in "WF" else 1.25 if rest[end].isupper() else 1
            end += 1
        if end < len(rest) and (space := rest.rfind(" ", end * 3 // 5, end + 1)) > 0:
            end = space
        done.append(rest[:end])
        rest = rest[end:].lstrip()
    return "<br>".join(map(as_text, done)) + "…" * bool(rest)


def drawn(figure: go.Figure, names: Sequence[Phrase] = ()) -> Json:
    """The figure as assets/js/plot.js takes it. Plotly would drop the keys of `names`, which are its traces'."""
    figure.update_layout(template="none")
    result: Json = json.loads(figure.to_json())
    for trace, name in zip(result["data"], names, strict=False):
        trace["name"] = name
    return result
