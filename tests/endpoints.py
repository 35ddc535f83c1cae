"""An OpenAI-compatible server on this machine, whose replies a test decides."""

import json
import threading
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace


def completion(content, finish_reason="stop"):
    return 200, json.dumps({"choices": [{"message": {"content": content}, "finish_reason": finish_reason}]})


def events(*pieces, done=True):
    lines = [json.dumps({"choices": [{"delta": {"content": piece}}]}, ensure_ascii=False) for piece in pieces]
    return 200, "".join(f"data: {line}\n\n" for line in lines + ["[DONE]"] * done)


@contextmanager
def endpoint(reply):
    """`reply` gets the last message's text, and gives a status, a body and perhaps headers; None never answers."""
    requests, closing = [], threading.Event()

    class Handler(BaseHTTPRequestHandler):
        def do_GET(self):
            self.answer(200, json.dumps({"data": [{"id": "served"}]}))

        def do_POST(self):
            body = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
            requests.append(SimpleNamespace(path=self.path, headers=self.headers, body=body))
            if answer := reply(body["messages"][-1]["content"]):
                self.answer(*answer)
            else:
                closing.wait()

        def answer(self, status, body, headers=()):
            with suppress(OSError):
                self.send_response(status)
                for header in dict(headers).items():
                    self.send_header(*header)
                self.end_headers()
                self.wfile.write(body.encode())

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        try:
            yield SimpleNamespace(url=f"http://127.0.0.1:{server.server_port}/v1", requests=requests)
        finally:
            closing.set()
            server.shutdown()
