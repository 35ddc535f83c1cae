"""What a detector is."""

from typing import Protocol

from inspector.core.conversation import Conversation, Findings
from inspector.core.progress import Advance


class Detector(Protocol):
    """Finds the private spans of a conversation, ignoring any labels in it.

    It has a `name`, and gives a tuple of spans for each message, or None for one that it could not analyse.
    """

    name: str

    def __call__(self, conversation: Conversation, advance: Advance | None = None) -> Findings: ...
