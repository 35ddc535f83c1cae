"""What becomes of a memory's instructions when messages are deleted and cut."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property

from inspector.core.conversation import Range
from inspector.core.cutting import MARK, Cut, occurrences
from inspector.disclosure import deletions
from inspector.disclosure.coverage import Instruction
from inspector.disclosure.findings import Finding
from inspector.disclosure.history import History
from inspector.disclosure.instructions import is_role
from inspector.disclosure.kept import KeptRule, Part, Places, place_of
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.visibility import concerns, is_for
from inspector.memory.graph import Quote


@dataclass(frozen=True)
class Change:
    """The messages that are deleted, and the text and the cuts of those that are cut."""

    deleted: Collection[int]
    texts: Mapping[int, str]
    cuts: Mapping[int, Collection[Range]]

    def touches(self, place: Quote) -> bool:
        cuts = self.cuts.get(place.message_id, ())
        return place.message_id in self.deleted or any(start < place.end and place.start < end for start, end in cuts)

    def takes(self, place: Quote) -> bool:
        """Whether nothing but a closing mark is left of it."""
        cuts = self.cuts.get(place.message_id, ())
        return place.message_id in self.deleted or any(
            start <= place.start and place.end - 1 <= end for start, end in cuts
        )

    def moved(self, places: Iterable[Quote]) -> Iterator[Quote]:
        """Where those in surviving messages now stand, taking in the marks of their cuts."""
        for id, start, end in places:
            if id in self.deleted:
                continue
            if cuts := self.cuts.get(id):
                text = self.texts[id]
                head = Cut(text[:end], [(a, min(b, end)) for a, b in cuts if a < end]).text
                tail = Cut(text[start:], [(max(a - start, 0), b - start) for a, b in cuts if b > start]).text
                start, end = len(Cut(text, cuts).text) - len(tail), len(head)
            yield Quote(id, start, end)

    def findings(self, findings: Iterable[Finding]) -> Iterator[Finding]:
        """Those whose own words survive. Places in deleted messages stay, so that none moves on to another message."""
        surviving = (each for each in findings if not self.touches(each.place))
        return (each.moved(lambda place: next(self.moved([place]), place)) for each in surviving)


def still_hides(instruction: Instruction, history: History, change: Change) -> bool:
    """Whether it is a restriction with anything left to hide, now or in later messages."""
    rule = instruction.rule
    if rule.kind == "allow":
        return False
    if rule.kind == "only" or (rule.kind == "withhold" and (instruction.topics or rule.extent == "all")):
        return True
    hidden = [history.sentences[place] for place in (*_covered(instruction, history), *instruction.ranges)]
    if rule.kind == "delete":
        talk = (sentence for turn in history.on_deletion for sentence in history.sentences.of(turn))
        hidden += [s for s in talk if s.place >= instruction.source.place and deletions.MENTIONED.search(s.text)]
    return any(sentence.message.id not in change.deleted for sentence in hidden)


def _covered(instruction: Instruction, history: History) -> set[int]:
    """The sentences that it hides whole."""
    if instruction.rule.kind != "delete":
        return instruction.places
    own = set() if instruction.kept else {instruction.source.place} - instruction.ranges.keys()
    return instruction.deleted(history.sentences) | own


def _bound(instruction: Instruction, history: History) -> list[str]:
    """The people of the memory whom it names, be it by a role or as somebody's relative."""
    people = history.directory.people.values() if instruction.rule.who else ()
    return [person.name for person in people if is_for(instruction, person, history)]


