"""The review queue's calls. A ranking is kept until it is asked for again; what is done is always read afresh."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import asdict, dataclass
from typing import Annotated, Literal
from weakref import WeakKeyDictionary

from pydantic import Field

from inspector.core.conversation import Message
from inspector.labels.queue import Split, rank
from inspector.labels.reasons import Reason, Why
from inspector.store.review import Review
from inspector.ui.editor import excerpt
from inspector.ui.panel import Call, Json
from inspector.workspace import Workspace

Only = Why | Literal["", "flagged"]
_RANKED_AT_ONCE = 2000
_BATCH = 500
_OPENING = 100
_LISTED = 25
_REASONS_SHOWN = 3


@dataclass(frozen=True)
class _Ranking:
    revision: tuple[int, int]
    reasons: dict[int, list[Reason]]


_rankings: WeakKeyDictionary[Workspace, _Ranking] = WeakKeyDictionary()


def read(workspace: Workspace, ids: list[int]) -> Iterator[Message]:
    """In batches, so that no edit waits for them all."""
    for first in range(0, len(ids), _BATCH):
        yield from workspace.store.conversations.messages(ids[first : first + _BATCH])


def _ids(call: Call) -> list[int]:
    """The user's own messages, or the samples while there are none."""
    infos = call.store.conversations.infos()
    own = [info for info in infos if not info.sample]
    return call.store.conversations.message_ids(info.id for info in own or infos)


def _ranking(call: Call) -> _Ranking | None:
    """None after forgetting, which moves offsets, and for a blind annotator: even the order tells of labels."""
    ranking = _rankings.get(call.workspace)
    return ranking if ranking and ranking.revision[0] == call.workspace.revision[0] and not call.view.blind else None


def _refresh(call: Call, ids: list[int], again: bool) -> None:
    """A small workspace is ranked after every change. A large one is ranked in the background, once or on request."""
    workspace, ranking, job = call.workspace, _ranking(call), call.desk.jobs.latest.get("queue")

    def work(report: Callable[[float, str], None]) -> None:
        revision, messages = workspace.revision, []
        for message in read(workspace, ids):
            messages.append(message)
            report(0.3 * len(messages) / len(ids), "reading")
        found = rank(messages, workspace.policy.types, lambda share: report(0.3 + 0.7 * share, "comparing labels"))
        _rankings[workspace] = _Ranking(revision, found)

    if call.view.blind or (ranking and ranking.revision == workspace.revision) or (job and job.running):
        return
    if len(ids) <= _RANKED_AT_ONCE:
        work(lambda share, step: None)
    elif again or not (ranking or (job and job.error)):
        call.desk.jobs.start("queue", "Ranking the review queue", work)


class _Queue:
    """One annotator's view. Unless the queue is split or they are blind, anybody's review finishes a message."""

    def __init__(self, call: Call, ids: list[int]) -> None:
        table, name, blind = Review(call.store.db), call.annotator.name, call.view.blind
        self.call, self.ranking, self.split = call, _ranking(call), Split(*table.split())
        self.reasons = self.ranking.reasons if self.ranking else {}
        self.reviewed, self.adjudicated = table.reviewed(), table.adjudicated()
        self.flagged = table.flagged(name if blind else None) & set(ids)
        self.shares = self.split.shares(ids)
        self.share = self.shares.get(name, set(ids))
        others = () if blind or name in self.shares else self.reviewed.values()
        self.left = self.share.difference(self.adjudicated, self.reviewed[name], *others)

    def waiting(self, only: Only) -> list[int]:
        wanted = self.flagged if only == "flagged" else self.left
        order = [id for id in self.reasons if id in wanted] + sorted(wanted.difference(self.reasons))
        if only in ("", "flagged"):
            return order
        return [id for id in order if any(reason.why == only for reason in self.reasons.get(id, ()))]

    def progress(self) -> Json:
        return {"done": len(self.share) - len(self.left), "total": len(self.share)}

    def entries(self, ids: Iterable[int], only: Only) -> list[Json]:
        ids = list(ids)
        messages = {message.id: message for message in self.call.store.conversations.messages(ids)}
        return [self._entry(messages[id], only) for id in ids if id in messages]

    def _entry(self, message: Message, only: Only) -> Json:
        found = sorted(self.reasons.get(message.id, ()), key=lambda reason: reason.why != only)[:_REASONS_SHOWN]
        return {
            "message": message.id,
            "opening": message.content[:_OPENING] + "…" * (len(message.content) > _OPENING),
            "flagged": message.id in self.flagged,
            "reasons": [asdict(reason) | excerpt(message, reason.start, reason.end) for reason in found],
        }


def queue(call: Call, only: Only = "", again: bool = False) -> Json:
    """The head of the caller's queue, and everybody's progress."""
    ids = _ids(call)
    _refresh(call, ids, again)
    mine = _Queue(call, ids)
    counts = Counter[str](why for id in mine.left for why in {reason.why for reason in mine.reasons.get(id, ())})
    team = [
        {"name": name, "done": len(share & (mine.reviewed[name] | mine.adjudicated)), "total": len(share)}
        for name, share in mine.shares.items()
    ] or [{"name": name, "done": len(done), "total": len(ids)} for name, done in mine.reviewed.items() if done]
    job = call.desk.jobs.latest.get("queue")
    return mine.progress() | {
        "entries": mine.entries(mine.waiting(only)[:_LISTED], only),
        "counts": {"": len(mine.left), **counts, "flagged": len(mine.flagged)},
        "split": mine.split,
        "team": team,
        "ranking": bool(job and job.running),
        "stale": not call.view.blind and (not mine.ranking or mine.ranking.revision != call.workspace.revision),
    }


def next_in_queue(call: Call, only: Only, skipped: list[int], wanted: int | None = None) -> Json:
    """The message to review now, if any: the one that is `wanted`, else the first that was not skipped."""
    ids = _ids(call)
    if not _ranking(call):
        _refresh(call, ids, again=False)
    mine, passed = _Queue(call, ids), set(skipped)
    ids = [wanted] if wanted else [id for id in mine.waiting(only) if id not in passed][:1]
    return mine.progress() | {"entry": next(iter(mine.entries(ids, only)), None)}


def split_queue(call: Call, names: list[str], overlap: Annotated[int, Field(ge=0, le=100)]) -> None:
    """Without names, everybody shares one queue again."""
    with call.workspace.lock:
        split = Split(tuple(call.workspace.blocklist.cut(name.strip()) for name in names if name.strip()), overlap)
        Review(call.store.db).set_split(split.names, split.overlap)
