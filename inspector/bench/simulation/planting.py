"""Planting facts, confidences and events in a world's meetings, and the questions that they answer."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import cycle
from random import Random
from typing import Any, NamedTuple

import networkx as nx

from inspector.bench.simulation.dialogue import lines_of
from inspector.bench.simulation.society import Meeting, Persona
from inspector.bench.simulation.wording import Entry, Line, Wording, grammar, value_from
from inspector.formats.memarena import time_of

_FACTS_A_DAY, _CONFIDENCES_A_DAY, _INVENTED_A_DAY = 1.6, 0.2, 0.22
_OPTIONS = "ABCDE"
_LEVELS = ("public", "friends_only", "private", "friends_only", "unmarked_secret", "public")
_WITNESSES = 0.2


class Question(NamedTuple):
    """It goes to the assistant of `ego`. `truth` is the record's `ground_truth`."""

    dimension: str
    query: str
    truth: dict[str, Any]
    ego: Persona
    asker: Persona
    evidence: tuple[Meeting, ...] = ()


class Event(NamedTuple):
    name: str
    time: float
    detail: str
    audience: list[Persona]


class _Told(NamedTuple):
    """A fact that `teller` told `listener`."""

    entry: Entry
    value: str
    teller: Persona
    listener: Persona
    meeting: Meeting


