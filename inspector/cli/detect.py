"""Commands about the detector."""

import time
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common
from inspector.core.conversation import labelled_count
from inspector.core.errors import InputError

if TYPE_CHECKING:
    from inspector.service.batch import Batch

app = typer.Typer()
bench = typer.Typer()


@app.command()
def detect(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file, or with --out a folder of them.")],
    address: Annotated[
        str, typer.Argument(metavar="[ADDRESS]", help="With --ray, the cluster; else a local one.")
    ] = "",
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Write a file there for each file, and skip those that are done.")
    ] = None,
    ray: Annotated[bool, typer.Option("--ray", help="Spread the files over a Ray cluster.")] = False,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    owner: common.OwnerOption = "",
    dates: common.DatesOption = "",
    workspace: common.WorkspaceOption = None,
) -> None:
    """Print a file's conversations with what the detector and the policy file find, one a line. Nothing is stored."""
    from inspector.core.taxonomy import policy_in
    from inspector.detect.languages import language_notices
    from inspector.detect.pins import Pins
    from inspector.formats import Choices
    from inspector.formats.bench import record_of
    from inspector.formats.json_records import json_lines
    from inspector.service.batch import Batch, detected
    from inspector.service.workspaces import default_folder

    if address and not ray:
        raise InputError("detect reads one file or folder; put several files into a folder, and add --out DIR.")
    if not out and (ray or file.is_dir()):
        raise InputError("A folder, and a run on Ray, give a file for each file; add --out DIR.")
    choices, policy = Choices.parse((), dates), policy_in(workspace or default_folder())
    model, label_map = (path.resolve() if out and path and path.exists() else path for path in (model, label_map))
    load = partial(common.chosen_detector, detector, model, label_map, endpoint, allow_remote)
    if out:
        batch = Batch(file.resolve(), out.resolve(), load, policy, owner, choices)
        batch.claim(repr((detector, model, label_map, endpoint, dates)))
        _detect_files(batch, address if ray else None)
        return
    conversations = common.read_all([file], owner, choices)
    for notice in language_notices(conversations):
        common.say(notice)
    find, pins, failed = load(), Pins([], policy), 0
    with common.progress(sum(len(each.messages) for each in conversations), "Detecting") as bar:
        for conversation in conversations:
            found = detected(find, pins, conversation, bar.update)
            failed += sum(message.labels is None for message in found.messages)
            common.write(json_lines([record_of(found)]), None)
    common.refuse_unanalysed(failed, find)


def _detect_files(batch: "Batch", cluster: str | None) -> None:
    from inspector.service.cluster import connected, outcomes

    files = batch.files()
    left, failed = [file for file in files if not batch.is_done(file)], 0
    with ExitStack() as stack:
        if left and cluster is not None:
            batch.load()  # So that a mistake in the options is reported once, and a model is downloaded once.
            results = outcomes(stack.enter_context(connected(cluster)), batch, left)
        else:
            results = map(batch, left)
        bar = stack.enter_context(common.progress(len(left), "Detecting", "file"))
        for outcome in results:
            failed += not outcome.done
            bar.update()
            for note in outcome.notes:
                common.say(note)
    print(f"Files written: {len(left) - failed:,}. Done before: {len(files) - len(left):,}.")
    if failed:
        raise InputError(f"Files that could not be done: {failed:,}; mend or remove them, and run this again.")


@bench.command("detect")
def bench_detect(
    path: Annotated[Path | None, typer.Argument(help="A labelled file; else the workspace's labels.")] = None,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    predictions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Score this file's labels on the same messages instead.")
    ] = None,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Score the detector against labels, or against lists to hide and to keep, and time it."""
    from inspector.core.scores import figures
    from inspector.detect.mistakes import judge, summary
    from inspector.service import checking
    from inspector.service.scoring import judged_conversations, labelled_ids

    choose = partial(common.chosen_detector, detector, model, label_map, endpoint, allow_remote)
    if cases := path and checking.Cases.read(path):
        conversations, find = cases.conversations, None if predictions else choose()
        for note in cases.notes:
            common.say(f"{typer.format_filename(path)}: {note}")
    else:
        with common.opened(workspace, or_empty=True) as opened:
            conversations = judged_conversations(opened, labelled_ids(opened))
            find = None if predictions else choose(opened)
        if not labelled_count(conversations):
            raise InputError("The workspace holds no labels to score against; name a labelled file.")
    count = sum(len(each.messages) for each in conversations)
    timing = {}
    if predictions:
        pairs = list(zip(conversations, checking.predictions(predictions, conversations), strict=True))
    elif find:
        with common.progress(count, "Detecting") as bar:
            began = time.perf_counter()
            pairs = [(each, find(each, bar.update)) for each in conversations]
            timing["ms_per_message"] = round(1000 * (time.perf_counter() - began) / count, 2)
    headline = cases.figures(pairs) if cases else figures(pairs)
    spans = {} if cases and cases.is_listed else summary(judge(pairs))
    if as_json:
        common.print_json(headline | timing | {"messages": count} | spans)
    else:
        print("  ".join(f"{name} {value}" for name, value in headline.items()))
        print("".join(f"{each} ms a message, over " for each in timing.values()) + f"{count:,} messages")
    if spans and not as_json:
        print("  ".join(f"{outcome} {number}" for outcome, number in spans["outcomes"].items()))
        for by, rows in spans["by"].items():
            print()
            columns = ["labels", "found", "precision", "recall", "f1"]
            cells = ([row["name"], *("-" if row[each] is None else row[each] for each in columns)] for row in rows)
            common.print_table([by, *columns], cells)
    common.refuse_unanalysed(sum(findings.count(None) for _, findings in pairs), find)
