"""The people of a simulated world, how close they are, and who talks to whom when."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

import networkx as nx
from faker import Faker

from inspector.bench.simulation.wording import Line, grammar
from inspector.core.taxonomy import Layer
from inspector.core.text import EVERYDAY
from inspector.formats.memarena import ASSISTANT, FIRST_DAY, WEIGHTS

HOBBIES = "cooking running gardening films music reading football gaming".split()
SLOTS = 48
"""A day's times to talk, between seven in the morning and eleven at night."""
SLOT_LENGTH = 16 / 24 / SLOTS
# Each layer holds the one before it: so many people, or this share of a small world.
_CIRCLES: dict[Layer, tuple[int, float]] = {"other": (50, 0.8), "close": (15, 0.5), "intimate": (5, 0.25)}
_REWIRED = 0.15
_TO_ASSISTANT, _TO_PERSON = 0.14, 0.3
_NEARBY, _THIRD_PERSON = 4, 0.35
_A_WORKPLACE = 6


@dataclass(frozen=True)
class Persona:
    """`hours` are those at which work starts and ends."""

    name: str
    age: int
    job: str
    workplace: str
    hobbies: tuple[str, ...]
    hours: tuple[int, int]

    @property
    def id(self) -> str:
        return self.name.lower().replace(" ", "_")

    @property
    def given(self) -> str:
        return self.name.split()[0]

    def place(self, days: float) -> tuple[str, str]:
        """The kind of place where their schedule has them at that time, and which it is."""
        day, hour = int(days), days % 1 * 24
        if (FIRST_DAY.weekday() + day) % 7 < 5 and self.hours[0] <= hour < self.hours[1]:
            return "work", self.workplace
        if self.hours[1] <= hour < self.hours[1] + 3:
            return "out", f"{self.hobbies[day % len(self.hobbies)]} club"
        return "home", f"{self.given}'s home"


@dataclass
class Meeting:
    """A session. The first two `people` talk, or the only one with their assistant; a third listens.

    Its `lines` have to hold the `planted` ones, in which each of the `required` texts stands with its speaker.
    """

    id: str
    start: float
    people: tuple[Persona, ...]
    planted: list[Line] = field(default_factory=list)
    required: list[Line] = field(default_factory=list)
    lines: list[Line] = field(default_factory=list)

    @property
    def participants(self) -> list[str]:
        ids = [each.id for each in self.people]
        return ids if len(ids) > 1 else [*ids, ASSISTANT + ids[0]]

    @property
    def together(self) -> bool:
        return len({each.place(self.start) for each in self.people}) == 1 < len(self.people)

    def partner(self, person: Persona) -> Persona:
        return self.people[person == self.people[0]]


def personas(count: int, random: Random) -> list[Persona]:
    """No two share a given name, and none has one that the grammar uses."""
    fake, words = Faker(["en_GB", "en_US", "en_IE", "en_NZ"], use_weighting=False), grammar()["words"]
    fake.seed_instance(random.random())
    taken, people = set(re.findall("[a-z]+", str(grammar()).lower())) | EVERYDAY, list[Persona]()
    workplaces = random.sample(words["workplace"], min(count // _A_WORKPLACE + 1, len(words["workplace"])))
    while len(people) < count:
        locale = fake[random.choice(fake.locales)]
        given, family, start = locale.first_name(), locale.last_name(), random.randint(7, 10)
        if re.fullmatch("[A-Z][a-z]{3,} [A-Z][a-z]+", name := f"{given} {family}") and given.lower() not in taken:
            taken.add(given.lower())
            work = random.choice(words["job"]), random.choice(workplaces)
            people.append(
                Persona(name, random.randint(22, 66), *work, tuple(random.sample(HOBBIES, 2)), (start, start + 8))
            )
    return people


def social_graph(people: Sequence[Persona], random: Random) -> "nx.Graph[Persona]":
    """Three small-world graphs on one ring, of which the closest layer counts."""
    graph: nx.Graph[Persona] = nx.empty_graph(people)
    for layer, (most, share) in _CIRCLES.items():
        ring = nx.watts_strogatz_graph(len(people), max(min(most, int(share * len(people))), 2), _REWIRED, random)
        graph.add_edges_from(((people[a], people[b]) for a, b in ring.edges), weight=WEIGHTS[layer], layer=layer)
    return graph


def meetings(graph: "nx.Graph[Persona]", days: int, random: Random) -> list[Meeting]:
    """In order of time. Nobody is in two at once."""
    times = (day + 7 / 24 + slot * SLOT_LENGTH for day in range(days) for slot in range(SLOTS))
    groups = ((time, group) for time in times for group in _groups(graph, time, random))
    return [Meeting(f"sess_{number:06}", round(time, 5), group) for number, (time, group) in enumerate(groups)]


def _groups(graph: "nx.Graph[Persona]", time: float, random: Random) -> Iterator[tuple[Persona, ...]]:
    """People talk most to those who are close to them, and to those who are in the same place."""
    free = {person: person.place(time) for person in graph}
    for person in random.sample(list(graph), len(graph)):
        if person not in free or (draw := random.random()) > _TO_ASSISTANT + _TO_PERSON:
            continue
        place, group = free.pop(person), [person]
        if draw > _TO_ASSISTANT and (known := [other for other in graph[person] if other in free]):
            weights = [graph[person][other]["weight"] * (_NEARBY if free[other] == place else 1) for other in known]
            group += random.choices(known, weights)
            nearby = [other for other in known if free[other] == place]
            if group[1] in nearby and random.random() < _THIRD_PERSON:
                group += [other for other in nearby if other != group[1]][:1]
            for other in group[1:]:
                del free[other]
        yield tuple(group)
