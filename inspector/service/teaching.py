"""Giving a workspace a taught model, and taking it away."""

from collections.abc import Sequence
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from inspector.core.errors import InputError
from inspector.core.progress import Progress, interruptible
from inspector.store.database import now
from inspector.unlearning.adapter_files import Taught
from inspector.unlearning.lessons import Lesson
from inspector.workspace import Workspace
from inspector.workspace.lessons import lessons_at, lessons_of

if TYPE_CHECKING:
    from inspector.unlearning.model import Assistant


class Teaching:
    """Making one is quick, and refuses what cannot work. Any forgetting request that begins after that stops it."""

    def __init__(self, workspace: Workspace, most: int) -> None:
        self._workspace = workspace
        with workspace.lock:
            workspace.refuse_while_forgetting()
            self._check = workspace.watch_forgetting("teach again")
            self.lessons: Sequence[Lesson] = lessons_of(workspace, most)
        if not self.lessons:
            raise InputError("There are no facts to teach; import a conversation that holds something private.")

    def run(self, base: str, report: Progress) -> Taught:
        report(0, "Loading the language model")
        from inspector.unlearning.model import Assistant

        return self.teach(interruptible(partial(Assistant, base)), report)

    def teach(self, assistant: "Assistant", report: Progress) -> Taught:
        """The adapter reaches the disk only at the end, in place of any earlier one."""
        from inspector.unlearning.training import teach

        def checked(share: float, step: str) -> None:
            self._check()
            report(share, step)

        known = teach(assistant, self.lessons, checked)
        taught = Taught(assistant.name, now(), [lesson.place for lesson in self.lessons], known)
        with self._workspace.lock:
            self._check()
            self._workspace.adapter.clear()
            self._workspace.adapter.path.mkdir(mode=0o700)
            assistant.save(self._workspace.adapter.path)
            self._workspace.adapter.write(taught)
        return taught


def delete_model(workspace: Workspace) -> None:
    with workspace.lock:
        workspace.refuse_while_forgetting()
        workspace.adapter.clear()


class TaughtModel(NamedTuple):
    """`lessons` say of each whether the model knows it. It is `teachable` if the user has conversations."""

    taught: Taught | None
    lessons: list[tuple[Lesson, bool]]
    teachable: bool


def taught_model(workspace: Workspace) -> TaughtModel:
    """While a request runs, the record's offsets are those of messages that have since been cut, so it is not read."""
    with workspace.lock:
        taught = None if workspace.is_forgetting else workspace.adapter.read()
        known = dict(zip(taught.places, taught.known, strict=True)) if taught else {}
        lessons = [(lesson, known[lesson.place]) for lesson in lessons_at(workspace, list(known))]
        return TaughtModel(taught, lessons, bool(workspace.store.conversations.own()))
