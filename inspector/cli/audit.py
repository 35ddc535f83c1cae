"""The command that checks the audit log against the store."""

import json
from dataclasses import asdict
from typing import Annotated

import typer

from inspector.cli import common
from inspector.cli.forget import print_checks

app = typer.Typer()


@app.command()
def audit(
    receipt: Annotated[int | None, typer.Option(metavar="N", help="Print that request's receipt instead.")] = None,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Check the audit log, the memory's references and the blocklist. Exits with 1 unless all agree."""
    from inspector.forgetting import execution
    from inspector.service.forget import audit_of

    with common.opened(workspace) as opened:
        if receipt is not None:
            print(json.dumps(asdict(execution.receipt(opened, receipt)), indent=1))
            return
        with common.reporting("Auditing") as report:
            found = audit_of(opened, report)
    passed = all(check.passed for check in found.checks)
    if as_json:
        common.print_json({"passed": passed} | asdict(found))
    else:
        print_checks(found.checks)
        requests = ", ".join(map(str, found.requests))
        print(f"Requests: {requests or 'none'}. Log entries: {found.entries:,}. Head: {found.head or 'none'}.")
    raise typer.Exit(0 if passed else 1)
