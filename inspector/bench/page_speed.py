"""The speed of the page itself, from a choice or a key to the frame that shows it, in a real Chromium."""

import shutil
import sys
from collections.abc import Iterator
from importlib.util import find_spec
from pathlib import Path
from statistics import median

from inspector.bench.client import server_process
from inspector.bench.timing import Timing
from inspector.core.resources import ASSETS


def chromium() -> str | None:
    return next(filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None)


def in_browser(folder: Path, long_id: int, wordy_id: int) -> Iterator[Timing]:
    if not (find_spec("playwright") and chromium()):
        print("The page is not timed: that needs Playwright, and Chromium on the PATH.", file=sys.stderr)
        return
    from playwright.sync_api import sync_playwright

    with server_process("--workspace", folder, "--detector", "rules") as (_, address), sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium()).new_page()
        page.goto(address)
        page.wait_for_selector("[data-view=restored]")
        times = page.evaluate((ASSETS / "timing.js").read_text(encoding="utf-8"), [long_id, wordy_id])
    yield Timing("page: open 2,000 messages", median(times["long"]), 2000)
    yield Timing("page: open a message of 25 kB", median(times["wordy"]), 1000)
    yield Timing("page: a label edit shows", median(times["edit"]), 100)
