"""The command that serves the page, the API and the proxy."""

import os
from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common, relay
from inspector.core.errors import InputError
from inspector.service.logins import Token, User, parse_tokens, parse_users, read_tokens, read_users

if TYPE_CHECKING:
    from starlette.routing import BaseRoute

    from inspector.proxy.upstream import Upstream
    from inspector.service.deployment import Deployment

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N", help="The port to listen on.")] = 7860,
    host: Annotated[str, typer.Option(metavar="H", help="The address to listen on.")] = "127.0.0.1",
    users: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Ask for these logins; else $INSPECTOR_USERS.")
    ] = None,
    public: Annotated[bool, typer.Option("--public", help="Give each visitor a temporary workspace.")] = False,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    workspace: common.WorkspaceOption = None,
    upstream: Annotated[
        str,
        typer.Option(metavar="URL", help="Send OpenAI-style requests, masked, to this base URL, which ends in /v1."),
    ] = "",
    anthropic_upstream: Annotated[
        str, typer.Option(metavar="URL", help="Send Anthropic-style requests, masked, to this base URL.")
    ] = "",
) -> None:
    """Serve the app, its API under /api/v1, and a masking proxy under /v1."""
    logins = _logins(users)
    if public and (upstream or anthropic_upstream):
        raise InputError("A public server has no proxy; leave out --public, or the upstream.")
    if public and (logins or workspace):
        raise InputError("A public server has neither logins nor a lasting workspace; leave out --public, or those.")

    from inspector.proxy.upstream import upstreams_of
    from inspector.service.deployment import Deployment, TeamDeployment
    from inspector.service.detectors import DetectorChoice, adopted_model
    from inspector.service.public import PublicDeployment
    from inspector.ui import server

    upstreams = upstreams_of(upstream, anthropic_upstream, port)
    served = common.endpoint_for(detector, model, endpoint, allow_remote)
    choose = partial(DetectorChoice, detector, model, label_map=label_map, endpoint=served)
    if public:
        server.serve(PublicDeployment(choose()), host, port)
        return
    with common.opened(workspace, create=True) as opened:
        choice = choose(own_model=adopted_model(opened, detector))
        deployment = (
            TeamDeployment(opened, choice, *logins) if logins else Deployment(opened, choice, common.user_name())
        )
        with relay.serving(deployment.runtime):
            server.serve(deployment, host, port, routes_for_programs(deployment, upstreams))


def routes_for_programs(deployment: "Deployment", upstreams: Sequence["Upstream"]) -> list["BaseRoute"]:
    from starlette.routing import Mount

    from inspector.api import app as api
    from inspector.proxy import app as proxy

    return [Mount(proxy.PREFIX, proxy.Proxy(deployment, upstreams)), Mount(api.PREFIX, api.build(deployment))]


def _logins(path: Path | None) -> tuple[Callable[[], dict[str, User]], Callable[[], dict[str, Token]]] | None:
    """A Space's secret cannot be a file, so the variable holds the file's lines."""
    if path:
        return partial(read_users, path), partial(read_tokens, path)
    lines = os.environ.get("INSPECTOR_USERS")
    return (partial(parse_users, lines, "INSPECTOR_USERS"), partial(parse_tokens, lines)) if lines else None
