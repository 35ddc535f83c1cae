import threading
from contextlib import contextmanager
from types import SimpleNamespace

import clouds
import httpx
import openai
import pytest
import uvicorn
from making import until
from starlette.applications import Starlette
from starlette.middleware import Middleware

from inspector.bench.client import free_port
from inspector.cli.serve import routes_for_programs
from inspector.proxy.upstream import upstreams_of
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.service.session import Session
from inspector.ui.guard import Guard


@pytest.fixture
def cloud():
    with clouds.cloud() as running:
        yield running


@pytest.fixture
def serve(cloud):
    """Serves a deployment's proxy and API without the page, which takes a second to build."""

    @contextmanager
    def served(deployment):
        port = free_port()
        routes = routes_for_programs(deployment, upstreams_of(f"{cloud.url}/v1", cloud.url, port))
        app = Starlette(routes=routes, middleware=[Middleware(Guard, local=deployment.kind == "own")])
        server = uvicorn.Server(uvicorn.Config(app, port=port, log_level="warning", timeout_graceful_shutdown=1))
        (thread := threading.Thread(target=server.run)).start()
        until(lambda: server.started)
        url = f"http://127.0.0.1:{port}"
        with (
            httpx.Client(base_url=url, trust_env=False, timeout=60, verify=False) as http,
            openai.OpenAI(base_url=f"{url}/v1", api_key="sk-own", max_retries=0) as client,
        ):

            def say(*messages, **options):
                """Each message is a user's words, or a dictionary. Gives the reply's message."""
                turns = [{"role": "user", "content": each} if isinstance(each, str) else each for each in messages]
                return client.chat.completions.create(model="m", messages=turns, **options).choices[0].message

            def recorded():
                deployment.runtime.recorder.flush()
                stored = deployment.runtime.workspace.store.conversations
                return [stored.read(info.id) for info in stored.own()]

            try:
                session = Session(deployment.runtime, "Ann")
                yield SimpleNamespace(url=url, http=http, openai=client, say=say, recorded=recorded, session=session)
            finally:
                server.should_exit = True
                thread.join()
                deployment.stop()

    return served


@pytest.fixture
def proxy(workspace, serve, monkeypatch):
    monkeypatch.setattr("inspector.service.deployment.store_samples", lambda _: [])
    with serve(Deployment(workspace, DetectorChoice("rules"), "Ann")) as served:
        yield served


@pytest.fixture
def policy(workspace):
    return lambda text: (workspace.folder / "policy.toml").write_text(text, "utf-8")
