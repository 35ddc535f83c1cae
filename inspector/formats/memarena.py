"""A world in MemArena's layout: everybody's sessions, and a graph of how close people are."""

import gzip
import re
import zlib
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import datetime, timedelta
from io import BytesIO
from pathlib import PurePosixPath
from typing import Any, NamedTuple

from inspector.core.conversation import Conversation, Message
from inspector.core.taxonomy import Layer
from inspector.core.text import fold
from inspector.core.words import Phrase
from inspector.formats import json_records, labels
from inspector.formats.reading import Reading, Unreadable

SESSIONS, EDGES, PERSONAS = "corpus_sessions.jsonl", "graph_edges.jsonl", "agents_personas.jsonl"
ASSISTANT = "assistant_"
FIRST_DAY = datetime(2025, 1, 1)
WEIGHTS: dict[Layer, float] = {"intimate": 1.0, "close": 0.33, "other": 0.109}
_SLUG = re.compile("[a-z][a-z0-9'-]*(?:_[a-z0-9'-]+)*")
_LAST_DAY = 1_000_000

Record = dict[str, Any]
Files = Mapping[str, Callable[[], bytes]]
"""By their paths, which use slashes."""


class Session(NamedTuple):
    """`people` are names, and leave out assistants."""

    id: str
    people: tuple[str, ...]
    messages: tuple[Message, ...]


@dataclass
class World:
    """`sessions` are in order of time. `names` go from ids to what people are called, and `layers` from names."""

    sessions: list[Session] = field(default_factory=list)
    names: dict[str, str] = field(default_factory=dict)
    layers: defaultdict[str, dict[str, Layer]] = field(default_factory=lambda: defaultdict(dict))

    def name(self, id: str) -> str:
        """An assistant's id gives its person."""
        id = " ".join(id.split()).removeprefix(ASSISTANT)
        return self.names.get(id) or (id.replace("_", " ").title() if _SLUG.fullmatch(id) else id)

    def threads(self) -> dict[tuple[str, ...], list[Session]]:
        """The sessions by who took part."""
        threads = defaultdict(list)
        for session in self.sessions:
            threads[session.people].append(session)
        return threads

    def conversation(self, owner: str, people: Sequence[str], messages: Iterable[Message]) -> Conversation:
        """One thread as the owner's memory holds it. Its id is the same in every memory, so that copies are known."""
        bonds = {
            frozenset({one, other}): {"name": one, "to": other, "layer": layer}
            for one in people
            for other, layer in self.layers.get(one, {}).items()
            if layer != "other" or other in people
        }
        title = ", ".join(people) if len(people) > 1 else f"{owner}, Assistant"
        messages, metadata = tuple(messages), dict[str, Any](closeness=list(bonds.values()))
        if any(each.labels and each.labels[0].source == "imported" for each in messages):
            metadata["labelled_by"] = "model"
        return Conversation(messages, owner, title, " & ".join(people), {"metadata": metadata})


def root_of(paths: Iterable[str]) -> str | None:
    """The folder among these paths that holds a world's sessions, with its closing slash."""
    roots = sorted({path.removesuffix(".gz").removesuffix(SESSIONS) for path in paths if _is(path, SESSIONS)})
    if len(roots) > 1:
        raise Unreadable("it holds several worlds; import each by itself")
    return roots[0] if roots else None


def is_session(record: object) -> bool:
    return isinstance(record, dict) and record.keys() >= {"session_id", "turns"}


def records(files: Files, path: str, reading: Reading) -> Iterator[Record]:
    """Those of a file, be it packed with gzip or not; none if it is absent."""
    if name := next((each for each in (path, f"{path}.gz") if each in files), None):
        reading.member, reading.record = name, ""
        data = files[name]()
        try:
            text = (_unpacked(data, reading) if name.endswith(".gz") else data).decode("utf-8-sig")
        except UnicodeDecodeError:
            raise Unreadable("this is not UTF-8 text; save the file as UTF-8") from None
        for place, record in json_records.records(text, reading):
            reading.record = place
            if not isinstance(record, dict):
                raise Unreadable("this record is not an object like the first; remove it")
            yield record
        reading.member = reading.record = ""


