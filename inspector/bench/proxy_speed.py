"""What the proxy adds, as a client sees it, with the server in its own process and an upstream that is instant."""

import json
import re
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from functools import partial
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from statistics import median
from tempfile import TemporaryDirectory

import httpx

from inspector.bench.client import Client, server_process
from inspector.bench.timing import Timing, milliseconds
from inspector.core.errors import InspectorError
from inspector.formats.samples import sample_conversations

TURNS, CONVERSATIONS, CLIENTS = 50, 11, 50
_TARGETS = {"default": 60, "rules": 15}
_Turns = list[dict[str, str]]


class _Upstream(BaseHTTPRequestHandler):
    """It repeats the last message's placeholders. A stream's first event has the time at which it was written."""

    protocol_version, disable_nagle_algorithm = "HTTP/1.1", True

    def do_POST(self) -> None:
        request = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        said = " ".join(["Noted:", *re.findall(r"<\w+>", request["messages"][-1]["content"]), "What else?"])
        self.send_response(200)
        if request.get("stream"):
            self.send_header("Content-Type", "text/event-stream")
            self.send_header("Connection", "close")
            self.end_headers()
            time.sleep(0.02)  # A model's own time to its first token.
            event = {"created": time.perf_counter(), "choices": [{"index": 0, "delta": {"content": said}}]}
            self.wfile.write(f"data: {json.dumps(event)}\n\n".encode())
            time.sleep(0.02)
            self.wfile.write(b"data: [DONE]\n\n")
        else:
            body = json.dumps({"choices": [{"message": {"role": "assistant", "content": said}}]}).encode()
            self.send_header("Content-Length", str(len(body)))
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *_: object) -> None:
        pass


class _Server(ThreadingHTTPServer):
    request_queue_size = 2 * CLIENTS


@contextmanager
def _upstream() -> Iterator[str]:
    with _Server(("127.0.0.1", 0), _Upstream) as server:
        threading.Thread(target=server.serve_forever, daemon=True).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}/"
        finally:
            server.shutdown()


def proxy_timings(detectors: Sequence[str] = tuple(_TARGETS)) -> Iterator[Timing]:
    limits = httpx.Limits(max_connections=None)
    with _upstream() as upstream, httpx.Client(timeout=120, trust_env=False, limits=limits) as http:
        for detector in detectors:
            with (
                TemporaryDirectory() as folder,
                server_process("--workspace", folder, "--detector", detector, "--upstream", f"{upstream}v1") as (
                    _,
                    proxy,
                ),
            ):
                added = [_last_turn(http, proxy, upstream, number) for number in range(CONVERSATIONS)]
                yield Timing(f"proxy, {detector}: added to turn {TURNS}", median(added), _TARGETS[detector])
                held = [_first_token(http, proxy) - _first_token(http, upstream) for _ in range(CONVERSATIONS)]
                yield Timing(f"proxy, {detector}: first token held", median(held), 10)
                yield from _crowd(http, proxy, detector)


def _ask(http: httpx.Client, address: str, owner: str, turns: _Turns) -> dict[str, str]:
    answer = http.post(f"{address}v1/chat/completions", json={"model": "m", "messages": turns, "user": owner})
    if answer.is_error:
        raise InspectorError(f"The proxy answered with error {answer.status_code}; see whether the detector loads.")
    return dict(answer.json()["choices"][0]["message"])


def _last_turn(http: httpx.Client, proxy: str, upstream: str, number: int) -> float:
    """The turns are what the samples' users say, and follow each other without a pause. Each talk ends on another."""
    said = [m.content for each in sample_conversations() for m in each.messages if m.role == "user"]
    turns: _Turns = []
    for turn in range(TURNS):
        turns.append({"role": "user", "content": said[(turn + number * len(said) // CONVERSATIONS) % len(said)]})
        if turn < TURNS - 1:
            turns.append(_ask(http, proxy, f"owner-{number}", turns))
    through, direct = (
        milliseconds(partial(_ask, http, each, f"owner-{number}", turns), 1) for each in (proxy, upstream)
    )
    return through - direct


def _first_token(http: httpx.Client, address: str) -> float:
    request = {"model": "m", "messages": [{"role": "user", "content": "I am ana@example.com."}], "stream": True}
    with http.stream("POST", f"{address}v1/chat/completions", json=request) as answer:
        lines = answer.iter_lines()
        first, arrived = next(lines), time.perf_counter()
        list(lines)
    return 1000 * (arrived - float(json.loads(first.removeprefix("data:"))["created"]))


def _crowd(http: httpx.Client, proxy: str, detector: str) -> Iterator[Timing]:
    """It stops at an error, or at a reply that lacks its owner's value or holds another's."""

    def talk(number: int) -> list[float]:
        turns: _Turns = []
        times = []
        for turn in range(10):
            mail = f"person{number}.{turn}@example.com"
            turns.append({"role": "user", "content": f"Please write to {mail} about our plans for the weekend."})
            times.append(milliseconds(lambda: turns.append(_ask(http, proxy, f"client-{number}", turns)), 1))
            if re.findall(r"\S+@\S+", turns[-1]["content"]) != [mail]:
                raise InspectorError("A client got a wrong value back; please report this.")
        return times

    def forget() -> None:
        request = {"owner": "owner-0", "people": ["owner-0"]}
        digest = http.post(f"{proxy}api/v1/forgetting/plan", json=request).raise_for_status().json()["digest"]
        http.post(f"{proxy}api/v1/forgetting/apply", json=request | {"digest": digest}).raise_for_status()

    page, calls = Client(proxy), []
    with ThreadPoolExecutor(CLIENTS + 1) as clients:
        talks = [clients.submit(talk, number) for number in range(CLIENTS)]
        forgetting = clients.submit(milliseconds, forget, 1)
        while not all(each.done() for each in talks):
            calls.append(milliseconds(partial(page.call, "live", "listing"), 1))
            time.sleep(0.2)
    crowd = f"proxy, {detector}, {CLIENTS} clients at once"
    yield Timing(f"{crowd}: a request", median(each for talked in talks for each in talked.result()))
    yield Timing(f"{crowd}: the Live tab's list", median(calls), 1000)
    yield Timing(f"{crowd}: forgetting an owner", forgetting.result())
