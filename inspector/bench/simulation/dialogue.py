"""Writing a meeting's turns from the grammar."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from functools import cache
from random import Random

from inspector.bench.simulation.society import Meeting, Persona
from inspector.bench.simulation.wording import Line, Wording, grammar
from inspector.formats.memarena import ASSISTANT

MOST_TURNS = 12
_AIMED_AT = (6, 10, 11, 12, 12, 12)
_NAMES = dict.fromkeys(("you", "other", "who"), "Third-Party Identifiable Info") | {"me": "Real Name"}
_OWN = {"job": "Job Title/Rank", "workplace": "Employer/Company Name"}


def lines_of(
    templates: Iterable[str], first: Persona, second: Persona | None, random: Random, type: str = "", **values: str
) -> list[Line]:
    """The two speak in turn; without a `second`, the other is an assistant.

    With a `type`, turns that hold the value are labelled, with all else in them that is private.
    """
    wording = Wording(random, job=first.job, workplace=first.workplace, hobby=random.choice(first.hobbies), **values)
    names = [first.given, second.given if second else "there"]
    ids, lines = [first.id, second.id if second else ASSISTANT + first.id], []
    for number, template in enumerate(templates):
        types: Mapping[str, str] = {"value": type, **_NAMES, **_OWN} if type and "<value>" in template else {}
        text, marks = wording.marked(template, types, me=names[number % 2], you=names[1 - number % 2])
        lines.append(Line(ids[number % 2], text, marks))
    return lines


def write(meeting: Meeting, friends: Sequence[Persona], random: Random) -> list[Line]:
    """Small talk around what is planted. `friends` are people whom the talk may mention."""
    person, partner = meeting.people[0], meeting.people[1] if len(meeting.people) > 1 else None
    absent = [each.given for each in friends if each not in meeting.people] or ["my neighbour"]
    aim, used = random.choice(_AIMED_AT), list[Sequence[str]]()

    def talk(topic: str, first: Persona, second: Persona | None) -> list[Line]:
        used.append(random.choice([each for each in _talks()[topic] if each not in used]))
        return lines_of(used[-1], first, second, random, other=random.choice(absent))

    lines, ending, parts = list[Line](), list[Line](), [meeting.planted]
    if partner:
        lines = talk("hello", person, partner) if random.random() < 0.5 else []
        ending = talk("bye", partner, person) if random.random() < 0.35 else []
    while (size := len(lines) + len(ending) + sum(map(len, parts))) < aim:
        first, second = random.sample([person, partner], 2) if partner else (person, None)
        topics = ["any", "any", first.place(meeting.start)[0], *first.hobbies] if partner else ["assistant"]
        if size + len(part := talk(random.choice(topics), first, second)) > MOST_TURNS:
            break
        parts.append(part)
    random.shuffle(parts)
    return [*lines, *(line for part in parts for line in part), *ending]


@cache
def _talks() -> dict[str, list[Sequence[str]]]:
    by_topic = defaultdict(list)
    for entry in grammar()["talk"]:
        by_topic[entry["topic"]].append(entry["turns"])
    return by_topic
