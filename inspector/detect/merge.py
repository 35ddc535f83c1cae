"""From every detector's candidates to one set of spans for each message."""

from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace

from inspector.core.conversation import Conversation, Findings, Span
from inspector.core.repeats import Mention, mentions
from inspector.core.taxonomy import Level
from inspector.core.text import Lexicon

_CUT = "A span of a higher level covers the rest of it."
_REPEAT = "The same value was found elsewhere in this conversation."
# Looking a value up costs its length at every word that starts like it. Longer ones are found again by their shape.
LONGEST_SPREAD = 512


def resolve(spans: Iterable[Span]) -> tuple[Span, ...]:
    """Remove overlaps by the rule "join, then cut", in O(n log n). The result is in order of position.

    Join: overlapping spans of one level become their union, named after the longest, then the best scored.
    Cut: a higher level is cut out of a lower one, which keeps what is left on either side.

    So every character that any span claims ends up at the highest level claimed for it, whatever the input's order.
    """
    given = sorted((span for span in spans if span.start < span.end), key=_start)
    kept: list[Span] = []
    for level in sorted({span.level for span in given}, reverse=True):
        joined = _join(span for span in given if span.level == level)
        kept = sorted([*kept, *(piece for span in joined for piece in _cut(span, kept))], key=_start)
    return tuple(kept)


def spread(conversation: Conversation, found: Sequence[Iterable[Span]]) -> list[list[Span]]:
    """Each message's spans, followed by the other occurrences of every private value in the conversation."""
    result = [list(spans) for spans in found]
    origins: dict[str, tuple[Mention, Span]] = {}
    for message, spans in zip(conversation.messages, result, strict=True):
        for span in filter(_spreads, spans):
            value = span.text(message.content)
            for mention in mentions(value, span.type, span.level) if any(map(str.isalnum, value)) else ():
                origins[mention.text] = max(origins.get(mention.text, (mention, span)), (mention, span), key=_weight)
    lexicon: Lexicon[tuple[Mention, Span]] = Lexicon()
    for text, origin in origins.items():
        lexicon.add(text, origin)
    for message, spans in zip(conversation.messages, result, strict=True):
        known = resolve(spans)
        repeats = (
            Span(start, end, span.type, span.level, span.score, "repeat", _REPEAT)
            for start, end, (mention, span) in lexicon.find(message.content)
            if mention.holds_at(message.content, start, end)
        )
        spans.extend(repeat for repeat in dict.fromkeys(repeats) if not _covered(repeat, known))
    return result


def settle(conversation: Conversation, found: Sequence[Iterable[Span]]) -> Findings:
    """Resolve, spread and resolve again, so that a candidate that lost an overlap is not spread."""
    resolved = [_tidy(message.content, spans) for message, spans in zip(conversation.messages, found, strict=True)]
    return [
        _tidy(message.content, spans)
        for message, spans in zip(conversation.messages, spread(conversation, resolved), strict=True)
    ]


def _weight(origin: tuple[Mention, Span]) -> tuple[Level, bool, float]:
    mention, span = origin
    return span.level, not mention.is_core, span.score


def _start(span: Span) -> int:
    return span.start


def _end(span: Span) -> int:
    return span.end


def _join(spans: Iterable[Span]) -> Iterator[Span]:
    group: list[Span] = []
    end = 0
    for span in spans:
        if group and span.start >= end:
            yield _union(group, end)
            group = []
        group.append(span)
        end = max(end, span.end)
    if group:
        yield _union(group, end)


def _union(group: list[Span], end: int) -> Span:
    best = max(group, key=lambda span: (span.end - span.start, span.score, span.type, span.source, span.reason))
    return replace(best, start=group[0].start, end=end) if len(group) > 1 else best


def _cut(span: Span, higher: Sequence[Span]) -> Iterator[Span]:
    at = bisect_right(higher, span.start, key=_end)
    if at == len(higher) or higher[at].start >= span.end:
        yield span
        return
    start = span.start
    reason = f"{span.reason.removesuffix(_CUT).strip()} {_CUT}".strip()
    while at < len(higher) and higher[at].start < span.end:
        if start < higher[at].start:
            yield replace(span, start=start, end=higher[at].start, reason=reason)
        start = higher[at].end
        at += 1
    if start < span.end:
        yield replace(span, start=start, reason=reason)


def _spreads(span: Span) -> bool:
    """What a cut leaves, such as "sent to", is no value of its own."""
    return span.level > Level.PL1 and span.end - span.start <= LONGEST_SPREAD and not span.reason.endswith(_CUT)


def _covered(span: Span, resolved: Sequence[Span]) -> bool:
    at = bisect_right(resolved, span.start, key=_start)
    return at > 0 and resolved[at - 1].end >= span.end and resolved[at - 1].level >= span.level


def _tidy(content: str, spans: Iterable[Span]) -> tuple[Span, ...]:
    """Resolve, and give back the white space and the lone brackets that a cut leaves."""
    tidy = []
    for span in resolve(spans):
        if not span.reason.endswith(_CUT):
            tidy.append(span)
        elif value := span.text(content).strip().lstrip(")）").rstrip("(（").strip():
            start = content.index(value, span.start)
            tidy.append(replace(span, start=start, end=start + len(value)))
    return tuple(tidy)
