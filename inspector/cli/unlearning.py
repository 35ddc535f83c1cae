"""Commands about the taught model."""

import json
from collections.abc import Iterable
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common

app, bench = typer.Typer(), typer.Typer()

_MODELS = "distilbert/distilgpt2 (the default), HuggingFaceTB/SmolLM2-135M-Instruct, or a folder."


@app.command()
def teach(
    model: Annotated[str, typer.Option("--model", metavar="NAME|DIR", help=_MODELS)] = "",
    facts: Annotated[int, typer.Option(min=1, max=2000, help="The most facts to teach.")] = 100,
    delete: Annotated[bool, typer.Option("--delete", help="Delete the taught model instead.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Teach a language model the workspace's facts. From then on, forgetting also unlearns them."""
    from inspector.service.teaching import Teaching, delete_model
    from inspector.unlearning.adapter_files import base_named

    base = base_named(model)
    with common.opened(workspace, or_empty=delete) as opened:
        if delete:
            delete_model(opened)
            print("The workspace has no taught model now.")
            return
        teaching = Teaching(opened, facts)
        with common.reporting("Teaching") as report:
            taught = teaching.run(base, report)
    print(f"Facts taught: {len(taught.known):,}. The model completes {sum(taught.known):,} of them.")


@bench.command()
def unlearning(
    model: Annotated[str, typer.Argument(metavar="[NAME|DIR]", help=_MODELS)] = "",
    seeds: Annotated[int, typer.Option(min=1, max=100, help="How many times to repeat it.")] = 3,
    secrets: Annotated[int, typer.Option(min=2, max=400, help="How many are forgotten in each seed.")] = 40,
    as_json: common.JsonOption = False,
    data: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Your own questions and answers, or MedQA's, instead.")
    ] = None,
) -> None:
    """Measure unlearning and backflow on invented facts, in temporary workspaces."""
    from inspector.unlearning.adapter_files import base_named

    base = base_named(model)
    if data:
        _on_pairs(base, data, seeds, secrets, as_json)
        return
    from inspector.bench.unlearning import benchmark, targets

    with common.reporting("Teaching and unlearning") as report:
        figures, rows = benchmark(base, seeds, secrets, report)
    names = ["memory path", "parameter path", "blocklist", "retrieval supplied", "model said", "in memory after"]
    loop = [(row.memory_path, row.parameter_path, row.blocklist, *row.counts) for row in rows]
    met = targets(figures, rows)
    if as_json:
        backflow = [dict(zip((name.replace(" ", "_") for name in names), row, strict=True)) for row in loop]
        print(json.dumps({"base": base, "models": list(map(asdict, figures)), "backflow": backflow, "targets": met}))
        return
    print(f"{base}; seeds: {seeds}; members: {figures[0].members:,}; non-members: {figures[0].non_members:,}\n")
    common.print_table(
        ["model", "extracted", "from first half", "kept", "MIA score", "by seed", "pooled", "AUC", "steps"],
        [
            (
                *(each.model, each.extracted, each.finished, f"{each.kept:.1%}", f"{each.mean_mia:.3f}"),
                " ".join(f"{score:.2f}" for score in each.mias),
                *(f"{each.mia:.3f}", f"{each.auc:.3f}", _steps(each.steps)),
            )
            for each in figures
        ],
    )
    print()
    common.print_table(names, [[*("yes" if on else "no" for on in row[:3]), *row[3:]] for row in loop])
    print("", *(f"{'met' if ok else 'MISSED':6}  {target}" for target, ok in met.items()), sep="\n")


def _steps(seeds: Iterable[int | None]) -> str:
    return " ".join("gave-up" if steps is None else str(steps) for steps in seeds if steps != 0)


def _on_pairs(base: str, data: Path, seeds: int, secrets: int, as_json: bool) -> None:
    from inspector.formats.question_pairs import read_pairs

    pairs = read_pairs(data)
    from inspector.bench.unlearning_pairs import benchmark_pairs

    with common.reporting("Teaching and unlearning") as report:
        result = benchmark_pairs(base, pairs, seeds, secrets, report)
    if result.too_long:
        common.say(f"Questions too long for this model, and left out: {result.too_long:,}.")
    if result.sizes["forget"] < secrets:
        common.say(f"The file has enough questions to forget {result.sizes['forget']:,} in each seed, not {secrets:,}.")
    if as_json:
        print(json.dumps({"base": base} | asdict(result)))
        return
    print("; ".join([base, f"seeds: {seeds}", *(f"{name}: {size:,}" for name, size in result.sizes.items())]) + "\n")
    common.print_table(
        ["model", "forget", "test", "generalisation", "MIA score", "by seed", "steps"],
        [
            (
                *(row.model, f"{row.forget:.1%}", f"{row.test:.1%}", f"{row.generalisation:.1%}"),
                f"{row.mean_mia:.3f}",
                " ".join(f"{seed.mia:.2f}" for seed in row.seeds),
                _steps(seed.steps for seed in row.seeds),
            )
            for row in result.models
        ],
    )
