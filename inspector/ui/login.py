"""A team's login form, its routes and its cookie. Gradio's own form has one language, and its cookie is only a name."""

import hashlib
import sys
import zlib

import anyio
from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inspector.core.errors import InputError
from inspector.core.resources import ASSETS
from inspector.service.sign_ins import SignIns

# In another site's frame only the first kind comes back, and over plain HTTP only the second.
_SECURE, _PLAIN = "SameSite=None; Secure", "SameSite=Lax"


def _cookies(request: HTTPConnection) -> dict[str, str]:
    """Their names and attributes. Browsers share cookies among a host's ports, so the names depend on the address."""
    address = request.headers.get("x-forwarded-host") or request.headers.get("host", "")
    name = f"sign-in-{zlib.crc32(address.encode()):x}"
    if request.headers.get("x-forwarded-proto", "").startswith("https"):
        return {name: _SECURE}
    return {name: _SECURE, f"{name}-plain": _PLAIN}


def _with_token(response: Response, request: Request, token: str) -> Response:
    """An empty token deletes the cookies."""
    for name, attributes in _cookies(request).items():
        expiry = "" if token else "; Max-Age=0"
        response.headers.append("Set-Cookie", f"{name}={token}; Path=/; HttpOnly; {attributes}{expiry}")
    return response


def token_of(request: HTTPConnection) -> str:
    return next(filter(None, map(request.cookies.get, _cookies(request))), "")


def sign_in_id(sign_ins: SignIns, request: HTTPConnection) -> str | None:
    """Names the request's sign-in without giving its token away. Gradio hands it to the page as the `username`.

    The page sends it back, so that a tab left open by one login cannot act with the cookie of the next.
    """
    token = token_of(request)
    id = hashlib.sha256(token.encode()).hexdigest()
    if token not in sign_ins or request.headers.get("x-inspector-sign-in", id) != id:
        return None
    try:
        return id if sign_ins.user(token) else None
    except InputError:  # The file of logins is damaged. Every handler refuses, and says so in the page.
        return id


def routes(sign_ins: SignIns) -> list[Route]:
    one_at_a_time = anyio.Lock()  # This slows guessing, and keeps it from taking every core.

    async def log_in(request: Request) -> Response:
        form = await request.form(max_files=0)
        name, password = str(form.get("username", "")).strip(), str(form.get("password", ""))
        try:
            async with one_at_a_time:
                token = await anyio.to_thread.run_sync(sign_ins.start, name, password)
        except InputError as error:
            print(error.sentence, file=sys.stderr)  # It names a path, which is not for strangers.
            return JSONResponse({"success": False}, 500)
        if token is None:
            return JSONResponse({"success": False}, 400)
        return _with_token(JSONResponse({"success": True}), request, token)

    def log_out(request: Request) -> Response:
        all_sessions = request.query_params.get("all_session", "true")  # As Gradio's own route takes it.
        sign_ins.end(token_of(request), everywhere=all_sessions.lower() not in ("false", "0"))
        return _with_token(RedirectResponse("./", 302), request, "")

    return [
        Route("/login", log_in, methods=["POST"]),
        Route("/login/", log_in, methods=["POST"]),
        Route("/logout", log_out),
    ]


class LoginForm:
    """Serves the form in the page's place to whoever is not signed in. The browser may cache neither."""

    def __init__(self, app: ASGIApp, sign_ins: SignIns) -> None:
        self._app = app
        self._sign_ins = sign_ins
        self._form = (ASSETS / "login.html").read_bytes()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http" or scope["path"] != "/":
            return await self._app(scope, receive, send)

        async def send_uncached(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message)["Cache-Control"] = "no-store"
            await send(message)

        app = self._app if sign_in_id(self._sign_ins, HTTPConnection(scope)) else HTMLResponse(self._form)
        return await app(scope, receive, send_uncached)
