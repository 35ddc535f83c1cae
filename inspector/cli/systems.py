"""Commands about Mem0."""

import json
from typing import Annotated

import typer

from inspector.cli import common
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.core.text import counted
from inspector.masking.mask import Mode

app = typer.Typer()
_mem0 = typer.Typer(help="Keep masked messages in a real Mem0, which forgetting then reaches.", no_args_is_help=True)
app.add_typer(_mem0, name="mem0")

Conversations = Annotated[list[int] | None, typer.Option("--conversation", metavar="ID", help="Only this one.")]


@_mem0.command()
def send(
    conversation: Conversations = None,
    level: Annotated[str | None, typer.Option(metavar="PL2|PL3|PL4", help="The lowest level to hide.")] = None,
    mode: Annotated[str, typer.Option(metavar="typed|untyped|irreversible", help="How to hide it.")] = "typed",
    verbatim: Annotated[bool, typer.Option("--verbatim", help="Use no language model, even if one is set.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Write your conversations to Mem0, masked. Sending again brings it up to date."""
    from inspector.systems.adapter import MEM0
    from inspector.systems.model import configured_model
    from inspector.workspace.mirror import Mirror

    with common.opened(workspace) as opened:
        stored, mirror = opened.store.conversations, Mirror(opened, MEM0)
        infos = [*map(stored.info, conversation or ())] or [h for h in stored.infos() if not h.sample]
        if not infos:
            raise InputError("The workspace holds no conversations of yours; add some with `inspector import`.")
        hidden, how = Level.parse(level or opened.policy.level), Mode.parse(mode)
        model = None if verbatim else configured_model()
        total = sum(info.size for info in infos)
        with common.progress(total, "Sending") as bar:
            outcome = mirror.send(
                [h.id for h in infos],
                hidden,
                how,
                model,
                lambda share, _: bar.update(int(share * total) - bar.n),
            )
    way = "through the language model" if model else "verbatim"
    print(f"Wrote {counted(outcome.written, 'message')} to Mem0, {way}; {outcome.unchanged:,} unchanged.")
    if outcome.removed:
        print(f"Memories erased as out of date: {outcome.removed:,}.")
    common.say(f"Whatever is below {hidden}, or was missed by the detector, is there in clear.")
    if outcome.unanalysed:
        common.say(f"Not analysed, and so not sent: {counted(outcome.unanalysed, 'message')}; import their file again.")


@_mem0.command()
def show(
    conversation: Conversations = None, as_json: common.JsonOption = False, workspace: common.WorkspaceOption = None
) -> None:
    """Print what Mem0 holds, each memory above its restored text."""
    from inspector.systems.adapter import MEM0
    from inspector.systems.viewing import contents
    from inspector.workspace.mirror import Mirror

    with common.opened(workspace) as opened:
        for id in conversation or ():
            opened.store.conversations.info(id)
        memories = contents(Mirror(opened, MEM0), conversation).memories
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
        print(json.dumps(rows, ensure_ascii=False))
    for each in () if as_json else memories:
        sources = ", ".join(map(str, each.held.sources))
        origin = f"conversation {each.held.conversation}, message {sources}" if sources else "another program"
        # Quoted, so that control characters in a message cannot act on the terminal.
        print(
            f"{origin}{' (out of date)' * each.outdated}\n  in Mem0:  {each.held.text!r}\n  restored: {each.restored!r}"
        )
    if not memories:
        common.say(MEM0.missing or "Mem0 holds nothing of this; write to it with `inspector mem0 send`.")


@_mem0.command()
def disconnect(workspace: common.WorkspaceOption = None) -> None:
    """Delete Mem0's folder with all that it holds. The workspace's messages stay."""
    from inspector.systems.adapter import MEM0
    from inspector.workspace.mirror import Mirror

    with common.opened(workspace) as opened:
        mirror = Mirror(opened, MEM0)
        said = f"Deleted {mirror.folder}." if mirror.connected else "Mem0 was not connected."
        mirror.disconnect()
    print(said)
