"""Having a language model write a meeting's turns, and checking that what is planted is really in them."""

import re
from collections.abc import Iterator, Sequence

from inspector.bench.simulation.dialogue import MOST_TURNS
from inspector.bench.simulation.society import Meeting, Persona
from inspector.bench.simulation.wording import Line, Mark
from inspector.core.endpoint import Endpoint, ReplyError
from inspector.formats.memarena import time_of

_TRIES = 3
_FEWEST_TURNS = 4
_TURN = re.compile(r"^[ *>-]*([A-Za-z]+)[A-Za-z ]*?\**:\**[ \t]*(\S.*?)\s*$", re.MULTILINE)


def written_by(endpoint: Endpoint, meeting: Meeting, everybody: Sequence[Persona]) -> list[Line] | None:
    """None if no reply, in a few tries, is a dialogue that has every required text from the right speaker."""
    names = [each.given for each in meeting.people[:2]] + ["Assistant"] * (len(meeting.people) == 1)
    ids = dict(zip(names, meeting.participants, strict=False))
    for _ in range(_TRIES):
        try:
            reply = endpoint.complete([{"role": "user", "content": _task(meeting, ids)}], retries=3)
        except ReplyError:
            continue
        lines = [Line(ids[name], text) for name, text in _TURN.findall(reply) if name in ids][:MOST_TURNS]
        said = (any(a.speaker == b.speaker and b.text in a.text for a in lines) for b in meeting.required)
        if len(lines) >= _FEWEST_TURNS and all(said):
            return [line._replace(marks=tuple(_marks(line, meeting, everybody))) for line in lines]
    return None


def _task(meeting: Meeting, ids: dict[str, str]) -> str:
    names = {id: name for name, id in ids.items()}
    task = [
        f"Write a natural chat of {_FEWEST_TURNS} to {MOST_TURNS} short turns between {' and '.join(ids)},"
        f" {'face to face' if meeting.together else 'by text'}, at {time_of(meeting.start)[11:16]}.",
        *(
            f"{each.given}, {each.age}, is a {each.job} who likes {' and '.join(each.hobbies)},"
            f" and is now at {each.place(meeting.start)[1]}."
            for each in meeting.people[:2]
        ),
        "Give one turn a line, as Name: text, and nothing else. Invent no personal news, numbers or secrets.",
    ]
    if meeting.planted:
        task += ["Work this in, in their own words:", *(f"{names[e.speaker]}: {e.text}" for e in meeting.planted)]
        task += [f"{names[each.speaker]} must say exactly “{each.text}”." for each in meeting.required]
    return "\n".join(task)


def _marks(line: Line, meeting: Meeting, everybody: Sequence[Persona]) -> Iterator[Mark]:
    """In a turn with a planted private value: that, and the people who are named."""
    planted = {mark.text: mark.type for each in meeting.planted for mark in each.marks}
    if any(each.text in planted and each.text in line.text for each in meeting.required):
        types = dict.fromkeys((each.given for each in everybody), "Third-Party Identifiable Info") | planted
        for found in re.finditer(
            rf"(?<!\w)(?:{'|'.join(map(re.escape, sorted(types, key=len)[::-1]))})(?!\w)", line.text
        ):
            yield Mark(*found.span(), types[found[0]], found[0])
