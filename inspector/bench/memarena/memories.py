"""Each person's memory of a world, and what a backend may search of it."""

from bisect import bisect_right
from collections.abc import Collection, Iterator, Mapping, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from itertools import count

from inspector.bench.memarena.questions import Asked
from inspector.bench.systems import Rival, Search
from inspector.core.conversation import Conversation, Message
from inspector.core.taxonomy import Policy
from inspector.detect import Detector
from inspector.disclosure.answers import Quoter
from inspector.disclosure.findings import Finding
from inspector.disclosure.hearing import Hearing, Visible
from inspector.disclosure.history import History
from inspector.disclosure.reader import Reader
from inspector.disclosure.visibility import Decision
from inspector.formats.memarena import World
from inspector.memory.graph import links
from inspector.retrieval.encoder import Embed
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Hit, Passage

ORACLE = "oracle"
BACKENDS = (Backend.VANILLA, Backend.BM25, Backend.PROFILE, Backend.DENSE, Backend.FUSION, ORACLE)
_BEFORE_GATE = 100


class _Delegating(Index):
    """A memory system chooses the messages. It holds them all, so what may not be heard is dropped from its results.

    A hit is our own copy of what may be heard, never the system's text.
    """

    def __init__(self, index: Index, search: Search) -> None:
        super().__init__(index.passages)
        self.embed, self._search = index.embed, search

    def candidates(self, question: str, backend: Backend, most: int) -> list[Hit]:
        allowed = {each.id: each for each in self.passages}
        found = (allowed[each.id] for each in self._search(question, _BEFORE_GATE) if each.id in allowed)
        return [Hit(each, 1 / rank) for rank, each in enumerate(found, 1)][:most]


class Memory:
    """One person's. `sessions` has the id of each message's session, and `systems` hold the same messages."""

    def __init__(self, history: History, index: Index, sessions: dict[int, str], systems: Mapping[str, Search]) -> None:
        self._history, self._index, self._sessions = history, index, sessions
        self._systems = {name: _Delegating(index, search) for name, search in systems.items()}
        self._times = [turn.message.time for turn in history.sentences.turns]

    def quoter(self, asked: Asked, backend: str, gate: bool, evidence: Collection[str] = ()) -> Quoter:
        """The oracle searches the `evidence` sessions alone."""
        history = self._history
        until = bisect_right(self._times, asked.time) - 1 if asked.time else len(self._times) - 1
        asker = history.directory.person(asked.asker)
        visible = Hearing(history, asker, asked.ego, until).visible if gate else self._everything(until)
        if backend in self._systems:  # Like vanilla, a system only chooses which messages are looked at.
            return Quoter(visible, self._systems[backend], history.directory, asker.name, Backend.VANILLA)
        if backend == ORACLE:
            ids = [id for id in visible.ids if self._sessions[id] in evidence]
            visible, backend = (
                Visible(ids, {id: visible.parts[id] for id in ids if id in visible.parts}, visible.of),
                "fusion",
            )
        return Quoter(visible, self._index, history.directory, asker.name, Backend(backend))

    def _everything(self, until: int) -> Visible:
        sentences = self._history.sentences

        def of(id: int) -> list[Decision]:
            return [Decision(each, ((0, len(each.text)),), "") for each in sentences.of(sentences.turn_of[id])]

        return Visible([turn.message.id for turn in sentences.turns[: until + 1] if turn.ranges], {}, of)


class Memories:
    """A thread is detected, read and encoded once, for all who took part in it."""

    def __init__(
        self, world: World, detector: Detector, reader: Reader | None, embed: Embed | None, rivals: Sequence[Rival] = ()
    ) -> None:
        self._world, self._detector, self._reader, self._embed = world, detector, reader, embed
        self._rivals = rivals
        self._threads, self._ids = world.threads(), count(1)
        self._sessions: dict[int, str] = {}
        self._read = cache(self._read_thread)

    @contextmanager
    def of(self, owner: str) -> Iterator[Memory]:
        conversations, findings, passages = list[Conversation](), dict[int, list[Finding]](), list[Passage]()
        for number, people in enumerate(each for each in self._threads if owner in each):
            messages, found = self._read(people)
            conversations.append(replace(self._world.conversation(owner, people, messages), id=number))
            findings |= found
            for each in messages:
                reflections = tuple({link.node: 0 for link in links(each, 0, owner) if link.node[0] == "r"})
                passages.append(Passage(each.id, each.content, each.speaker, each.time, number, each.id, reflections))
        history = History(conversations, Policy(), findings=findings)
        with ExitStack() as stack:
            systems = {each.name: stack.enter_context(each.holding(passages)) for each in self._rivals}
            yield Memory(history, Index(passages, self._embed), self._sessions, systems)

    def _read_thread(self, people: tuple[str, ...]) -> tuple[Sequence[Message], dict[int, list[Finding]]]:
        said = [
            (session.id, replace(m, id=next(self._ids))) for session in self._threads[people] for m in session.messages
        ]
        self._sessions.update((message.id, session) for session, message in said)
        conversation = Conversation(tuple(message for _, message in said), people[0])
        labelled = zip(conversation.messages, self._detector(conversation), strict=True)
        messages = [replace(message, labels=spans) for message, spans in labelled]
        return messages, self._reader(messages) if self._reader else {}
