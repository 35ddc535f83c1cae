"""The command that measures speed."""

from itertools import chain
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common

bench = typer.Typer()


@bench.command()
def speed(
    path: Annotated[Path | None, typer.Argument(help="Conversations to time the rules on; else the samples.")] = None,
    messages: Annotated[int, typer.Option(min=2000, help="The size of the large workspace.")] = 100_000,
) -> None:
    """Time detection, editing, forgetting, the page, search, questions, twenty visitors at once and the proxy."""
    from inspector.bench.ask_speed import ask_timings
    from inspector.bench.load_test import load_test
    from inspector.bench.proxy_speed import proxy_timings
    from inspector.bench.search_speed import search_timings
    from inspector.bench.speed import timings
    from inspector.formats.samples import sample_conversations

    conversations = common.read_all([path]) if path else sample_conversations()
    rows = [
        (each.what, f"{each.milliseconds:,.2f}", f"{each.target:,}" if each.target else "")
        for each in chain(
            timings(conversations, messages, common.say),
            search_timings(messages),
            ask_timings(messages),
            load_test(),
            proxy_timings(),
        )
    ]
    common.print_table(["what", "ms", "target"], rows)
