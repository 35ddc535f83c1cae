"""A public server: every visitor has a temporary workspace of their own, and a share of the machine."""

import secrets
import shutil
import threading
import time
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from weakref import WeakValueDictionary

import anyio
import gradio as gr
from starlette.datastructures import MutableHeaders
from starlette.middleware import Middleware
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inspector.background import DetectorChoice
from inspector.core.errors import InputError
from inspector.store.database import FILE_NAME
from inspector.ui.site import Desk, Site, Visit
from inspector.workspace import Workspace

IDLE_SECONDS = 3600
MOST_VISITORS = 100
WORK_SECONDS = 600
_CALLS_AT_ONCE = 2
_WATCHING = {"status"}  # An open page keeps asking this, which is no sign of life.
_FREE = {"status", "settings", "conversations", "formats", "export", "cancel", "erase"}
# In another site's frame only the first kind comes back, and over plain HTTP only the second.
_COOKIES = {"visitor": "SameSite=None; Secure", "visitor-plain": "SameSite=Lax"}


def _token(cookies: Mapping[str, str]) -> str:
    return next(filter(None, map(cookies.get, _COOKIES)), "")


class _Door:
    """Gives a new browser its token, and lets each have only a few calls running, so that its others hold no thread."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._turns: WeakValueDictionary[str, anyio.Semaphore] = WeakValueDictionary()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        token = _token(HTTPConnection(scope).cookies)

        async def send_token(message: Message) -> None:
            if message["type"] == "http.response.start" and scope["path"] == "/" and not token:
                new, headers = secrets.token_urlsafe(32), MutableHeaders(scope=message)
                headers["Cache-Control"] = "no-store"
                for name, reach in _COOKIES.items():
                    headers.append("Set-Cookie", f"{name}={new}; Path=/; HttpOnly; {reach}")
            await send(message)

        if scope["method"] != "POST":
            return await self._app(scope, receive, send_token)
        turns = self._turns.setdefault(token, anyio.Semaphore(_CALLS_AT_ONCE))
        async with turns:
            return await self._app(scope, receive, send)


@dataclass
class _Visitor:
    desk: Desk | None = None
    seen: float = field(default_factory=time.monotonic)
    worked: float = 0.0
    gone: bool = False
    lock: threading.Lock = field(default_factory=threading.Lock)


class PublicSite(Site):
    """Its own workspace holds only the samples. Nobody visits that one; each visitor's starts as a copy of it."""

    kind = "public"
    most_file_bytes = 5 * 2**20
    most_messages = 5000

    def __init__(self, detector: DetectorChoice) -> None:
        self._folder = TemporaryDirectory(prefix="inspector-visitors-")
        super().__init__(Workspace(Path(self._folder.name, "samples")), detector)
        self._visitors: dict[str, _Visitor] = {}
        self._lock = threading.Lock()
        self._stopped = threading.Event()
        threading.Thread(target=self._keep_sweeping, name="sweeper", daemon=True).start()

    def middleware(self) -> list[Middleware]:
        return [Middleware(_Door)]

    @contextmanager
    def visit(self, request: gr.Request, errand: str) -> Iterator[Visit]:
        visitor = self._visitor(_token(request.cookies), errand)
        with visitor.lock:
            if visitor.gone:
                raise InputError("Your workspace was erased; reload the page to start again.")
            desk = visitor.desk = visitor.desk or self._new_desk()
        if errand not in _FREE and visitor.worked + desk.jobs.seconds > WORK_SECONDS:
            raise InputError("You have used your share of this server; export your labels, and run the app yourself.")
        start = time.thread_time()
        try:
            yield Visit(self, desk, "visitor", frozenset({"label", "manage"}))
        finally:
            visitor.worked += time.thread_time() - start

    def _visitor(self, token: str, errand: str) -> _Visitor:
        if len(token) < 32:
            raise InputError(
                "This page needs a cookie to keep your workspace apart; allow it, or open the page in its own tab."
            )
        with self._lock:
            if errand in _WATCHING:
                return self._visitors.get(token) or _Visitor(gone=True)
            if token not in self._visitors and len(self._visitors) >= MOST_VISITORS:
                raise InputError("This server is full; try again later, or run the app yourself.")
            visitor = self._visitors.setdefault(token, _Visitor())
            visitor.seen = time.monotonic()
        return visitor

    def _new_desk(self) -> Desk:
        folder = Path(mkdtemp(dir=self._folder.name))
        self._desk.workspace.store.db.copy_to(folder / FILE_NAME)
        return Desk(Workspace(folder), self._desk.detector)

    def erase(self, desk: Desk | None = None, seen_before: float = 0) -> None:
        """Erase that workspace, and those of the visitors last seen before that moment."""
        with self._lock:
            leaving = [
                t for t, each in self._visitors.items() if each.seen < seen_before or (desk and each.desk is desk)
            ]
            visitors = [self._visitors.pop(token) for token in leaving]
        for visitor in visitors:
            with visitor.lock:
                visitor.gone = True
            if visitor.desk:
                visitor.desk.stop()
                visitor.desk.workspace.close()
                shutil.rmtree(visitor.desk.workspace.folder)

    def sweep(self) -> None:
        self.erase(seen_before=time.monotonic() - IDLE_SECONDS)

    def _keep_sweeping(self) -> None:
        while not self._stopped.wait(30):
            self.sweep()

    def stop(self) -> None:
        self._stopped.set()
        self.erase(seen_before=float("inf"))
        super().stop()
        self._folder.cleanup()
