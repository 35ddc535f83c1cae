"""The command that measures the review queue."""

from pathlib import Path
from statistics import fmean
from typing import Annotated

import typer

from inspector.cli import common

bench = typer.Typer()


@bench.command()
def queue(
    path: Annotated[Path, typer.Argument(help="Labelled conversations.")] = Path(
        "../shared/bench/memprivacy_bench.jsonl"
    ),
    seeds: Annotated[int, typer.Option(min=1, help="How many times to spoil the labels afresh.")] = 5,
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
) -> None:
    """Spoil 5% of the labels, and count the spoiled messages in the first tenth of the review queue."""
    from inspector.bench.queue import FAULTS, as_stored, trial
    from inspector.detect import load_detector

    conversations, detect = common.read_all([path]), load_detector(detector, model)
    with common.progress(sum(len(each.messages) for each in conversations), "Detecting") as bar:
        messages = as_stored((each, detect(each, bar.update)) for each in conversations)
    trials = [trial(messages, seed) for seed in range(seeds)]
    shares = [[each.found(), *(each.found([fault]) for fault in FAULTS)] for each in trials]
    rows = [[seed, len(each.ids()), *map("{:.1%}".format, shares[seed])] for seed, each in enumerate(trials)]
    mean = ["mean", "", *(f"{fmean(column):.1%}" for column in zip(*shares, strict=True))]
    common.print_table(["seed", "spoiled messages", "in the first tenth", *FAULTS], [*rows, mean])
    common.say(f"The first tenth is {len(messages) // 10:,} messages. The target is 60%; chance gives 10%.")
