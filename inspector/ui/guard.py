"""What the server refuses before Gradio sees it, and what it forbids the browser."""

from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

# Gradio's own page needs inline and evaluated scripts. What matters is that nothing can name another host.
_POLICY = "default-src 'self' 'unsafe-inline' 'unsafe-eval' data: blob:; form-action 'self'; base-uri 'self'"
# These serve uploads to whoever knows the path, or fetch a URL. Downloads go through handlers, so none is needed.
_CLOSED = ("/gradio_api/file", "/gradio_api/proxy", "/gradio_api/deep_link")


def is_loopback(host: str) -> bool:
    try:
        return ip_address(host).is_loopback
    except ValueError:
        return host.lower() == "localhost"


def _is_foreign(headers: Headers) -> bool:
    """Another site's page can reach a local server through the user's browser, also by pointing its own name here."""
    host = headers.get("host", "")
    try:
        origin = urlsplit(headers.get("origin", f"//{host}")).netloc
        return origin != host or not is_loopback(urlsplit(f"//{host}").hostname or "")
    except ValueError:
        return True


class Guard:
    def __init__(self, app: ASGIApp) -> None:
        self._app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_guarded(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers["Content-Security-Policy"] = _POLICY
                headers["Referrer-Policy"] = "no-referrer"
                if scope["path"].startswith("/inspector/"):
                    headers["Cache-Control"] = "no-cache"
            await send(message)

        app = self._app
        if scope["type"] == "http":
            if _is_foreign(Headers(scope=scope)):
                app = PlainTextResponse("This server answers only its own page; open it at 127.0.0.1.", 403)
            elif any(route in scope["path"] for route in _CLOSED):
                app = PlainTextResponse("This server hands out no files.", 403)
        await app(scope, receive, send_guarded)
