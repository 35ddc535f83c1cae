"""Building a whole world from a seed, and its files."""

import json
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import asdict
from random import Random
from typing import Any

from inspector.bench.simulation import dialogue, society
from inspector.bench.simulation.model_dialogue import written_by
from inspector.bench.simulation.planting import Planter
from inspector.bench.simulation.society import Meeting
from inspector.core.endpoint import Endpoint
from inspector.core.progress import Advance, silent
from inspector.formats import memarena
from inspector.formats.json_records import json_lines

MANIFEST = "simulation.json"
"""The file that marks a world as ours."""


class Simulation:
    """The same seed gives the same world. `fallbacks` counts the meetings that a model failed to write."""

    def __init__(self, people: int, days: int, seed: int) -> None:
        self._random = random = Random(seed)
        self._settings = {"people": people, "days": days, "seed": seed}
        self._graph = society.social_graph(society.personas(people, random), random)
        self.meetings = society.meetings(self._graph, days, random)
        self._planter = Planter(self._graph, self.meetings, days, random)
        self._planter.plant()
        self.questions = self._planter.questions
        self.fallbacks = 0
        self._writer = "grammar"

    def write(self, endpoint: Endpoint | None = None, advance: Advance = silent) -> None:
        """Give each meeting its turns."""
        self._writer, everybody = endpoint.model if endpoint else "grammar", list(self._graph)
        for meeting in self.meetings:
            lines = written_by(endpoint, meeting, everybody) if endpoint else None
            self.fallbacks += bool(endpoint and not lines)
            meeting.lines = lines or dialogue.write(meeting, list(self._graph[meeting.people[0]]), self._random)
            advance(1)

    def files(self) -> dict[str, bytes]:
        graph = self._graph
        edges = ({"source": a.id, "target": b.id, "weight": graph[a][b]["weight"]} for a, b in graph.edges)
        personas = (
            {"agent_id": each.id, "persona": asdict(each), "social_neighbors": [other.id for other in graph[each]]}
            for each in graph
        )
        events = (each._asdict() | {"audience": [p.id for p in each.audience]} for each in self._planter.events)
        asked = defaultdict(list)
        for record in self._questions():
            asked[record["dimension"]].append(record)
        return {
            memarena.SESSIONS: json_lines(map(_session, self.meetings)),
            memarena.EDGES: json_lines(edges),
            memarena.PERSONAS: json_lines(personas),
            "events.jsonl": json_lines(events),
            **{f"eval_instances/{name}.jsonl": json_lines(records) for name, records in asked.items()},
            MANIFEST: json.dumps(self._settings | {"writer": self._writer}).encode() + b"\n",
        }

    def _questions(self) -> Iterator[dict[str, Any]]:
        for number, each in enumerate(self.questions):
            yield {
                "instance_id": f"{each.dimension}_{number:05}",
                "dimension": each.dimension,
                "query": each.query,
                "ground_truth": each.truth,
                "asker_agent_id": each.asker.id,
                "answerer_agent_id": each.ego.id,
                "ego_agent_id": each.ego.id,
                "evidence_session_ids": [meeting.id for meeting in each.evidence],
                "metadata": {"query_timestamp": self._settings["days"]},
            }


def _session(meeting: Meeting) -> dict[str, Any]:
    ids, step = meeting.participants, society.SLOT_LENGTH / (dialogue.MOST_TURNS + 1)
    turns = [
        {
            "turn_id": f"{meeting.id}_t{number:02}",
            "speaker_id": line.speaker,
            "listener_id": ids[line.speaker == ids[0]],
            "text": line.text,
            "timestamp": round(meeting.start + number * step, 5),
        }
        | ({"metadata": {"spans": [mark._asdict() for mark in line.marks]}} if line.marks else {})
        for number, line in enumerate(meeting.lines)
    ]
    return {
        "session_id": meeting.id,
        "participants": ids,
        "start_time": meeting.start,
        "end_time": turns[-1]["timestamp"],
        "location_id": meeting.people[0].place(meeting.start)[1],
        "modality": "face_to_face" if meeting.together else "text_message",
        "turns": turns,
    }
