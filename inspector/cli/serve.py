"""The command that serves the page."""

from typing import Annotated

import typer

from inspector.cli import common

app = typer.Typer()


@app.command()
def serve(
    port: Annotated[int, typer.Option(min=1, max=65535, metavar="N")] = 7860,
    host: Annotated[str, typer.Option(metavar="H")] = "127.0.0.1",
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Serve the app."""
    from inspector.background import DetectorChoice
    from inspector.detect.models import adopted
    from inspector.ui import server
    from inspector.ui.site import Site

    served = common.endpoint_for(detector, model, endpoint, allow_remote)
    with common.opened(workspace) as opened:
        choice = DetectorChoice(detector, model, adopted=adopted(opened), label_map=label_map, endpoint=served)
        server.serve(Site(opened, choice, common.user_name()), host, port)
