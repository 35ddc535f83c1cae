"""Commands about memory systems. Every registered system gets the same three, under its name."""

from typing import Annotated

import typer

from inspector.cli import common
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
) -> None:
    """Write your conversations to the system, masked. Sending again brings it up to date."""
    from inspector.service.systems import send_to
    from inspector.systems.model import configured_model

    system = SYSTEMS[_name_in(context)]
    with common.opened(workspace) as opened, common.reporting("Sending") as report:
        policy, model = opened.policy.at(level), None if verbatim else configured_model()
        outcome = send_to(opened, system, conversation or (), policy, Mode.parse(mode), model, report)
    way = "through the language model" if model else "verbatim"
    print(f"Wrote {counted(outcome.written, 'message')} to {system.title}, {way}; {outcome.unchanged:,} unchanged.")
    if outcome.removed:
        print(f"Memories erased as out of date: {outcome.removed:,}.")
    common.say(f"Whatever is below {policy.level}, or was missed by the detector, is there in clear.")
    if outcome.unanalysed:
        common.say(f"Not analysed, and so not sent: {counted(outcome.unanalysed, 'message')}; import their file again.")


@_one.command()
def show(
    context: typer.Context,
    conversation: Conversations = None,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Print what the system holds, each memory above its restored text."""
    from inspector.service.systems import holdings_of

    system = SYSTEMS[_name_in(context)]
    with common.opened(workspace, or_empty=True) as opened:
        memories, held = holdings_of(opened, system, conversation).memories, f"in {system.title}:"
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
        origin = f"conversation {each.held.conversation}, message {sources}" if sources else "another program"
        # Quoted, so that control characters in a message cannot act on the terminal.
        print(
            f"{origin}{' (out of date)' * each.outdated}\n  {held:9} {each.held.text!r}\n  restored: {each.restored!r}"
        )
    if not memories:
        command = f"{context.command_path.removesuffix('show')}send"
        common.say(system.missing or f"{system.title} holds nothing of this; write to it with `{command}`.")


@_one.command()
def disconnect(context: typer.Context, workspace: common.WorkspaceOption = None) -> None:
    """Delete the system's folder with all that it holds. The workspace's messages stay."""
    from inspector.service.systems import disconnect_from, is_connected

    system = SYSTEMS[_name_in(context)]
    with common.opened(workspace, or_empty=True) as opened:
        connected = is_connected(opened, system)
        disconnect_from(opened, system)
    print(f"Deleted {opened.folder / system.folder}." if connected else f"{system.title} was not connected.")
