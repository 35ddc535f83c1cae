"""How long a question takes in a memory of a given size."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import datetime, timedelta
from functools import partial
from itertools import cycle
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from inspector.bench.simulation.world import Simulation
from inspector.bench.timing import Timing, milliseconds
from inspector.core.conversation import Conversation, ConversationInfo, Message, Span
from inspector.core.taxonomy import Level
from inspector.detect import load_detector
from inspector.disclosure.findings import Finding
from inspector.disclosure.reader import load_reader, reader_version
from inspector.formats import memarena, started
from inspector.labels.editing import Annotator, relabel
from inspector.retrieval.encoder import load_encoder
from inspector.retrieval.passage import Backend, Passage
from inspector.service.ask import Setting, ask, catch_up
from inspector.service.edits import apply
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace
from inspector.workspace import Workspace

_PEOPLE, _DAYS = 50, 15
_RUNS = 15


def ask_timings(size: int) -> Iterator[Timing]:
    """One simulated person's memory, and then their days over and over. The asker changes with every question."""
    simulation = Simulation(_PEOPLE, _DAYS, 0)
    simulation.write()
    owner = simulation.meetings[0].people[0]
    theirs = [each for each in simulation.questions if each.ego == owner]
    files = {name: partial(bytes, data) for name, data in simulation.files().items()}
    with started("world", owner.name) as reading:
        memarena.read(files, "", reading)
    threads = [_Thread(each) for each in reading.conversations]
    turns = sum(len(each.messages) for each in reading.conversations)
    friends = [name for each in reading.conversations for name in each.messages[0].audience if name != owner.name]
    asked = list(zip((each.query for each in theirs), cycle([owner.name, *friends[:2], "A stranger"]), strict=False))
    for copies, target in (1, 300), (-(-size // turns), 1000):
        with TemporaryDirectory() as folder, open_workspace(Path(folder), create=True) as workspace:
            info, *_ = [thread.store(workspace, copies) for thread in threads]
            yield from _timings(workspace, info, asked, f"{copies * turns:,} turns", target)


class _Thread:
    """A conversation with its labels, findings and vectors, which its copies share."""

    def __init__(self, conversation: Conversation) -> None:
        labelled = zip(conversation.messages, load_detector("rules")(conversation), strict=True)
        messages = [replace(message, labels=spans, id=id) for id, (message, spans) in enumerate(labelled)]
        self._conversation, self._findings = replace(conversation, messages=tuple(messages)), load_reader()(messages)
        said = [Passage(each.id, each.content, each.speaker).said for each in messages]
        self._vectors = [vector.astype("<f2").tobytes() for vector in load_encoder()(said)]

    def store(self, workspace: Workspace, copies: int) -> ConversationInfo:
        one, tables = self._conversation.messages, workspace.store
        repeated = tuple(_later(message, copy * _DAYS) for copy in range(copies) for message in one)
        [id] = store(workspace, [replace(self._conversation, messages=repeated)], "bench").ids
        ids = tables.conversations.message_ids([id])
        findings = {
            first + at: [_moved(each, first) for each in found]
            for first in ids[:: len(one)]
            for at, found in self._findings.items()
        }
        tables.findings.save(reader_version(), ids, findings)
        tables.vectors.save(ids, self._vectors * copies)
        return tables.conversations.info(id)


def _later(message: Message, days: int) -> Message:
    return replace(message, id=0, time=(datetime.fromisoformat(message.time) + timedelta(days)).isoformat())


def _moved(finding: Finding, by: int) -> Finding:
    return finding.moved(lambda place: place._replace(message_id=place.message_id + by))


def _timings(
    workspace: Workspace, info: ConversationInfo, asked: Sequence[tuple[str, str]], size: str, target: int
) -> Iterator[Timing]:
    questions, stored = cycle(asked), workspace.store.conversations
    edited = stored.messages(stored.message_ids(None)[::97][:_RUNS])

    def question() -> None:
        text, asker = next(questions)
        catch_up(workspace, info)
        ask(workspace, info, Setting(asker), text, Backend.FUSION, by_meaning=True)

    def after_edit(message: Message) -> float:
        change = relabel(message.id, len(message.content), [], [Span(0, 3, "Medical Health", Level.PL3)])
        apply(workspace, Annotator("bench"), [change], "add")
        return milliseconds(question, 1)

    yield Timing(f"the first question among {size}, which reads the memory", milliseconds(question, 1))
    yield Timing(f"a question among {size}", milliseconds(question, _RUNS), target)
    yield Timing(f"a question among {size}, just after a label edit", median(map(after_edit, edited)), target)
