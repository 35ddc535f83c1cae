"""One owner's sentences in order, with the instructions in them and the sentences that each one covers."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from inspector.core.conversation import Conversation, Range
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level, Policy
from inspector.core.text import Lexicon
from inspector.disclosure import deletions, wording
from inspector.disclosure.instructions import confidential_values, may_instruct, sharing
from inspector.disclosure.kept import Kept, KeptRule, NameHash, Places, restored
from inspector.disclosure.rules import Rule, RuleKind
from inspector.disclosure.sentences import Sentence, directory_of, sentences_of

_RECENT = 12
_PART = re.compile(r"(?=[A-Za-z,]*\d)[A-Za-z0-9,]{3,}[A-Za-z0-9]")
_JOINED = re.compile(r"[A-Za-z0-9][-_.:,]$|^[-_.:,][A-Za-z0-9]")


@dataclass(eq=False)
class Instruction:
    """A rule and the sentence that gave it. `places` are the sentences that it covers, `ranges` where its words are.

    If that sentence was forgotten, the rule is `kept` and `source` is empty. `theirs` are then the sentences that
    concerned its giver before the giver's name was cut.
    """

    rule: Rule
    source: Sentence
    places: set[int] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    ranges: defaultdict[int, list[Range]] = field(default_factory=lambda: defaultdict(list))
    kept: KeptRule | None = None
    theirs: set[int] = field(default_factory=set)

    @property
    def words(self) -> list[str]:
        """The rule's words, without those that were forgotten since a reviewer wrote them."""
        return [word for word in self.rule.words if MARK not in word]

    def deleted(self, sentences: Sequence[Sentence]) -> set[int]:
        """The sentences that a deletion removes whole: those it covers, and earlier ones on its giver's topics."""
        return self.places | {
            sentence.place
            for sentence in (sentences if self.topics else ())
            if self.topics & sentence.topics
            and self.source.speaker in sentence.about
            and sentence.turn <= self.source.turn + 1
        }


