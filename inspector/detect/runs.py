"""Detectors run over a workspace to be judged. A run keeps offsets and no text, and is never stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from inspector.core.conversation import Conversation, Findings, Message, Span, current
from inspector.core.progress import Advance, Progress, counting, part
from inspector.core.scores import Pair, figures
from inspector.detect import Detector, Scoring
from inspector.detect.mistakes import Case, cases, private

THRESHOLDS = (0.1, 0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)

Run = dict[tuple[int, int], tuple[Span, ...]]
"""What was found, by a message's id and the hash of its text, so that one that is cut afterwards drops out."""


def without_detected(message: Message) -> Message:
    """The message to judge a detector by: it has no labels if its current ones are a detector's."""
    used = current(message.versions)
    return replace(message, labels=None) if used and used.kind == "detector" else message


def found_in(message: Message, run: Run | None = None) -> tuple[Span, ...] | None:
    """What the run found, or without one what the workspace's detector did. None if the message was not read."""
    if run is not None:
        return run.get((message.id, hash(message.content)))
    version = message.version("detector")
    return version.spans if version else None


def paired(conversations: Iterable[Conversation], run: Run | None = None) -> list[Pair]:
    """Each conversation's messages that were read, with what was found."""
    read = (
        replace(each, messages=tuple(m for m in each.messages if found_in(m, run) is not None))
        for each in conversations
    )
    return [(each, [found_in(message, run) for message in each.messages]) for each in read]


def _keyed(conversation: Conversation, findings: Findings) -> Run:
    both = zip(conversation.messages, findings, strict=True)
    return {(message.id, hash(message.content)): spans for message, spans in both if spans is not None}


def _reading(conversations: Sequence[Conversation], progress: Progress) -> Advance:
    return counting(progress, sum(len(each.messages) for each in conversations), "Reading the messages")


def stored_run(conversations: Sequence[Conversation]) -> Run:
    found = (_keyed(each, [found_in(message) for message in each.messages]) for each in conversations)
    return {key: spans for run in found for key, spans in run.items()}


def run_over(detector: Detector, conversations: Sequence[Conversation], progress: Progress) -> Run:
    advance = _reading(conversations, progress)
    return {key: spans for each in conversations for key, spans in _keyed(each, detector(each, advance)).items()}


@dataclass(frozen=True)
class Point:
    """At a threshold, the percentage of private letters left in clear, and of hidden letters that are not private."""

    threshold: float
    leaked: float
    over_masked: float
    run: Run


def curve(detector: Detector, conversations: Sequence[Conversation], progress: Progress) -> list[Point]:
    """The model reads each message once. A detector without one loses the spans that score under each threshold."""
    advance = _reading(conversations, part(progress, 0, 0.7))
    if isinstance(detector, Scoring):
        weighed = [detector.candidates(each, advance, THRESHOLDS[0]) for each in conversations]
    else:
        found = [detector(each, advance) for each in conversations]
    points = []
    for number, threshold in enumerate(THRESHOLDS):
        run: Run = {}
        for place, each in enumerate(conversations):
            progress(0.7 + 0.3 * number / len(THRESHOLDS), "Trying each threshold")
            if isinstance(detector, Scoring):
                run |= _keyed(each, detector.decide(each, weighed[place], threshold))
            else:
                run |= _keyed(each, [s and tuple(x for x in s if x.score >= threshold) for s in found[place]])
        scored = figures(paired(conversations, run))
        hid = any(map(private, run.values()))
        over_masked = round(100 - scored["mask_precision"], 1) if hid else 0
        points.append(Point(threshold, round(100 - scored["hidden"], 1), over_masked, run))
    return points


def only_in(conversations: Iterable[Conversation], this: Run, other: Run) -> list[Case]:
    """What one run finds and the other leaves in clear, wholly or in part, each judged by the labels. PL4 first."""
    lost = []
    for message in (message for each in conversations for message in each.messages):
        ours, theirs = found_in(message, this), found_in(message, other)
        if ours and theirs is not None:
            hidden = {place for span in private(theirs) for place in range(span.start, span.end)}
            spans = [
                span
                for span in private(ours)
                if any(message.content[at].isalnum() and at not in hidden for at in range(span.start, span.end))
            ]
            lost += [case for case in cases(message, private(message.labels), spans) if case.found]
    return sorted(lost, key=lambda case: case.span.level, reverse=True)
