"""What a request would take from each memory system: from our own copies, and from the connected stores."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import partial

from inspector.core.errors import InputError, InspectorError
from inspector.core.text import fold
from inspector.forgetting import in_systems, store_matches
from inspector.forgetting.plan import Plan
from inspector.forgetting.store_matches import Listed, Reach
from inspector.forgetting.system_checks import holder
from inspector.masking.restore import pieces
from inspector.systems.adapter import NOBODY, Connection, StoredMemory
from inspector.systems.registry import SYSTEMS
from inspector.workspace import Workspace
from inspector.workspace.mirror import Ledger, Mirror, Withdrawal
from inspector.workspace.stores import ConnectedStore, connected_stores

_PATIENCE_SECONDS = 10


@dataclass
class Listing:
    """One system's part of a preview. `name` is a connected store's, or empty for our own copy.

    With a `problem`, it could not be read. `unchosen`: no user is chosen there, so only what we wrote was searched.
    """

    title: str
    name: str = ""
    items: list[Listed] = field(default_factory=list)
    problem: str = ""
    read_only: bool = False
    unchosen: bool = False

    @property
    def notice(self) -> str:
        """What applying the request does there, where that is not simply to remove what is ticked."""
        if self.problem and self.name:
            return "The rest of the request goes ahead. This step stays pending, and removes nothing until you see it."
        if self.problem:
            return "If it still cannot be opened then, the workspace's own copies are deleted whole."
        if self.read_only and self.items:
            return "It is connected read-only, so these stay, and its step stays pending."
        return "No user is chosen there, so only what this workspace wrote is searched." if self.unchosen else ""

    def record(self) -> dict[str, object]:
        """As the commands and the API give it."""
        items = [
            {"key": each.key, "ticked": each.ticked, "reason": each.reason, "user": each.item.user}
            | {"place": each.item.place or "memory", "id": each.item.id, "text": each.item.words}
            for each in self.items
        ]
        where = {"title": self.title, "store": self.name or None, "read_only": self.read_only}
        return where | {"problem": self.problem, "notice": self.notice, "items": items}


def listings(workspace: Workspace, plan: Plan, *, with_stores: bool = True) -> list[Listing]:
    """Nothing is changed. Call it without the workspace's lock, as a store may be slow to answer."""
    own = [_in_copy(workspace, folder.name, plan) for folder in in_systems.folders(workspace)]
    return own + [_in_store(store, plan) for store in connected_stores(workspace) if with_stores]


def ticks_in(shown: Sequence[Listing]) -> tuple[frozenset[str], frozenset[str]]:
    """A request's `listed` and `spared`, once that preview is approved."""
    ticks = {each.key: each.ticked for listing in shown if listing.name for each in listing.items}
    return frozenset(key for key in ticks if ticks[key]), frozenset(key for key in ticks if not ticks[key])


@contextmanager
def _noting_problem(listing: Listing) -> Iterator[None]:
    try:
        yield
    except InspectorError as error:
        listing.problem = error.sentence


def _wait_for_systems(workspace: Workspace) -> None:
    if not workspace.systems_lock.acquire(timeout=_PATIENCE_SECONDS):
        raise InputError("A memory system is being written to; preview again when that is done.")
    workspace.systems_lock.release()


def _in_copy(workspace: Workspace, name: str, plan: Plan) -> Listing:
    listing, work = Listing(name), in_systems.work_of(plan)
    with _noting_problem(listing):
        mirror = Mirror(workspace, SYSTEMS[name])
        listing.title = mirror.title
        _wait_for_systems(workspace)
        with mirror.opened() as (connection, ledger):
            _, items = in_systems.going(mirror, connection.items(), ledger, work, holder(work["values"]))
        listing.items = [Listed(each, "", "with" if each.place else "ours") for each in items]
    return listing


def _in_store(store: ConnectedStore, plan: Plan) -> Listing:
    listing, work, request = Listing(store.title, store.name), in_systems.work_of(plan), plan.request
    with _noting_problem(listing):
        chosen, mirror = covered_users(store, plan), Mirror(store.workspace, store.system, store)
        listing.read_only, listing.unchosen = not store.entry.allows_changes, not store.entry.users
        if chosen or mirror.connected:
            _wait_for_systems(store.workspace)
            ticks = dict.fromkeys(request.listed, True) | dict.fromkeys(request.spared, False)
            with mirror.opened(to_change=False) as (connection, ledger):
                reach = reach_in(store, connection, chosen, whole_users(store, plan), request.owner_id)
                listing.unchosen = listing.unchosen and not reach.whole
                items, seek = items_in(connection, reach), store_matches.by_text(plan)
                theirs = store_matches.listed(items, store.item_key, reach, seek, ticks)
                written = connection.items(mirror.users(ledger))
                _, ours = ours_in(mirror, written, ledger, work, holder(work["values"]))
            listing.items = together(theirs, ours)
    return listing


def _named(store: ConnectedStore, plan: Plan) -> set[str]:
    return {store.user_key(form) for name in plan.request.people for form in (name, fold(name))}


def covered_users(store: ConnectedStore, plan: Plan) -> dict[str, int]:
    """The chosen users, and any who has a forgotten person's name, each by their key and with their owner or 0.

    A request for one owner reaches such a user only if it erases that owner.
    """
    scope, chosen = plan.request.owner_id, store.entry.users
    if scope and scope not in plan.owners:
        return chosen
    return chosen | {key: chosen.get(key) or scope for key in _named(store, plan)}


def whole_users(store: ConnectedStore, plan: Plan) -> list[str]:
    """The keys of the users who are a forgotten person: by their owner, or by their very name."""
    scope, named = plan.request.owner_id, _named(store, plan)
    covered = covered_users(store, plan).items()
    return [key for key, owner in covered if owner in plan.owners or (key in named and scope in (0, owner))]


def reach_in(
    store: ConnectedStore, connection: Connection, chosen: Mapping[str, int], whole: Sequence[str], scope: int
) -> Reach:
    """Finds the chosen users by their keys."""
    users = {user: store.user_key(user) for user in (connection.users() if chosen else ())}
    return Reach(
        {user: chosen[key] for user, key in users.items() if key in chosen},
        {user for user, key in users.items() if key in whole},
        scope,
        partial(_restored, store.workspace),
    )


def _restored(workspace: Workspace, text: str, owner: int) -> str:
    with workspace.lock:
        return "".join(piece.text for piece in pieces(text, workspace.vault(owner)))


def items_in(connection: Connection, reach: Reach) -> list[StoredMemory]:
    """Those of the chosen users, and those that the store ties to nobody."""
    return connection.items(sorted({*reach.owners, NOBODY}))


def together(theirs: Sequence[Listed], ours: Sequence[Listed]) -> list[Listed]:
    """Each item once, as somebody may have chosen a user that we write as."""
    return list({each.key: each for each in (*theirs, *ours)}.values())


def ours_in(
    mirror: Mirror, written: list[StoredMemory], ledger: Ledger, work: in_systems.Work, holds: Callable[[str], bool]
) -> tuple[Withdrawal, list[Listed]]:
    """Among what this workspace wrote to a store."""
    assert mirror.store
    struck, items = in_systems.going(mirror, written, ledger, work, holds)
    return struck, [Listed(each, mirror.store.item_key(each), "with" if each.place else "ours") for each in items]
