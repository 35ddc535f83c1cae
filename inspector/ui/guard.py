"""What the server refuses before Gradio sees it, and what it forbids the browser."""

import re
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from inspector.core.endpoint import is_loopback

# Gradio's own page needs inline and evaluated scripts. What matters is that nothing can name another host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; base-uri 'self'"
# Gradio has many more routes. Some serve uploads to whoever knows the path, and some fetch a URL that they are given.
_OPEN = re.compile(
    r"/gradio_api/(component_server|startup-events|app_id|info|login_check|heartbeat/\w+)/?|(?!/gradio_api/).*"
)
_FOR_PROGRAMS = re.compile(r"(?:/api)?/v1(?:/|$)")


def _is_foreign(headers: Headers, local: bool) -> bool:
    """Another site's page can reach a server through the user's browser, and a local one by pointing its name here."""
    host = headers.get("host", "")
    names = {host} if local else {host, headers.get("x-forwarded-host", host).split(",")[0].strip()}
    try:
        origin = urlsplit(headers.get("origin", f"//{host}")).netloc
        return origin not in names or (local and not is_loopback(urlsplit(f"//{host}").hostname or ""))
    except ValueError:
        return True


class Guard:
    """A `local` server has no login, so it may be reached only by a loopback name and be framed by nobody."""

    def __init__(self, app: ASGIApp, local: bool) -> None:
        self._app = app
        self._local = local

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY + "; frame-ancestors 'self'" * self._local
                headers["Referrer-Policy"] = "same-origin"
                # Browsers that block other sites' cookies keep a partitioned one, which a page in a frame needs.
                headers.raw[:] = [
                    (name, value + b"; Partitioned" * (name == b"set-cookie" and b"samesite=none" in value.lower()))
                    for name, value in headers.raw
                ]
                if scope["path"].startswith("/inspector/"):
                    headers["Cache-Control"] = "no-cache"
            await send(message)

        app = self._app
        if scope["type"] == "http":
            # An image or a link on another site's page sends no Origin, but the browser says whose page it is.
            site = Headers(scope=scope).get("sec-fetch-site", "none") if _FOR_PROGRAMS.match(scope["path"]) else "none"
            if site not in ("none", "same-origin") or _is_foreign(Headers(scope=scope), self._local):
                app = PlainTextResponse("This server answers only its own page, at its own address.", 403)
            elif not _OPEN.fullmatch(scope["path"]):
                app = PlainTextResponse("This server does not offer that.", 403)
        await app(scope, receive, send_guarded)
