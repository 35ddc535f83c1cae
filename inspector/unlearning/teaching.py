"""Giving a workspace a taught model, and taking it away."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from inspector.core.errors import InputError
from inspector.forgetting.external import Report
from inspector.store.database import now
from inspector.unlearning import adapter_files
from inspector.unlearning.lessons import Lesson, lessons_of
from inspector.workspace import Workspace

if TYPE_CHECKING:
    from inspector.unlearning.model import Assistant


class Teaching:
    """Making one is quick, and refuses what cannot work. Any forgetting request that begins after that stops it."""

    def __init__(self, workspace: Workspace, most: int) -> None:
        self._workspace = workspace
        with workspace.lock:
            _refuse_during_request(workspace)
            self._last_request = workspace.store.db.setting("last request")
            self.lessons: Sequence[Lesson] = lessons_of(workspace, most)
        if not self.lessons:
            raise InputError("There are no facts to teach; import a conversation that holds something private.")

    def _check(self) -> None:
        if self._workspace.store.db.setting("last request") != self._last_request:
            raise InputError("Something was forgotten meanwhile, so this teaching was thrown away; teach again.")

    def run(self, base: str, report: Report) -> adapter_files.Taught:
        report(0, "Loading the language model")
        from inspector.unlearning.model import Assistant

        return self.teach(Assistant(base), report)

    def teach(self, assistant: "Assistant", report: Report) -> adapter_files.Taught:
        """The adapter reaches the disk only at the end, in place of any earlier one."""
        from inspector.unlearning.training import teach

        def checked(share: float, step: str) -> None:
            self._check()
            report(share, step)

        known = teach(assistant, self.lessons, checked)
        taught = adapter_files.Taught(assistant.name, now(), [lesson.place for lesson in self.lessons], known)
        with self._workspace.lock:
            self._check()
            adapter_files.clear(self._workspace)
            adapter_files.folder(self._workspace).mkdir(mode=0o700)
            assistant.save(adapter_files.folder(self._workspace))
            adapter_files.write(self._workspace, taught)
        return taught


def delete_model(workspace: Workspace) -> None:
    with workspace.lock:
        _refuse_during_request(workspace)
        adapter_files.clear(workspace)


def _refuse_during_request(workspace: Workspace) -> None:
    if workspace.store.requests.unfinished():
        raise InputError("A forgetting request is still running; wait for it, or cancel its last steps.")
