"""Commands that take conversations in and give them out."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common
from inspector.detect import load_detector
from inspector.masking.mask import Mode
from inspector.taxonomy import Level

app = typer.Typer()


@app.command("import")
def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    owner: common.OwnerOption = "",
    workspace: common.WorkspaceOption = None,
) -> None:
    """Store files in the workspace, then detect, mask and remember them."""
    from inspector.analysing import analyse
    from inspector.importing import store

    conversations = common.read_all(files, owner)
    with common.opened(workspace) as opened:
        find = load_detector(detector, model)
        with common.progress(sum(len(each.messages) for each in conversations), "Storing") as bar:
            imported = store(opened, conversations, common.user_name(), advance=bar.update)
        waiting = opened.store.conversations.unanalysed(find.name)
        batches = [waiting[id] for id in dict.fromkeys(imported.ids) if id in waiting]
        with common.progress(sum(map(len, batches)), "Detecting") as bar:
            failed = sum(analyse(opened, find, ids, bar.update) for ids in batches)
    print(*imported.sentences(), sep="\n")
    common.refuse_unanalysed(failed)


@app.command()
def export(
    format: Annotated[str, typer.Option("--format", metavar="bench|cloud", help="What to write.")] = "bench",
    out: Annotated[Path | None, typer.Option(metavar="PATH", help="Where to; else standard output.")] = None,
    level: Annotated[str | None, typer.Option(metavar="PL2|PL3|PL4", help="The lowest level to hide.")] = None,
    mode: Annotated[str, typer.Option(metavar="typed|untyped|irreversible", help="How to hide it.")] = "typed",
    workspace: common.WorkspaceOption = None,
) -> None:
    """Write the workspace's conversations with their current labels, or as the cloud gets them."""
    from inspector import exporting

    with common.opened(workspace) as opened:
        policy = replace(opened.policy, level=Level.parse(level)) if level else opened.policy
        data = exporting.export(opened, format, policy, Mode.parse(mode))
    common.write(data, out)
    if not data:
        common.say("The workspace holds no conversations of yours; add some with `inspector import`.")
