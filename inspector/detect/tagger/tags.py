"""Between spans and per-token tags: Outside, or the Beginning, Inside or End of a span, or a span of a Single token."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator, Sequence
from math import inf, log
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from inspector.core.conversation import Span
from inspector.core.taxonomy import Level
from inspector.detect.tagger.tokens import Tokens

TAGS = 5
OUTSIDE, BEGIN, INSIDE, END, SINGLE = range(TAGS)
NO_KIND = -100


class SpanClass(NamedTuple):
    """What the head tells apart. A type that a team labels at two levels is two kinds."""

    type: str
    level: Level


def encode(tokens: Tokens, labels: Iterable[Span], kinds: Sequence[SpanClass]) -> tuple[list[int], list[int]]:
    """Each token's tag and kind. Of labels that overlap, one that is hidden beats PL1, and then the longest wins."""
    tags, numbers = [OUTSIDE] * len(tokens), [NO_KIND] * len(tokens)
    for label in sorted(labels, key=lambda label: (label.level == Level.PL1, label.start - label.end)):
        first, last = bisect_right(tokens.ends, label.start), bisect_left(tokens.starts, label.end)
        while 0 < first < last and tokens.glued[first]:  # As in decoding, a span cuts no word.
            first -= 1
        while first < last < len(tokens) and tokens.glued[last]:
            last += 1
        if first < last and not any(tags[first:last]):
            tags[first:last] = [BEGIN, *[INSIDE] * (last - first - 2), END] if last - first > 1 else [SINGLE]
            numbers[first:last] = [kinds.index(SpanClass(label.type, label.level))] * (last - first)
    return tags, numbers


def ranges(tags: Sequence[int]) -> Iterator[tuple[int, int]]:
    """The token ranges that the tags mark. A span that lacks its beginning or its end still counts."""
    first = None
    for place, tag in enumerate([*tags, OUTSIDE]):
        if first is not None and (tag in (OUTSIDE, BEGIN, SINGLE) or tags[place - 1] in (END, SINGLE)):
            yield first, place
            first = None
        if first is None and tag != OUTSIDE:
            first = place


def decode(probabilities: NDArray[np.float32], glued: Sequence[bool], doubt: float) -> list[int]:
    """The likeliest well-formed tags (Viterbi) that cut no word, if a span needs only the probability `doubt`."""
    scores = np.log(probabilities + 1e-9)
    scores[:, OUTSIDE] += log(doubt / (1 - doubt))
    best = [0.0, -inf, -inf, -inf, -inf]
    trail = []
    for (outside, begin, inside, end, single), joined in zip(scores.tolist(), glued, strict=True):
        closed = OUTSIDE if joined else max((OUTSIDE, END, SINGLE), key=best.__getitem__)
        opened = BEGIN if best[BEGIN] > best[INSIDE] else INSIDE
        fresh = -inf if joined else best[closed]
        best = [best[closed] + outside, fresh + begin, best[opened] + inside, best[opened] + end, fresh + single]
        trail.append((closed, opened))
    tag = max((OUTSIDE, END, SINGLE), key=best.__getitem__)
    tags = []
    for closed, opened in reversed(trail):
        tags.append(tag)
        tag = opened if tag in (INSIDE, END) else closed
    return tags[::-1]
