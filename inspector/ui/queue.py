"""The review queue as the page lists and walks it."""

from collections import Counter
from dataclasses import asdict

from inspector.core.conversation import Message
from inspector.service.review import Only, Queue
from inspector.service.session import Session
from inspector.ui.excerpts import excerpt
from inspector.ui.panel import Json

_OPENING = 100
_LISTED = 25
_REASONS_SHOWN = 3


def _progress(mine: Queue) -> Json:
    return {"done": len(mine.share) - len(mine.left), "total": len(mine.share)}


def _entry(mine: Queue, message: Message, only: Only) -> Json:
    found = sorted(mine.reasons.get(message.id, ()), key=lambda reason: reason.why != only)[:_REASONS_SHOWN]
    return {
        "message": message.id,
        "opening": message.content[:_OPENING] + "…" * (len(message.content) > _OPENING),
        "flagged": message.id in mine.flagged,
        "ranked": message.id in mine.reasons,
        "reasons": [asdict(reason) | excerpt(message, reason.start, reason.end) for reason in found],
    }


def queue(session: Session, only: Only = "", again: bool = False) -> Json:
    """The head of the caller's queue, and everybody's progress."""
    mine = Queue(session, refresh=True, again=again)
    counts = Counter[str](why for id in mine.left for why in {reason.why for reason in mine.reasons.get(id, ())})
    return _progress(mine) | {
        "entries": [_entry(mine, message, only) for message in mine.messages(mine.waiting(only)[:_LISTED])],
        "counts": {"": len(mine.left), **counts, "flagged": len(mine.flagged)},
        "split": mine.split,
        "team": mine.team(),
        "ranking": mine.ranking,
        "stale": mine.stale,
    }


def next_in_queue(session: Session, only: Only, skipped: list[int], wanted: int | None = None) -> Json:
    """The message to review now, if any: the one that is `wanted`, else the first that was not skipped."""
    mine, passed = Queue(session, refresh=False), set(skipped)
    ids = [wanted] if wanted else [id for id in mine.waiting(only) if id not in passed][:1]
    return _progress(mine) | {"entry": next((_entry(mine, message, only) for message in mine.messages(ids)), None)}
