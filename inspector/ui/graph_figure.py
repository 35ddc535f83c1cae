"""The memory graph as a layered picture: episodes, then facts, then what is built on facts."""

from collections.abc import Mapping
from statistics import fmean

import networkx as nx
import plotly.graph_objects as go

from inspector.forgetting.plan import Fate
from inspector.memory.graph import Node
from inspector.ui.figures import colour, drawn, wrapped
from inspector.ui.panel import Json

_ROW = 46
_BOX = 0.27  # of the picture's width
_LEFT = {"episode": 0.01, "fact": 0.365, "entity": 0.72, "reflection": 0.72}
_TITLES = {"episode": "Episodes", "fact": "Facts", "entity": "Entities", "reflection": "Reflections"}
_SIGNS: dict[Fate, str] = {"deleted": "✕ ", "rebuilt": "↻ ", "untouched": ""}
_LETTER = 6.9  # pixels


def _heights(graph: "nx.DiGraph[str]") -> tuple[dict[str, float], float]:
    """The row of each node and heading, and the number of rows. Facts go by first mention, the rest beside them."""
    layers = {kind: [id for id in graph if graph.nodes[id]["node"].kind == kind] for kind in _TITLES}
    rows = max(len(layers["episode"]), len(layers["fact"]), len(layers["entity"]) + len(layers["reflection"]) + 1, 3)
    height: dict[str, float] = {"episode": 0, "fact": 0, "entity": 0}

    def level(id: str) -> float:
        if id[0] == "f":
            return min((abs(int(source[1:])) for source in graph.pred[id]), default=0)
        return fmean([height[fact] for fact in nx.all_neighbors(graph, id) if fact[0] == "f"] or [rows])

    for kind in "fact", "episode":
        for place, id in enumerate(sorted(layers[kind], key=level)):
            height[id] = 0.4 + (place + 0.5) * min(rows / len(layers[kind]), 2)
    column = [*sorted(layers["entity"], key=level), "reflection", *sorted(layers["reflection"], key=level)]
    height |= {id: place + 0.9 for place, id in enumerate(column)}
    return height, rows + 0.6


def graph_figure(graph: "nx.DiGraph[str]", fates: Mapping[str, Fate] | None, selected: str, width: int) -> Json:
    """With `fates`, a forgetting plan: nodes that it does not list are untouched. `inferred` links are dashed."""
    height, rows = _heights(graph)
    nodes: dict[str, Node] = nx.get_node_attributes(graph, "node")
    figure = go.Figure()
    lines: dict[str, tuple[list[float | None], list[float | None]]] = {
        dash: ([], []) for dash in ("solid", "dash", "dot")
    }
    for source, target, link in graph.edges(data=True):
        lost = "deleted" in map((fates or {}).get, (source, target))
        xs, ys = lines["dot" if lost else "dash" if link.get("inferred") else "solid"]
        start, end = _LEFT[nodes[source].kind], _LEFT[nodes[target].kind]
        if start == end:  # Within a column, the link goes round on the left.
            xs += [start, start - 0.02, start - 0.02, end, None]
            ys += [height[source], height[source], height[target], height[target], None]
        else:
            xs += [start + _BOX, end, None]
            ys += [height[source], height[target], None]
    for dash, (xs, ys) in lines.items():
        line = {"color": "var(--deleted)" if dash == "dot" else "var(--edge)", "width": 1.2, "dash": dash}
        figure.add_scatter(x=xs, y=ys, mode="lines", line=line, hoverinfo="skip")
    figure.add_scatter(
        x=[_LEFT[node.kind] for node in nodes.values()],
        y=[height[id] for id in nodes],
        customdata=list(nodes),
        mode="markers+text",
        text=[node.level[-1] for node in nodes.values()],
        textfont={
            "size": 10,
            "weight": 700,
            "color": ["#111a2e" if n.level == "PL3" else "var(--on-level)" for n in nodes.values()],
        },
        marker={"size": 16, "color": [colour(node.level) for node in nodes.values()]},
        hovertext=[f"{node.level}: {wrapped(node.text, 60, 6)}" for node in nodes.values()],
        hoverinfo="text",
    )
    titles = [
        {"x": _LEFT[kind], "y": height[kind], "text": f"<b>{title}</b>", "xanchor": "left", "showarrow": False}
        for kind, title in _TITLES.items()
        if kind != "reflection" or any(node.kind == kind for node in nodes.values())
    ]
    boxes = [
        _box(node, height[id], None if fates is None else fates.get(id, "untouched"), id == selected, width)
        for id, node in nodes.items()
    ]
    hidden = {"visible": False, "fixedrange": True}
    figure.update_layout(
        annotations=titles + boxes,
        xaxis=hidden | {"range": [0, 1]},
        yaxis=hidden | {"range": [rows, -0.4]},
        height=int((rows + 0.4) * _ROW),
        margin={"l": 0, "r": 0, "t": 0, "b": 0},
        showlegend=False,
    )
    return drawn(figure)


def _label(prefix: str, node: Node, letters: int) -> str:
    """Two lines. A fact's value comes first, as the statement's own opening may say nothing of it."""
    if node.value in ("", node.text):
        return wrapped(prefix + node.text, letters, 2)
    value = f"<b>{wrapped(prefix + node.value, letters - 2, 2)}</b>"
    return value if "<br>" in value else f"{value}<br>{wrapped(node.text, letters, 1)}"


def _box(node: Node, row: float, fate: Fate | None, selected: bool, width: int) -> Json:
    pixels = width * _BOX - 17
    prefix = f"#{node.id[1:]} " if node.kind == "episode" and node.id[1:].isdecimal() else ""
    if node.kind == "fact" and node.sources > 1:
        prefix = f"({node.sources}) "
    touched = fate in ("deleted", "rebuilt")
    return {
        "name": node.id,
        "x": _LEFT[node.kind],
        "y": row,
        "xanchor": "left",
        "xshift": 10,
        "width": pixels,
        "align": "left",
        "text": _label(_SIGNS[fate or "untouched"] + prefix, node, int(pixels / _LETTER)),
        "font": {"size": 12, "color": "var(--muted)" if fate == "untouched" else "var(--ink)"},
        "bgcolor": f"var(--{fate}-soft)" if touched else "var(--raised)",
        "bordercolor": "var(--accent)" if selected else f"var(--{fate})" if touched else "var(--line)",
        "borderwidth": 2 if selected else 1,
        "borderpad": 3,
        "showarrow": False,
        "captureevents": True,
    }