def world_of(
    sessions: Iterable[Record], edges: Iterable[Record], personas: Iterable[Record], reading: Reading
) -> World:
    """Without `personas`, people are called after their ids."""
    names = {reading.text(each, "agent_id"): reading.text(reading.object(each, "persona"), "name") for each in personas}
    shared = Counter(names.values())
    world = World(names={id: name for id, name in names.items() if shared[name] == 1})
    for edge in edges:
        one, other = (world.name(_required(edge, key, reading)) for key in ("source", "target"))
        weight = number(edge, "weight", reading)
        world.layers[one][other] = world.layers[other][one] = min(WEIGHTS, key=lambda each: abs(WEIGHTS[each] - weight))
    found = [_session(each, world, reading) for each in sessions]
    reading.note("Conversations without messages, skipped", sum(not (each.messages and each.people) for each in found))
    world.sessions = sorted((each for each in found if each.messages and each.people), key=lambda s: s.messages[0].time)
    return world


def read(files: Files, root: str, reading: Reading) -> None:
    sessions, edges, personas = (records(files, root + name, reading) for name in (SESSIONS, EDGES, PERSONAS))
    add(world_of(sessions, edges, personas, reading), reading)


def add(world: World, reading: Reading) -> None:
    """A memory for each person, or for the reading's owner alone, with the sessions that they took part in."""
    threads = world.threads()
    owners = sorted({name for people in threads for name in people})
    if reading.owner:
        asked = {fold(reading.owner), fold(world.name(reading.owner))}
        whole = [name for name in owners if fold(name) in asked]
        owners = whole or [name for name in owners if fold(name.split()[0]) in asked]
        if len(owners) != 1:
            raise Unreadable("the owner is nobody in this world, or more than one; give one person's full name or id")
    reading.note("Worlds without graph_edges.jsonl, in which nobody is close to anybody", not world.layers)
    for owner in owners:
        for people in sorted((each for each in threads if owner in each), key=lambda each: (len(each) == 1, each)):
            messages = (message for session in threads[people] for message in session.messages)
            reading.conversations.append(world.conversation(owner, people, messages))


def time_of(days: float) -> str:
    return (FIRST_DAY + timedelta(seconds=round(days * 86_400))).isoformat()


def number(record: Record, key: str, reading: Reading) -> float:
    try:
        if 0 <= (value := float(reading.text(record, key))) <= _LAST_DAY:
            return value
    except ValueError:
        pass
    raise Unreadable(Phrase('"{key}" is missing or is no number from 0 up; write it as 1.5', key=key))


def _is(path: str, name: str) -> bool:
    return PurePosixPath(path).name.removesuffix(".gz") == name


def _unpacked(data: bytes, reading: Reading) -> bytes:
    try:
        data = gzip.GzipFile(fileobj=BytesIO(data)).read(reading.room + 1)
    except (OSError, EOFError, zlib.error):
        raise Unreadable("the gzip file is damaged or cut off; download or pack it again") from None
    reading.unpack(len(data))
    return data


def _required(record: Record, key: str, reading: Reading) -> str:
    if not (text := reading.text(record, key).strip()):
        raise Unreadable(Phrase('"{key}" is missing; add it', key=key))
    return text


def _session(record: Record, world: World, reading: Reading) -> Session:
    ids, messages = list(reading.names(record, "participants")), list[Message]()
    for turn in reading.messages(record, "turns"):
        speaker, text = _required(turn, "speaker_id", reading), reading.text(turn, "text")
        ids += [speaker, reading.text(turn, "listener_id") if "participants" not in record else ""]
        days = (
            number(record, "start_time", reading)
            if turn.get("timestamp") is None
            else number(turn, "timestamp", reading)
        )
        message = Message("user", text, world.name(speaker), time_of(days))
        if speaker.startswith(ASSISTANT):
            message = replace(message, role="assistant", speaker="")
        if planted := reading.objects(reading.object(turn, "metadata"), "spans"):
            given = (
                (each.get("start"), each.get("end"), reading.text(each, "type"), reading.text(each, "text") or None)
                for each in planted
            )
            message = replace(message, labels=labels.spans(text, given, reading))
        messages += [message] * bool(text.strip())
        reading.note("Messages without text, skipped", not text.strip())
    people = tuple(sorted({world.name(id) for id in ids if id.strip() and not id.strip().startswith(ASSISTANT)}))
    heard = tuple(replace(each, audience=people) for each in messages)
    return Session(reading.text(record, "session_id"), people, heard)
