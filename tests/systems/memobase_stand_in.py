"""A stand-in for a Memobase server, as the real one is not available to the tests.

Its routes and the shapes of its answers are those that the source of the official client, memobase 0.0.27, calls and
reads. Like the server, it keeps new blobs in a buffer, deletes a chat blob once it has read it, leaves what it drew
from a blob when that is deleted, and cuts a profile to the tokens that are asked for.
"""

import json
import re
import threading
from contextlib import contextmanager
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit
from uuid import uuid4

KEY = "stand-in-project-key"
TIMES = dict.fromkeys(("created_at", "updated_at"), "2026-03-02T10:00:00Z")


@dataclass
class Account:
    data: dict | None = None
    blobs: dict = field(default_factory=dict)
    buffer: list = field(default_factory=list)
    profiles: dict = field(default_factory=dict)
    events: dict = field(default_factory=dict)


class StandIn:
    """`requests` has the method and the path of each. While it is `down`, it hangs up without an answer."""

    def __init__(self):
        self.accounts, self.requests, self.queries, self.down, self.url = {}, [], [], False, ""

    def answer(self, method, path, query, body):
        kind, _, user, rest = re.fullmatch(r"/(.*?)(/([0-9a-f-]{36})/?(.*))?", path).groups()
        account = user and self.accounts[user]
        match method, kind:
            case "GET", "healthcheck":
                return None
            case "GET", "project/users":
                start = int(query["offset"])
                return {"users": [{"id": id} for id in self.accounts][start : start + int(query["limit"])]}
            case "POST", "users":
                self.accounts[body["id"]] = Account(body["data"])
                return {"id": body["id"]}
            case "GET", "users":
                return {"id": user, "data": account.data}
            case "PUT", "users":
                account.data = body["data"]
                return {"id": user}
            case "DELETE", "users":
                del self.accounts[user]
                return None
            case "POST", "blobs/insert":
                account.blobs[id := str(uuid4())] = body
                account.buffer.append(id)
                return {"id": id}
            case "GET", "users/blobs":
                size, ids = int(query["page_size"]), [id for id, b in account.blobs.items() if b["blob_type"] == rest]
                return {"ids": ids[int(query["page"]) * size :][:size]}
            case "GET", "blobs":
                return account.blobs[rest]
            case "DELETE", "blobs":
                del account.blobs[rest]
                account.buffer = [id for id in account.buffer if id != rest]
                return None
            case "GET", "users/buffer/capacity":
                return {"ids": account.buffer * (query["status"] == "idle")}
            case "POST", "users/buffer":
                return self.flush(account)
            case "GET", "users/profile":
                room, profiles = int(query["max_token_size"]), account.profiles.values()
                return {"profiles": [each for each in profiles if (room := room - len(each["content"].split())) >= 0]}
            case "GET", "users/event":
                return {"events": [*account.events.values()][: int(query["topk"])]}
            case "GET", "users/event/search":
                self.queries.append(query["query"])
                return {"events": [*account.events.values()][: int(query["topk"])]}
            case "DELETE", "users/profile" | "users/event":
                del (account.profiles if kind == "users/profile" else account.events)[rest]
                return None
        raise KeyError(kind)

    @staticmethod
    def flush(account):
        """Its "model" makes a profile of each message, and one event of them all."""
        texts = [each["content"] for id in account.buffer for each in account.blobs.pop(id)["blob_data"]["messages"]]
        drawn = [{"content": text, "attributes": {"topic": "life", "sub_topic": "notes"}} for text in texts]
        for each in drawn:
            account.profiles[id] = {"id": (id := str(uuid4())), **each, **TIMES}
        if drawn:
            account.events[id] = {"id": (id := str(uuid4())), "event_data": {"profile_delta": drawn}, **TIMES}
        account.buffer = []


@contextmanager
def serving():
    stand_in = StandIn()

    class Handler(BaseHTTPRequestHandler):
        def answer(self):
            if stand_in.down:
                return
            address, body = urlsplit(self.path), self.rfile.read(int(self.headers["Content-Length"] or 0))
            stand_in.requests.append((self.command, address.path))
            try:
                asked = address.path.removeprefix("/api/v1"), dict(parse_qsl(address.query)), json.loads(body or "null")
                reply = {"data": stand_in.answer(self.command, *asked), "errno": 0, "errmsg": ""}
            except KeyError:
                reply = {"data": None, "errno": 404, "errmsg": "Not found"}
            self.send_response(200 if self.headers["Authorization"] == f"Bearer {KEY}" else 401)
            self.end_headers()
            self.wfile.write(json.dumps(reply).encode())

        do_GET = do_POST = do_PUT = do_DELETE = answer

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        stand_in.url = f"http://127.0.0.1:{server.server_port}"
        try:
            yield stand_in
        finally:
            server.shutdown()
