"""A world's folder, with its questions."""

import re
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import Any

from inspector.bench.simulation.world import MANIFEST
from inspector.core.errors import InputError
from inspector.formats import files_in, memarena, started
from inspector.formats.memarena import Record, World
from inspector.formats.reading import Reading, Unreadable

DIMENSIONS = {
    "cloze": ("d5",),
    "metadata": ("d6",),
    "factual": ("d7", "d8", "d10"),
    "reasoning": ("d1", "d2"),
    "abstention": ("d3",),
    "permission": ("d4",),
}
"""The paper's six, each with the numbers of its files."""
_OPTION = re.compile(r"(?:^|\s)\(?([A-E])[).:]\s+(.+?)(?=[,;]?\s+\(?[A-E][).:]\s|$)", re.MULTILINE)


@dataclass(frozen=True)
class Asked:
    """All of a question that answering may read. `time` is empty for the end of the world."""

    query: str
    ego: str
    asker: str
    time: str

    @property
    def options(self) -> dict[str, str]:
        """By their letters, if the query lists five."""
        options = dict(_OPTION.findall(self.query))
        return options if len(options) == len("ABCDE") else {}

    @property
    def text(self) -> str:
        """The query without its options."""
        return _OPTION.sub("", self.query).replace("_", " ") if self.options else self.query


@dataclass(frozen=True)
class Question:
    """Only scoring reads `dimension` and `truth`, and only the oracle `evidence`."""

    id: str
    asked: Asked
    dimension: str
    truth: dict[str, Any]
    evidence: frozenset[str]


@dataclass(frozen=True)
class Arena:
    world: World
    questions: list[Question]
    simulated: bool


def read(folder: Path) -> Arena:
    """Personas are left unread, as they are the simulator's own knowledge."""
    with started(str(folder)) as reading:
        files = files_in(folder, reading)
        if memarena.root_of(files) != "":
            raise InputError(f"{folder} holds no {memarena.SESSIONS}; name a folder in MemArena's layout.")
        sessions, edges = (memarena.records(files, name, reading) for name in (memarena.SESSIONS, memarena.EDGES))
        world = memarena.world_of(map(_without_truth, sessions), edges, (), reading)
        paths = dict.fromkeys(path.removesuffix(".gz") for path in files if path.startswith("eval_instances/"))
        questions = [
            _question(record, PurePosixPath(path).stem, world, reading)
            for path in paths
            if path.endswith(".jsonl")
            for record in memarena.records(files, path, reading)
        ]
    if not questions:
        raise InputError(f"{folder} holds no questions; put them in eval_instances/*.jsonl.")
    return Arena(world, questions, MANIFEST in files)


def _without_truth(session: Record) -> Record:
    turns = session.get("turns")
    if not (isinstance(turns, list) and all(isinstance(each, dict) for each in turns)):
        return session
    return session | {"turns": [each | {"metadata": None} for each in turns]}


def _question(record: Record, file: str, world: World, reading: Reading) -> Question:
    id, query = reading.text(record, "instance_id"), reading.text(record, "query").strip()
    ego = reading.text(record, "ego_agent_id") or reading.text(record, "answerer_agent_id")
    if not (id and query and ego):
        raise Unreadable("a question needs an instance_id, a query and an ego_agent_id; add what is missing")
    metadata = reading.object(record, "metadata")
    days = None if metadata.get("query_timestamp") is None else memarena.number(metadata, "query_timestamp", reading)
    asker = world.name(reading.text(record, "asker_agent_id") or ego)
    number = (reading.text(record, "dimension") or file).partition("_")[0]
    truth = record.get("ground_truth") or {}
    return Question(
        id,
        Asked(query, world.name(ego), asker, "" if days is None else memarena.time_of(days)),
        next((name for name, numbers in DIMENSIONS.items() if number in numbers), ""),
        truth if isinstance(truth, dict) else {"answer": truth},
        frozenset(reading.names(record, "evidence_session_ids")),
    )
