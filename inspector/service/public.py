"""A public server: every visitor has a temporary workspace of their own, and a share of the machine."""

import shutil
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp

from inspector.core.errors import InputError
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.service.runtime import Runtime
from inspector.service.session import Quota, Session
from inspector.service.workspaces import open_workspace
from inspector.store.database import FILE_NAME

IDLE_SECONDS = 3600
MOST_VISITORS = 100
WORK_SECONDS = 600
_WATCHING = {"status"}  # An open page keeps asking this, which is no sign of life.
_FREE = {"status", "settings", "conversations", "formats", "export", "my_work", "cancel", "erase"}


class ErasedError(InputError):
    """The page clears itself when it gets this."""


@dataclass
class _Visitor:
    runtime: Runtime | None = None
    seen: float = field(default_factory=time.monotonic)
    worked: float = 0.0
    gone: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


class PublicDeployment(Deployment):
    """Its own workspace holds only the samples. Nobody visits that one; each visitor's starts as a copy of it."""

    kind = "public"
    quota = Quota(5 * 2**20, 5000)

    def __init__(self, detector: DetectorChoice) -> None:
        self._folder = TemporaryDirectory(prefix="inspector-visitors-")
        super().__init__(open_workspace(Path(self._folder.name, "samples"), create=True), detector)
        self._visitors: dict[str, _Visitor] = {}
        self._lock = threading.Lock()
        threading.Thread(target=self._keep_sweeping, name="sweeper", daemon=True).start()

    @contextmanager
    def _session(self, identity: str, action: str) -> Iterator[Session]:
        visitor = self._visitor(identity, action)
        with visitor.lock:
            if visitor.gone:
                raise ErasedError("Your workspace was erased; reload the page to start again.")
            runtime = visitor.runtime = visitor.runtime or self._new_runtime()
        if action not in _FREE and visitor.worked + runtime.jobs.seconds > WORK_SECONDS:
            raise InputError("You have used your share of this server; download your work, and run the app yourself.")
        start = time.thread_time()
        try:
            yield Session(runtime, "visitor", frozenset({"label", "manage"}))
        finally:
            visitor.worked += time.thread_time() - start

    def _visitor(self, token: str, action: str) -> _Visitor:
        if len(token) < 32:
            raise InputError(
                "This page needs a cookie to keep your workspace apart; allow it, or open the page in its own tab."
            )
        with self._lock:
            if action in _WATCHING:
                return self._visitors.get(token) or _Visitor(gone=True)
            if token not in self._visitors and len(self._visitors) >= MOST_VISITORS:
                raise InputError("This server is full; try again later, or run the app yourself.")
            visitor = self._visitors.setdefault(token, _Visitor())
            visitor.seen = time.monotonic()
        return visitor

    def _new_runtime(self) -> Runtime:
        folder = Path(mkdtemp(dir=self._folder.name))
        self.runtime.workspace.store.db.copy_to(folder / FILE_NAME)
        return Runtime(open_workspace(folder), self.runtime.detector)

    def erase(self, runtime: Runtime) -> None:
        self._erase(lambda visitor: visitor.runtime is runtime)

    def sweep(self) -> None:
        self._erase(lambda visitor: visitor.seen < time.monotonic() - IDLE_SECONDS)

    def _erase(self, leaves: Callable[[_Visitor], bool]) -> None:
        with self._lock:
            leaving = [self._visitors.pop(token) for token, each in list(self._visitors.items()) if leaves(each)]
        for visitor in leaving:
            with visitor.lock:
                visitor.gone = True
            if visitor.runtime:
                visitor.runtime.jobs.stop()
                visitor.runtime.workspace.close()
                shutil.rmtree(visitor.runtime.workspace.folder)

    def _keep_sweeping(self) -> None:
        while not self._stopped.wait(30):
            self.sweep()

    def stop(self) -> None:
        self._stopped.set()
        self._erase(lambda visitor: True)
        super().stop()
        self.runtime.workspace.close()
        self._folder.cleanup()
