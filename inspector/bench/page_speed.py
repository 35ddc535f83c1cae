"""The speed of the page itself, from a choice or a key to the frame that shows it, in a real Chromium."""

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import median
from typing import Any

from inspector.bench.client import server_process
from inspector.bench.timing import Timing
from inspector.core.resources import ASSETS


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def in_browser(folder: Path, long_id: int, wordy_id: int, memory: tuple[int, int] | None = None) -> Iterator[Timing]:
    """`memory` is a conversation to open the Memory tab on, and how many messages its owner has."""
    if not (find_spec("playwright") and chromium()):
        print("The page is not timed: that needs Playwright, and Chromium on the PATH.", file=sys.stderr)
        return
    from playwright.sync_api import sync_playwright

    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=chromium())

        def in_new_page(script: str, argument: object) -> Any:
            """Each has a new server too, which has nothing cached and no work left from the page before."""
            with (
                server_process("--workspace", folder, "--detector", "rules") as (_, address),
                browser.new_page() as page,
            ):
                page.goto(address)
                page.wait_for_selector("[data-view=restored]")
                return page.evaluate((ASSETS / script).read_text(encoding="utf-8"), argument)

        times = in_new_page("timing.js", [long_id, wordy_id])
        visits = [in_new_page("timing-memory.js", memory[0]) for _ in range(3)] if memory else []
    yield Timing("page: open 2,000 messages", median(times["long"]), 2000)
    yield Timing("page: open a message of 25 kB", median(times["wordy"]), 1000)
    yield Timing("page: a label edit shows", median(times["edit"]), 100)
    if memory:
        opens = f"page: Memory tab opens for an owner with {memory[1]:,} messages"
        yield Timing(opens, median(each["topics"] for each in visits), 1000)
        yield Timing("page: and its graph is drawn", median(each["graph"] for each in visits))
