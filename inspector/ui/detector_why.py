"""The Detector tab's answer to "why was this missed?", and the words to hide always or never."""

from dataclasses import asdict

from inspector.service.deployment import Action
from inspector.service.pins import pin, pins, unpin
from inspector.service.scoring import explained
from inspector.service.search import Text, locate
from inspector.service.session import Session
from inspector.ui.panel import Json

_CONTEXT = 300


def why(session: Session, start: int, end: int, message: int = 0, text: Text = "") -> Json:
    """About a range of a stored message, or of a `text` that is tried out and not kept."""
    asked, explanation = explained(session, start, end, message, text)
    content, answer = asked.content, asdict(explanation)
    for part in "winners", "losers", "near_misses", "tokens":
        for each in answer[part]:
            each["text"] = content[each["start"] : each["end"]]
    offset = max(0, start - _CONTEXT)
    labels = session.annotator.start(asked)
    return answer | {
        "offset": offset,
        "text": content[offset : end + _CONTEXT],
        "more": end + _CONTEXT < len(content),
        "length": len(content),
        "value": content[start:end],
        "label": next((span for span in labels.spans if (span.start, span.end) == (start, end)), None)
        if labels
        else None,
    }


HANDLERS: list[Action] = [why, locate, pins, pin, unpin]
