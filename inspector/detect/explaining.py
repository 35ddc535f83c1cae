"""Why some words were missed, or found: what each part of the detector made of them."""

from dataclasses import dataclass
from typing import Literal

from inspector.core.conversation import Conversation, Span
from inspector.core.taxonomy import Level
from inspector.detect import Detector, Scoring, rules
from inspector.detect.default import TokenScore
from inspector.detect.rules import NearMiss

_AROUND = 6
_FLOOR = 0.05

Cause = Literal["found", "part", "overlap", "preference", "never", "stale", "doubt", "rule", "unseen", "unread"]


@dataclass(frozen=True)
class Explanation:
    """`winners` are the detector's final spans on the words, and `losers` its other candidates there."""

    verdict: Cause
    winners: list[Span]
    losers: list[Span]
    near_misses: list[NearMiss]
    tokens: list[TokenScore]
    threshold: float | None


def explain(detector: Detector, conversation: Conversation, start: int, end: int) -> Explanation:
    """About a range of the last message; those before it are its context.

    The winners are the message's stored spans, if it has been analysed. A language model is not asked again.
    """
    message = conversation.messages[-1]
    content, stored = message.content, message.version("detector")
    candidates: list[Span] = []
    tokens: list[TokenScore] = []
    near_misses = [] if detector.name == "llm" else _near_misses(content, start, end)
    threshold, fresh = None, None
    if isinstance(detector, Scoring):
        weighed = detector.candidates(conversation, floor=_FLOOR)
        candidates, fresh, threshold = weighed[-1], detector.decide(conversation, weighed)[-1], detector.threshold
        tokens = _around(detector.tokens(content), start, end)
    elif detector.name == "rules":
        candidates, fresh = rules.candidates(conversation)[-1], detector(conversation)[-1]
    final = stored.spans if stored else fresh
    winners = [span for span in final or () if span.overlaps(start, end)]
    won = {span.label for span in winners}
    losers = [span for span in candidates if span.overlaps(start, end) and span.label not in won]
    letters = [at for at in range(start, end) if content[at].isalnum()] or range(start, end)

    def hidden(spans: tuple[Span, ...] | None) -> list[bool]:
        hiding = [span for span in spans or () if span.level > Level.PL1 and span.overlaps(start, end)]
        return [any(span.start <= at < span.end for span in hiding) for at in letters]

    sure = [span for span in losers if span.score >= (threshold or 0)]
    lost, kept = (any((span.start, span.end) == (start, end) for span in spans) for spans in (sure, winners))
    verdicts: dict[Cause, object] = {
        "unread": final is None,
        "overlap": all(hidden(final)) and lost and not kept,
        "found": all(hidden(final)),
        "never": stored and any(first < end and start < last for first, last in stored.settled),
        "stale": all(hidden(fresh)),
        "part": any(hidden(final)),
        "preference": winners,
        "doubt": len(sure) < len(losers),
        "rule": near_misses,
        "unseen": True,
    }
    verdict = next(name for name, holds in verdicts.items() if holds)
    return Explanation(verdict, winners, losers, near_misses, tokens, threshold)


def _near_misses(content: str, start: int, end: int) -> list[NearMiss]:
    """The rule for the look of a password tries every long word. On one without a digit, it came nowhere near."""
    return [
        miss
        for miss in rules.near_misses(content, start, end)
        if miss.rule != "password_look" or any(map(str.isdigit, content[miss.start : miss.end]))
    ]


def _around(tokens: list[TokenScore], start: int, end: int) -> list[TokenScore]:
    before = sum(token.end <= start for token in tokens)
    return tokens[max(0, before - _AROUND) : sum(token.start < end for token in tokens) + _AROUND]
