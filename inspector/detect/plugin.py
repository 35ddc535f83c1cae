"""A detector from another package."""

from collections.abc import Callable
from dataclasses import replace

from inspector.core.conversation import Conversation, Findings, Span
from inspector.core.errors import ModelError
from inspector.core.plugins import plugin_errors
from inspector.core.progress import Advance
from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.detect.base import Detector
from inspector.detect.merge import resolve


class PluginDetector:
    """Runs it under its registered name, checks its spans, and resolves their overlaps as for our own detectors."""

    def __init__(self, name: str, make: Callable[[], Detector]) -> None:
        self.name = name
        with plugin_errors(name):
            self._detector = make()

    def __call__(self, conversation: Conversation, advance: Advance | None = None) -> Findings:
        with plugin_errors(self.name):
            found = zip(conversation.messages, self._detector(conversation, advance), strict=True)
            return [
                None if spans is None else resolve(self._checked(s, m.content) for s in spans) for m, spans in found
            ]

    def _checked(self, span: Span, content: str) -> Span:
        if not (0 <= span.start < span.end <= len(content) and span.type.strip() and span.level in list(Level)):
            raise ModelError(
                Phrase(
                    "The plugin {name} gave a span outside its message, or without a type or level; update it.",
                    name=self.name,
                )
            )
        return replace(span, level=Level(span.level), source=span.source or self.name)
