"""A Space: `python app.py` behind a proxy, in another site's frame."""

import os
import subprocess
import sys
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import httpx
import pytest
from browsing import cell, paste
from playwright.sync_api import expect

from inspector.bench.client import free_port
from inspector.service.logins import new_user


class Server(ThreadingHTTPServer):
    request_queue_size = 100  # A page asks for its scripts all at once.


@contextmanager
def proxy(port):
    """Passes requests on under another Host, and at /frame serves a page that frames its other name."""

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            if self.path == "/frame":
                page = f'<iframe name="space" width="1400" height="850" src="http://localhost:{server.server_port}/"></iframe>'
                answer = httpx.Response(200, html=page)
            else:
                headers = {
                    name: value for name, value in self.headers.items() if name not in ("Host", "Accept-Encoding")
                }
                headers |= {"X-Forwarded-Host": self.headers["Host"], "Accept-Encoding": "identity"}
                body = self.rfile.read(int(self.headers.get("Content-Length", 0)))
                answer = upstream.send(
                    httpx.Request(self.command, f"http://127.0.0.1:{port}{self.path}", headers=headers, content=body)
                )
            self.send_response(answer.status_code)
            for name, value in answer.headers.multi_items():
                if name != "transfer-encoding":
                    self.send_header(name, value)
            self.end_headers()
            with suppress(ConnectionError):
                self.wfile.write(answer.content)

        do_POST = do_GET

        def log_message(self, *_):
            pass

    with (
        httpx.Client(timeout=60, trust_env=False) as upstream,
        Server(("127.0.0.1", 0), Handler) as server,
    ):
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/frame"
        finally:
            server.shutdown()


@pytest.mark.parametrize("team", [False, True])
def test_the_page_works_in_a_frame_behind_a_proxy(visit, home, team, pytestconfig):
    port, secret = free_port(), {"INSPECTOR_USERS": new_user("Ada", "Ada password", True).line} if team else {}
    command = [sys.executable, pytestconfig.rootpath / "app.py", "--port", str(port), "--detector", "rules"]
    environment = os.environ | {"SPACE_ID": "somebody/inspector"} | secret
    with subprocess.Popen(command, env=environment, stderr=subprocess.PIPE, text=True) as app, proxy(port) as address:
        try:
            assert any(" is at " in line for line in app.stderr)
            page = visit(address)
            frame = page.frame("space")
            if team:
                frame.get_by_label("username").fill("Ada")
                frame.get_by_label("password").fill("Ada password")
                frame.get_by_role("button", name="Login").click()
            expect(cell(frame, "cloud")).to_contain_text("<Real_Name_1>")
            expect(frame.get_by_text("This is a public server")).to_have_count(int(not team))
            paste(frame, "Ana: Mail ana@example.com")
            page.reload()
            expect(cell(page.frame("space"), "cloud")).to_have_text("Mail <Email_1>")
        finally:
            app.terminate()
    assert home.exists() == team
