"""A gate for a team's CI."""

import json
import re
from collections import Counter
from pathlib import Path
from typing import Annotated, Any

import typer

from inspector.cli import common
from inspector.core.errors import InputError

app = typer.Typer()
_OUTCOMES = ("leak", "too low", "over-masking")


@app.command()
def check(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="With labels, or with lists to hide and to keep.")],
    fail_under: Annotated[
        list[str] | None, typer.Option(metavar="NAME=N", help="Exit with 1 if that figure is under N percent.")
    ] = None,
    baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="List only faults that it lacks.")] = None,
    save_baseline: Annotated[Path | None, typer.Option(metavar="FILE", help="Write this run as a baseline.")] = None,
    fail_on_new: Annotated[bool, typer.Option("--fail-on-new", help="Exit with 1 if any fault is listed.")] = False,
    quote: Annotated[bool, typer.Option("--quote", help="Print each fault's text, which may be private.")] = False,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Test the workspace's policy, word lists and model on a file, and list the leaks and the over-masking."""
    from inspector.detect.languages import language_notices
    from inspector.service.checking import Cases, Deployed, read_baseline

    cases, deployed = Cases.read(file), Deployed.of(workspace)
    names = cases.figures([(each, [()] * len(each.messages)) for each in cases.conversations])
    floors = dict(_floor(given, list(names)) for given in fail_under or ())
    known = read_baseline(baseline) if baseline else set()
    model = model or (deployed.model if detector == "default" else None)
    find = common.chosen_detector(detector, model, label_map, endpoint, allow_remote)
    for note in (*cases.notes, *language_notices(cases.conversations)):
        common.say(f"{typer.format_filename(file)}: {note}")
    with common.progress(sum(len(each.messages) for each in cases.conversations), "Detecting") as bar:
        pairs = [(each, deployed.hidden(find, each, bar.update)) for each in cases.conversations]
    common.refuse_unanalysed(sum(findings.count(None) for _, findings in pairs), find)

    figures, faults = cases.figures(pairs), cases.faults(pairs)
    rows: list[dict[str, Any]] = [
        {"id": each.id, "outcome": each.outcome, "conversation": each.conversation + 1}
        | {"message": each.place.message + 1, "start": each.place.start, "end": each.place.end}
        for each in faults
    ]
    if save_baseline:
        common.write(json.dumps(figures | {"faults": rows}, indent=1).encode() + b"\n", save_baseline)
    for row, fault in zip(rows, faults, strict=True):
        row["new"] = fault.id not in known
        row |= {"text": fault.content[fault.place.start : fault.place.end]} if quote else {}
    new = [row for row in rows if row["new"]]
    if as_json:
        common.print_json(figures | {"faults": rows})
    else:
        _print(figures, new, len(known - {fault.id for fault in faults}) if baseline else None)
    short = [f"{name} is {figures[name]}, under {floor:g}." for name, floor in floors.items() if figures[name] < floor]
    for sentence in short:
        common.say(sentence)
    raise typer.Exit(int(bool(short or (fail_on_new and new))))


def _floor(given: str, names: list[str]) -> tuple[str, float]:
    name, _, number = map(str.strip, given.partition("="))
    if name not in names:
        raise InputError(f"--fail-under {given}: this file has no such figure; use {', '.join(names)}.")
    if not re.fullmatch(r"\d+(\.\d*)?", number, re.ASCII):
        raise InputError(f"--fail-under {given} has no percentage; write it as {name}=95.")
    return name, float(number)


def _print(figures: dict[str, float], rows: list[dict[str, Any]], mended: int | None) -> None:
    print("  ".join(f"{name} {value}" for name, value in figures.items()))
    new = "" if mended is None else "new "
    for row in rows:
        text = f": {json.dumps(row['text'], ensure_ascii=False)}" if "text" in row else ""
        place = "conversation {conversation}, message {message}, characters {start} to {end}".format_map(row)
        print(f"{new}{row['outcome']}: {place}{text}")
    counts = Counter(row["outcome"] for row in rows)
    total = "Leaks: {}. Secrets hidden below PL4: {}. Over-masking: {}.".format(*map(counts.__getitem__, _OUTCOMES))
    print(total if mended is None else f"New since the baseline. {total} No longer there: {mended}.")
