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
    workspace: common.WorkspaceOption = None,
) -> None:
    """Serve the app."""
    from inspector.background import DetectorChoice
    from inspector.ui import server
    from inspector.ui.site import Site

    choice = DetectorChoice(detector, model)
    with common.opened(workspace) as opened:
        server.serve(Site(opened, choice, common.user_name()), host, port)