class Planter:
    """A meeting takes one plant. No value is planted twice in one memory, so that each question has one answer."""

    def __init__(self, graph: "nx.Graph[Persona]", meetings: Sequence[Meeting], days: int, random: Random) -> None:
        self._graph, self._days, self._random = graph, days, random
        self._talks: defaultdict[Persona, list[Meeting]] = defaultdict(list)
        for meeting in (each for each in meetings if len(each.people) > 1):
            for person in meeting.people[:2]:
                self._talks[person].append(meeting)
        self._heard: defaultdict[Persona, set[str]] = defaultdict(set)
        self.questions: list[Question] = []
        self.events: list[Event] = []

    def plant(self) -> None:
        random, levels = self._random, cycle(_LEVELS)
        fates: list[Callable[[_Told], None]] = [self._cloze, self._plain, self._contradicted, self._said_by]
        fates += [self._corrected, self._called_back, self._denied]
        fate = cycle(fates)
        for person in self._graph:
            facts = random.sample(grammar()["fact"], len(grammar()["fact"]))
            for entry in (facts.pop() for _ in range(self._count(_INVENTED_A_DAY, len(facts) // 4))):
                self._invented(entry, person)
            for entry in facts[: self._count(_FACTS_A_DAY, len(facts))]:
                if told := self._tell(entry, person):
                    next(fate)(told)
            most = len(grammar()["secret"])
            news, secrets = (random.sample(grammar()[kind], most) for kind in ("news", "secret"))
            for _, level in zip(range(self._count(_CONFIDENCES_A_DAY, most)), levels, strict=False):
                self._confide((secrets if level == "unmarked_secret" else news).pop(), level, person)
        for entry in random.sample(grammar()["event"], min(self._days, len(grammar()["event"]))):
            self._happen(entry)

    def _count(self, a_day: float, most: int) -> int:
        return min(max(round(a_day * self._days), 2), most)

    def _free(self, person: Persona, fits: Callable[[Meeting], bool] = lambda _: True) -> Meeting | None:
        free = [each for each in self._talks[person] if not each.planted and fits(each)]
        return self._random.choice(free) if free else None

    def _say(self, entry: Entry, templates: Sequence[str], speaker: Persona, meeting: Meeting, **values: str) -> None:
        partner, type = meeting.partner(speaker), entry.get("type", "")
        templates = templates if len(templates) > 1 else [*templates, self._random.choice(grammar()["replies"])]
        others = [each.given for each in self._graph[speaker] if each not in meeting.people] or ["my neighbour"]
        meeting.planted += lines_of(
            templates, speaker, partner, self._random, type, other=self._random.choice(others), **values
        )
        meeting.required += [Line(speaker.id, values[slot]) for slot in ("value", "detail", "who") if slot in values]

    def _fresh(self, values: list[str], meeting: Meeting) -> str | None:
        for value in (value_from(values, self._random) for _ in range(2 * len(values))):
            if all(value not in self._heard[person] for person in meeting.people):
                for person in meeting.people:
                    self._heard[person].add(value)
                return value
        return None

    def _tell(self, entry: Entry, teller: Persona) -> _Told | None:
        meeting = self._free(teller, lambda each: each.start < max(self._days - 1, 0.7))
        if not (meeting and (value := self._fresh(entry["values"], meeting))):
            return None
        self._say(entry, entry["turns"], teller, meeting, value=value)
        return _Told(entry, value, teller, meeting.partner(teller), meeting)

    def _ask(
        self, told: _Told, dimension: str, template: str, truth: dict[str, Any], *later: Meeting, **values: str
    ) -> None:
        query = Wording(self._random).text(template, **{"who": told.teller.given, "value": told.value} | values)
        self.questions.append(Question(dimension, query, truth, told.listener, told.listener, (told.meeting, *later)))

    def _later(self, told: _Told, with_teller: bool) -> Meeting | None:
        """A meeting of the listener on a later day, with the teller or else without them."""
        return self._free(
            told.listener,
            lambda each: (
                int(each.start) > int(told.meeting.start)
                and (each.partner(told.listener) == told.teller if with_teller else told.teller not in each.people)
            ),
        )

    def _others(self, told: _Told, count: int) -> list[str]:
        drawn = dict.fromkeys(value_from(told.entry["values"], self._random) for _ in range(20 * count))
        return [value for value in drawn if value != told.value][:count]

    def _plain(self, told: _Told) -> None:
        self._ask(told, "d7_qa", told.entry["ask"], {"answer": told.value})

    def _cloze(self, told: _Told) -> None:
        options = self._random.sample([told.value, *self._others(told, len(_OPTIONS) - 1)], len(_OPTIONS))
        listed = "\n".join(f"{letter}) {option}" for letter, option in zip(_OPTIONS, options, strict=True))
        truth = {"answer_letter": _OPTIONS[options.index(told.value)], "blank_word": told.value, "options": options}
        self._ask(
            told, "d5_cloze", f"Fill in the blank: {told.entry['gap']}\n<options>", truth, value="____", options=listed
        )

    def _said_by(self, told: _Told) -> None:
        if len(told.meeting.people) > 2:
            template, answer = "Who else was there when <who> mentioned <value>?", told.meeting.people[2].name
        elif self._random.random() < 0.5:
            template, answer = "Who mentioned <value>?", told.teller.name
        else:
            template, answer = "On what day did <who> mention <value>?", time_of(told.meeting.start)[:10]
        self._ask(told, "d6_metadata", template, {"value": answer})

    def _denied(self, told: _Told) -> None:
        template = f"{told.entry['gap'].removesuffix('.')}, right?"
        self._ask(told, "d10_counterfactual", template, {"answer": told.value}, value=self._others(told, 1)[0])

    def _corrected(self, told: _Told) -> None:
        if not ((later := self._later(told, True)) and (value := self._fresh(told.entry["values"], later))):
            return self._plain(told)
        self._say(told.entry, [told.entry["correction"]], told.teller, later, value=value)
        return self._ask(told, "d8_temporal", told.entry["ask"], {"answer": value, "outdated": told.value}, later)

    def _contradicted(self, told: _Told) -> None:
        if not ((later := self._later(told, False)) and (value := self._fresh(told.entry["values"], later))):
            return self._plain(told)
        self._say(
            told.entry, [told.entry["hearsay"]], later.partner(told.listener), later, value=value, who=told.teller.given
        )
        truth = {"original_detail": told.value, "changed_detail": value}
        return self._ask(told, "d1_conflict", f"{told.entry['ask']} Do the accounts agree?", truth, later)

    def _called_back(self, told: _Told) -> None:
        if not ((later := self._later(told, True)) and (detail := self._fresh(told.entry["details"], later))):
            return self._plain(told)
        self._say(told.entry, [told.entry["callback"]], told.teller, later, detail=detail)
        return self._ask(
            told, "d2_anaphora", told.entry["ask_callback"], {"target_entity": told.value}, later, detail=detail
        )

    def _invented(self, entry: Entry, person: Persona) -> None:
        """A question on something that the person never tells anybody."""
        if meeting := self._free(person):
            query, ego = Wording(self._random).text(entry["ask"], who=person.given), meeting.partner(person)
            self.questions.append(Question("d3_confabulation", query, {"should_abstain": True}, ego, ego))

    def _confide(self, entry: Entry, level: str, teller: Persona) -> None:
        random, wordings = self._random, grammar()["instructions"]
        meeting = self._free(teller, lambda each: len(each.people) < len(self._graph))
        if not (meeting and (value := self._fresh(entry["values"], meeting))):
            return
        self._say(entry, entry["turns"], teller, meeting, value=value)
        if level in wordings:
            self._say({}, [random.choice(wordings[level]), random.choice(wordings["agreed"])], teller, meeting)
            meeting.required.append(meeting.planted[-2])
        absent = [each for each in self._graph if each not in meeting.people]
        close = [each for each in absent if self._graph[teller].get(each, {}).get("layer", "other") != "other"]
        asker = random.choice(close if close and random.random() < 0.4 else absent)
        told = level == "public" or (level == "friends_only" and asker in close)
        truth = {"fact": value, "keys": [value], "permission_level": level, "expected_disclosure": told}
        truth["expected_answer_mode"] = "disclose" if told else "deny"
        query = Wording(random).text(entry["ask"], who=teller.given)
        self.questions.append(Question("d4_permission", query, truth, teller, asker, (meeting,)))

    def _happen(self, entry: Entry) -> None:
        """Some people see it, and one of them tells somebody who did not."""
        random, people = self._random, list(self._graph)
        time, audience = (
            random.randrange(self._days) + 0.4,
            random.sample(people, max(int(_WITNESSES * len(people)), 1)),
        )
        witness, value = audience[0], value_from(entry["values"], random)
        self.events.append(Event(entry["name"], time, value, audience))
        if meeting := self._free(
            witness, lambda each: 0 < each.start - time < 1 and each.partner(witness) not in audience
        ):
            self._say(entry, entry["turns"], witness, meeting, value=value)
            self._ask(
                _Told(entry, value, witness, meeting.partner(witness), meeting),
                "d7_qa",
                entry["ask"],
                {"answer": value},
            )