class History:
    """`corrected` holds, by message id, the rules that a reviewer put in place of those read from that message.

    `kept` are the rules whose sentence was forgotten, and `hash` is what they know names by.
    """

    def __init__(
        self,
        conversations: Sequence[Conversation],
        policy: Policy,
        corrected: Mapping[int, Sequence[Rule]] | None = None,
        kept: Kept | None = None,
        hash: NameHash = str,
    ) -> None:
        self.policy, self.kept, self.hash = policy, kept or Kept(), hash
        self.directory = directory_of(conversations, policy)
        self.sentences = sentences_of(conversations, self.directory, policy)
        self.instructions: list[Instruction] = []
        self._turns = {turn: list(each) for turn, each in groupby(self.sentences, lambda sentence: sentence.turn)}
        self._sittings = defaultdict(list)
        for sentence in self.sentences:
            self._sittings[sentence.sitting].append(sentence)
        self.delicate = {sentence.sitting for sentence in self.sentences if sentence.level >= Level.PL3}
        self._labelled: dict[str, None] = {}
        self._ruled: defaultdict[RuleKind, set[str]] = defaultdict(set)
        places = Places(self.sentences)
        self._spent = {sentence.place for place in self.kept.spent for sentence, _ in places.at(place)}
        following = defaultdict(list)
        for instruction in (self._restored(rule, places) for rule in self.kept.rules):
            following[instruction.source.turn].append(instruction)
        self.instructions += following[-1]
        for turn, message in self._turns.items():
            rules = (corrected or {}).get(message[0].message.id)
            rules = list(self._read(message)) if rules is None else rules
            for rule in rules:
                self.instructions.append(self._instruction(rule, message, {each.sentence for each in rules}))
            self.instructions += following[turn]
            self._note(message)
        self._find_words()

    def _restored(self, kept: KeptRule, places: Places) -> Instruction:
        instruction = Instruction(*restored(kept, places, self.directory, self.hash), kept=kept)
        instruction.topics.update(kept.topics)
        instruction.places.update(sentence.place for sentence, _ in places.of(kept, "covered"))
        instruction.theirs.update(sentence.place for sentence, _ in places.of(kept, "theirs"))
        for sentence, found in places.of(kept, "word"):
            instruction.ranges[sentence.place].append(found)
        return instruction

    def _read(self, message: Sequence[Sentence]) -> Iterator[Rule]:
        for number, sentence in enumerate(message):
            if may_instruct(sentence) and sentence.place not in self._spent:
                rules = sharing(
                    sentence, self.sentences[max(sentence.place - _RECENT, 0) : sentence.place], self.directory
                )
                deletion = deletions.deletion(sentence, self.sentences, self.directory, self._labelled)
                # What only repeats an earlier rule's words makes no new rule.
                if deletion and not (deletion.words and self._ruled["delete"].issuperset(deletion.words)):
                    rules.append(deletion)
                    self._ruled["delete"].update(deletion.words)
                values = dict.fromkeys(v for v in confidential_values(sentence) if not self.directory.named(v))
                if (new := [value for value in values if value not in self._ruled["withhold"]]) and not deletion:
                    rules.append(Rule("withhold", words=tuple(new)))
                    self._ruled["withhold"].update(new)
                yield from (replace(rule, sentence=number) for rule in rules)

    def _note(self, message: Sequence[Sentence]) -> None:
        for sentence in message:
            labelled = [span.text(sentence.text) for span in sentence.spans if span.level > Level.PL1]
            self._labelled.update(dict.fromkeys(labelled))

    def _instruction(self, rule: Rule, message: Sequence[Sentence], instructing: set[int]) -> Instruction:
        source = message[min(rule.sentence, len(message) - 1)]
        instruction = Instruction(rule, source, topics=set(rule.topics))
        if rule.extent == "this":
            others = [each for number, each in enumerate(message) if number not in instructing and _says(each)]
            instruction.places = self._pointed_at(instruction, others)
        # "Don't tell Bob" would itself tell Bob that there is something.
        if rule.kind == "withhold" and (rule.who or rule.extent == "this"):
            instruction.places.add(source.place)
        return instruction

    def _pointed_at(self, instruction: Instruction, others: Sequence[Sentence]) -> set[int]:
        """The sentences that "this" means. A restriction is read widely, and a permission narrowly."""
        rule, source = instruction.rule, instruction.source
        turns = [self._turns.get(source.turn - back, []) for back in range(1, 5)]
        near = [each for turn in turns for each in turn if each.conversation == source.conversation]
        own = [each for each in near if each.speaker == source.speaker and each.sitting == source.sitting]
        last = [each for each in own or near if each.turn == (own or near)[0].turn]
        undone = next(
            (
                old
                for old in reversed(self.instructions)
                if old.source.speaker == source.speaker
                and {old.rule.kind, rule.kind} == {"allow", "withhold"}
                and (set(old.rule.who) & set(rule.who) or not old.rule.who)
            ),
            None,
        )
        news = others or (last if own and not (undone and undone.source.turn >= last[0].turn) else [])
        if undone and (not news or (rule.kind == "withhold" and undone.rule.who)):
            instruction.topics |= undone.topics
            return undone.places | {each.place for each in news}
        if rule.kind != "withhold":
            meant = news or last
            if meant and source.message.id - meant[0].message.id > source.turn - meant[0].turn:
                return set()  # A message in between was forgotten, and may be the one that was meant.
            echo = [each for each in self._after(meant[-1].turn) if rule.kind == "delete"] if meant else []
            return {each.place for each in [*meant, *echo]}
        if source.message.audience and not source.present.intersection(rule.who):
            return {each.place for each in self._sittings[source.sitting]}
        replies = [each for each in [*near, *self._after(source.turn)] if each.message.role != "user"]
        return {each.place for each in [*self._turns[source.turn], *(own or ([] if others else last)), *replies]}

    def _after(self, turn: int) -> list[Sentence]:
        """The assistant's reply to a message, which tends to repeat it."""
        return [each for each in self._turns.get(turn + 1, []) if each.message.role != "user"]

    def _find_words(self) -> None:
        """Note everywhere that each instruction's values are repeated, with or without hyphens."""
        wanted: defaultdict[str, list[tuple[Instruction, bool]]] = defaultdict(list)
        for instruction in self.instructions:
            words = instruction.words
            for sentence in (
                self.sentences[place] for place in instruction.places if instruction.rule.extent == "this"
            ):
                if sentence.turn <= instruction.source.turn:
                    words += [value for _, value in sentence.sensitive_values() if not self.directory.named(value)]
                    words += wording.exact_values(sentence.text) if instruction.rule.kind == "delete" else []
            for word in dict.fromkeys(words):
                wanted[word.replace("-", " ")].append((instruction, False))
                for part in _parts(word) if instruction.rule.kind == "delete" else ():
                    wanted[part.replace("-", " ")].append((instruction, True))
        lexicon: Lexicon[str] = Lexicon()
        for word in wanted:
            lexicon.add(word, word)
        for sentence in self.sentences:
            text = sentence.text
            for start, end, word in lexicon.find(text.replace("-", " ")):
                inside = _JOINED.search(text[max(start - 2, 0) : start]) or _JOINED.search(text[end : end + 2])
                for instruction, is_part in wanted[word]:
                    if not (inside and (is_part or word.isdigit())):
                        instruction.ranges[sentence.place].append((start, end))


def _says(sentence: Sentence) -> bool:
    """Whether a sentence is more than "Thanks." or "I changed my mind."."""
    return sentence.level > Level.PL1 or not wording.ASIDE.fullmatch(sentence.text)


def _parts(value: str) -> set[str]:
    """Other ways in which a code or number gives itself away: its groups, and its digits without separators."""
    parts = {part for exact in wording.exact_values(value) for part in _PART.findall(exact)}
    if re.fullmatch(r"[\d ()+.-]{7,}", value):
        parts |= {re.sub(r"\D+", joint, value).strip(joint) for joint in ("", " ", ".")}
    return parts - {value}
