"""The Detector tab, and its answer to "why was this missed?"."""

from dataclasses import asdict

from inspector.core.words import reread
from inspector.service.deployment import Action, Deployment
from inspector.service.editor import label
from inspector.service.pins import pin, pins, unpin
from inspector.service.scoring import explained
from inspector.service.search import Text, locate
from inspector.service.session import Session
from inspector.ui import detector_models, detector_scores, editor
from inspector.ui.panel import Json, Panel

_CONTEXT = 300


def why(session: Session, start: int, end: int, message: int = 0, text: Text = "") -> Json:
    """About a range of a stored message, or of a `text` that is tried out and not kept."""
    asked, explanation = explained(session, start, end, message, text)
    content, answer = asked.content, asdict(explanation)
    for part in "winners", "losers", "near_misses", "tokens":
        for each in answer[part]:
            each["text"] = content[each["start"] : each["end"]]
    for span in *answer["winners"], *answer["losers"]:
        span["reason"] = reread(span["reason"])
    offset = max(0, start - _CONTEXT)
    spans = labels.spans if (labels := session.annotator.start(asked)) else ()
    return answer | {
        "offset": offset,
        "text": content[offset : end + _CONTEXT],
        "more": end + _CONTEXT < len(content),
        "length": len(content),
        "value": content[start:end],
        "label": next((span for span in spans if (span.start, span.end) == (start, end)), None),
    }


def build(deployment: Deployment) -> None:
    own: list[Action] = [why, locate, pins, pin, unpin, editor.with_rows(label)]
    Panel(deployment, "detector", [*own, *detector_scores.HANDLERS, *detector_models.HANDLERS])
