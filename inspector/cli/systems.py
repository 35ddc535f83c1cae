"""Commands about memory systems. Every registered system gets the same three, under its name."""

from typing import Annotated

import typer

from inspector.cli import common
from inspector.core.errors import ModelError
from inspector.core.text import counted
from inspector.masking.mask import Mode
from inspector.systems.registry import SYSTEMS

app = typer.Typer()
_any = typer.Typer(help="Keep masked messages in a memory system, which forgetting then reaches.", no_args_is_help=True)
_one = typer.Typer(no_args_is_help=True)
app.add_typer(_one, name="mem0", help="Keep masked messages in a real Mem0, which forgetting then reaches.")
app.add_typer(_any, name="system")
for _name in SYSTEMS:
    _any.add_typer(_one, name=_name, help="Send, show or disconnect.")

Conversations = Annotated[list[int] | None, typer.Option("--conversation", metavar="ID", help="Only this one.")]
StoreOption = Annotated[
    str, typer.Option("--store", metavar="NAME", help="In this connected store, and not in the workspace's own copy.")
]


def _name_in(context: typer.Context) -> str:
    return str(context.parent and context.parent.info_name)


@_one.command()
def send(
    context: typer.Context,
    conversation: Conversations = None,
    level: common.LevelOption = None,
    mode: common.ModeOption = "typed",
    verbatim: Annotated[bool, typer.Option("--verbatim", help="Use no language model, even if one is set.")] = False,
    workspace: common.WorkspaceOption = None,
    store: StoreOption = "",
) -> None:
    """Write your conversations to the system, masked. Sending again brings it up to date."""
    from inspector.service.systems import mirror_of, send_to
    from inspector.systems.model import configured_model

    system = SYSTEMS[_name_in(context)]
    with common.opened(workspace) as opened, common.reporting("Sending") as report:
        policy, title = opened.policy.at(level), mirror_of(opened, system, store).title
        model = None if verbatim or system.model != "ours" else configured_model()
        outcome = send_to(opened, system, conversation or (), policy, Mode.parse(mode), model, report, store)
    drawn = model or system.model == "own"
    way = f"through {'the' if model else 'its own'} language model" if drawn else "verbatim"
    print(f"Wrote {counted(outcome.written, 'message')} to {title}, {way}; {outcome.unchanged:,} unchanged.")
    if outcome.removed:
        print(f"Memories erased as out of date: {outcome.removed:,}.")
    if drawn:
        print(f"Memories that it holds of them: {outcome.held:,}.")
    common.say(f"Whatever is below {policy.level}, or was missed by the detector, is there in clear.")
    if outcome.unanalysed:
        common.say(f"Not analysed, and so not sent: {counted(outcome.unanalysed, 'message')}; import their file again.")
    if outcome.failed:
        raise ModelError(f"Not written: {counted(outcome.failed, 'message')}; send again. {outcome.problem}")
    if drawn and outcome.written and not outcome.held:
        common.say(f"The model drew nothing from them. {system.advice}".strip())


@_one.command()
def show(
    context: typer.Context,
    conversation: Conversations = None,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
    store: StoreOption = "",
) -> None:
    """Print what the system holds, each memory above its restored text."""
    from inspector.service.systems import holdings_of, mirror_of

    system = SYSTEMS[_name_in(context)]
    with common.opened(workspace, or_empty=True) as opened:
        title, held = mirror_of(opened, system, store).title, f"in {system.title}:"
        memories = holdings_of(opened, system, conversation, store).memories
    if as_json:
        rows = [
            {"id": each.held.id, "conversation": each.held.conversation or None, "sources": each.held.sources}
            | {
                "held": each.held.text,
                "restored": each.restored,
                "inferred": each.held.inferred,
                "outdated": each.outdated,
            }
            for each in memories
        ]
        common.print_json(rows)
    for each in () if as_json else memories:
        sources = ", ".join(map(str, each.held.sources))
        unsourced = "all that its owner said" if system.model == "own" else "another program"
        origin = f"conversation {each.held.conversation}, message {sources}" if sources else unsourced
        # Quoted, so that control characters in a message cannot act on the terminal.
        print(
            f"{origin}{' (out of date)' * each.outdated}\n  {held:9} {each.held.text!r}\n  restored: {each.restored!r}"
        )
    if not memories:
        command = f"{context.command_path.removesuffix('show')}send{f' --store {store}' * bool(store)}"
        common.say(system.missing or f"{title} holds nothing of this; write to it with `{command}`.")


@_one.command()
def disconnect(context: typer.Context, workspace: common.WorkspaceOption = None, store: StoreOption = "") -> None:
    """Delete the workspace's own copy whole, or remove what was sent to a store. The workspace's messages stay."""
    from inspector.service.systems import mirror_of

    with common.opened(workspace, or_empty=True) as opened:
        mirror = mirror_of(opened, SYSTEMS[_name_in(context)], store)
        connected = mirror.connected
        mirror.disconnect()
    if store or not mirror.system.folder:
        print(f"Removed what was sent to {mirror.title}." if connected else f"Nothing was sent to {mirror.title}.")
    else:
        print(f"Deleted {opened.folder / mirror.system.folder}." if connected else f"{mirror.title} was not connected.")
