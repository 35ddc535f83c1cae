"""Who is asking, and which workspace is theirs: on one person's own server, and on a team's."""

from collections.abc import Awaitable, Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from typing import IO, Literal

import anyio
import gradio as gr
from starlette.middleware import Middleware

from inspector import backups
from inspector.background import Analyser, DetectorChoice, Jobs
from inspector.core.errors import InputError
from inspector.formats import MAX_FILE_BYTES
from inspector.importing import store_samples
from inspector.users import User, is_password_of
from inspector.workspace import Workspace
from inspector.workspace.indexes import Indexer

Right = Literal["label", "manage", "configure"]
"""To view and label; to forget, release and export; to name endpoints, models and paths, and to train."""

_ALL: frozenset[Right] = frozenset({"label", "manage", "configure"})


class Desk:
    """A workspace that is open in the page, with its background work running."""

    def __init__(self, workspace: Workspace, detector: DetectorChoice) -> None:
        self.workspace = workspace
        self.detector = detector
        self.analyser = Analyser(workspace, detector)
        self.jobs = Jobs()
        self.indexer = Indexer(workspace)
        self.indexer.start(lambda: detector.name != "rules" and detector.ready and not self.analyser.waiting)

    def stop(self) -> None:
        self.jobs.stop()
        self.analyser.stop()
        self.indexer.stop()


@dataclass(frozen=True)
class Visit:
    """`name` signs labels. Unless it is a `login`, the visitor may type another."""

    site: "Site"
    desk: Desk
    name: str
    rights: frozenset[Right]
    login: bool = False


class Site:
    """One person's own server."""

    kind: Literal["own", "team", "public"] = "own"
    most_file_bytes = MAX_FILE_BYTES
    most_messages: int | None = None
    log_in: Callable[[str, str], Awaitable[bool]] | None = None

    def __init__(self, workspace: Workspace, detector: DetectorChoice, name: str = "me") -> None:
        store_samples(workspace)
        self._desk = Desk(workspace, detector)
        self._name = name

    def middleware(self) -> list[Middleware]:
        return []

    @contextmanager
    def visit(self, request: gr.Request, errand: str) -> Iterator[Visit]:
        """For the length of one call to the handler named `errand`."""
        yield Visit(self, self._desk, self._name, _ALL)

    def restore(self, backup: IO[bytes]) -> None:
        old = self._desk
        old.stop()
        old.workspace.close()
        try:
            backups.restore(backup, old.workspace.folder)
        finally:
            self._desk = Desk(Workspace(old.workspace.folder), old.detector)

    def stop(self) -> None:
        self._desk.stop()
        self._desk.workspace.close()


class TeamSite(Site):
    """One workspace behind a login. `users` is asked at every call, so a change to it counts at once."""

    kind = "team"

    def __init__(self, workspace: Workspace, detector: DetectorChoice, users: Callable[[], dict[str, User]]) -> None:
        if not users():
            raise InputError("There are no logins, so nobody could get in; add one with `inspector user add`.")
        super().__init__(workspace, detector)
        self._users = users
        self._one_at_a_time = anyio.Lock()  # This slows guessing, and keeps it from taking every core.
        self.log_in = self._log_in

    async def _log_in(self, name: str, password: str) -> bool:
        async with self._one_at_a_time:
            return await anyio.to_thread.run_sync(lambda: is_password_of(self._users().get(name), password))

    @contextmanager
    def visit(self, request: gr.Request, errand: str) -> Iterator[Visit]:
        # A server function gets Starlette's own request, which has no `username`.
        user = self._users().get(anyio.from_thread.run(request.app.get_current_user, request))
        if user is None:
            raise InputError("Your login is no longer valid; ask whoever runs this server.")
        yield Visit(self, self._desk, user.name, _ALL if user.role == "admin" else frozenset({"label"}), login=True)
