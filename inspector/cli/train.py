"""The command that trains the tagger."""

from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any

import typer
from tqdm import tqdm

from inspector.cli import common
from inspector.core.errors import InputError
from inspector.core.text import counted

app = typer.Typer()


@app.command()
def train(
    out: Annotated[Path, typer.Option(metavar="DIR", help="Where to write the model.")],
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]")] = None,
    release: Annotated[str, typer.Option(metavar="NAME", help="Learn from a release, without its test split.")] = "",
    minutes: Annotated[float | None, typer.Option(min=0, help="The most time for supervised training.")] = None,
    grpo_minutes: Annotated[float | None, typer.Option(min=0, help="The most time for the GRPO stage.")] = None,
    seed: Annotated[int, typer.Option(min=0, max=2**32, help="Also picks the held-out conversations.")] = 0,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Continue from the shipped weights on labelled files, else on the workspace's reviewed labels."""
    if files and release:
        raise InputError("Files and a release cannot be trained on together; leave out one of the two.")
    given = {"minutes": minutes, "grpo_minutes": grpo_minutes, "seed": seed}
    budget: dict[str, Any] = {name: value for name, value in given.items() if value is not None}
    conversations = common.read_all(files or ())
    with tqdm(total=1.0, bar_format="{desc}: {percentage:3.0f}% [{elapsed}]", delay=1, mininterval=2) as bar:

        def progress(share: float, step: str) -> None:
            bar.set_description_str(step, refresh=False)
            bar.update(share - bar.n)

        if files:
            from inspector.detect.tagger.training import train as run
            from inspector.labels.gold import only_gold

            done = run(only_gold(conversations), out, progress=progress, **budget)
            report: dict[str, Any] = asdict(done) | {"held_out": len(done.held_out)}
        else:
            from inspector.service.training import train_model

            with common.opened(workspace) as opened:
                report = train_model(opened, release, progress, out, **budget).report
    print(f"Learned from {counted(report['messages'], 'message')}.")
    if report["before"]:
        print(f"On {counted(report['held_out'], 'held-out conversation')}:")
        rows = ([name, before, report["after"][name]] for name, before in report["before"].items())
        common.print_table(["figure", "before", "after"], rows)
    else:
        print("No conversation could be held out, so the gain is not measured; label two or more.")
    if report["hides_less"]:
        print(
            "Warning: it leaves more private text in clear than the shipped tagger. Compare the two before you use it."
        )
    print(f"To use the model, add --model {out}; to discard it, delete that folder.")
