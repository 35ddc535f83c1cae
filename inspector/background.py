"""Work that goes on while the page is used: analysing what was imported, and long jobs."""

import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from inspector.analysing import analyse, waiting
from inspector.core.errors import InputError, InspectorError, ModelError, unexpected
from inspector.detect import Detector, load_detector, remarks
from inspector.workspace import Workspace

_MESSAGES_AT_ONCE = 100


class DetectorChoice:
    """The server's detector. If the default one cannot be had, it is the rules, and `warning` says so.

    `model` is one that was asked for by name, and `adopted` the workspace's own. `options` go to `load_detector`.
    """

    def __init__(
        self, name: str = "default", model: Path | None = None, *, adopted: Path | None = None, **options: Any
    ) -> None:
        self.name, self.model = name, model or (adopted if name == "default" else None)
        self.warning = ""
        self._lock = threading.Lock()
        # Only the default may need a download. A mistake in any other choice is reported before serving.
        chosen = model or name != "default" or any(options.values())
        self._detector = load_detector(name, model, **options) if chosen else None

    @property
    def ready(self) -> bool:
        return self._detector is not None

    def get(self) -> Detector:
        with self._lock:
            if self._detector is None:
                try:
                    self._detector = load_detector("default", self.model)
                except ModelError as error:
                    self._detector, self.warning = load_detector("rules"), error.sentence
            return self._detector

    def use(self, model: Path | None) -> None:
        """Change to the default detector with that model. If it cannot be loaded, nothing changes."""
        detector = load_detector("default", model)
        with self._lock:
            self.name, self.model, self._detector, self.warning = "default", model, detector, ""


class Cancelled(Exception):
    """Raised inside work that was told to stop."""


class Analyser:
    """Reads the messages that the detector has not read, those of the conversation `first` before the rest."""

    def __init__(self, workspace: Workspace, detector: DetectorChoice) -> None:
        self.first = 0
        self.waiting = 0
        self.problem = ""
        self.paused = False
        self._workspace = workspace
        self._detector = detector
        self._wanted = threading.Event()
        self._stopped = False
        self._thread = threading.Thread(target=self._run, name="analyser", daemon=True)
        self._thread.start()
        self.wake()

    def wake(self) -> None:
        """Look for unread messages again."""
        self.paused, self.problem = False, ""
        self.waiting = sum(map(len, waiting(self._workspace, self._name).values()))
        self._wanted.set()

    def stop(self) -> None:
        self._stopped = True
        self._wanted.set()
        if self._detector.ready:  # A download cannot be interrupted, and touches no workspace.
            self._thread.join()

    @property
    def _name(self) -> str:
        return "rules" if self._detector.warning else self._detector.name

    def _run(self) -> None:
        while self._wanted.wait() and not self._stopped:
            self._wanted.clear()
            try:
                self._drain(self._detector.get())
            except Cancelled:
                pass
            except InspectorError as error:
                self.problem = error.sentence
            except Exception as error:
                self.problem = unexpected(error)

    def _drain(self, detector: Detector) -> None:
        def check(_: int = 0) -> None:
            if self._stopped or self.paused or self._detector.get() is not detector:
                raise Cancelled

        check()
        queues = waiting(self._workspace, detector.name)
        self.waiting, failed = sum(map(len, queues.values())), 0
        while queues and not self._wanted.is_set():
            check()
            id = self.first if self.first in queues else next(iter(queues))
            batch = queues[id][:_MESSAGES_AT_ONCE]
            failed += analyse(self._workspace, detector, batch, check)
            del queues[id][:_MESSAGES_AT_ONCE]
            if not queues[id]:
                del queues[id]
            self.waiting = max(0, self.waiting - len(batch))
        if failed:
            count = f"Messages that the detector could not analyse, and that are not sent: {failed:,}."
            self.problem = " ".join([count, *remarks(detector)])


@dataclass
class Job:
    """Long work. `result` is what it returned, and `error` a sentence if it failed or was cancelled."""

    title: str
    share: float = 0.0
    step: str = ""
    running: bool = True
    cancelled: bool = False
    error: str = ""
    result: Any = None

    def report(self, share: float, step: str) -> None:
        """The work calls this as it goes, which is where cancelling takes effect."""
        if self.cancelled:
            raise Cancelled
        self.share, self.step = share, step


@dataclass
class Jobs:
    """The latest job of each kind. One of a kind runs at a time. `seconds` is how long all finished ones ran."""

    latest: dict[str, Job] = field(default_factory=dict)
    seconds: float = 0.0
    _threads: dict[str, threading.Thread] = field(default_factory=dict)
    _lock: threading.Lock = field(default_factory=threading.Lock)

    def start(self, kind: str, title: str, work: Callable[[Callable[[float, str], None]], Any]) -> None:
        with self._lock:
            if kind in self.latest and self.latest[kind].running:
                raise InputError("That is already running; wait for it or cancel it.")
            job = self.latest[kind] = Job(title)
            self._threads[kind] = threading.Thread(target=self._run, args=(job, work), name=kind, daemon=True)
            self._threads[kind].start()

    def stop(self) -> None:
        for job in self.latest.values():
            job.cancelled = True
        for thread in self._threads.values():
            thread.join()

    def _run(self, job: Job, work: Callable[[Callable[[float, str], None]], Any]) -> None:
        start = time.monotonic()
        try:
            job.result = work(job.report)
        except Cancelled:
            job.error = "Cancelled."
        except InspectorError as error:
            job.error = error.sentence
        except Exception as error:
            job.error = unexpected(error)
        finally:
            self.seconds += time.monotonic() - start
            job.running = False
