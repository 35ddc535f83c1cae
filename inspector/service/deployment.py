"""Which workspace a caller gets, and with which rights: on one person's own server, and on a team's."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import replace
from typing import Any

from inspector.core.errors import InputError
from inspector.service.detectors import DetectorChoice
from inspector.service.ingest import store_samples
from inspector.service.logins import User
from inspector.service.runtime import Runtime
from inspector.service.session import ALL_RIGHTS, DeploymentKind, Quota, Right, Session, View
from inspector.service.sign_ins import SignIns
from inspector.workspace import Workspace

Action = Callable[..., Any]
"""A function whose first argument is a `Session`."""


class Deployment:
    """One person's own server. Whoever makes one stops it, and then closes the workspace."""

    kind: DeploymentKind = "own"
    quota = Quota()

    def __init__(self, workspace: Workspace, detector: DetectorChoice, name: str = "me") -> None:
        store_samples(workspace)
        self.runtime = Runtime(workspace, detector)
        self._name = name

    def call(self, identity: str, action: Action, view: View, arguments: Mapping[str, Any]) -> Any:
        """Run an action for the caller whom `identity`, a login or a visitor's token, stands for."""
        with self._session(identity, action.__name__) as session:
            session.require(getattr(action, "right", "label"))
            return action(replace(session, view=view, kind=self.kind, quota=self.quota), **arguments)

    @contextmanager
    def _session(self, identity: str, action: str) -> Iterator[Session]:
        yield Session(self.runtime, self._name)

    def erase(self, runtime: Runtime) -> None:
        raise InputError("Only a visitor's workspace is erased whole; forget a conversation or a person instead.")

    def stop(self) -> None:
        self.runtime.jobs.stop()


class TeamDeployment(Deployment):
    """One workspace behind a login. `users` is asked at every call, so a change to it counts at once."""

    kind = "team"

    def __init__(self, workspace: Workspace, detector: DetectorChoice, users: Callable[[], dict[str, User]]) -> None:
        if not users():
            raise InputError("There are no logins, so nobody could get in; add one with `inspector user add`.")
        super().__init__(workspace, detector)
        self._users = users
        self.sign_ins = SignIns(users)

    @contextmanager
    def _session(self, identity: str, action: str) -> Iterator[Session]:
        users = self._users()
        if (user := users.get(identity)) is None:
            raise InputError("Your login is no longer valid; ask whoever runs this server.")
        rights: frozenset[Right] = ALL_RIGHTS if user.role == "admin" else frozenset({"label"})
        yield Session(self.runtime, user.name, rights, login=True, logins=frozenset(users))
