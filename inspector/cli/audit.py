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
    from inspector.forgetting import audit, execution

    with common.opened(workspace) as opened:
        if receipt is not None:
            print(json.dumps(asdict(execution.receipt(opened, receipt)), indent=1))
            return
        with common.reporting("Auditing") as report:
            checks = audit.audit(opened, report)
        requests, (entries, head) = [each.request for _, each in execution.receipts(opened)], opened.log.head
    passed = all(check.passed for check in checks)
    if as_json:
        print(json.dumps({"passed": passed, "checks": list(map(asdict, checks)), "requests": requests, "head": head}))
    else:
        print_checks(checks)
        print(f"Requests: {', '.join(map(str, requests)) or 'none'}. Log entries: {entries:,}. Head: {head or 'none'}.")
    raise typer.Exit(0 if passed else 1)
