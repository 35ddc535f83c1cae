"""The Inspect tab: the original, the cloud's view and the restored view, with a summary."""

from collections import Counter
from collections.abc import Iterator
from itertools import product
from typing import Annotated

import plotly.graph_objects as go
from pydantic import Field

from inspector.core.taxonomy import Level
from inspector.core.text import Packed, fold
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS
from inspector.masking.exposure import Exposure, exposure
from inspector.masking.mask import Mode
from inspector.ui import editor
from inspector.ui.figures import colour, drawn
from inspector.ui.panel import Call, Json, Panel
from inspector.ui.queue import next_in_queue
from inspector.ui.rows import as_seen, restored_pieces, rows
from inspector.ui.site import Site
from inspector.workspace import Masked

# The lock is let go between batches, so that an edit never waits for a whole conversation.
_BATCH = 100
_MOST_MATCHES = 2000


def outline(call: Call) -> list[tuple[int, int]]:
    return call.store.conversations.sizes(call.info.id)


def find(call: Call, text: str) -> list[tuple[int, int, int]]:
    """The message and the range of each match, in any case, spacing or width."""
    stored = call.store.conversations
    if not fold(text):
        return []
    messages = stored.messages(stored.holding(text, [call.info.id])[:_MOST_MATCHES])
    return [(message.id, *found) for message in messages for found in Packed(message.content).find(text)][
        :_MOST_MATCHES
    ]


def next_with_spans(call: Call, after: int, step: int) -> int | None:
    """The nearest message in that direction that shows a span."""
    ids = [id for id in call.store.conversations.message_ids([call.info.id]) if (id - after) * step > 0]
    return next((each.message.id for each in _masked(call, ids[:: 1 if step > 0 else -1]) if each.spans), None)


def _masked(call: Call, ids: list[int]) -> Iterator[Masked]:
    owner_id = call.info.owner_id
    for first in range(0, len(ids), _BATCH):
        with call.workspace.lock:
            batch = as_seen(call, owner_id, call.store.conversations.messages(ids[first : first + _BATCH]))
        yield from batch if ids[0] <= ids[-1] else reversed(batch)


def restore(call: Call, reply: Annotated[str, Field(max_length=MAX_MESSAGE_CHARACTERS)]) -> list[Json]:
    if call.view.blind:  # The vault knows everybody's labels.
        return [{"text": reply}]
    with call.workspace.lock:
        return [piece for _, piece in restored_pieces(reply, call.workspace.vault(call.info.owner_id))]


def summary(call: Call) -> Json:
    found = exposure(_masked(call, call.store.conversations.message_ids([call.info.id])), call.policy)
    kinds = sorted(found.hidden + found.clear, key=lambda kind: (kind[0], found.hidden[kind]), reverse=True)
    revealed: Counter[str] = Counter()
    for level, type in kinds if call.view.mode is Mode.TYPED else ():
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
    figure = go.Figure()
    for level, hidden in product(Level, (True, False)):
        if any(counts := [found.timeline[when, level, hidden] for when in times]):
            marker = {"color": colour(level), "pattern": {"shape": "" if hidden else "/"}}
            figure.add_bar(x=times, y=counts, name=f"{level} {'hidden' if hidden else 'in clear'}", marker=marker)
    axis = {"type": "category", "title": "Date" if found.dated else "From message", "nticks": 10}
    return drawn(figure.update_layout(barmode="stack", height=300, xaxis=axis, yaxis_title="Spans", showlegend=True))


def build(site: Site) -> None:
    Panel(site, "inspect", [outline, rows, find, next_with_spans, restore, summary, next_in_queue, *editor.HANDLERS])
