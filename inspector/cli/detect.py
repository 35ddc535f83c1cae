"""Commands about the detector."""

from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common
from inspector.conversation import LabelSet
from inspector.detect import load_detector

app = typer.Typer()


@app.command()
def detect(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    owner: common.OwnerOption = "",
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Print a file's conversations with what the detector finds, one a line. Nothing is stored."""
    from inspector.exporting import json_lines
    from inspector.formats.bench import record_of

    conversations = common.read_all([file], owner)
    find = load_detector(detector, model)
    failed = 0
    with common.progress(sum(len(each.messages) for each in conversations), "Detecting") as bar:
        for conversation in conversations:
            findings = find(conversation, bar.update)
            failed += findings.count(None)
            messages = tuple(
                message.with_versions([] if spans is None else [LabelSet("detector", find.name, spans)])
                for message, spans in zip(conversation.messages, findings, strict=True)
            )
            common.write(json_lines([record_of(replace(conversation, messages=messages))]), None)
    common.refuse_unanalysed(failed)
