"""The default detector: the rules and the tagger together."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from inspector.core.conversation import Conversation, Findings, Span
from inspector.core.escapes import Unescaped
from inspector.core.progress import Advance, batched
from inspector.detect import rules
from inspector.detect.combine import combine
from inspector.detect.merge import settle

_MESSAGES_AT_ONCE = 32


@dataclass(frozen=True)
class TokenScore:
    """The probability that a token is private, and its likeliest type if it is."""

    start: int
    end: int
    private: float
    type: str


class DefaultDetector:
    """`model` is a folder written by training; None stands for the shipped weights. Threads may share a detector."""

    threshold = 0.5

    def __init__(self, model: Path | None = None) -> None:
        from inspector.detect.tagger.model import Tagger  # Commands that load no model should not wait for NumPy.

        self.name = f"default ({model.name})" if model else "default"
        self._tagger = Tagger(model)

    def __call__(self, conversation: Conversation, advance: Advance | None = None) -> Findings:
        return self.decide(conversation, self.candidates(conversation, advance))

    def candidates(
        self, conversation: Conversation, advance: Advance | None = None, floor: float = 0.1
    ) -> list[list[Span]]:
        """Each message's rule hits, and the tagger's spans down to the score `floor`. They may overlap."""
        ruled = rules.each_message(conversation)
        found = []
        for batch in batched(conversation.messages, _MESSAGES_AT_ONCE):
            texts = [Unescaped(message.content) for message in batch]
            readings = self._tagger.read(text.plain for text in texts)  # The rules run meanwhile.
            for text, hits, reading in zip(texts, ruled, readings, strict=False):
                tagged = (span.moved(*text.original(span.start, span.end)) for span in reading.spans(floor))
                found.append(sorted([*hits, *tagged], key=lambda span: span.start))
            if advance:
                advance(len(batch))
        return found

    def decide(
        self, conversation: Conversation, candidates: Sequence[Sequence[Span]], threshold: float | None = None
    ) -> Findings:
        """Keep the candidates that score at least `threshold` and hold up, settle overlaps, and find the repeats."""
        lowest = self.threshold if threshold is None else threshold
        return settle(conversation, combine(conversation, candidates, lowest))

    def tokens(self, text: str) -> list[TokenScore]:
        """What the tagger makes of each token."""
        unescaped = Unescaped(text)
        [reading] = self._tagger.read([unescaped.plain])
        columns = reading.tokens.starts, reading.tokens.ends, reading.private.tolist(), reading.kinds.argmax(1).tolist()
        return [
            TokenScore(*unescaped.original(start, end), private, reading.names[kind].type)
            for start, end, private, kind in zip(*columns, strict=True)
        ]
