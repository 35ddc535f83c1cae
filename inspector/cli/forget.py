"""Commands about forgetting, and its audit."""

import json
from collections.abc import Iterable
from dataclasses import asdict, replace
from itertools import groupby
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common
from inspector.cli.listings import print_checks, print_listing
from inspector.cli.relay import relayed
from inspector.core.errors import InputError
from inspector.core.text import counted

if TYPE_CHECKING:
    from inspector.forgetting.plan import Plan
    from inspector.service.forget import Quoted

app = typer.Typer()
_LISTED = 20


@app.command()
@relayed
def forget(
    value: Annotated[list[str] | None, typer.Option(metavar="TEXT", help="Cut this text out, in every form.")] = None,
    message: Annotated[list[int] | None, typer.Option(metavar="ID", help="Delete this message.")] = None,
    person: Annotated[list[str] | None, typer.Option(metavar="NAME", help="Forget this person.")] = None,
    conversation: Annotated[list[int] | None, typer.Option(metavar="ID", help="Delete this conversation.")] = None,
    node: Annotated[list[str] | None, typer.Option(metavar="ID", help="Forget this node of the memory.")] = None,
    owner: Annotated[str, typer.Option(metavar="NAME", help="Only in this owner's memory and blocklist.")] = "",
    unlabelled: Annotated[bool, typer.Option("--unlabelled", help="Take the doubtful matches too.")] = False,
    tick: Annotated[
        list[str] | None, typer.Option(metavar="MATCH", help="Take this match or item, or this message's.")
    ] = None,
    untick: Annotated[
        list[str] | None, typer.Option(metavar="MATCH", help="Leave this match or item, or this message's.")
    ] = None,
    apply: Annotated[bool, typer.Option("--apply", help="Do it. Without this, only the plan is shown.")] = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Show what forgetting would delete and rebuild, and with --apply do it."""
    from inspector.forgetting.plan import plan_forgetting
    from inspector.forgetting.targets import Request
    from inspector.service.forget import forget_now, quoted_matches, systems_preview, with_ticks
    from inspector.service.owners import owner_named

    request = Request(
        tuple(value or ()), tuple(message or ()), tuple(node or ()), tuple(conversation or ()), tuple(person or ())
    )
    if request == Request():
        raise InputError("Say what to forget, with --value, --message or --person.")
    request = replace(request, ticked=None) if unlabelled else request
    with common.opened(workspace) as opened, common.reporting("Forgetting" if apply else "Planning") as report:
        request = replace(request, owner_id=owner_named(opened, owner)) if owner else request
        request = with_ticks(opened, request, tick or (), untick or ())
        plan, receipt = (
            forget_now(opened, request, common.user_name(), report)
            if apply
            else (plan_forgetting(opened, request), None)
        )
        matches = (
            []
            if apply
            else [each for each in quoted_matches(opened, plan) if each.match.doubt != "owner" or each.match.ticked]
        )
        systems = [] if apply else systems_preview(opened, plan)
    if as_json:
        result = {"applied": apply, "counts": plan.counts(), "rows": [asdict(row) for row in plan.rows]}
        result |= {"matches": list(map(_match_record, matches)), "unticked": [match.place for match in plan.left]}
        result |= {"keeps_rules": plan.keeps_rules, "systems": [each.record() for each in systems]}
        common.print_json(result | {"vault_values": plan.vault_values, "receipt": receipt and receipt.record()})
    elif receipt:
        print(f"Forgotten: {_counts(plan)}. `inspector audit --receipt {receipt.request}` prints the receipt.")
        print_checks(receipt.checks)
    else:
        _print_matches(matches)
        for listing in systems:
            print_listing(listing)
        _print(plan)
    _say_what_stays(plan)
    if receipt and receipt.waiting:
        common.say(f"Still pending in: {', '.join(receipt.waiting)}. `inspector store retry` tries again.")


@app.command()
@relayed
def unblock(
    value: Annotated[str, typer.Option(metavar="TEXT", help="The forgotten value or name.")],
    owner: Annotated[str, typer.Option(metavar="NAME", help="Lift only a block that is this owner's alone.")] = "",
    workspace: common.WorkspaceOption = None,
) -> None:
    """Let a forgotten value in again from now on. Nothing that was cut comes back, and the audit log notes it."""
    from inspector.forgetting.blocking import lift
    from inspector.service.owners import owner_named

    with common.opened(workspace) as opened:
        lifted = lift(opened, value, owner_named(opened, owner) if owner else None)
    print(f"Lifted {counted(lifted, 'block')}.")


def _match_record(each: "Quoted") -> dict[str, object]:
    match, where = each.match, {"owner": each.conversation.owner, "conversation": each.conversation.id}
    return {"match": match.place, **where, "ticked": match.ticked, "doubt": match.doubt, "takes": match.takes} | {
        "before": each.before + each.lead,
        "text": each.text,
        "after": each.trail + each.after,
    }


def _print_matches(matches: "Iterable[Quoted]") -> None:
    from inspector.forgetting.matches import DOUBTS

    for info, group in groupby(matches, lambda each: each.conversation):
        print(f"Matches of {info.owner!r}, in conversation {info.id}, {info.title!r}:")
        for each in group:
            tick, sentence = (
                "x" if each.match.ticked else " ",
                f"{each.before}«{each.lead}{each.text}{each.trail}»{each.after}",
            )
            print(f"  [{tick}] {each.match.place:9} {sentence!r} {DOUBTS.get(each.match.doubt, '')}".rstrip())


def _say_what_stays(plan: "Plan") -> None:
    if plan.left:
        ids = sorted({match.quote.message_id for match in plan.left})
        places = ", ".join(map(str, ids[:_LISTED])) + ", …" * (len(ids) > _LISTED)
        common.say(
            f"Matches that are not ticked, and stay: {len(plan.left):,} (messages {places}). "
            "--tick takes one, and --unlabelled all."
        )
    if others := sum(match.doubt == "owner" and not match.ticked for match in plan.matches):
        common.say(f"Matches in other owners' memories, which stay: {others:,}.")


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
    if plan.keeps_rules:
        print(
            "Some of this text reads like an instruction on who may be told. Any restriction in it is kept as a rule."
        )
    print(f"Plan: {_counts(plan)}. Nothing has changed; add --apply to forget.")


@app.command()
@relayed
def audit(
    receipt: Annotated[int | None, typer.Option(metavar="N", help="Print that request's receipt instead.")] = None,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Check the audit log, the memory's references and the blocklist. Exits with 1 if a check fails."""
    from inspector.forgetting import execution
    from inspector.service.forget import audit_of

    with common.opened(workspace) as opened:
        if receipt is not None:
            print(json.dumps(execution.receipt(opened, receipt).record(), indent=1))
            return
        with common.reporting("Auditing") as report:
            found = audit_of(opened, report)
    passed = all(check.passed is not False for check in found.checks)
    if as_json:
        common.print_json({"passed": passed} | asdict(found))
    else:
        print_checks(found.checks)
        requests = ", ".join(map(str, found.requests))
        print(f"Requests: {requests or 'none'}. Log entries: {found.entries:,}. Head: {found.head or 'none'}.")
    raise typer.Exit(0 if passed else 1)
