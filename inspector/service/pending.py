"""Trying again the steps that wait for a connected store, and approving what they find."""

import threading
from collections.abc import Collection, Sequence
from dataclasses import dataclass

from inspector.core.progress import Progress
from inspector.forgetting import retrying, store_steps
from inspector.forgetting.in_stores import Attempt
from inspector.forgetting.system_preview import Listing, ticks_in
from inspector.service.jobs import Jobs, Work
from inspector.workspace import Workspace

JOB, TITLE = "retry", "Trying pending steps again"
_PAUSE_SECONDS = 300
_SHOWN, _MOST_SHOWN = "store items shown", 100


def try_again(
    workspace: Workspace, report: Progress, listed: Collection[str] = (), spared: Collection[str] = ()
) -> list[Attempt]:
    """As `retrying.retry`. What it finds is private, so it is kept only where forgetting reaches it."""
    workspace.cache.drop(JOB)
    return workspace.cache.get(JOB, lambda: retrying.retry(workspace, report, listed, spared))


def last_attempts(workspace: Workspace) -> list[Attempt]:
    """Those of the latest try whose steps still wait."""
    waiting = {(step.request, step.store) for step in store_steps.waiting(workspace)}
    return [each for each in workspace.cache.peek(JOB) or () if (each.step.request, each.step.store) in waiting]


def note_shown(workspace: Workspace, subject: str, shown: Sequence[Listing]) -> None:
    """Keep the keys of what a command printed of connected stores, as its approval comes from a later command."""
    if any(each.name for each in shown):
        db, digest = workspace.store.db, workspace.blocklist.digest(subject)
        with workspace.lock:
            others = [each for each in (db.setting(_SHOWN) or {}).items() if each[0] != digest][-_MOST_SHOWN:]
            db.set_setting(_SHOWN, dict([*others, (digest, list(map(sorted, ticks_in(shown))))]))


def last_shown(workspace: Workspace, subject: str) -> tuple[frozenset[str], frozenset[str]] | None:
    """The ticked and the unticked keys, if that subject was listed lately. A listing counts once."""
    with workspace.lock:
        listings = workspace.store.db.setting(_SHOWN) or {}
        if (keys := listings.pop(workspace.blocklist.digest(subject), None)) is None:
            return None
        workspace.store.db.set_setting(_SHOWN, listings)
    return frozenset(keys[0]), frozenset(keys[1])


@dataclass
class Retrier:
    """A server tries when it starts, and then every few minutes for as long as a step is pending."""

    workspace: Workspace
    jobs: Jobs
    _timer: threading.Timer | None = None

    def work(self, listed: Collection[str] = (), spared: Collection[str] = ()) -> Work:
        def run(report: Progress) -> None:
            try:
                try_again(self.workspace, report, listed, spared)
            finally:
                self.arm(_PAUSE_SECONDS)

        return run

    def arm(self, seconds: float | None = None) -> None:
        """If a step is pending, try after so many `seconds`, or else at the usual time. Stopped jobs start no more."""
        if self._timer:
            if seconds is None and self._timer.is_alive():
                return
            self._timer.cancel()
        if store_steps.waiting(self.workspace):
            pause = _PAUSE_SECONDS if seconds is None else seconds
            self._timer = threading.Timer(pause, self.jobs.ensure, (JOB, TITLE, self.work()))
            self._timer.daemon = True
            self._timer.start()
