"""Work that goes on in the background while the page is used."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Any

from inspector.core.errors import InputError, sentence_of
from inspector.core.progress import Progress, cancellation, pause

Work = Callable[[Progress], Any]


@dataclass
class Job:
    """`result` is what the work returned, and `error` a sentence if it failed or was cancelled."""

    title: str = ""
    author: str = ""
    running: bool = False
    share: float = 0.0
    step: str = ""
    error: str = ""
    result: Any = None
    cancelled: threading.Event = field(default_factory=threading.Event)

    @property
    def ended(self) -> bool:
        return bool(self.title) and not self.running

    def report(self, share: float, step: str) -> None:
        """The work's `Progress`. Cancelling takes effect here, and wherever the work waits."""
        pause(0)
        self.share, self.step = share, step


class Jobs:
    """The latest job of each kind. One of a kind runs at a time. `seconds` is how long users' finished jobs ran."""

    def __init__(self) -> None:
        self.latest: dict[str, Job] = {}
        self.seconds = 0.0
        self._next: dict[str, tuple[Job, Work]] = {}
        self._stopped = False
        self._changed = threading.Condition()

    def __getitem__(self, kind: str) -> Job:
        """Before the first job of a kind, one that is idle and has no result."""
        return self.latest.get(kind) or Job()

    def start(self, kind: str, title: str, work: Work, author: str) -> None:
        with self._changed:
            if self[kind].running:
                raise InputError("That is already running; wait for it or cancel it.")
            self._launch(kind, Job(title, author), work)

    def ensure(self, kind: str, title: str, work: Work) -> None:
        """Start the server's own upkeep; if it is running, have it run once more afterwards."""
        with self._changed:
            if self[kind].running:
                self._next[kind] = Job(title), work
            else:
                self._launch(kind, Job(title), work)

    def cancel(self, kind: str) -> None:
        with self._changed:
            self._next.pop(kind, None)
            self[kind].cancelled.set()

    def stop(self) -> None:
        """Cancel every job for good, and wait until none touches the workspace."""
        with self._changed:
            self._stopped = True
            for kind in self.latest:
                self.cancel(kind)
            self._changed.wait_for(lambda: not any(job.running for job in self.latest.values()))

    def _launch(self, kind: str, job: Job, work: Work) -> None:
        if not self._stopped:
            job.running, self.latest = True, self.latest | {kind: job}  # Readers take no lock.
            threading.Thread(target=self._run, args=(kind, job, work), name=kind, daemon=True).start()

    def _run(self, kind: str, job: Job, work: Work) -> None:
        cancellation.set(job.cancelled)
        start = time.monotonic()
        try:
            job.result = work(job.report)
        except Exception as error:
            job.error = sentence_of(error)
        finally:
            with self._changed:
                self.seconds += (time.monotonic() - start) * bool(job.author)
                if kind in self._next:
                    self._launch(kind, *self._next.pop(kind))
                job.running = False
                self._changed.notify_all()
