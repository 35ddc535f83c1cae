"""One owner's sentences in order, with the instructions in them and the sentences that each one covers."""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace

from inspector.core.conversation import Conversation, Message
from inspector.core.taxonomy import Policy
from inspector.disclosure import deletions, wording
from inspector.disclosure.coverage import Instruction, cover
from inspector.disclosure.findings import Findings
from inspector.disclosure.instructions import is_worded
from inspector.disclosure.interpreting import Read, read
from inspector.disclosure.kept import Kept, KeptRule, NameHash, Places, restored
from inspector.disclosure.rules import Rule, RuleKind
from inspector.disclosure.transcript import Transcript

_NEAR, _EARLIER = 5, 50  # How many turns, and how many of its giver's rules, an instruction looks back over.
_PART = re.compile(r"(?=[A-Za-z,]*\d)[A-Za-z0-9,]{3,}[A-Za-z0-9]")


class History:
    """`findings` are the trained reader's. `corrected` holds, by message id, the rules that a reviewer put in place of
    those read from that message. `kept` are the rules whose sentence was forgotten, which know names by `hash`.

    `pointing` has, by place, the instructions that cover a sentence or have words in it.
    """

    def __init__(
        self,
        conversations: Sequence[Conversation],
        policy: Policy,
        corrected: Mapping[int, Sequence[Rule]] | None = None,
        kept: Kept | None = None,
        hash: NameHash = str,
        findings: Findings | None = None,
    ) -> None:
        self.policy, self.kept, self.hash = policy, kept or Kept(), hash
        self.corrected, self.findings = corrected or {}, findings or {}
        self.sentences = Transcript(conversations, policy)
        self.directory, turns = self.sentences.directory, self.sentences.turns
        self.on_deletion = [turn.number for turn in turns if deletions.MENTIONED.search(turn.message.content)]
        self._worded = {turn.number for turn in turns if is_worded(turn.message)}
        self._read: dict[int, list[Read]] = {}
        self._built: dict[int, tuple[list[Read], list[Instruction]]] = {}
        self._instruct()

    def updated(
        self, messages: Collection[Message], corrected: Mapping[int, Sequence[Rule]], findings: Findings
    ) -> "History":
        """The same words with these messages' new labels, and with these corrections and findings."""
        other = copy(self)
        other.sentences, other.corrected, other.findings = self.sentences.relabelled(messages), corrected, findings
        turns = self.sentences.turns
        relabelled = {self.sentences.turn_of[message.id] for message in messages}
        other._read = {
            number: rules
            for number, rules in self._read.items()
            if number not in relabelled
            and findings.get(id := turns[number].message.id) == self.findings.get(id)
            and not (
                deletions.may_ask(turns[number].message.content, findings.get(id, ()))
                and any(
                    0 <= turns[number].places.start - turns[at].places.stop <= deletions.LOOKED_BACK
                    for at in relabelled
                )
            )
        }
        # A label changes what is meant, or which values spread, only for instructions that stand near it or cover it.
        sittings = {turns[at].sitting for at in relabelled}
        stale = {each.source.turn for at in relabelled for p in turns[at].places for each in self.pointing.get(p, ())}
        stale.update(at + step for at in relabelled for step in range(_NEAR))
        other._built = {
            n: each for n, each in self._built.items() if n not in stale and turns[n].sitting not in sittings
        }
        other._instruct(self)
        return other

    def _instruct(self, before: "History | None" = None) -> None:
        """What is left in `_built` of the history `before` is used again, unless its giver's earlier rules changed."""
        sentences, places = self.sentences, Places(self.sentences)
        spent = set(sentences.places_in(self.kept.spent))
        following = defaultdict(list)
        for instruction in (self._restored(rule, places) for rule in self.kept.rules):
            following[instruction.source.turn].append(instruction)
        marked = {sentences.turn_of[id] for id in (*self.corrected, *self.findings) if id in sentences.turn_of}
        self.instructions: list[Instruction] = []
        given: defaultdict[str, list[Instruction]] = defaultdict(list)
        ruled: defaultdict[RuleKind, set[str]] = defaultdict(set)
        changed, old = set[str](), before._built if before else {}
        for turn in sorted({*self._worded, *marked, *following, *old}):
            found = list(self._rules(turn, spent, ruled)) if sentences.of(turn) else []
            speaker = sentences.turns[turn].speaker if found or turn in old else ""
            if speaker in changed or turn not in self._built or self._built[turn][0] != found:
                self._built[turn] = found, self._instructions(turn, found, given[speaker])
                if _reach(self._built[turn][1]) != _reach(old[turn][1] if turn in old else ()):
                    changed.add(speaker)
            for rank, instruction in enumerate([*self._built[turn][1], *following[turn]]):
                instruction.rank = turn, rank
                self.instructions.append(instruction)
                given[instruction.source.speaker].append(instruction)
            if turn < 0:
                del self._built[turn]
        self._point(before)

    def _instructions(self, turn: int, found: Sequence[Read], earlier: Sequence[Instruction]) -> list[Instruction]:
        message, made = self.sentences.of(turn), list[Instruction]()
        for rule, finding, proposed in found:
            if finding and finding.kind == "revoke" and not (rule.who or rule.reviewer or _permits(earlier)):
                continue  # There is nothing to take back.
            instruction = Instruction(rule, message[min(rule.sentence, len(message) - 1)], finding, proposed)
            cover(instruction, {each.rule.sentence for each in found}, self.sentences, [*earlier[-_EARLIER:], *made])
            made.append(instruction)
        return made

    def _point(self, before: "History | None") -> None:
        """Find the words of the instructions that are new, and bring `pointing` up to date."""
        old, now = set(before.instructions if before else ()), set(self.instructions)
        self._find_words(new := [each for each in self.instructions if each not in old])
        self.pointing: dict[int, set[Instruction]] = dict(before.pointing) if before else {}
        changes = defaultdict(set)
        for instruction in (*new, *old - now):
            for place in {*instruction.places, *instruction.ranges}:
                changes[place].add(instruction)
        for place, differing in changes.items():
            self.pointing[place] = self.pointing.get(place, set()) ^ differing
            for instruction in differing & now:
                instruction.turns.add(self.sentences.turn_at(place))

    def _restored(self, kept: KeptRule, places: Places) -> Instruction:
        instruction = Instruction(*restored(kept, places, self.directory, self.hash), kept=kept)
        instruction.topics.update(kept.topics)
        instruction.places.update(sentence.place for sentence, _ in places.of(kept, "covered"))
        instruction.theirs.update(sentence.place for sentence, _ in places.of(kept, "theirs"))
        for sentence, found in places.of(kept, "word"):
            instruction.ranges[sentence.place].append(found)
        return instruction

    def _rules(self, turn: int, spent: set[int], ruled: defaultdict[RuleKind, set[str]]) -> Iterator[Read]:
        """`ruled` are the words of the rules so far. What only repeats those makes no new rule."""
        message = self.sentences.of(turn)
        findings = self.findings.get(id := message[0].message.id, ())
        if id in self.corrected:
            behind = {place: each for each in findings for place in self.sentences.places_in([each.place])}
            yield from (Read(rule, behind.get(message[0].place + rule.sentence)) for rule in self.corrected[id])
            return
        if turn not in self._read:
            self._read[turn] = read(message, findings, self.sentences, spent)
        for each in self._read[turn]:
            rule = each.rule
            if rule.words and rule.extent == "named" and not (rule.who or rule.topics or rule.kind == "allow"):
                new = tuple(word for word in rule.words if word not in ruled[rule.kind])
                ruled[rule.kind].update(new)
                if not new:
                    continue
                rule = rule if rule.kind == "delete" else replace(rule, words=new)
            yield each._replace(rule=rule)

    def _find_words(self, instructions: Sequence[Instruction]) -> None:
        """Note everywhere that each instruction's values are repeated."""
        wanted: defaultdict[str, list[tuple[Instruction, bool]]] = defaultdict(list)
        for instruction in instructions:
            words, rule = instruction.words, instruction.rule
            # A permission for all comers reaches the sentences that it covers, and no others with the same words.
            spreads = rule.extent == "this" and (rule.kind != "allow" or not instruction.finding)
            for sentence in (self.sentences[place] for place in (instruction.places if spreads else ())):
                if sentence.turn <= instruction.source.turn or instruction.finding:
                    words += [value for _, value in sentence.sensitive_values() if not self.directory.named(value)]
                    words += wording.exact_values(sentence.text) if rule.kind == "delete" else []
            for word in dict.fromkeys(words):
                wanted[word.replace("-", " ")].append((instruction, False))
                for part in _parts(word) if rule.kind == "delete" else ():
                    wanted[part.replace("-", " ")].append((instruction, True))
        for word, occurrences in self.sentences.occurrences(wanted).items():
            for instruction, is_part in wanted[word]:
                for place, start, end, inside in occurrences:
                    if not (inside and (is_part or word.isdigit())):
                        instruction.ranges[place].append((start, end))


def _reach(instructions: Iterable[Instruction]) -> list[object]:
    return [(each.rule, each.places, each.topics) for each in instructions]


def _permits(instructions: Sequence[Instruction]) -> bool:
    return any(each.rule.kind in ("allow", "only") for each in reversed(instructions))


def _parts(value: str) -> set[str]:
    """Other ways in which a code or number gives itself away: its groups, and its digits without separators."""
    parts = {part for exact in wording.exact_values(value) for part in _PART.findall(exact)}
    if re.fullmatch(r"[\d ()+.-]{7,}", value):
        parts |= {re.sub(r"\D+", joint, value).strip(joint) for joint in ("", " ", ".")}
    return parts - {value}
