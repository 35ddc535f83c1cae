"""The commands that measure retrieval, and what masking costs it."""

import json
from dataclasses import asdict
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common
from inspector.core.errors import InputError
from inspector.core.text import counted

if TYPE_CHECKING:
    from inspector.bench.masking import Measurement
    from inspector.bench.questions import Case
    from inspector.retrieval.encoder import Embed

bench = typer.Typer()

_PAPER = {"typed": "0.71-1.60", "untyped": "4.72-8.71", "irreversible": "16.99-41.87"}
_MEASURES = {"evidence": "evidence in the restored top ten", "answers": "answers of the endpoint"}


@bench.command()
def locomo(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="LoCoMo's JSON file.")],
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each question's ten turns here.")] = None,
    detector: Annotated[str, typer.Option(metavar="default|rules", help="With rules, no model is loaded.")] = "default",
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Score every retrieval backend on LoCoMo."""
    from inspector.bench.locomo import rankings, read, recalls
    from inspector.formats.json_records import json_lines

    if detector not in ("default", "rules"):
        raise InputError("The detector is not known here; use default or rules.")
    samples = read(file)
    questions = [question for sample in samples for question in sample.case.questions]
    if not questions:
        raise InputError(f'{file} holds no questions; list them under "qa".')
    embed = _encoder(detector)
    with common.progress(len(questions), "Searching", "question") as bar:
        found = [rankings(sample.case, embed, bar.update) for sample in samples]
    if answers:
        best = [(sample, places) for sample, each in zip(samples, found, strict=True) for places in each["fusion"]]
        common.write(json_lines({"turns": [sample.turns[at] for at in places]} for sample, places in best), answers)
    if not (scored := sum(bool(question.evidence) for question in questions)):
        common.say("No question has evidence, so there is nothing to score.")
        return
    rows = []
    for name in found[0]:
        each = [list(recalls(sample.case.questions, own[name])) for sample, own in zip(samples, found, strict=True)]
        rows.append([name, *(f"{100 * fmean(part):.1f}" if part else "-" for part in ([*chain(*each)], *each))])
    common.print_table(["backend", "recall_at_10", *(f"#{number + 1}" for number in range(len(samples)))], rows)
    print(f"\nOver {counted(scored, 'question')}. #1 and on are the conversations; fusion is the default.")


@bench.command()
def masking(
    path: Annotated[
        Path | None, typer.Argument(help="A labelled file, LoCoMo's, or a folder of them; else the workspace.")
    ] = None,
    most: Annotated[int | None, typer.Option("--questions", min=1, help="Draw at most so many from each file.")] = None,
    detector: Annotated[str, typer.Option(metavar="default|rules", help="With rules, no model is loaded.")] = "default",
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Measure what each mode and level of masking costs. An endpoint also gets the text unmasked, for comparison."""
    from inspector.bench.answers import asking
    from inspector.bench.masking import experiment
    from inspector.bench.questions import drawn_from
    from inspector.core.endpoint import Endpoint
    from inspector.detect import load_detector

    ask = None
    if endpoint or Endpoint.is_configured():
        served = Endpoint.configured(endpoint, allow_remote=allow_remote)
        if not (served.is_local or allow_remote):
            raise InputError(f"{served.host} would receive the text unmasked too; to consent, add --allow-remote.")
        ask = asking(served)
    sets = _from_path(path) if path else _from_workspace(workspace)
    find, results = load_detector(detector), {}
    for name, cases in sets.items():
        with common.reporting(name) as report:
            drawn = drawn_from(cases, most, answers=bool(ask)) if most else cases
            results[name] = experiment(drawn, find, _encoder(detector), ask, report)
    if not any(results.values()):
        raise InputError(f"{path or 'The workspace'} has no labelled values to ask about; name a labelled file.")
    if as_json:
        print(json.dumps([{"set": name} | _record(row) for name, rows in results.items() for row in rows]))
        return
    for name, rows in results.items():
        _print(name, rows)
    print("Changes are in points, paired by question, with 95% confidence intervals.")
    paper = ", ".join(f"{loss}% {mode}" for mode, loss in _PAPER.items())
    print(f"MemPrivacy's answers lose {paper}. Only the answers of an endpoint compare with that.")


def _encoder(detector: str) -> "Embed | None":
    from inspector.retrieval.encoder import load_encoder

    return None if detector == "rules" else load_encoder()


def _from_path(path: Path) -> "dict[str, list[Case]]":
    from inspector.bench.locomo import is_locomo, read
    from inspector.bench.questions import cases

    files = sorted([*path.glob("*.json"), *path.glob("*.jsonl")]) if path.is_dir() else [path]
    return {
        file.name: [sample.case for sample in read(file)] if is_locomo(file) else cases(common.read_all([file]))
        for file in files
    }


def _from_workspace(folder: Path | None) -> "dict[str, list[Case]]":
    from inspector.bench.questions import cases
    from inspector.formats.samples import sample_conversations
    from inspector.service.export import own_conversations

    with common.opened(folder, or_empty=True) as workspace:
        own = own_conversations(workspace)
    return {"the workspace": cases(own)} if own else {"the samples": cases(sample_conversations())}


def _record(row: "Measurement") -> dict[str, object]:
    figures = {key: round(value, 2) if isinstance(value, float) else value for key, value in asdict(row).items()}
    del figures["condition"]
    return figures | (row.condition._asdict() if row.condition else {"spans": None, "level": None, "mode": "none"})


def _print(name: str, rows: "list[Measurement]") -> None:
    for plain in (row for row in rows if row.condition is None):
        kind = "generated questions" if plain.generated else "questions"
        print(f"{name}, {plain.questions:,} {kind}: {_MEASURES[plain.measure]}. No masking: {plain.score:.1f}")
        lines: dict[tuple[str, str], list[str]] = {}
        for row in rows:
            if row.condition and (row.measure, row.generated) == (plain.measure, plain.generated):
                margin = "" if row.margin is None else f" ± {row.margin:.1f}"
                cell = f"{row.score:.1f} ({row.change:+z.1f}{margin})"
                lines.setdefault((row.condition.spans, row.condition.level), []).append(cell)
        common.print_table(["spans", "level", *_PAPER], ([*key, *cells] for key, cells in lines.items()))
        print()
