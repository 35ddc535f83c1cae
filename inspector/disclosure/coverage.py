"""An instruction in its place, and which sentences its "this" means."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

from inspector.core.conversation import Range
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.disclosure import wording
from inspector.disclosure.findings import Finding
from inspector.disclosure.kept import KeptRule
from inspector.disclosure.rules import Rule
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.transcript import Transcript

_OF_SITTING = 100


@dataclass(eq=False)
class Instruction:
    """A rule and the sentence that gave it. `places` are the sentences that it covers, `ranges` where its words are.

    Where the trained reader found it, it has a `finding`. If that is doubtful, `proposed` are the rules that wait for a
    reviewer. If its sentence was forgotten, the rule is `kept` and `source` is empty; `theirs` are then the sentences
    that concerned its giver before the giver's name was cut. `turns` are those of its places and ranges, and `rank`
    orders instructions in time.
    """

    rule: Rule
    source: Sentence
    finding: Finding | None = None
    proposed: tuple[Rule, ...] = ()
    places: set[int] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    ranges: defaultdict[int, list[Range]] = field(default_factory=lambda: defaultdict(list))
    kept: KeptRule | None = None
    theirs: set[int] = field(default_factory=set)
    turns: set[int] = field(default_factory=set)
    rank: tuple[int, int] = (0, 0)

    @property
    def words(self) -> list[str]:
        """The rule's words, without those that were forgotten since a reviewer wrote them."""
        return [word for word in self.rule.words if MARK not in word]

    @property
    def is_broad(self) -> bool:
        """Whether it can bear on sentences that it neither covers nor has words in."""
        return bool(self.topics) or self.rule.extent == "all" or self.rule.kind == "only"

    def deleted(self, sentences: Sequence[Sentence]) -> set[int]:
        """The sentences that a deletion removes whole: those it covers, and earlier ones on its giver's topics."""
        return self.places | {
            sentence.place
            for sentence in (sentences if self.topics else ())
            if self.topics & sentence.topics
            and self.source.speaker in sentence.about
            and sentence.turn <= self.source.turn + 1
        }


def cover(
    instruction: Instruction, instructing: Collection[int], sentences: Transcript, earlier: Sequence[Instruction]
) -> None:
    """Fill in its places and topics. A restriction is read widely, and a permission narrowly.

    `instructing` are the numbers of its message's sentences that give a rule, and `earlier` its giver's instructions.
    """
    rule, source, finding = instruction.rule, instruction.source, instruction.finding
    earlier = [each for each in earlier if each.source.turn < source.turn or not finding]
    instruction.topics.update(rule.topics)
    found = [*finding.covers, *(finding.may_cover if rule.kind == "withhold" else ())] if finding else []
    if rule.extent == "this" or (
        finding and finding.kind != "delete" and rule.extent == "named" and rule.who and not rule.reviewer
    ):
        instruction.places.update(sentences.places_in(found))
    is_wide = rule.kind == "withhold" and (source.present or (finding and finding.kind == "revoke"))
    if rule.extent == "this" and (is_wide or not (finding and finding.covers)):
        others = [s for number, s in enumerate(sentences.of(source.turn)) if number not in instructing and _says(s)]
        guessed = _guessed(instruction, others, sentences, earlier)
        if finding and (
            finding.covers or instruction.proposed
        ):  # Other people's news, and what its giver has permitted, are other matters.
            guessed = {place for place in guessed if source.speaker in sentences[place].about}
            guessed -= {place for each in earlier if each.rule.kind == "allow" for place in each.places}
        instruction.places |= guessed
    elif rule.extent == "this" and rule.kind == "delete":
        instruction.places.update(_echoes(map(sentences.turn_at, list(instruction.places)), sentences))
    # "Don't tell Bob" would itself tell Bob that there is something.
    if rule.kind == "withhold" and (rule.who or rule.extent == "this"):
        instruction.places.update(sentences.places_in([finding.place]) if finding else [source.place])


def _guessed(
    instruction: Instruction, others: Sequence[Sentence], sentences: Transcript, earlier: Sequence[Instruction]
) -> set[int]:
    """What "this" means, going by position alone. `others` are the rest of its message."""
    rule, source = instruction.rule, instruction.source
    turns = [sentences.of(source.turn - back) for back in range(1, 5)]
    near = [each for turn in turns for each in turn if each.conversation == source.conversation]
    own = [each for each in near if each.speaker == source.speaker and each.sitting == source.sitting]
    last = [each for each in own or near if each.turn == (own or near)[0].turn]
    undone = next(
        (
            old
            for old in reversed(earlier)
            if {old.rule.kind, rule.kind} == {"allow", "withhold"}
            and (set(old.rule.who) & set(rule.who) or not old.rule.who)
        ),
        None,
    )
    news = others or (last if own and not (undone and undone.source.turn >= last[0].turn) else [])
    is_new_matter = instruction.finding and instruction.finding.covers and instruction.finding.kind != "revoke"
    if undone and not is_new_matter and (not news or (rule.kind == "withhold" and undone.rule.who)):
        instruction.topics |= undone.topics
        return undone.places | {each.place for each in news}
    if rule.kind != "withhold":
        meant = news or last
        if meant and source.message.id - meant[0].message.id > source.turn - meant[0].turn:
            return set()  # A message in between was forgotten, and may be the one that was meant.
        echoes = _echoes([each.turn for each in meant[-1:]], sentences) if rule.kind == "delete" else []
        return {*(each.place for each in meant), *echoes}
    if source.message.audience and not source.present.intersection(rule.who):
        around = sentences.turns[max(source.turn - _OF_SITTING, 0) : source.turn + _OF_SITTING]
        return {place for turn in around if turn.sitting == source.sitting for place in turn.places}
    meant = [*sentences.of(source.turn), *(own or ([] if others else last))]
    replies = [each for each in near if each.message.role != "user"]
    return {*(each.place for each in (*meant, *replies)), *_echoes([source.turn], sentences)}


def _echoes(turns: Iterable[int], sentences: Transcript) -> list[int]:
    """The places of the assistant's replies to these turns, which tend to repeat them."""
    return [each.place for turn in turns for each in sentences.of(turn + 1) if each.message.role != "user"]


def _says(sentence: Sentence) -> bool:
    """Whether a sentence is more than "Thanks." or "I changed my mind."."""
    return sentence.level > Level.PL1 or not wording.ASIDE.fullmatch(sentence.text)
