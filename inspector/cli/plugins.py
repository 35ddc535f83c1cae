"""The command that lists what is registered."""

from dataclasses import asdict

import typer

from inspector.cli import common

app = typer.Typer()


@app.command()
def plugins(as_json: common.JsonOption = False) -> None:
    """List the detectors, file formats and memory systems, built in or from other packages."""
    from inspector.service.plugins import installed

    if as_json:
        common.print_json(list(map(asdict, installed())))
    else:
        rows = ((each.kind, each.name, each.package or "built in", each.problem) for each in installed())
        common.print_table(["Kind", "Name", "From", ""], rows)
