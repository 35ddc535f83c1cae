"""For the Ask tab: the social graph, one person's memory, and one confided fact."""

from dataclasses import replace

import networkx as nx
import plotly.graph_objects as go

from inspector.core.errors import InputError
from inspector.core.taxonomy import LAYERS, Layer
from inspector.core.words import Phrase
from inspector.disclosure import describing
from inspector.disclosure.visibility import Decision
from inspector.service import world
from inspector.service.ask import Name, history_of
from inspector.service.session import Session
from inspector.ui.audience import prepare
from inspector.ui.figures import as_text, drawn, wrapped
from inspector.ui.panel import Json

_LINES: dict[Layer, tuple[str, float, str]] = {
    "other": ("Other", 1, "dot"),
    "close": ("Close friend", 1, "solid"),
    "intimate": ("Intimate", 2.6, "solid"),
}
_FEW = 16
_LISTED = 200


def graph(session: Session, selected: Name = "") -> Json:
    """With `selected`, else the open memory's owner, standing out."""
    prepare(session)
    people = world.social_graph(session.workspace, session.conversation)
    selected = next((name for name in (selected, session.conversation.owner, *people) if name in people), "")
    layers = {other: edge["layer"] for other, edge in people[selected].items()} if selected else {}
    others = sorted(set(people) - {selected}, key=lambda name: (LAYERS.index(layers.get(name, "other")), name))
    return {
        "figure": _figure(people, selected),
        "selected": selected,
        "people": sorted(people),
        "bonds": [{"name": name, "layer": layers.get(name, "other")} for name in others],
    }


def person(session: Session, name: Name) -> Json:
    """Their conversations and the confidences in them. Without a memory of their own: those of the open one."""
    own = world.memory_of(session.workspace, session.conversation, name)
    found = _confidences(_in_memory_of(session, name))
    found = found if own else [each for each in found if name in each.sentences[0].present]
    return {
        "conversations": own,
        "memory": name if own else session.conversation.owner,
        "waiting": session.runtime.waiting,
        "confidences": [_brief(each) for each in found[::-1][:_LISTED]],
    }


def confided(session: Session, name: Name, message: int, start: int) -> Json:
    """The confidence that starts there, in that person's memory."""
    theirs, workspace = _in_memory_of(session, name), session.workspace
    found = next((each for each in _confidences(theirs) if _key(each) == {"message": message, "start": start}), None)
    if not found:
        raise InputError("That is no longer confided in this memory; choose another.")
    people = sorted(world.social_graph(workspace, session.conversation))
    spread = world.spread(workspace, theirs.conversation, found, people)
    return _brief(found) | {
        "present": sorted(found.sentences[0].present),
        "people": [{"name": each} | _verdict(decisions) for each, decisions in spread.decisions.items()],
        "holders": spread.holders,
        "messages": spread.messages,
    }


def _in_memory_of(session: Session, name: str) -> Session:
    own = world.memory_of(session.workspace, session.conversation, name)
    return replace(session, view=replace(session.view, conversation=own[0].id)) if own else session


def _confidences(session: Session) -> list[world.Confidence]:
    prepare(session)
    return world.confidences(history_of(session.workspace, session.conversation))


def _key(confidence: world.Confidence) -> Json:
    return {"message": confidence.sentences[0].message.id, "start": confidence.sentences[0].start}


def _brief(confidence: world.Confidence) -> Json:
    first = confidence.sentences[0]
    return _key(confidence) | {
        "text": " ".join(each.text for each in confidence.sentences),
        "speaker": first.speaker,
        "time": first.message.time,
        "rules": list(map(describing.cited, confidence.instructions)),
    }


def _verdict(decisions: list[Decision]) -> Json:
    """The reason is that of a sentence which they hear, if they hear any."""
    best = max(decisions, key=lambda each: bool(each.shown))
    hears = "all" if all(each.whole for each in decisions) else "part" if best.shown else "none"
    reason = (describing.GROUNDS if best.shown else describing.REASONS).get(best.reason, describing.REASONS["rule"])
    return {"hears": hears, "reason": reason, "rule": best.instruction and describing.cited(best.instruction)}


def _figure(people: "nx.Graph[str]", selected: str) -> Json:
    close = nx.subgraph_view(people, filter_edge=lambda a, b: people[a][b]["layer"] != "other")
    spread_out = len(people) > 2 and nx.is_connected(close)
    at = nx.kamada_kawai_layout(close) if spread_out else nx.circular_layout(people)
    figure, names = go.Figure(), []
    for own in False, True:
        for layer, (title, width, dash) in _LINES.items():
            edges = [(a, b) for a, b in people.edges if people[a][b]["layer"] == layer and (selected in (a, b)) == own]
            if edges and (own or layer != "other"):
                xs, ys = ([value for a, b in edges for value in (at[a][axis], at[b][axis], None)] for axis in (0, 1))
                line = {"color": "var(--accent)" if own else "var(--edge)", "width": width, "dash": dash}
                opacity = 1 if own else 0.7 if len(people) <= _FEW else 0.3
                figure.add_scatter(
                    x=xs, y=ys, mode="lines", line=line, opacity=opacity, hoverinfo="skip", showlegend=own
                )
                names.append(Phrase(title))
    figure.add_scatter(
        x=[float(at[name][0]) for name in people],
        y=[float(at[name][1]) for name in people],
        customdata=list(people),
        mode="markers+text",
        text=[wrapped(name if len(people) <= _FEW else name.split()[0], 18, 1) for name in people],
        textposition=["top center" if at[name][1] >= 0 else "bottom center" for name in people],
        marker={
            "size": [22 if name == selected else 15 for name in people],
            "color": ["var(--accent)" if name == selected else "var(--raised)" for name in people],
            "line": {"color": "var(--accent)", "width": 2},
            "opacity": 1,
        },
        hovertext=list(map(as_text, people)),
        hoverinfo="text",
        showlegend=False,
        cliponaxis=False,
    )
    hidden = {"visible": False, "fixedrange": True}
    figure.update_layout(xaxis=hidden, yaxis=hidden, height=380 if len(people) <= _FEW else 560, hovermode="closest")
    figure.update_layout(
        margin={"l": 40, "r": 40, "t": 40, "b": 25}, legend={"itemclick": False, "itemdoubleclick": False}
    )
    return drawn(figure, names)
