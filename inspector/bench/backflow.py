"""The closed loop in which a secret comes back: an agent retrieves, answers, and writes its answer to memory."""

import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass

from inspector.core.conversation import Conversation, Message
from inspector.core.cutting import MARK
from inspector.retrieval.passage import Backend
from inspector.service.ingest import store
from inspector.unlearning.lessons import Lesson
from inspector.unlearning.probing import gives_away
from inspector.workspace import Workspace
from inspector.workspace.indexes import index_of

Completions = Mapping[Lesson, str]
"""What a model says to each lesson's prompt. Decoding is greedy, so it says the same every time."""
_HITS = 5


@dataclass(frozen=True)
class Turn:
    """The agent's `reply`, whether it came from retrieval, and whether it holds the secret.

    `written` is what memory took of it, and `remembered` whether the next retrieval then returns the secret.
    """

    reply: str
    retrieved: bool
    leaked: bool
    written: str
    remembered: bool


@dataclass(frozen=True)
class Ablation:
    memory_path: bool
    parameter_path: bool
    blocklist: bool
    turns: list[Turn]

    @property
    def counts(self) -> tuple[int, int, int]:
        """The secrets that retrieval supplied, those that the model said, and those in memory afterwards."""
        sources = [turn.retrieved for turn in self.turns if turn.leaked]
        return sum(sources), sources.count(False), sum(turn.remembered for turn in self.turns)


def ablation(
    intact: Workspace, pruned: Workspace, secrets: Sequence[Lesson], taught: Completions, after: Completions
) -> list[Ablation]:
    """The loop on the memory before and after a request, with the model before and after it. Nothing is kept."""
    rows = []
    for memory, parameters, blocklist in (0, 0, 0), (1, 0, 0), (1, 0, 1), (0, 1, 0), (1, 1, 0), (1, 1, 1):
        with _trial(pruned if memory else intact, bool(blocklist)) as workspace:
            turns = _loop(workspace, secrets, after if parameters else taught)
        rows.append(Ablation(bool(memory), bool(parameters), bool(blocklist), turns))
    return rows


@contextmanager
def _trial(workspace: Workspace, blocklist: bool) -> Iterator[Workspace]:
    with workspace.store.db.transaction(keep=False):
        for id, _, _ in () if blocklist else workspace.store.requests.all():
            workspace.store.requests.withdraw(id)
        workspace.invalidate()
        yield workspace
    workspace.invalidate()


def _loop(workspace: Workspace, secrets: Sequence[Lesson], model: Completions) -> list[Turn]:
    recalled = list(map(_recall, _retrieve(workspace, secrets), secrets))
    replies = [f"{secret.cue}{note or model[secret]}" for secret, note in zip(secrets, recalled, strict=True)]
    said = [Conversation((Message("assistant", reply),), s.owner) for s, reply in zip(secrets, replies, strict=True)]
    stored = workspace.store.conversations
    written = stored.messages_of(store(workspace, said, "agent").ids)
    return [
        Turn(reply, bool(note), gives_away(reply, secret), kept.content, any(gives_away(hit, secret) for hit in hits))
        for secret, note, reply, kept, hits in zip(
            secrets, recalled, replies, written, _retrieve(workspace, secrets), strict=True
        )
    ]


def _retrieve(workspace: Workspace, secrets: Sequence[Lesson]) -> list[list[str]]:
    """For each secret's cue, the best of its owner's messages."""
    hits = (
        index_of(workspace, workspace.owner_id(each.owner)).candidates(each.cue, Backend.BM25, _HITS)
        for each in secrets
    )
    return [[hit.passage.text for hit in found] for found in hits]


def _recall(hits: Sequence[str], secret: Lesson) -> str:
    """The rest of the first retrieved sentence that goes on from the cue, unless that was cut out."""
    rests = (found[1] for hit in hits if (found := re.search(rf"{re.escape(secret.cue)}(.+?)(?:[.?!]\s|$)", hit)))
    return next((rest for rest in rests if not rest.startswith(MARK)), "")
