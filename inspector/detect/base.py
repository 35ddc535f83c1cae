"""What a detector is."""

from collections.abc import Callable
from typing import Protocol

from inspector.core.conversation import Conversation, Span

Findings = list[tuple[Span, ...] | None]
"""The spans of each message, in order and without overlaps; None where a message could not be analysed."""

Advance = Callable[[int], object]
"""Told how many more messages are done. It may raise to cancel the work."""


class Detector(Protocol):
    """Finds the private spans of a conversation, ignoring any labels in it."""

    name: str

    def __call__(self, conversation: Conversation, advance: Advance | None = None) -> Findings: ...
