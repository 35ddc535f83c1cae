"""A range of a message with the words around it."""

import re

from inspector.core.conversation import Message
from inspector.ui.panel import Json

_CONTEXT = 50


def excerpt(message: Message, start: int, end: int) -> Json:
    """As `quoted` in assets/js/marks.js draws it."""
    text = message.content
    before, after = text[max(0, start - _CONTEXT) : start], text[end : end + _CONTEXT]
    if start > _CONTEXT:
        before = "…" + re.sub("^[A-Za-z]{1,15} ", "", before)
    if end + _CONTEXT < len(text):
        after = re.sub(" [A-Za-z]{1,15}$", "", after) + "…"
    return {
        "message": message.id,
        "start": start,
        "end": end,
        "before": before,
        "text": text[start:end],
        "after": after,
    }
