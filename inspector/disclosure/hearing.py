"""All that one person may hear from one assistant at one time. It is settled before any question is read."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from inspector.disclosure.coverage import Instruction
from inspector.disclosure.history import History
from inspector.disclosure.people import Person
from inspector.disclosure.visibility import Decision, Judge


@dataclass(frozen=True)
class Visible:
    """The ids of the messages of which anything may be heard, in order of time.

    `parts` has the text of those that are heard only in part, and `of` gives what is heard of a message.
    """

    ids: Sequence[int]
    parts: Mapping[int, str]
    of: Callable[[int], Sequence[Decision]]


class Hearing:
    """Iterating gives a decision on every sentence up to the turn `until`."""

    def __init__(self, history: History, asker: Person, assistant: str = "", until: int | None = None) -> None:
        self._sentences, self._asker, self._assistant = history.sentences, asker.name, assistant
        self._until = len(self._sentences.turns) - 1 if until is None else until
        self.on = Judge(history, asker, assistant, self._until)

    def __iter__(self) -> Iterator[Decision]:
        return (decision for turn in range(self._until + 1) for decision in self.of(turn))

    def __len__(self) -> int:
        return self._sentences.turns[self._until].places.stop if self._until >= 0 else 0

    def of(self, turn: int) -> list[Decision]:
        return list(map(self.on, self._sentences.of(turn)))

    @cached_property
    def visible(self) -> Visible:
        whole, parts = self._settled
        ids = self._ids(sorted([*whole, *parts]))
        texts = dict(zip(self._ids(parts), map(_text, parts.values()), strict=True))
        return Visible(ids, texts, lambda id: [each for each in self.of(self._sentences.turn_of[id]) if each.shown])

    @cached_property
    def hidden(self) -> Visible:
        """For the reviewer alone: the sentences that are not heard whole, as if they were."""
        whole, turns = set(self._settled[0]), self._sentences.turns
        ids = self._ids(number for number in range(self._until + 1) if number not in whole and turns[number].ranges)

        def of(id: int) -> list[Decision]:
            held = (each for each in self.of(self._sentences.turn_of[id]) if not each.whole)
            return [replace(each, shown=((0, len(each.sentence.text)),)) for each in held]

        return Visible(ids, {}, of)

    @property
    def held_back(self) -> int:
        """How many sentences are not heard whole."""
        whole, parts = self._settled
        heard = sum(len(self._sentences.turns[number].ranges) for number in whole)
        return len(self) - heard - sum(each.whole for part in parts.values() for each in part)

    def _ids(self, turns: Iterable[int]) -> list[int]:
        every = self._sentences.turns
        return [every[number].message.id for number in turns]

    @cached_property
    def _settled(self) -> tuple[list[int], dict[int, list[Decision]]]:
        """The turns that are heard whole, and what is heard of others. Most follow from who was present alone."""
        judge, turn_at = self.on, self._sentences.turn_at
        deleted = set(map(turn_at, judge.deleted))
        barred, permitted = set(deleted), set[int]()
        for each in judge.binding:
            if each.rule.who or each.rule.kind == "allow":
                (barred if each.rule.kind == "withhold" else permitted).update(each.turns)
        for each in judge.broad:
            for topic in each.topics if each.rule.who or each.rule.kind == "allow" else ():
                (barred if each.rule.kind == "withhold" else permitted).update(self._sentences.on(topic))
        whole, parts = list[int](), dict[int, list[Decision]]()
        for (present, speaker), turns in self._sentences.groups.items():
            turns = turns if turns[-1] <= self._until else [number for number in turns if number <= self._until]
            if self._assistant and present and self._assistant not in present:
                continue
            if speaker == self._asker or (self._asker in present and not self._may_restrict):
                open_ = (deleted if speaker == self._asker else barred).intersection(turns)
                whole += [number for number in turns if number not in open_] if open_ else turns
            elif present and self._asker not in present and not self._may_permit(present):
                open_ = permitted.intersection(turns)
            else:
                open_ = set(turns)
            for number in open_:
                heard = [each for each in self.of(number) if each.shown]
                if _is_whole(heard):
                    whole.append(number)
                elif heard:
                    parts[number] = heard
        return whole, parts

    @cached_property
    def _may_restrict(self) -> bool:
        """Whether a sentence that they heard may be kept from them though no instruction points to it."""
        rules = (each.rule for each in self.on.broad if _is_sweeping(each))
        return bool(self.on.defaults.never) or any(r.kind == "only" or (r.kind == "withhold" and r.who) for r in rules)

    def _may_permit(self, present: frozenset[str]) -> bool:
        """Whether they may hear something that was said among these people though no instruction points to it."""
        givers = (each.source.speaker for each in self.on.broad if each.rule.kind != "withhold" and _is_sweeping(each))
        return self.on.defaults.has_standing or not present.isdisjoint(givers)


def _is_sweeping(instruction: Instruction) -> bool:
    """Whether it can bear on sentences that have none of its topics."""
    return instruction.rule.extent == "all" or instruction.rule.kind == "only" or "other" in instruction.topics


def _is_whole(heard: Sequence[Decision]) -> bool:
    return bool(heard) and sum(each.whole for each in heard) == heard[0].sentence.siblings


def _text(heard: Iterable[Decision]) -> str:
    return " ".join(each.text for each in heard)
