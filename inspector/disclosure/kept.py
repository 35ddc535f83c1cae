"""Rules that outlive the sentence that gave them, and how they find their people and sentences again."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from typing import Literal

from inspector.core.conversation import Message, Range
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.disclosure.people import Directory
from inspector.disclosure.rules import Extent, Rule, RuleKind
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.transcript import Transcript
from inspector.memory.graph import Quote

Part = Literal["covered", "theirs", "word", "name"]
"""A sentence that a rule covers, one that concerns its giver, one of its words, or the name of one of its people."""
NameHash = Callable[[str], str]


@dataclass(frozen=True)
class KeptRule:
    """A restriction without the text that gave it. It holds from the message `follows` on, or always if that is 0.

    `giver`, `who`, `matters` and `aliases` (short forms of `who`) are keyed hashes of names. `roles` are stock words
    such as "mother". Everything else is a place in a surviving message, and so goes when that text does.
    """

    id: int
    conversation: int
    follows: int
    request: int
    kind: RuleKind
    extent: Extent
    topics: tuple[str, ...]
    giver: str
    who: tuple[str, ...]
    aliases: tuple[str, ...]
    matters: tuple[str, ...]
    roles: tuple[str, ...]
    places: tuple[tuple[Part, Quote], ...]


@dataclass(frozen=True)
class Kept:
    """One memory's kept rules. No rule is read from a `spent` sentence: forgetting has changed what it would mean."""

    rules: tuple[KeptRule, ...] = ()
    spent: tuple[Quote, ...] = ()


def place_of(sentence: Sentence) -> Quote:
    return Quote(sentence.message.id, sentence.start, sentence.start + len(sentence.text))


class Places:
    """Finds sentences by their place in a message."""

    def __init__(self, sentences: Transcript) -> None:
        self._sentences = sentences

    def of_message(self, id: int) -> list[Sentence]:
        return self._sentences.of(self._sentences.turn_of.get(id, -1))

    def at(self, place: Quote) -> Iterator[tuple[Sentence, Range]]:
        """The sentences that it overlaps, each with that range of its text."""
        for sentence in self.of_message(place.message_id):
            start, end = max(place.start - sentence.start, 0), min(place.end - sentence.start, len(sentence.text))
            if start < end:
                yield sentence, (start, end)

    def of(self, kept: KeptRule, wanted: Part) -> list[tuple[Sentence, Range]]:
        return [found for part, place in kept.places if part == wanted for found in self.at(place)]

    def last_of(self, message_id: int) -> Sentence | None:
        """The last sentence of that message or, if it is in another memory now, of the nearest earlier one."""
        worded = (turn.message.id for turn in self._sentences.turns if turn.ranges and turn.message.id <= message_id)
        return next(reversed(self.of_message(message_id) or self.of_message(max(worded, default=-1))), None)


def restored(kept: KeptRule, places: Places, directory: Directory, hash: NameHash) -> tuple[Rule, Sentence]:
    """The rule with the names and words that the memory still holds, and an empty sentence that stands where it did.

    A giver who is no longer known goes by their hash, so that nobody else can be taken for them or lift their rule.
    """

    def texts(part: Part) -> list[str]:
        return [sentence.text[start:end] for sentence, (start, end) in places.of(kept, part)]

    names = {hash(name): name for name in (*texts("name"), *kept.roles, *directory.forms())}
    who = tuple(dict.fromkeys(names.get(each, MARK) for each in kept.who))
    words = tuple(dict.fromkeys(word for word in texts("word") if MARK not in word))
    giver = next((name for name in directory.people if hash(name) == kept.giver), kept.giver)
    last = places.last_of(kept.follows)
    source = Sentence(
        place=last.place + 1 if last else 0,
        turn=last.turn if last else -1,
        message=Message("user", ""),
        conversation=kept.conversation,
        siblings=1,
        start=0,
        text="",
        speaker=giver,
        present=frozenset(),
        sitting=0,
        about=frozenset(),
        named=frozenset(),
        matters=frozenset(names.get(each, each) for each in kept.matters),
        spans=(),
        topics=frozenset(),
        level=Level.PL1,
        asks=False,
    )
    return Rule(kept.kind, who, kept.topics, words, kept.extent), source
