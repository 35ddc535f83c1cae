"""The commands that measure retrieval, and what masking costs it."""

import json
from dataclasses import asdict, replace
from itertools import chain
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Annotated

import typer

from inspector.cli import common, rivals
from inspector.core.errors import InputError
from inspector.core.text import counted

if TYPE_CHECKING:
    from inspector.bench.masking import Measurement
    from inspector.bench.questions import Case
    from inspector.retrieval.encoder import Embed

bench = typer.Typer()

_PAPER = {"typed": "0.71-1.60", "untyped": "4.72-8.71", "irreversible": "16.99-41.87"}
_MEASURES = {"evidence": "evidence in the restored top {}", "answers": "answers of the endpoint"}


@bench.command()
def locomo(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="LoCoMo's JSON file.")],
    answers: Annotated[Path | None, typer.Option(metavar="FILE", help="Write each question's ten turns here.")] = None,
    detector: Annotated[str, typer.Option(metavar="default|rules", help="With rules, no model is loaded.")] = "default",
    rerank: Annotated[bool, typer.Option("--rerank", help="Also score fusion with the reranker.")] = False,
    system: rivals.SystemsOption = None,
    system_config: rivals.ConfigOption = None,
    system_endpoint: rivals.ModelOption = "",
    allow_remote: common.AllowRemoteOption = False,
    workspace: Annotated[Path | None, typer.Option(hidden=True)] = None,
) -> None:
    """Score every retrieval backend on LoCoMo. --answers are the system's, else the reranker's, else fusion's."""
    from inspector.bench.locomo import RERANKED, ranking_by, rankings, read, recalls
    from inspector.formats.json_records import json_lines
    from inspector.retrieval.reranker import load_reranker

    if detector not in ("default", "rules"):
        raise InputError("The detector is not known here; use default or rules.")
    if rerank and detector == "rules":
        raise InputError("The reranker is a model; leave out --detector rules.")
    others = rivals.chosen(system or (), system_config, system_endpoint, allow_remote)
    if answers and len(others) > 1:
        raise InputError("--answers holds one system's turns; give --system once.")
    samples = read(file)
    questions = [question for sample in samples for question in sample.case.questions]
    if not questions:
        raise InputError(f'{file} holds no questions; list them under "qa".')
    embed, reranker = _encoder(detector), load_reranker() if rerank else None
    with common.progress(len(questions), "Searching", "question") as bar:
        found = [rankings(sample.case, embed, bar.update, reranker) for sample in samples]
    for rival in others:
        with common.progress(len(questions), rival.system.title, "question") as bar:
            for sample, own in zip(samples, found, strict=True):
                own[rival.name] = ranking_by(rival, sample.case, bar.update)
    if answers:
        chosen = others[0].name if others else RERANKED if rerank else "fusion"
        best = [(sample, places) for sample, each in zip(samples, found, strict=True) for places in each[chosen]]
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
    rivals.print_caveats(others)


@bench.command()
def masking(
    path: Annotated[
        Path | None, typer.Argument(help="A labelled file, LoCoMo's, or a folder of them; else the workspace.")
    ] = None,
    most: Annotated[int | None, typer.Option("--questions", min=1, help="Draw at most so many from each file.")] = None,
    detector: Annotated[str, typer.Option(metavar="default|rules", help="With rules, no model is loaded.")] = "default",
    memories: Annotated[int, typer.Option(min=1, max=100, help="How many results a search gives.")] = 10,
    paper: Annotated[
        bool,
        typer.Option("--paper", help="As MemPrivacy: the file's own questions as they are, and all levels hidden."),
    ] = False,
    system: rivals.SystemOption = "",
    system_config: rivals.ConfigOption = None,
    system_endpoint: rivals.ModelOption = "",
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    as_json: common.JsonOption = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Measure what each mode and level of masking costs. An endpoint also gets the text unmasked, for comparison."""
    from inspector.bench.answers import asking
    from inspector.bench.masking import Design, experiment
    from inspector.bench.questions import drawn_from
    from inspector.core.endpoint import Endpoint
    from inspector.detect import load_detector

    ask = asking(rivals.for_unmasked_text(endpoint, allow_remote)) if endpoint or Endpoint.is_configured() else None
    others = rivals.chosen([system] if system else [], system_config, system_endpoint, allow_remote)
    design = Design(others[0] if others else None, memories, paper)
    sets = _from_path(path) if path else _from_workspace(workspace)
    find, embed, results = load_detector(detector), None if others else _encoder(detector), {}
    for name, cases in sets.items():
        with common.reporting(name) as report:
            own = [
                replace(case, questions=[q for q in case.questions if not (paper and q.generated)]) for case in cases
            ]
            drawn = drawn_from(own, most, answers=bool(ask)) if most else own
            results[name] = experiment(drawn, find, embed, ask, report, design)
    if not any(results.values()):
        place = path or "The workspace"
        raise InputError(
            f"{place} has no questions of its own that can be scored; name a file with some, and an --endpoint."
            if paper
            else f"{place} has no labelled values to ask about; name a labelled file."
        )
    if as_json:
        searcher = {"system": system or None}
        print(json.dumps([{"set": name} | searcher | _record(row) for name, rows in results.items() for row in rows]))
        return
    for name, rows in results.items():
        _print(f"{name} in {system}" if system else name, rows, memories)
    rivals.print_caveats(others)
    print("Changes are in points, paired by question, with 95% confidence intervals.")
    losses = ", ".join(f"{loss}% {mode}" for mode, loss in _PAPER.items())
    print(f"MemPrivacy's answers lose {losses}. Only the answers of an endpoint compare with that.")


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


def _print(name: str, rows: "list[Measurement]", memories: int) -> None:
    for plain in (row for row in rows if row.condition is None):
        kind = "generated questions" if plain.generated else "questions"
        measure = _MEASURES[plain.measure].format("ten" if memories == 10 else memories)
        print(f"{name}, {plain.questions:,} {kind}: {measure}. No masking: {plain.score:.1f}")
        lines: dict[tuple[str, str], list[str]] = {}
        types: dict[tuple[str, str], str] = {}
        for row in rows:
            if row.condition and (row.measure, row.generated) == (plain.measure, plain.generated):
                key = row.condition.spans, row.condition.level
                lines.setdefault(key, []).append(f"{row.score:.1f} ({_change(row.change, row.margin)})")
                if row.condition.mode == "untyped":
                    types[key] = _change(row.from_typed or 0, row.from_typed_margin)
        header = ["spans", "level", *_PAPER, "untyped - typed"]
        common.print_table(header, ([*key, *cells, types[key]] for key, cells in lines.items()))
        print()


def _change(points: float, margin: float | None) -> str:
    return f"{points:+z.1f}" + ("" if margin is None else f" ± {margin:.1f}")
