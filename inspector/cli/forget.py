"""Commands about forgetting."""

import json
from dataclasses import asdict
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common
from inspector.errors import InputError

if TYPE_CHECKING:
    from inspector.memory.plan import Plan

app = typer.Typer()


@app.command()
def forget(
    value: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Cut this text out everywhere.")] = None,
    message: Annotated[list[int] | None, typer.Option(metavar="ID", help="Delete this message.")] = None,
    person: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Forget this person.")] = None,
    unlabelled: Annotated[
        bool, typer.Option("--unlabelled", help="Also cut the unlabelled matches of a very short value.")
    ] = False,
    apply: Annotated[bool, typer.Option("--apply", help="Do it. Without this, only the plan is shown.")] = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Show what forgetting would delete and rebuild, and with --apply do it."""
    from inspector.memory import forgetting
    from inspector.memory.plan import plan_forgetting
    from inspector.memory.targets import Request

    if not (value or message or person):
        raise InputError("Say what to forget, with --value, --message or --person.")
    request = Request(
        tuple(value or ()), tuple(message or ()), people=tuple(person or ()), ticked=None if unlabelled else frozenset()
    )
    with common.opened(workspace) as opened:
        plan = plan_forgetting(opened, request)
        if apply:
            forgetting.forget(opened, request, plan.digest)
    if as_json:
        result = {"applied": apply, "counts": plan.counts(), "rows": [asdict(row) for row in plan.rows]}
        print(json.dumps(result, ensure_ascii=False))
    else:
        _print(plan, apply)
    if plan.doubtful and not unlabelled:
        places = ", ".join(map(str, sorted({quote.message_id for quote in plan.doubtful})))
        common.say(f"The value is very short: its unlabelled matches stay (messages {places}); --unlabelled cuts them.")


def _print(plan: "Plan", applied: bool) -> None:
    counts = ", ".join(f"{count:,} {fate}" for fate, count in plan.counts().items())
    if applied:
        print(f"Forgotten: {counts}.")
        return
    for row in plan.rows:
        print(f"{row.fate:9}  {row.kind} {row.node}: {row.reason}")
        if row.fate != "untouched":
            # Quoted, so that control characters in a message cannot act on the terminal.
            print(
                *(f"  {name}: {text!r}" for name, text in [("before", row.before), ("after", row.after)] if text),
                sep="\n",
            )
    print(f"Plan: {counts}. Nothing has changed; add --apply to forget.")
