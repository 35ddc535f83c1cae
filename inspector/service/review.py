"""The review queue and adjudication. A ranking is kept until it is asked for again; what is done is read afresh."""

from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import combinations
from typing import Annotated, Literal, NamedTuple

from pydantic import Field

from inspector.core.conversation import Message
from inspector.core.errors import InputError
from inspector.core.progress import Progress, batched, counting, part, silent
from inspector.labels.adjudication import is_open, sides
from inspector.labels.comparing import compare, people
from inspector.labels.notes import Note
from inspector.labels.queue import Split, rank
from inspector.labels.reasons import Reason, Why
from inspector.service.edits import adjudicate as record_ruling
from inspector.service.session import Session, needs
from inspector.workspace import Workspace

Only = Why | Literal["", "flagged"]
_JOB = "queue"
_RANKED_AT_ONCE = 2000
_BATCH = 500


class _Ranking(NamedTuple):
    revision: Hashable
    reasons: dict[int, list[Reason]]


@dataclass(frozen=True)
class Workload:
    name: str
    done: int
    total: int


def _read(workspace: Workspace, ids: list[int]) -> Iterator[Message]:
    return (message for batch in batched(ids, _BATCH) for message in workspace.store.conversations.messages(batch))


def _rank(workspace: Workspace, ids: list[int], report: Progress) -> None:
    def ranked() -> _Ranking:
        messages, advance = [], counting(part(report, 0, 0.3), len(ids), "reading")
        for message in _read(workspace, ids):
            messages.append(message)
            advance(1)
        found = rank(messages, workspace.policy.types, lambda share: report(0.3 + 0.7 * share, "comparing labels"))
        return _Ranking(revision, found)

    revision = workspace.revision
    workspace.cache.get("ranking", ranked, revision)


class Queue:
    """One annotator's view of the user's own messages, or of the samples while there are none.

    Unless the queue is split or they are blind, anybody's review finishes a message. A blind annotator gets no ranking:
    even the order tells of labels. With `refresh`, a small workspace is ranked after every change; a large one is
    ranked in the background, once or when asked `again`.
    """

    def __init__(self, session: Session, *, refresh: bool, again: bool = False) -> None:
        self._workspace = workspace = session.workspace
        stored, table, annotator = workspace.store.conversations, workspace.store.review, session.annotator
        self._ids = ids = stored.message_ids(info.id for info in stored.own(else_samples=True))
        ranking, job = workspace.cache.peek("ranking"), session.jobs[_JOB]
        due = not ranking or (refresh and ranking.revision != workspace.revision)
        if due and not (annotator.blind or job.running):
            if len(ids) <= _RANKED_AT_ONCE:
                _rank(workspace, ids, silent)
            elif again or not (ranking or job.error):
                session.start(_JOB, "Ranking the review queue", partial(_rank, workspace, ids))
        ranking = None if annotator.blind else workspace.cache.peek("ranking")
        self.ranking = session.jobs[_JOB].running
        self.stale = not annotator.blind and (not ranking or ranking.revision != workspace.revision)
        self.reasons: dict[int, list[Reason]] = ranking.reasons if ranking else {}
        self.split = Split(*table.split())
        self._reviewed, self._adjudicated, self._shares = table.reviewed(), table.adjudicated(), self.split.shares(ids)
        self.flagged = table.flagged(annotator.name if annotator.blind else None) & set(ids)
        self.share = self._shares.get(annotator.name, set(ids))
        others = () if annotator.blind or annotator.name in self._shares else self._reviewed.values()
        self.left = self.share.difference(self._adjudicated, self._reviewed[annotator.name], *others)

    def waiting(self, only: Only) -> list[int]:
        wanted = self.flagged if only == "flagged" else self.left
        order = [id for id in self.reasons if id in wanted] + sorted(wanted.difference(self.reasons))
        if only in ("", "flagged"):
            return order
        return [id for id in order if any(reason.why == only for reason in self.reasons.get(id, ()))]

    def messages(self, ids: list[int]) -> list[Message]:
        return sorted(self._workspace.store.conversations.messages(ids), key=lambda message: ids.index(message.id))

    def team(self) -> list[Workload]:
        return [
            Workload(name, len(share & (self._reviewed[name] | self._adjudicated)), len(share))
            for name, share in self._shares.items()
        ] or [Workload(name, len(done), len(self._ids)) for name, done in self._reviewed.items() if done]


@needs("manage")
def split_queue(session: Session, names: list[str], overlap: Annotated[int, Field(ge=0, le=100)]) -> None:
    """Without names, everybody shares one queue again."""
    with session.workspace.lock:
        split = Split(
            tuple(session.workspace.blocklist.cut_name(name.strip()) for name in names if name.strip()), overlap
        )
        if session.logins is not None and not session.logins.issuperset(split.names):
            raise InputError("One of those names is no login, so nobody would get its share; check the spelling.")
        session.workspace.store.review.set_split(split.names, split.overlap)


def labelled_twice(session: Session) -> list[Message]:
    session.refuse_blind()
    return list(_read(session.workspace, session.workspace.store.review.labelled_twice()))


def disputes(
    session: Session, pair: tuple[str, str] | None = None, type: str = "", everything: bool = False
) -> list[int]:
    """The messages that wait for a ruling; or, ruled on or not, those with a conflict: any, a pair's or a type's."""

    def conflicts(message: Message) -> bool:
        versions = [version for version in people(message) if not pair or version.author in pair]
        found = (conflict for both in combinations(versions, 2) for conflict in compare(both)[1])
        return any(type in ("", span.type) for conflict in found for side in conflict.sides for span in side)

    wanted = conflicts if pair or type or everything else is_open
    return [message.id for message in labelled_twice(session) if wanted(message)]


def disputed(session: Session, id: int) -> tuple[Message, list[Note]]:
    """A message to rule on, and its comments."""
    session.refuse_blind()
    store = session.workspace.store
    message, _ = store.conversations.message(id)
    if not sides(message):
        raise InputError("No annotator has labelled that message; label it on the Inspect tab.")
    return message, [note for note in store.labels.notes([id])[id] if note.kind == "comment"]


def adjudicate(session: Session, message: int, stamp: int, choices: list[int | None]) -> None:
    session.refuse_blind()
    record_ruling(session.workspace, session.annotator.name, message, stamp, choices, admin="manage" in session.rights)
