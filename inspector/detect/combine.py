"""Weighing the tagger's spans against the rules' and against the rest of the conversation."""

from bisect import bisect_right
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import accumulate
from statistics import fmean

from inspector.core.conversation import Conversation, Range, Span
from inspector.core.taxonomy import Level
from inspector.core.text import Lexicon
from inspector.detect.merge import LONGEST_SPREAD
from inspector.detect.persona import beside_persona
from inspector.detect.public import is_public
from inspector.detect.rules.lookalikes import dates, lookalikes
from inspector.detect.rules.names import FULL_NAME, NAME_PART, OWN_NAME, is_title

TAGGER = "tagger"
_OTHER_NAME = "Third-Party Identifiable Info"
_NO_SPEAKER = "The tagger reads this as a name, and it is not that of the owner or a speaker."
_SURE = 0.9
_NAMED = {Level.PL3: 0.85, Level.PL4: 0.7}
"""A rule that scores this much has a word or a form that says what it found, and the tagger cannot lower its level."""
_CODES = ("PIN", "Verification Code")
_SUPPORT = 0.7
"""The share of the threshold that a doubtful value must reach on average, over all the places where it stands."""

Spans = Sequence[Sequence[Span]]


def combine(conversation: Conversation, candidates: Spans, threshold: float) -> list[list[Span]]:
    """The candidates to keep. They may still overlap."""
    texts = [message.content for message in conversation.messages]
    kept = [
        [span for span in spans if span.score >= threshold and not is_public(span, text)]
        for text, spans in zip(texts, candidates, strict=True)
    ]
    tagged = [
        beside_persona(message, [span for span in spans if span.source == TAGGER])
        for message, spans in zip(conversation.messages, kept, strict=True)
    ]
    ruled = [[span for span in spans if span.source != TAGGER] for spans in kept]
    agreed = _agreed(texts, _supported(texts, tagged, candidates, threshold))
    named = any(span.source == FULL_NAME for spans in ruled for span in spans)
    return [
        _contest(text, _names(text, ours, theirs, named), theirs)
        for text, ours, theirs in zip(texts, agreed, ruled, strict=True)
    ]


def _supported(texts: Sequence[str], tagged: Spans, candidates: Spans, threshold: float) -> Spans:
    """Drop the doubtful values that are mostly read as harmless: each would be hidden throughout the conversation."""
    lexicon: Lexicon[str] = Lexicon()
    for text, spans in zip(texts, tagged, strict=True):
        for span in spans:
            if span.score < _SURE and span.end - span.start <= LONGEST_SPREAD:
                lexicon.add(span.text(text), span.text(text))
    scores = defaultdict(list)
    for text, spans in zip(texts, candidates, strict=True):
        best = [0.0] * len(text)
        for span in sorted(spans, key=lambda span: span.score):
            if span.level > Level.PL1:
                best[span.start : span.end] = [span.score] * (span.end - span.start)
        for start, end, value in lexicon.find(text):
            scores[value].append(min(best[start:end]))
    weak = {value for value, each in scores.items() if fmean(each) < _SUPPORT * threshold}
    return [
        [span for span in spans if span.score >= _SURE or span.text(text) not in weak]
        for text, spans in zip(texts, tagged, strict=True)
    ]


def _agreed(texts: Sequence[str], tagged: Spans) -> Spans:
    """Give each value the type that it is most often read as."""
    votes: defaultdict[str, Counter[tuple[str, Level, str]]] = defaultdict(Counter)
    for text, spans in zip(texts, tagged, strict=True):
        for span in spans:
            votes[span.text(text)][span.type, span.level, span.reason] += round(100 * span.score)

    def elected(span: Span, text: str) -> Span:
        [((type, level, reason), _)] = votes[span.text(text)].most_common(1)
        return replace(span, type=type, level=level, reason=reason)

    return [[elected(span, text) for span in spans] for text, spans in zip(texts, tagged, strict=True)]


def _names(text: str, tagged: Sequence[Span], ruled: Sequence[Span], named: bool) -> list[Span]:
    """Leave the speakers' names to the rules, who know them. Once a speaker is `named`, other names are not theirs."""
    speakers = {span.start: span.end for span in ruled if span.source in (FULL_NAME, NAME_PART)}
    in_full = {span.start: span.end for span in ruled if span.source == FULL_NAME}
    speakers |= in_full

    def is_speaker(span: Span) -> bool:
        names = ((start, speakers[start]) for start in range(span.start, span.end) if start in speakers)
        return any(end <= span.end and is_title(text[span.start : start], text[end : span.end]) for start, end in names)

    def is_other(span: Span) -> bool:
        """An owner who is known only as "dana" may well be Dana Whitlock."""
        return named and span.type == OWN_NAME and span.start not in in_full

    return [
        replace(span, type=_OTHER_NAME, reason=_NO_SPEAKER) if is_other(span) else span
        for span in tagged
        if span.type not in (OWN_NAME, _OTHER_NAME) or not is_speaker(span)
    ]


def _contest(text: str, tagged: Sequence[Span], ruled: Sequence[Span]) -> list[Span]:
    """A sure rule overrules the tagger, and the tagger an unsure rule, but only where it hides all the loser would."""
    sure = [span for span in ruled if span.score >= _SURE]
    harmless = lookalikes(text) if tagged or len(sure) < len(ruled) else []
    tagged = _uncovered(_plausible(text, tagged), [*_hidden(sure), *harmless])
    kept = [*tagged, *sure]
    for level in Level:
        unsure = [span for span in ruled if span.score < _SURE and span.level is level]
        named = [span for span in unsure if span.score >= _NAMED.get(level, _SURE)]
        guesses = [span for span in unsure if span.score < _NAMED.get(level, _SURE)]
        kept += _uncovered(named, _hidden(tagged, level)) + _uncovered(guesses, [*_hidden(tagged), *harmless])
    return kept


def _plausible(text: str, tagged: Sequence[Span]) -> list[Span]:
    """A date is no code, and the rules know better where a database's address ends and its options begin."""
    codes = [span for span in tagged if span.type in _CODES]
    others = (span for span in tagged if span.type not in _CODES)
    kept = [span for span in others if span.type != "Database Connection String" or "://" not in span.text(text)]
    return kept + _uncovered(codes, dates(text) if codes else [])


def _hidden(spans: Sequence[Span], lowest: Level = Level.PL2) -> list[Range]:
    return [(span.start, span.end) for span in spans if span.level >= lowest]


def _uncovered(spans: Sequence[Span], ranges: Sequence[Range]) -> list[Span]:
    """The spans that lie inside none of the ranges."""
    ranges = sorted(ranges)
    starts, furthest = [start for start, _ in ranges], [0, *accumulate((end for _, end in ranges), max)]
    return [span for span in spans if furthest[bisect_right(starts, span.start)] < span.end]