class Comparison:
    """One memory before and after a change."""

    def __init__(self, before: History, after: History, change: Change) -> None:
        self._before, self._after, self._change = before, after, change
        self._places = Places(after.sentences)

    def keep(self, instruction: Instruction, request: int) -> KeptRule:
        """An instruction of the memory before, as it can be stored."""
        before, hash, rule, source = self._before, self._before.hash, instruction.rule, instruction.source
        old, bound = instruction.kept, _bound(instruction, before)
        named = [*rule.who, *bound, *(new for name in bound for new in self._renamed.get(name, ()))]
        aliases = [form for name in named for form in before.directory.forms(name)]
        roles = [who for who in rule.who if is_role(who, before.policy)]
        outsiders = [who for who in rule.who if who not in (*roles, MARK) and not self._after.directory.called(who)]
        parts: dict[Part, Iterable[Quote]] = {
            "covered": self._moved(_covered(instruction, before)),
            "theirs": self._moved(self._theirs(instruction)),
            "word": self._change.moved(self._words(instruction)),
            "name": (
                Quote(sentence.message.id, sentence.start + start, sentence.start + end)
                for who in outsiders
                for sentence in self._after.sentences
                if who.casefold() in sentence.text.casefold()
                for start, end in occurrences([who], sentence.text)
            ),
        }
        earlier = (each.message.id for each in reversed(before.sentences.turns[: source.turn + 1]))
        return KeptRule(
            id=old.id if old else 0,
            conversation=source.conversation,
            follows=next((id for id in earlier if self._places.of_message(id)), 0),
            request=old.request if old else request,
            kind=rule.kind,
            extent=rule.extent,
            topics=tuple(sorted(instruction.topics)),
            giver=old.giver if old else hash(source.speaker),
            who=tuple(dict.fromkeys([*(old.who if old else ()), *map(hash, named)])),
            aliases=tuple(sorted({*(old.aliases if old else ()), *map(hash, aliases)})),
            matters=old.matters if old else tuple(sorted(map(hash, source.matters))),
            roles=tuple(roles),
            places=tuple((part, place) for part, places in parts.items() for place in sorted(set(places))),
        )

    def _moved(self, places: Iterable[int]) -> Iterator[Quote]:
        return self._change.moved(place_of(self._before.sentences[place]) for place in places)

    def _theirs(self, instruction: Instruction) -> list[int]:
        """The sentences that concern a giver who is no longer known by that name."""
        if instruction.source.speaker in self._after.directory.people:
            return sorted(instruction.theirs)
        return [sentence.place for sentence in self._before.sentences if concerns(instruction, sentence)]

    def _words(self, instruction: Instruction) -> Iterator[Quote]:
        """Where its words stand, without the parts of a longer one."""
        for place, ranges in instruction.ranges.items():
            sentence = self._before.sentences[place]
            for start, end in ranges:
                if not any(a <= start and end <= b and b - a > end - start for a, b in ranges):
                    yield Quote(sentence.message.id, sentence.start + start, sentence.start + end)

    @cached_property
    def _renamed(self) -> dict[str, set[str]]:
        """For each name that was cut, the names that took its place among those present."""
        renamed: defaultdict[str, set[str]] = defaultdict(set)
        after = self._after.sentences
        for turn in self._before.sentences.turns:
            now = after.turns[after.turn_of[turn.message.id]] if turn.message.id in after.turn_of else turn
            for name in turn.present - now.present:
                renamed[name] |= now.present - turn.present
        return renamed

    def misread(self, lost: Collection[int]) -> tuple[set[int], list[Sentence]]:
        """The sentences that now hide less or permit more than they did: their places before, and as they are now.

        Those at the `lost` places are known to have changed.
        """
        reached: defaultdict[int, list[tuple[Instruction, set[object]]]] = defaultdict(list)
        for each in self._after.instructions:
            if not each.kept:
                reached[each.source.place].append((each, self._reach(each, self._after)))
        places, matched = set(), set()
        for old in self._before.instructions:
            if old.kept or old.source.place in lost:
                continue
            was, kind = self._reach(old, self._before), old.rule.kind
            alike = {
                new
                for place in self._now([old.source.place])
                for new, reach in reached[place]
                if new.rule.kind == kind
                and (kind == "allow" or reach >= was)
                and (kind in ("withhold", "delete") or reach <= was)
            }
            matched |= alike
            if not alike and kind != "allow":
                places.add(old.source.place)
        new = (each for found in reached.values() for each, _ in found if each not in matched)
        wider = {each.source.place for each in new if each.rule.kind in ("allow", "only")}
        read = {each.source.place for each in self._before.instructions if not each.kept}
        places |= {place for place in read if wider & self._now([place])}
        return places - set(lost), [self._after.sentences[place] for place in sorted(wider)]

    def _now(self, places: Iterable[int]) -> set[int]:
        return {sentence.place for place in self._moved(places) for sentence, _ in self._places.at(place)}

    def _reach(self, instruction: Instruction, history: History) -> set[object]:
        """Whom and what it is about, as far as both memories have them."""
        rule, now = instruction.rule, self._now if history is self._before else set
        known = self._before.directory.people.keys() & self._after.directory.people.keys()
        return {
            rule.extent,
            *(("who", who) for who in rule.who or [""]),
            *(("bound", name) for name in known.intersection(_bound(instruction, history))),
            *(("topic", topic) for topic in instruction.topics),
            *(("covered", place) for place in now(_covered(instruction, history))),
            *(("word", place) for place in now(instruction.ranges)),
        }
