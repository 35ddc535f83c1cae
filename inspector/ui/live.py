"""The Live tab: the requests that go through the proxy."""

from collections.abc import Iterator
from dataclasses import asdict

import plotly.graph_objects as go

from inspector.core.words import Phrase
from inspector.masking.mask import Masked
from inspector.service.deployment import Action, Deployment
from inspector.service.forget import forget, systems_shown_to
from inspector.service.session import Session, needs
from inspector.service.traffic import live
from inspector.service.traffic.recording import HIDDEN_LEVELS
from inspector.ui import editor
from inspector.ui.figures import colour, drawn
from inspector.ui.listings import drawn_listings
from inspector.ui.panel import Json, Panel
from inspector.ui.rows import cloud_pieces, rows

_FEWEST_STRETCHES = 12


def pulse(session: Session) -> Json:
    """Asked every second. It takes no lock, and changes whenever the list has."""
    runtime, policy = session.runtime, session.workspace.policy
    state = {"writes": [runtime.recorder.since, runtime.recorder.writes], "problem": runtime.recorder.problem}
    return state | {"upstreams": runtime.upstreams, "level": policy.level, "policy": asdict(policy.proxy)}


def listing(session: Session, owner: int = 0, before: int = 0) -> Json:
    return live.newest(session, owner, before)._asdict()


def plots(session: Session, owner: int = 0, minutes_west: int = 0) -> Json:
    """`minutes_west` is the browser's distance from UTC: Plotly knows no time zones."""
    seconds, stretches = live.over_time(session, owner)
    starts, requests, failed, *hidden, clear = (list(each) for each in zip(*stretches or [(0,) * 7], strict=True))
    times = [1000 * (start - 60 * minutes_west) for start in starts]
    traffic, exposure, bar = go.Figure(), go.Figure(), {"x": times, "width": 850 * seconds, "offset": 75 * seconds}
    traffic.add_bar(
        y=[all - bad for all, bad in zip(requests, failed, strict=True)], marker_color="var(--accent)", **bar
    )
    traffic.add_bar(y=failed, marker={"color": "var(--deleted)", "pattern": {"shape": "x"}}, **bar)
    for level, counts in zip(HIDDEN_LEVELS, hidden, strict=True):
        exposure.add_bar(y=counts, marker_color=colour(level), **bar)
    exposure.add_bar(y=clear, marker={"color": "var(--muted)", "pattern": {"shape": "/"}}, **bar)
    end = times[-1] + 1000 * seconds
    axis = {"type": "date", "range": [min(times[0], end - 1000 * seconds * _FEWEST_STRETCHES), end], "nticks": 6}
    axis["tickformat"] = "%H:%M:%S" if seconds < 60 else "%m-%d %H:%M" if seconds < 6 * 3600 else "%Y-%m-%d"
    for figure, title in (traffic, "Requests"), (exposure, "Spans"):
        highest = max(map(sum, zip(*(trace.y for trace in figure.data), strict=True)))
        counts_axis = {"title": title, "range": [0, max(1.05 * highest, 5)]}  # Lower, it would count in halves.
        figure.update_layout(barmode="stack", height=230, xaxis=axis, yaxis=counts_axis, showlegend=True)
    levels = [Phrase("{level} hidden", level=level.value) for level in HIDDEN_LEVELS]
    return {
        "traffic": drawn(traffic, [Phrase("Sent"), Phrase("Errors")]),
        "exposure": drawn(exposure, [*levels, Phrase("Found, and let through")]),
    }


def as_sent(session: Session, id: int, ids: list[int]) -> dict[int, Json]:
    """By message, the cloud's text and the restored text of that request, and the ranges that were swapped."""
    return {
        message: {
            "cloud": list(cloud_pieces(masked)),
            "restored": list(_restored(masked)),
            "swapped": [(swap.span.start, swap.span.end) for swap in masked.swaps],
        }
        for message, masked in live.as_sent(session, id, ids).items()
    }


def _restored(masked: Masked) -> Iterator[Json]:
    values = (swap.span.text(masked.message.content) for swap in masked.swaps)
    return (piece | {"text": next(values)} if "level" in piece else piece for piece in cloud_pieces(masked))


@needs("manage")
def erasure(
    session: Session,
    owner_id: int,
    listed: frozenset[str] = frozenset(),
    spared: frozenset[str] = frozenset(),
    most: int = 100,
) -> Json:
    plan = live.erasure_of(session, owner_id, listed, spared)
    return {
        "people": plan.request.people,
        "digest": plan.digest,
        "messages": sum(message is None for message in plan.after.values()),
        "vault": plan.vault_values,
        "in_systems": drawn_listings(systems_shown_to(session, plan), most),
    }


def build(deployment: Deployment) -> None:
    of_a_request: list[Action] = [live.opened, as_sent, live.bodies, rows, erasure, forget]
    Panel(deployment, "live", [pulse, listing, plots, *of_a_request, *editor.HANDLERS])
