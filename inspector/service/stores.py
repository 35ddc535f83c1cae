"""Connecting a store that we did not write, and choosing among its users."""

from collections.abc import Collection, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from typing import Any

from inspector.core.errors import InputError, InspectorError
from inspector.core.words import Phrase
from inspector.forgetting import retrying, store_steps
from inspector.systems import settings as configurations
from inspector.systems.adapter import NOBODY
from inspector.systems.registry import MEM0, PLUGINS_FOLDER, SYSTEMS, System
from inspector.workspace import Workspace
from inspector.workspace.stores import FOLDER, NO_SUCH_STORE, ConnectedStore, Entry, connected_stores

INSPECTION = "store inspection"
"""The name in the workspace's cache of what was last read from a store."""


@dataclass(frozen=True)
class StoreSummary:
    """What the workspace knows of a store without opening it. `pending` counts the requests that wait for it."""

    name: str
    title: str
    system: str = ""
    allows_changes: bool = False
    chosen: int = 0
    pending: int = 0


@dataclass(frozen=True)
class User:
    """`name` is shown, without what is forgotten, and `key` stands for it. `owner` is None unless they are chosen."""

    key: str
    name: str
    owner: int | None


def summaries(workspace: Workspace) -> list[StoreSummary]:
    waiting, found = [step.store for step in store_steps.waiting(workspace)], []
    for store in connected_stores(workspace):
        summary = StoreSummary(store.name, store.title, pending=waiting.count(store.name))
        with suppress(InspectorError):
            entry = store.entry
            summary = replace(
                summary, system=entry.system, allows_changes=entry.allows_changes, chosen=len(entry.users)
            )
        found.append(summary)
    return found


def connectable() -> list[dict[str, str]]:
    """The systems that take a configuration, each with an example of one."""
    found = []
    for name in SYSTEMS:
        with suppress(InspectorError):  # `inspector plugins` says why one cannot be loaded.
            if (system := SYSTEMS[name]).example:
                found.append(
                    {"name": name, "title": system.title, "example": system.example, "missing": system.missing}
                )
    return found


def owners(workspace: Workspace) -> list[tuple[int, str]]:
    """The id and the name of each owner whom a user can be tied to."""
    return [(owner.id, owner.name) for owner in workspace.store.owners.all()]


def connect(
    workspace: Workspace,
    system: str,
    settings: Mapping[str, Any],
    name: str = "",
    *,
    allow_changes: bool = False,
    users: Collection[str] = (),
    owner_id: int = 0,
) -> tuple[StoreSummary, list[User]]:
    """Nothing is kept unless the store opens. One that is connected again keeps its chosen users and pending steps."""
    store = ConnectedStore(workspace, name or f"my-{system.lower()}")
    entry = Entry(system, _to_keep(workspace, SYSTEMS[system], settings), allow_changes)
    with workspace.systems_lock:
        if store.connected:
            if store.entry.system != system:
                raise InputError("A store of another system has that name; choose another, or disconnect that one.")
            entry.users = store.entry.users
        store.entry = entry
        with store.opened(to_change=allow_changes) as connection:
            names = connection.users()
        workspace.cache.drop(INSPECTION)
        entry.users |= {store.user_key(_among(store, names, user)): owner_id for user in users}
        store.save()
    return next(each for each in summaries(workspace) if each.name == store.name), _users(store, names)


def _to_keep(workspace: Workspace, system: System, settings: Mapping[str, Any]) -> dict[str, Any]:
    if not system.example:
        raise InputError(
            Phrase("{title} takes no configuration, so only our own copy can be used.", title=system.title)
        )
    used = {name: each for name, each in settings.items() if name not in system.unused}
    if system.settings and not (used and set(system.settings) >= used.keys()):
        raise InputError(
            Phrase(
                "The configuration is empty, or has a setting that {title} does not take; use {names}.",
                title=system.title,
                names=", ".join(system.settings),
            )
        )
    kept, ours = configurations.to_keep(used, system.paths), workspace.folder.resolve()
    # What lies there is ours to delete whole, and a store never is.
    inside = [ours / part for part in (MEM0.folder, PLUGINS_FOLDER, FOLDER)]
    if any(path.is_relative_to(part) for path in configurations.local_paths(kept, system.paths) for part in inside):
        raise InputError("That is the workspace's own copy, which needs no connecting; name a store that lies outside.")
    return kept


def allow_changes(workspace: Workspace, name: str, allowed: bool) -> None:
    with workspace.systems_lock:
        store = ConnectedStore(workspace, name)
        store.entry.allows_changes = allowed
        store.save()


def disconnect(workspace: Workspace, name: str, *, abandon: bool = False) -> None:
    """Drop the connection, and leave the store as it is. Pending steps are given up only with `abandon`."""
    with workspace.systems_lock:
        workspace.refuse_while_forgetting()
        store = ConnectedStore(workspace, name)
        if not store.connected:
            raise InputError(NO_SUCH_STORE)
        if not abandon and any(step.store == name for step in store_steps.waiting(workspace)):
            raise InputError("A request still waits for that store; run `inspector store retry`, or add --abandon.")
        retrying.abandon(store)
        store.disconnect()
        workspace.cache.drop(INSPECTION)


def users_of(workspace: Workspace, name: str) -> list[User]:
    store = ConnectedStore(workspace, name)
    with store.opened() as connection:
        return _users(store, connection.users())


def _users(store: ConnectedStore, names: Collection[str]) -> list[User]:
    keys = map(store.user_key, names)
    return [
        User(key, shown_name(store.workspace, name), store.entry.users.get(key))
        for key, name in zip(keys, names, strict=True)
    ]


def shown_name(workspace: Workspace, user: str) -> str:
    return Phrase("(no user)") if user == NOBODY else workspace.blocklist.cut_name(user)


def _among(store: ConnectedStore, names: Collection[str], wanted: str) -> str:
    """The user whom a name, as the store has it or as it is shown, or a key stands for."""
    for name in [wanted] if wanted in names else names:
        if wanted in (name, store.user_key(name), shown_name(store.workspace, name)):
            return name
    raise InputError("The store has no such user; `inspector store users` lists them.")


def user_named(store: ConnectedStore, wanted: str) -> str:
    with store.opened() as connection:
        return _among(store, connection.users(), wanted)


def choose(workspace: Workspace, name: str, user: str, owner_id: int | None) -> None:
    """Have the report and forgetting cover a user, as the memory of that owner or with 0 of none. None undoes it."""
    with workspace.systems_lock:
        store = ConnectedStore(workspace, name)
        chosen = store.entry.users
        key = next((key for key in (user, store.user_key(user)) if key in chosen), "")
        key = key or store.user_key(user_named(store, user))
        chosen.pop(key, None)
        if owner_id is not None:
            chosen[key] = owner_id
        store.save()
