"""What the Live tab shows: the requests, each as the cloud got it, and the traffic over time."""

from dataclasses import dataclass
from typing import NamedTuple

from inspector.core.conversation import Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.forgetting.plan import Plan, plan_forgetting
from inspector.forgetting.targets import Request
from inspector.masking.mask import Masked, Swap
from inspector.service.access import owner_names
from inspector.service.session import Session
from inspector.store.traffic import ExchangeRow
from inspector.workspace.traffic import traffic_memory

PAGE_SIZE = 50
_STRETCHES = 10, 60, 300, 1800, 3600, 6 * 3600, 86_400, 7 * 86_400
_MOST_STRETCHES = 60
_LONGEST_BODY = 500_000


@dataclass(frozen=True)
class Listed:
    """A request, as `ExchangeRow` describes it. It `is_cut_off` if a stop of the server came before its end."""

    id: int
    time: str
    owner: str
    api: str
    model: str
    level: str
    status: int
    is_cut_off: bool
    added_ms: float
    hidden: list[int]
    clear: int
    unread: int
    lost: list[str]


class Listing(NamedTuple):
    """`owners` are the id, the name and the number of requests of each."""

    rows: list[Listed]
    has_more: bool
    owners: list[tuple[int, str, int]]


@dataclass(frozen=True)
class Opened:
    """`outline` has the id and the length of each message that is held, and `replies` the ids of the reply's.

    `missing` counts the texts that were not recorded, or have been forgotten or cut since.
    """

    about: Listed
    owner_id: int
    conversation: int
    outline: list[tuple[int, int]]
    replies: list[int]
    missing: int
    has_bodies: bool


def _listed(session: Session, row: ExchangeRow, owner: str) -> Listed:
    is_cut_off = not row.status and row.time < session.runtime.recorder.since
    counts = row.hidden, sum(row.clear), row.unread, row.lost_text.splitlines()
    return Listed(
        row.id, row.time, owner, row.api, row.model_name, row.level, row.status, is_cut_off, row.added_ms, *counts
    )


def newest(session: Session, owner_id: int = 0, before: int = 0) -> Listing:
    session.refuse_blind()
    traffic = session.workspace.store.traffic
    with session.workspace.lock:
        rows, owners = traffic.newest(PAGE_SIZE + 1, owner_id, before), traffic.owners()
    return Listing([_listed(session, *each) for each in rows[:PAGE_SIZE]], len(rows) > PAGE_SIZE, owners)


def over_time(session: Session, owner_id: int) -> tuple[int, list[tuple[int, ...]]]:
    """The length of a stretch in seconds, and the counts of each, as `Traffic.over_time` gives them."""
    session.refuse_blind()
    traffic = session.workspace.store.traffic
    first, last = traffic.span(owner_id)
    seconds = next((each for each in _STRETCHES if last - first <= each * _MOST_STRETCHES), _STRETCHES[-1])
    return seconds, traffic.over_time(owner_id, seconds)


def _exchange(session: Session, id: int) -> tuple[ExchangeRow, str]:
    session.refuse_blind()
    if found := session.workspace.store.traffic.one(id):
        return found
    raise InputError("That request has been forgotten; choose another.")


def opened(session: Session, id: int) -> Opened:
    workspace = session.workspace
    with workspace.lock:
        row, owner = _exchange(session, id)
        sendings = workspace.store.traffic.sendings([*row.sent, *row.received])
        sent, replies = ([sendings[each][0] for each in ids if each in sendings] for ids in (row.sent, row.received))
        sizes = dict(workspace.store.conversations.sizes(row.conversation_id))
        has_bodies = bool(traffic_memory(workspace).bodies(id))
    outline, missing = (
        [(each, sizes[each]) for each in sent + replies],
        len(row.sent + row.received) - len(sent + replies),
    )
    return Opened(
        _listed(session, row, owner), row.owner_id, row.conversation_id, outline, replies, missing, has_bodies
    )


def as_sent(session: Session, id: int, message_ids: list[int] | None = None) -> dict[int, Masked]:
    """By id, the exchange's messages, or these of them, with the swaps that they had then."""
    store = session.workspace.store
    with session.workspace.lock:
        row, _ = _exchange(session, id)
        swaps = dict(store.traffic.sendings([*row.sent, *row.received]).values())
        messages = store.conversations.messages(swaps.keys() & (swaps if message_ids is None else message_ids))
    return {
        each.id: Masked(each, [], [Swap(Span(a, b, "", Level(level)), text) for a, b, level, text in swaps[each.id]])
        for each in messages
    }


def bodies(session: Session, id: int) -> tuple[str, str, bool]:
    """The request's and the reply's, and whether either is shortened. Only the latest are kept, in memory alone."""
    session.refuse_blind()
    with session.workspace.lock:
        if not (kept := traffic_memory(session.workspace).bodies(id)):
            raise InputError(
                "Only the latest requests' bodies are kept, until the server stops or something is forgotten."
            )
    request, reply = (each.decode(errors="replace") for each in (kept.request, bytes(kept.reply)))
    return request[:_LONGEST_BODY], reply[:_LONGEST_BODY], max(len(request), len(reply)) > _LONGEST_BODY


def erasure_of(
    session: Session, owner_id: int, listed: frozenset[str] = frozenset(), spared: frozenset[str] = frozenset()
) -> Plan:
    """The plan that erases an owner from their own memory. They may have a vault and no conversation."""
    if not (name := owner_names(session.workspace).get(owner_id)):
        raise InputError("That owner is not in the workspace; reload the page.")
    return plan_forgetting(session.workspace, Request(people=(name,), owner_id=owner_id, listed=listed, spared=spared))
