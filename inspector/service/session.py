"""Who is asking, what they may do, and what they are looking at."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any, Literal, TypeVar, get_args

from pydantic_core import core_schema

from inspector.core.conversation import ConversationInfo
from inspector.core.errors import InputError, NotAllowedError
from inspector.core.taxonomy import Level, Policy
from inspector.formats import MAX_FILE_BYTES
from inspector.labels.editing import Annotator
from inspector.masking.mask import Mode
from inspector.service.detectors import DetectorChoice
from inspector.service.jobs import Jobs, Work
from inspector.service.runtime import Runtime
from inspector.workspace import Workspace

Right = Literal["label", "manage", "configure"]
"""To view and label; to forget, release and export; to name endpoints, models and paths, and to train."""
DeploymentKind = Literal["own", "team", "public"]
Scope = Literal["conversation", "workspace"]
ALL_RIGHTS: frozenset[Right] = frozenset(get_args(Right))
F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Quota:
    """The largest upload, and how many messages of average length a workspace may hold."""

    file_bytes: int = MAX_FILE_BYTES
    messages: int | None = None


@dataclass(frozen=True)
class View:
    """The toolbar's controls, which come with every call. In the Tour, undo and redo stop at `undo_after`."""

    conversation: int = 0
    level: Level | None = None
    mode: Mode = Mode.TYPED
    name: str = ""
    blind: bool = False
    undo_after: int = 0


@dataclass(frozen=True)
class Session:
    """One call by one person. `user` signs labels; unless it is a `login`, they may type another name.

    `logins` are everybody's, on a team's server.
    """

    runtime: Runtime
    user: str
    rights: frozenset[Right] = ALL_RIGHTS
    view: View = field(default_factory=View)
    login: bool = False
    kind: DeploymentKind = "own"
    quota: Quota = field(default_factory=Quota)
    logins: frozenset[str] | None = None

    @property
    def workspace(self) -> Workspace:
        return self.runtime.workspace

    @property
    def jobs(self) -> Jobs:
        return self.runtime.jobs

    @property
    def detector(self) -> DetectorChoice:
        return self.runtime.detector

    @property
    def conversation(self) -> ConversationInfo:
        """The one that is open."""
        return self.workspace.store.conversations.info(self.view.conversation)

    @property
    def policy(self) -> Policy:
        return self.workspace.policy.at(self.view.level)

    @property
    def annotator(self) -> Annotator:
        typed = "" if self.login else self.view.name.strip()
        return Annotator(self.workspace.blocklist.cut_name(typed or self.user), self.view.blind)

    @classmethod
    def __get_pydantic_core_schema__(cls, *_: object) -> core_schema.CoreSchema:
        """An action's other arguments are validated. This one comes from the server, and is passed as it is."""
        return core_schema.is_instance_schema(cls)

    def require(self, right: Right) -> None:
        if right not in self.rights:
            raise NotAllowedError("You may not do that on this server; ask whoever runs it.")

    def refuse_blind(self) -> None:
        if self.view.blind:
            raise InputError("That would show other people's labels; turn blind mode off first.")

    def start(self, kind: str, title: str, work: Work) -> None:
        self.jobs.start(kind, title, work, self.user)


def needs(right: Right) -> Callable[[F], F]:
    """Marks an action that is not for everybody who may label. `Deployment.call` checks the mark."""

    def marked(action: F) -> F:
        action.__dict__["right"] = right
        return action

    return marked


def cancel(session: Session, kind: str) -> None:
    """Anybody may cancel a job that they started."""
    if session.jobs[kind].author != session.user:
        session.require("manage")
    session.jobs.cancel(kind)
