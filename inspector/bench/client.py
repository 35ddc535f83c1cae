"""Calling the page's handlers over HTTP as its scripts do, for the load benchmark and the tests."""

import json
from typing import Any

import httpx

from inspector.core.errors import InspectorError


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
            raise InspectorError(answer["error"])
        return answer["result"]
