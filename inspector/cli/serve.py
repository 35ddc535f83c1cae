"""The command that serves the page."""

import os
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common
from inspector.core.errors import InputError
from inspector.service.logins import User, parse_users, read_users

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
) -> None:
    """Serve the app."""
    logins = _logins(users)
    if public and (logins or workspace):
        raise InputError("A public server has neither logins nor a lasting workspace; leave out --public, or those.")

    from inspector.service.deployment import Deployment, TeamDeployment
    from inspector.service.detectors import DetectorChoice, adopted_model
    from inspector.service.public import PublicDeployment
    from inspector.ui import server

    served = common.endpoint_for(detector, model, endpoint, allow_remote)
    choose = partial(DetectorChoice, detector, model, label_map=label_map, endpoint=served)
    if public:
        server.serve(PublicDeployment(choose()), host, port)
        return
    with common.opened(workspace, create=True) as opened:
        choice = choose(own_model=adopted_model(opened, detector))
        server.serve(
            TeamDeployment(opened, choice, logins) if logins else Deployment(opened, choice, common.user_name()),
            host,
            port,
        )


def _logins(path: Path | None) -> Callable[[], dict[str, User]] | None:
    """A Space's secret cannot be a file, so the variable holds the file's lines."""
    lines = os.environ.get("INSPECTOR_USERS")
    return partial(read_users, path) if path else partial(parse_users, lines, "INSPECTOR_USERS") if lines else None
