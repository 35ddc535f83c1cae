"""The command that writes a review report."""

from typing import Annotated

import typer

from inspector.cli import common
from inspector.masking.mask import Mode

app = typer.Typer()


@app.command()
def report(
    out: common.OutOption = None,
    with_values: Annotated[bool, typer.Option("--with-values", help="Include names and private values.")] = False,
    level: common.LevelOption = None,
    mode: common.ModeOption = "typed",
    workspace: common.WorkspaceOption = None,
) -> None:
    """Write one HTML file on exposure, the detector's misses, forgetting and disclosure."""
    from inspector.service.report import report

    with common.opened(workspace, or_empty=True) as opened:
        page = report(opened, opened.policy.at(level), Mode.parse(mode), values=with_values)
    common.write(page, out)
