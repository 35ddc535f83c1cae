"""Who a request comes from: a team's login, or a public visitor's cookie."""

import secrets
from collections.abc import Mapping
from weakref import WeakValueDictionary

import anyio
import gradio as gr
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inspector.service.deployment import Deployment, TeamDeployment
from inspector.ui.login import token_of

_CALLS_AT_ONCE = 2
# In another site's frame only the first kind comes back, and over plain HTTP only the second.
_COOKIES = {"visitor": "SameSite=None; Secure", "visitor-plain": "SameSite=Lax"}


def _token(cookies: Mapping[str, str]) -> str:
    return next(filter(None, map(cookies.get, _COOKIES)), "")


class VisitorCookie:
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
                for name, attributes in _COOKIES.items():
                    headers.append("Set-Cookie", f"{name}={new}; Path=/; HttpOnly; {attributes}")
            await send(message)

        if scope["method"] != "POST":
            return await self._app(scope, receive, send_token)
        turns = self._turns.setdefault(token, anyio.Semaphore(_CALLS_AT_ONCE))
        async with turns:
            return await self._app(scope, receive, send)


def identity(deployment: Deployment, request: gr.Request) -> str:
    if isinstance(deployment, TeamDeployment):
        user = deployment.sign_ins.user(token_of(request))  # type: ignore[arg-type]  # It is Starlette's own request.
        return user.name if user else ""
    return _token(request.cookies)
