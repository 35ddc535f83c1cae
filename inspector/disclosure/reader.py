"""Finding instructions with a trained network: a glance at every turn, then a close look at the likely ones."""

import hashlib
from bisect import bisect_left, bisect_right
from collections import defaultdict
from collections.abc import Container, Iterable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path
from typing import NamedTuple, get_args

import numpy as np
from numpy.typing import NDArray

from inspector.core.conversation import Message, Range
from inspector.core.resources import ASSETS
from inspector.core.segments import sentence_ranges
from inspector.detect.tagger.model import Reading, Tagger
from inspector.detect.tagger.stored import WEIGHTS
from inspector.disclosure.agreements import as_instruction, is_offer, is_yes
from inspector.disclosure.excerpts import LONGEST_FOCUS, Excerpt, Reach, excerpt, size
from inspector.disclosure.findings import Finding, FindingKind
from inspector.memory.graph import Quote

SHIPPED = ASSETS / "reader"
KINDS: tuple[FindingKind, ...] = get_args(FindingKind)
CLASSES = (*KINDS, "allowed", "barred", "what", "fact")
"""What the network tells apart among the tokens that it marks."""

_WORTH_A_LOOK, _FOUND = 0.15, 0.3
_COVERED, _MAYBE_COVERED = 0.5, 0.15
_NAMED = 0.4
_STRONGEST = 3
# Taking one of a group for another changes little, as the people who are named decide.
_ALIKE = [{"nobody", "not", "revoke"}, {"only", "also"}]


class _Look(NamedTuple):
    """The network's reading of an excerpt, whose focus is these sentences of the turn `at`."""

    at: int
    focus: Sequence[Range]
    excerpt: Excerpt
    reading: Reading

    def shares(self, turn: int, start: int, end: int) -> NDArray[np.float32]:
        """For each token in that range of a turn, the probability of each class."""
        first, last = self.excerpt.range_of(turn, start, end) or (0, 0)
        tokens = self.reading.tokens
        part = slice(np.searchsorted(tokens.ends, first, "right"), np.searchsorted(tokens.starts, last))
        return self.reading.private[part, None] * self.reading.kinds[part]

    def instructs(self, sentence: Range) -> float:
        return _strongest(self.shares(self.at, *sentence)[:, : len(KINDS) + 3].sum(1))

    def kinds(self, sentences: Iterable[Range]) -> NDArray[np.float32]:
        total = sum(self.shares(self.at, *each)[:, : len(KINDS)].sum(0) for each in sentences) + np.float32(1e-9)
        return np.asarray(total / np.sum(total))

    def named(self, name: str) -> Iterator[tuple[int, int, int]]:
        """The runs of tokens of that class, each as a turn and a range in it."""
        tokens = self.reading.tokens
        marked = self.reading.private * self.reading.kinds[:, CLASSES.index(name)] >= _NAMED
        for first, last in np.flatnonzero(np.diff(np.r_[False, marked, False])).reshape(-1, 2).tolist():
            while first and tokens.glued[first]:
                first -= 1
            while last < len(tokens) and tokens.glued[last]:
                last += 1
            yield self.excerpt.place_of(tokens.starts[first], tokens.ends[last - 1])


class Reader:
    """It keeps no state between calls, so threads may share it."""

    def __init__(self, folder: Path = SHIPPED) -> None:
        self._network = Tagger(folder)

    def __call__(self, turns: Sequence[Message], wanted: Container[int] | None = None) -> dict[int, list[Finding]]:
        """By message id, the instructions in the `wanted` ones (else all) of a conversation's consecutive turns."""
        foci = [(at, part) for at, turn in enumerate(turns) if turn.role == "user" for part in _parts(turn.content)]
        glances = self._look(turns, foci, "glance")
        instructing = sorted({each.at for each in glances if max(map(each.instructs, each.focus)) >= _COVERED})
        stops = [*instructing, len(turns)]
        found = defaultdict(list)
        for glance in (each for each in glances if wanted is None or each.at in wanted):
            earlier, later = bisect_left(instructing, glance.at), bisect_right(instructing, glance.at)
            between = range(instructing[earlier - 1] + 1 if earlier else 0, stops[later])
            for run in _suspects(glance):
                finding = self._examine(turns, glance, run, between)
                if finding := finding and self._agreed_to(turns, glance.at, finding):
                    found[finding.place.message_id].append(finding)
        return dict(found)

    def _examine(self, turns: Sequence[Message], glance: _Look, run: list[Range], between: range) -> Finding | None:
        """What it covers is sought `between` the instructions around it, and only then beyond.

        Shown several confidences in a row at once, the network mixes up which is meant.
        """

        def within(reach: Reach, among: range | None = None) -> Finding | None:
            return _finding(turns, glance, *self._look(turns, [(glance.at, run)], reach, among))

        if not (near := within("sitting", between)):
            return None
        looks_back = near.kind in _ALIKE[0] and (near.kind == "revoke" or near.what)
        if (near.covers and not looks_back) or not (wide := within("any day")):
            return near
        if near.covers:
            return replace(near, may_cover=tuple(dict.fromkeys([*near.may_cover, *wide.covers])))
        return wide if wide.covers else replace(wide, covers=wide.may_cover[-1:], may_cover=wide.may_cover[:-1])

    def _agreed_to(self, turns: Sequence[Message], at: int, finding: Finding) -> Finding | None:
        """The network is poor at carrying an offer's kind over to a bare "yes please", so the offer is read itself."""
        if not (at and is_yes(turns[at].content)):
            return finding
        text, shift = as_instruction(turns[at - 1].content)
        said = [*turns[max(at - 2, 0) : at - 1], Message("user", text, turns[at].speaker, id=turns[at - 1].id)]
        if (
            not is_offer(turns[at - 1].content)
            or is_yes(text)
            or not (offered := self(said, [len(said) - 1]).get(said[-1].id))
        ):
            return None
        moved = offered[0].moved(lambda place: place._replace(start=place.start + shift, end=place.end + shift))
        return replace(moved, place=finding.place, covers=finding.covers, may_cover=finding.may_cover, what=())

    def _look(
        self, turns: Sequence[Message], foci: list[tuple[int, list[Range]]], reach: Reach, among: range | None = None
    ) -> list[_Look]:
        excerpts = [excerpt(turns, at, (focus[0][0], focus[-1][1]), reach, among) for at, focus in foci]
        readings = self._network.read_tokens((each.text, each.tokens(self._network.settings)) for each in excerpts)
        return [_Look(*focus, shown, reading) for focus, shown, reading in zip(foci, excerpts, readings, strict=True)]


