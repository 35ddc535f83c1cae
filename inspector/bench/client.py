"""Starting a server in its own process, and calling its handlers over HTTP as the page's scripts do."""

import json
import socket
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import httpx

from inspector.core.errors import InspectorError
from inspector.core.words import Phrase


class Client:
    def __init__(self, address: str, name: str = "", password: str = "") -> None:
        self.http = httpx.Client(base_url=address, timeout=120, trust_env=False)
        self.http.get("/")
        if name:
            self.http.post("/login", data={"username": name, "password": password}).raise_for_status()
        components = self.http.get("/config").json().get("components", [])
        self._panels = {str(each["props"].get("elem_id")).removesuffix("-panel"): each["id"] for each in components}
        self.view: dict[str, Any] = {"conversation": 1}

    def post(self, panel: str, name: str, arguments: dict[str, Any], file: bytes | None = None) -> httpx.Response:
        call = {"name": name, "view": self.view, "arguments": arguments}
        envelope = {"session_hash": "client", "component_id": self._panels.get(panel, 1), "fn_name": "call"}
        if file is None:
            return self.http.post("/gradio_api/component_server", json=envelope | {"data": call})
        fields = envelope | {"call": json.dumps(call)}
        return self.http.post("/gradio_api/component_server", data=fields, files={"0": ("upload", file)})

    def call(self, panel: str, name: str, /, file: bytes | None = None, **arguments: object) -> Any:
        answer = self.post(panel, name, arguments, file).raise_for_status().json()
        if "error" in answer:
            raise InspectorError(_english(answer["error"]))
        return answer["result"]


def free_port() -> int:
    with socket.create_server(("127.0.0.1", 0)) as listener:
        return int(listener.getsockname()[1])


@contextmanager
def server_process(*options: object) -> Iterator[tuple["subprocess.Popen[str]", str]]:
    """`inspector serve` in a process of its own, and its address."""
    port = free_port()
    command = [sys.executable, "-m", "inspector", "serve", "--port", str(port), *map(str, options)]
    with subprocess.Popen(command, stderr=subprocess.PIPE, text=True) as process:
        try:
            if not any(" is at " in line for line in process.stderr or ()):
                raise InspectorError("The server did not start; run `inspector serve` to see why.")
            yield process, f"http://127.0.0.1:{port}/"
        finally:
            process.terminate()


def _english(sent: Any) -> Any:
    """A sentence, or a field of one, as `keyed` in ui/panel.py sends it."""
    if not isinstance(sent, dict):
        return sent
    return Phrase(sent["key"], **{name: _english(each) for name, each in sent["fields"].items()})
