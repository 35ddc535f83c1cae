"""Commands about forgetting, and its audit."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common
from inspector.core.errors import InputError
from inspector.core.text import counted
from inspector.forgetting.receipts import Check

if TYPE_CHECKING:
    from inspector.forgetting.plan import Plan

app = typer.Typer()


@app.command()
def forget(
    value: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Cut this text out everywhere.")] = None,
    message: Annotated[list[int] | None, typer.Option(metavar="ID", help="Delete this message.")] = None,
    person: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Forget this person.")] = None,
    conversation: Annotated[list[int] | None, typer.Option(metavar="ID", help="Delete this conversation.")] = None,
    node: Annotated[list[str] | None, typer.Option(metavar="ID", help="Forget this node of the memory.")] = None,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Also cut the unlabelled matches of a very short value.")
    ] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Do it. Without this, only the plan is shown.")] = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Show what forgetting would delete and rebuild, and with --apply do it."""
    from inspector.forgetting.plan import plan_forgetting
    from inspector.forgetting.targets import Request
    from inspector.service.forget import forget_now

    request = Request(
        tuple(value or ()), tuple(message or ()), tuple(node or ()), tuple(conversation or ()), tuple(person or ())
    )
    if request == Request():
        raise InputError("Say what to forget, with --value, --message or --person.")
    request = replace(request, ticked=None) if unlabelled else request
    with common.opened(workspace) as opened, common.reporting("Forgetting" if apply else "Planning") as report:
        plan, receipt = (
            forget_now(opened, request, common.user_name(), report)
            if apply
            else (plan_forgetting(opened, request), None)
        )
    if as_json:
        result = {"applied": apply, "counts": plan.counts(), "rows": [asdict(row) for row in plan.rows]}
        common.print_json(result | {"vault_values": plan.vault_values, "receipt": receipt and asdict(receipt)})
    elif receipt:
        print(f"Forgotten: {_counts(plan)}. `inspector audit --receipt {receipt.request}` prints the receipt.")
        _print_checks(receipt.checks)
    else:
        _print(plan)
    if plan.doubtful and not unlabelled:
        places = ", ".join(map(str, sorted({quote.message_id for quote in plan.doubtful})))
        common.say(f"The value is very short: its unlabelled matches stay (messages {places}); --unlabelled cuts them.")


def _print_checks(checks: Iterable[Check]) -> None:
    for check in checks:
        outcome = {True: "passed", False: "FAILED", None: "unverified"}[check.passed]
        print(f"{outcome:10}  {check.what}. {check.detail}".rstrip())


def _counts(plan: "Plan") -> str:
    vault = [f"{counted(plan.vault_values, 'value')} erased from their vault"] if plan.owners else []
    return ", ".join([*(f"{count:,} {fate}" for fate, count in plan.counts().items()), *vault])


def _print(plan: "Plan") -> None:
    for row in plan.rows:
        print(f"{row.fate:9}  {row.kind} {row.node}: {row.reason}")
        if row.fate != "untouched":
            # Quoted, so that control characters in a message cannot act on the terminal.
            print(
                *(f"  {name}: {text!r}" for name, text in [("before", row.before), ("after", row.after)] if text),
                sep="\n",
            )
    print(f"Plan: {_counts(plan)}. Nothing has changed; add --apply to forget.")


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
        _print_checks(found.checks)
        requests = ", ".join(map(str, found.requests))
        print(f"Requests: {requests or 'none'}. Log entries: {found.entries:,}. Head: {found.head or 'none'}.")
    raise typer.Exit(0 if passed else 1)