@cache
def load_reader() -> Reader:
    """Raises ModelError if the base encoder is neither cached nor to be had."""
    return Reader()


@cache
def reader_version() -> str:
    """Stored findings name the weights that made them, so that new weights read the messages again."""
    return hashlib.sha256((SHIPPED / WEIGHTS).read_bytes()).hexdigest()[:12]


def _parts(content: str) -> list[list[Range]]:
    """A message's sentences, in runs that are short enough to be a focus."""
    parts: list[list[Range]] = []
    for start, end in sentence_ranges(content):
        if parts and size(content[parts[-1][0][0] : end]) <= LONGEST_FOCUS:
            parts[-1].append((start, end))
        else:
            parts.append([(start, end)])
    return parts


def _suspects(glance: _Look) -> list[list[Range]]:
    """Runs of sentences that seem to give one instruction."""
    runs: list[list[Range]] = []
    before = None
    for sentence in glance.focus:
        kind = int(glance.kinds([sentence]).argmax()) if glance.instructs(sentence) >= _WORTH_A_LOOK else None
        if kind is not None and kind == before:
            runs[-1].append(sentence)
        elif kind is not None:
            runs.append([sentence])
        before = kind
    return runs


def _finding(turns: Sequence[Message], glance: _Look, look: _Look) -> Finding | None:
    """The two readings count alike."""
    scores = {each: (glance.instructs(each) + look.instructs(each)) / 2 for each in look.focus}
    if not (said := [each for each, score in scores.items() if score >= _FOUND]):
        return None
    kind, share = _kind((glance.kinds(said) + look.kinds(said)) / 2)
    confidence = max(scores.values()) * share
    if confidence < _FOUND and not is_yes(turns[look.at].content):
        return None
    facts = {
        Quote(turns[turn].id, *sentence): _strongest(look.shares(turn, *sentence)[:, CLASSES.index("fact")])
        for turn in dict.fromkeys(piece.turn for piece in look.excerpt.pieces)
        for sentence in sentence_ranges(turns[turn].content)
    }
    # What may be meant in the same breath as a sure one is taken along.
    sure = {place.message_id for place, score in facts.items() if score >= _COVERED}
    likely = [place for place, score in facts.items() if score >= _MAYBE_COVERED]
    allowed, barred, what = (
        tuple(Quote(turns[turn].id, start, end) for turn, start, end in look.named(name) if start < end)
        for name in ("allowed", "barred", "what")
    )
    return Finding(
        Quote(turns[look.at].id, said[0][0], said[-1][1]),
        kind,
        round(confidence, 2),
        tuple(place for place in likely if place.message_id in sure),
        tuple(place for place in likely if place.message_id not in sure),
        allowed,
        barred,
        what,
    )


def _kind(shares: NDArray[np.float32]) -> tuple[FindingKind, float]:
    """The likeliest, and how likely it is together with those that are alike."""
    kind = KINDS[int(shares.argmax())]
    alike = next((group for group in _ALIKE if kind in group), {kind})
    return kind, float(sum(shares[KINDS.index(each)] for each in alike))


def _strongest(scores: NDArray[np.float32]) -> float:
    """The mean of the highest few: an instruction or a fact may be a small part of its sentence."""
    return float(np.sort(scores)[-_STRONGEST:].mean()) if len(scores) else 0.0
