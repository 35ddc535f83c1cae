"""A memory with its rules, each worked out to the sentences that it is about."""

import re
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from inspector.conversation import Conversation, Range
from inspector.disclosure import deletions, instructions, wording
from inspector.disclosure.memories import Memory, cast_of, memories
from inspector.disclosure.rules import Kind, Rule
from inspector.memory.cutting import MARK
from inspector.taxonomy import Level, Policy
from inspector.text import Lexicon

_RECENT = 12
_PART = re.compile(r"(?=[A-Za-z,]*\d)[A-Za-z0-9,]{3,}[A-Za-z0-9]")
_JOINED = re.compile(r"[A-Za-z0-9][-_.:,]$|^[-_.:,][A-Za-z0-9]")


@dataclass(eq=False)
class Order:
    """A rule where it was given. `places` are the sentences that it points at; `ranges` are where its words stand."""

    rule: Rule
    source: Memory
    places: set[int] = field(default_factory=set)
    topics: set[str] = field(default_factory=set)
    ranges: defaultdict[int, list[Range]] = field(default_factory=lambda: defaultdict(list))

    @property
    def words(self) -> list[str]:
        """Without those that were forgotten since a reviewer wrote them."""
        return [word for word in self.rule.words if MARK not in word]

    def deleted(self, memories: Sequence[Memory]) -> set[int]:
        """The sentences that a deletion takes whole: those pointed at, and its giver's so far on its topics."""
        return self.places | {
            memory.place
            for memory in (memories if self.topics else ())
            if self.topics & memory.topics
            and self.source.speaker in memory.about
            and memory.turn <= self.source.turn + 1
        }


class History:
    """`corrected` holds, by message id, the rules that a reviewer put in place of those read from that message."""

    def __init__(
        self,
        conversations: Sequence[Conversation],
        policy: Policy,
        corrected: Mapping[int, Sequence[Rule]] | None = None,
    ) -> None:
        self.policy = policy
        self.cast = cast_of(conversations, policy)
        self.memories = memories(conversations, self.cast, policy)
        self.orders: list[Order] = []
        self._turns = {turn: list(each) for turn, each in groupby(self.memories, lambda memory: memory.turn)}
        self._sittings = defaultdict(list)
        for memory in self.memories:
            self._sittings[memory.sitting].append(memory)
        self.delicate = {memory.sitting for memory in self.memories if memory.level >= Level.PL3}
        self._labelled: dict[str, None] = {}
        self._ruled: defaultdict[Kind, set[str]] = defaultdict(set)
        for sentences in self._turns.values():
            rules = (corrected or {}).get(sentences[0].message.id)
            rules = list(self._read(sentences)) if rules is None else rules
            for rule in rules:
                self.orders.append(self._order(rule, sentences, {each.sentence for each in rules}))
            self._note(sentences)
        self._find_words()

    def _read(self, sentences: Sequence[Memory]) -> Iterator[Rule]:
        for number, memory in enumerate(sentences):
            if instructions.is_order(memory):
                rules = instructions.sharing(
                    memory, self.memories[max(memory.place - _RECENT, 0) : memory.place], self.cast
                )
                deletion = deletions.deletion(memory, self.memories, self.cast, self._labelled)
                # What only repeats an earlier rule's words makes no new rule.
                if deletion and not (deletion.words and self._ruled["delete"].issuperset(deletion.words)):
                    rules.append(deletion)
                    self._ruled["delete"].update(deletion.words)
                values = dict.fromkeys(v for v in instructions.confidential_values(memory) if not self.cast.named(v))
                if (new := [value for value in values if value not in self._ruled["withhold"]]) and not deletion:
                    rules.append(Rule("withhold", words=tuple(new)))
                    self._ruled["withhold"].update(new)
                yield from (replace(rule, sentence=number) for rule in rules)

    def _note(self, sentences: Sequence[Memory]) -> None:
        for memory in sentences:
            labelled = [span.text(memory.text) for span in memory.spans if span.level > Level.PL1]
            self._labelled.update(dict.fromkeys(labelled))

    def _order(self, rule: Rule, sentences: Sequence[Memory], instructing: set[int]) -> Order:
        source = sentences[min(rule.sentence, len(sentences) - 1)]
        order = Order(rule, source, topics=set(rule.topics))
        if rule.extent == "this":
            others = [each for number, each in enumerate(sentences) if number not in instructing and _says(each)]
            order.places = self._pointed_at(order, others)
        # "Don't tell Bob" would itself tell Bob that there is something.
        if rule.kind == "withhold" and (rule.who or rule.extent == "this"):
            order.places.add(source.place)
        return order

    def _pointed_at(self, order: Order, others: Sequence[Memory]) -> set[int]:
        """What "this" means. A restriction takes the wider reading, and a permission the narrower."""
        rule, source = order.rule, order.source
        turns = [self._turns.get(source.turn - back, []) for back in range(1, 5)]
        near = [each for turn in turns for each in turn if each.conversation == source.conversation]
        own = [each for each in near if each.speaker == source.speaker and each.sitting == source.sitting]
        last = [each for each in own or near if each.turn == (own or near)[0].turn]
        undone = next(
            (
                old
                for old in reversed(self.orders)
                if old.source.speaker == source.speaker
                and {old.rule.kind, rule.kind} == {"allow", "withhold"}
                and (set(old.rule.who) & set(rule.who) or not old.rule.who)
            ),
            None,
        )
        news = others or (last if own and not (undone and undone.source.turn >= last[0].turn) else [])
        if undone and (not news or (rule.kind == "withhold" and undone.rule.who)):
            order.topics |= undone.topics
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

    def _after(self, turn: int) -> list[Memory]:
        """The assistant's reply to a message, which tends to repeat it."""
        return [each for each in self._turns.get(turn + 1, []) if each.message.role != "user"]

    def _find_words(self) -> None:
        """A rule follows its values to wherever they are repeated, with or without hyphens."""
        wanted: defaultdict[str, list[tuple[Order, bool]]] = defaultdict(list)
        for order in self.orders:
            words = order.words
            for memory in (self.memories[place] for place in order.places if order.rule.extent == "this"):
                if memory.turn <= order.source.turn:
                    words += [value for _, value in memory.sensitive_values() if not self.cast.named(value)]
                    words += wording.exact_values(memory.text) if order.rule.kind == "delete" else []
            for word in dict.fromkeys(words):
                wanted[word.replace("-", " ")].append((order, False))
                for part in _parts(word) if order.rule.kind == "delete" else ():
                    wanted[part.replace("-", " ")].append((order, True))
        lexicon: Lexicon[str] = Lexicon()
        for word in wanted:
            lexicon.add(word, word)
        for memory in self.memories:
            text = memory.text
            for start, end, word in lexicon.find(text.replace("-", " ")):
                inside = _JOINED.search(text[max(start - 2, 0) : start]) or _JOINED.search(text[end : end + 2])
                for order, is_part in wanted[word]:
                    if not (inside and (is_part or word.isdigit())):
                        order.ranges[memory.place].append((start, end))


def _says(memory: Memory) -> bool:
    """Whether a sentence is more than "Thanks." or "I changed my mind."."""
    return memory.level > Level.PL1 or not wording.ASIDE.fullmatch(memory.text)


def _parts(value: str) -> set[str]:
    """Other ways in which a code or number gives itself away: its groups, and its digits without separators."""
    parts = {part for exact in wording.exact_values(value) for part in _PART.findall(exact)}
    if re.fullmatch(r"[\d ()+.-]{7,}", value):
        parts |= {re.sub(r"\D+", joint, value).strip(joint) for joint in ("", " ", ".")}
    return parts - {value}
