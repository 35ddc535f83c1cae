"""Which workspace a caller gets, and with which rights: on one person's own server, and on a team's."""

import threading
from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager, suppress
from dataclasses import replace
from typing import Any

from inspector.core.errors import InputError, InspectorError, TokenError
from inspector.service.detectors import DetectorChoice
from inspector.service.ingest import store_samples
from inspector.service.logins import Token, User, token_of
from inspector.service.runtime import Runtime
from inspector.service.session import ALL_RIGHTS, DeploymentKind, Quota, Right, Session, View
from inspector.service.sign_ins import SignIns
from inspector.workspace import Workspace

Action = Callable[..., Any]
"""A function whose first argument is a `Session`."""
_UPKEEP_SECONDS = 600


class Deployment:
    """One person's own server. Whoever makes one stops it, and then closes the workspace."""

    kind: DeploymentKind = "own"
    quota = Quota()

    def __init__(self, workspace: Workspace, detector: DetectorChoice, name: str = "me") -> None:
        store_samples(workspace)
        self.runtime = Runtime(workspace, detector)
        self._name = name
        self._stopped = threading.Event()
        self._upkeep = threading.Thread(target=self._keep_expiring, name="upkeep", daemon=True)
        self._upkeep.start()

    def _keep_expiring(self) -> None:
        while True:
            with suppress(InspectorError):  # The proxy reports a policy file that cannot be read.
                self.runtime.expire_traffic()
            if self._stopped.wait(_UPKEEP_SECONDS):
                return

    def call(self, identity: str, action: Action, view: View, arguments: Mapping[str, Any]) -> Any:
        """Run an action for the caller whom `identity`, a login or a visitor's token, stands for."""
        with self._session(identity, action.__name__) as session:
            right: Right = getattr(action, "right", "label")
            session.require(right)
            if right != "label":  # What forgets or exports must see all the traffic so far.
                session.runtime.recorder.flush()
            return action(replace(session, view=view, kind=self.kind, quota=self.quota), **arguments)

    @contextmanager
    def _session(self, identity: str, action: str) -> Iterator[Session]:
        yield Session(self.runtime, self._name)

    def for_program(self, token: str) -> Session:
        """For a caller of the API or the proxy."""
        return Session(self.runtime, self._name)

    def erase(self, runtime: Runtime) -> None:
        raise InputError("Only a visitor's workspace is erased whole; forget a conversation or a person instead.")

    def stop(self) -> None:
        self._stopped.set()
        self._upkeep.join()
        self.runtime.stop()


class TeamDeployment(Deployment):
    """One workspace behind a login. `users` and `tokens` are asked at every call, so a change counts at once."""

    kind = "team"

    def __init__(
        self,
        workspace: Workspace,
        detector: DetectorChoice,
        users: Callable[[], dict[str, User]],
        tokens: Callable[[], dict[str, Token]] = dict,
    ) -> None:
        if not users():
            raise InputError("There are no logins, so nobody could get in; add one with `inspector user add`.")
        super().__init__(workspace, detector)
        self._users, self._tokens = users, tokens
        self.sign_ins = SignIns(users)

    @contextmanager
    def _session(self, identity: str, action: str) -> Iterator[Session]:
        users = self._users()
        if (user := users.get(identity)) is None:
            raise InputError("Your login is no longer valid; ask whoever runs this server.")
        yield Session(self.runtime, user.name, _rights(user.role), login=True, logins=frozenset(users))

    def for_program(self, token: str) -> Session:
        """A login's token can do no more than the login can now."""
        try:
            users, found = self._users(), token_of(self._tokens().values(), token)
        except InputError:  # Its words name a path, which is not for strangers.
            users, found = {}, None
        if found is None:
            raise TokenError(
                "This server needs a valid token in the header X-Inspector-Token; get one with `inspector user token`."
            )
        rights = _rights(found.role) & _rights(users[found.name].role if found.name in users else found.role)
        return Session(self.runtime, found.name, rights, login=True, kind=self.kind, logins=frozenset(users))


def _rights(role: str) -> frozenset[Right]:
    return ALL_RIGHTS if role == "admin" else frozenset({"label"})
