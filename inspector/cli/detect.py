"""Commands about the detector."""

import time
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common
from inspector.core.conversation import labelled_count
from inspector.core.errors import InputError
from inspector.detect import label_sets

app = typer.Typer()
bench = typer.Typer()


@app.command()
def detect(
    file: Annotated[Path, typer.Argument(metavar="FILE")],
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    owner: common.OwnerOption = "",
    dates: common.DatesOption = "",
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Print a file's conversations with what the detector finds, one a line. Nothing is stored."""
    from inspector.formats import Choices
    from inspector.formats.bench import record_of
    from inspector.formats.json_records import json_lines

    conversations = common.read_all([file], owner, Choices.parse((), dates))
    find = common.chosen_detector(detector, model, label_map, endpoint, allow_remote)
    failed = 0
    with common.progress(sum(len(each.messages) for each in conversations), "Detecting") as bar:
        for conversation in conversations:
            findings = label_sets(find, conversation, bar.update)
            failed += findings.count(None)
            both = zip(conversation.messages, findings, strict=True)
            messages = tuple(message.with_versions([found] if found else []) for message, found in both)
            common.write(json_lines([record_of(replace(conversation, messages=messages))]), None)
    common.refuse_unanalysed(failed, find)


@bench.command("detect")
def bench_detect(
    path: Annotated[Path | None, typer.Argument(help="A labelled file; else the workspace's labels.")] = None,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Score the detector against labels, and time it."""
    from inspector.core.scores import figures
    from inspector.detect.mistakes import judge, summary
    from inspector.service.scoring import judged_conversations, labelled_ids

    if path:
        conversations = common.read_all([path])
        find = common.chosen_detector(detector, model, label_map, endpoint, allow_remote)
    else:
        with common.opened(workspace, or_empty=True) as opened:
            conversations = judged_conversations(opened, labelled_ids(opened))
            find = common.chosen_detector(detector, model, label_map, endpoint, allow_remote, opened)
    if not labelled_count(conversations):
        raise InputError(f"{path or 'The workspace'} holds no labels to score against; name a labelled file.")
    count = sum(len(each.messages) for each in conversations)
    with common.progress(count, "Detecting") as bar:
        began = time.perf_counter()
        pairs = [(each, find(each, bar.update)) for each in conversations]
        milliseconds = round(1000 * (time.perf_counter() - began) / count, 2)
    headline, spans = figures(pairs), summary(judge(pairs))
    if as_json:
        common.print_json(headline | {"ms_per_message": milliseconds, "messages": count} | spans)
    else:
        print("  ".join(f"{name} {value}" for name, value in headline.items()))
        print(f"{milliseconds} ms a message, over {count:,} messages")
        print("  ".join(f"{outcome} {number}" for outcome, number in spans["outcomes"].items()))
        for by, rows in spans["by"].items():
            print()
            columns = ["labels", "found", "precision", "recall", "f1"]
            cells = ([row["name"], *("-" if row[each] is None else row[each] for each in columns)] for row in rows)
            common.print_table([by, *columns], cells)
    common.refuse_unanalysed(sum(findings.count(None) for _, findings in pairs), find)
