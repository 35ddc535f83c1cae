"""The Inspect tab: the original, the cloud's view and the restored view, with a summary."""

from collections import Counter
from itertools import product
from typing import Annotated

import plotly.graph_objects as go
from pydantic import Field

from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS
from inspector.masking.exposure import Exposure
from inspector.masking.mask import Mode
from inspector.service.browsing import exposure_of, next_with_spans, outline, restored_reply
from inspector.service.deployment import Deployment
from inspector.service.search import find
from inspector.service.session import Session
from inspector.ui import editor
from inspector.ui.figures import colour, drawn
from inspector.ui.panel import Json, Panel
from inspector.ui.queue import next_in_queue
from inspector.ui.rows import restored_pieces, rows


def restore(session: Session, reply: Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)]) -> list[Json]:
    return [piece for _, piece in restored_pieces(restored_reply(session, reply))]


def summary(session: Session) -> Json:
    found = exposure_of(session)
    kinds = sorted(found.hidden + found.clear, key=lambda kind: (kind[0], found.hidden[kind]), reverse=True)
    revealed: Counter[str] = Counter()
    for level, type in kinds if session.view.mode is Mode.TYPED else ():
        revealed[type] += found.hidden[level, type]
    return {
        "types": [{"level": k[0], "type": k[1], "hidden": found.hidden[k], "clear": found.clear[k]} for k in kinds],
        "revealed": list((+revealed).items()),
        "unanalysed": found.unanalysed,
        "timeline": _timeline(found),
    }


def _timeline(found: Exposure) -> Json:
    times = list(dict.fromkeys(when for when, _, _ in found.timeline))
    times = sorted(times) if found.dated else times
    figure, names = go.Figure(), []
    for level, hidden in product(Level, (True, False)):
        if any(counts := [found.timeline[when, level, hidden] for when in times]):
            marker = {"color": colour(level), "pattern": {"shape": "" if hidden else "/"}}
            figure.add_bar(x=times, y=counts, marker=marker)
            names.append(Phrase("{level} hidden" if hidden else "{level} in clear", level=level.value))
    axis = {"type": "category", "title": "Date" if found.dated else "From message", "nticks": 10}
    figure.update_layout(barmode="stack", height=300, xaxis=axis, yaxis_title="Spans", showlegend=True)
    return drawn(figure, names)


def build(deployment: Deployment) -> None:
    Panel(
        deployment, "inspect", [outline, rows, find, next_with_spans, restore, summary, next_in_queue, *editor.HANDLERS]
    )
