"""The stores of memory systems that are not ours, such as the one that an assistant really uses.

The workspace keeps only how to reach each: its settings without their keys, and keyed hashes of the chosen users.
"""

import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from pydantic import TypeAdapter, ValidationError

from inspector.core.errors import InputError, InspectorError, ModelError, WorkspaceError, foreign_errors_as
from inspector.core.words import Phrase
from inspector.systems.adapter import Config, Connection, StoredMemory
from inspector.systems.registry import SYSTEMS, System
from inspector.systems.settings import with_keys
from inspector.workspace import Workspace

FOLDER = "stores"
NO_SUCH_STORE = "No store has that name; `inspector store list` shows those that are connected."
_NAME = re.compile(r"[a-z0-9][a-z0-9_-]{0,39}")
_FILE = "store.json"


@dataclass
class Entry:
    """`users` has, for the keyed hash of each chosen user, the owner whose memory it is, or 0."""

    system: str
    settings: dict[str, Any]
    allows_changes: bool = False
    users: dict[str, int] = field(default_factory=dict)


_ENTRY = TypeAdapter(Entry)


class ConnectedStore:
    """Its `folder` in the workspace holds its `entry`, and never any of the store's own files."""

    def __init__(self, workspace: Workspace, name: str) -> None:
        if not _NAME.fullmatch(name):
            raise InputError("A store's name has up to 40 small letters, digits and hyphens; choose one like my-mem0.")
        self.workspace, self.name = workspace, name
        self.folder = workspace.folder.resolve() / FOLDER / name

    @property
    def connected(self) -> bool:
        return (self.folder / _FILE).exists()

    @cached_property
    def entry(self) -> Entry:
        if not self.connected:
            raise InputError(NO_SUCH_STORE)
        try:
            return _ENTRY.validate_json((self.folder / _FILE).read_bytes())
        except (OSError, ValidationError):
            raise WorkspaceError(
                Phrase("{path} is damaged; disconnect that store and connect it again.", path=self.folder / _FILE)
            ) from None

    @property
    def system(self) -> System:
        return SYSTEMS[self.entry.system]

    @property
    def title(self) -> str:
        """It always ends in the name, in brackets."""
        try:
            return f"{self.system.title} ({self.name})"
        except InspectorError:
            return f"? ({self.name})"

    @property
    def prefix(self) -> str:
        """Of the users that this workspace writes as, so that two workspaces can share a store."""
        return f"inspector-{self.workspace.blocklist.digest('store users')[:8]}-"

    def user_key(self, user: str) -> str:
        return self.workspace.blocklist.digest("store user", user)

    def item_key(self, item: StoredMemory) -> str:
        """What a preview knows an item by. It changes when the item's text does."""
        digest = self.workspace.blocklist.digest("store item", item.place, item.at, item.id, item.words)
        return f"{self.name}:{digest[:16]}"

    def save(self) -> None:
        self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        (draft := self.folder / "store.draft").write_bytes(_ENTRY.dump_json(self.entry, indent=1))
        draft.replace(self.folder / _FILE)

    def disconnect(self) -> None:
        """The store itself is not touched."""
        with self.workspace.systems_lock:
            shutil.rmtree(self.folder)

    @contextmanager
    def opened(self, *, to_change: bool = False) -> Iterator[Connection]:
        """For one thread at a time, and read-only unless it is opened `to_change`. No error of the library passes."""
        if to_change and not self.entry.allows_changes:
            raise InputError(
                Phrase("{title} is connected read-only; allow changes to it first.", title=self.title),
            )
        with foreign_errors_as(self._unreachable):
            config = Config(with_keys(self.entry.settings), not to_change, changes_allowed=self.entry.allows_changes)
            with self.workspace.systems_lock, self.system.open(config) as connection:
                yield connection

    def _unreachable(self, error: str) -> ModelError:
        return ModelError(
            Phrase(
                "{title} is down, busy or open in another program ({error}); check it and its configuration.",
                title=self.title,
                error=error,
            )
        )


def is_item_key(text: str) -> bool:
    return bool(re.fullmatch(f"{_NAME.pattern}:[0-9a-f]{{16}}", text))


def connected_stores(workspace: Workspace) -> list[ConnectedStore]:
    names = sorted(path.parent.name for path in (workspace.folder / FOLDER).glob(f"*/{_FILE}"))
    return [ConnectedStore(workspace, name) for name in filter(_NAME.fullmatch, names)]
