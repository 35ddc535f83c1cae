"""All of a memory's sentences. Each is worked out when it is first needed, as a question looks at very few."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from copy import copy
from functools import cached_property
from itertools import accumulate, chain
from typing import NamedTuple, overload

from inspector.core.conversation import Conversation, Message
from inspector.core.taxonomy import Policy
from inspector.core.text import Lexicon, finder, fold
from inspector.disclosure.sentences import Sentence, directory_of, sentences_of
from inspector.disclosure.turns import Turn, turns_of
from inspector.memory.graph import Quote

_BLOCK, _LEAD_IN = 16, 3
_JOINED = re.compile(r"[A-Za-z0-9][-_.:,]$|^[-_.:,][A-Za-z0-9]")


class Occurrence(NamedTuple):
    """A range of the sentence at `place`. It is `inside` where it is only a part of a longer code or number."""

    place: int
    start: int
    end: int
    inside: bool


class Transcript(Sequence[Sentence]):
    """The sentences by their place. `groups` holds the turns by who was present and who spoke."""

    def __init__(self, conversations: Sequence[Conversation], policy: Policy) -> None:
        self.directory, self._policy = directory_of(conversations, policy), policy
        self.turns = turns_of(conversations)
        self.turn_of = {turn.message.id: turn.number for turn in self.turns}
        self.groups: defaultdict[tuple[frozenset[str], str], list[int]] = defaultdict(list)
        for turn in self.turns:
            if turn.ranges:
                self.groups[turn.present, turn.speaker].append(turn.number)
        self._ends = [turn.places.stop for turn in self.turns]
        self._blocks: dict[int, list[Sentence]] = {}
        self._words = _Words(self.turns)
        self._by_topic: dict[str, set[int]] | None = None

    def relabelled(self, messages: Iterable[Message]) -> "Transcript":
        """The same words, with these messages' new labels."""
        other = copy(self)
        other.turns, other._blocks = list(self.turns), dict(self._blocks)
        for message in messages:
            number = self.turn_of[message.id]
            other.turns[number] = self.turns[number]._replace(message=message)
            other._blocks.pop(number // _BLOCK, None)
            if other._by_topic is not None:
                topics = {topic for sentence in other.of(number) for topic in sentence.topics}
                other._by_topic = other._by_topic | {each: other.on(each) | {number} for each in topics}
        return other

    def __len__(self) -> int:
        return self._ends[-1] if self._ends else 0

    def __iter__(self) -> Iterator[Sentence]:
        return chain.from_iterable(map(self._block, range(-(-len(self.turns) // _BLOCK))))

    @overload
    def __getitem__(self, place: int) -> Sentence: ...
    @overload
    def __getitem__(self, place: slice) -> list[Sentence]: ...
    def __getitem__(self, place: int | slice) -> Sentence | list[Sentence]:
        if isinstance(place, slice):
            return [self[each] for each in range(len(self))[place]]
        place = range(len(self))[place]
        block = self._block(self.turn_at(place) // _BLOCK)
        return block[place - block[0].place]

    def turn_at(self, place: int) -> int:
        return bisect_right(self._ends, place)

    def of(self, turn: int) -> list[Sentence]:
        """A turn's sentences; none if there is no such turn."""
        if not (0 <= turn < len(self.turns) and (places := self.turns[turn].places)):
            return []
        block = self._block(turn // _BLOCK)
        return block[places.start - block[0].place : places.stop - block[0].place]

    def on(self, topic: str) -> set[int]:
        """The turns with a sentence on that topic, and any that had one before a label was removed."""
        if self._by_topic is None:
            found = defaultdict(set)
            for sentence in self:
                for each in sentence.topics:
                    found[each].add(sentence.turn)
            self._by_topic = found
        return self._by_topic.get(topic, set())

    def places_in(self, quotes: Iterable[Quote]) -> list[int]:
        """Of the sentences that these ranges overlap."""
        return [
            place
            for quote in quotes
            if (turn := self._turn_with(quote))
            for place, (start, end) in zip(turn.places, turn.ranges, strict=True)
            if start < quote.end and quote.start < end
        ]

    def text_of(self, quote: Quote) -> str:
        """Empty if its message is gone."""
        return turn.message.content[quote.start : quote.end] if (turn := self._turn_with(quote)) else ""

    def occurrences(self, words: Iterable[str]) -> dict[str, list[Occurrence]]:
        """Where each of the words stands, with or without hyphens."""
        return self._words.find(words)

    def _turn_with(self, quote: Quote) -> Turn | None:
        return self.turns[self.turn_of[quote.message_id]] if quote.message_id in self.turn_of else None

    def _block(self, number: int) -> list[Sentence]:
        if number not in self._blocks:
            first = number * _BLOCK
            found = sentences_of(self.turns[max(first - _LEAD_IN, 0) : first + _BLOCK], self.directory, self._policy)
            self._blocks[number] = [each for each in found if each.turn >= first]
        return self._blocks[number]


class _Words:
    """A search of all turns that remembers its results, which no label changes."""

    def __init__(self, turns: Sequence[Turn]) -> None:
        self._turns = turns
        self._known: dict[str, list[Occurrence]] = {}

    @cached_property
    def _packed(self) -> tuple[str, list[int]]:
        texts = [fold(turn.message.content).replace("-", "") for turn in self._turns]
        return "".join(texts), list(accumulate(map(len, texts)))

    def find(self, words: Iterable[str]) -> dict[str, list[Occurrence]]:
        words = list(words)
        if new := {word: list[Occurrence]() for word in words if word not in self._known}:
            lexicon: Lexicon[str] = Lexicon()
            for word in new:
                lexicon.add(word, word)
            packed, ends = self._packed
            likely = finder((fold(word).replace("-", "") for word in new), words=False)(packed)
            for turn in (self._turns[number] for number in sorted({bisect_right(ends, start) for start, _ in likely})):
                for place, (first, last) in zip(turn.places, turn.ranges, strict=True):
                    text = turn.message.content[first:last]
                    for start, end, word in lexicon.find(text.replace("-", " ")):
                        inside = _JOINED.search(text[max(start - 2, 0) : start]) or _JOINED.search(text[end : end + 2])
                        new[word].append(Occurrence(place, start, end, bool(inside)))
            self._known.update(new)
        return {word: self._known[word] for word in words}
