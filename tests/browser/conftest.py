import pytest
from playwright.sync_api import expect, sync_playwright

from inspector.bench.client import free_port
from inspector.bench.page_speed import chromium
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.ui.server import running

PATIENCE = 60_000
expect.set_options(timeout=PATIENCE)


@pytest.fixture(scope="package")
def browser():
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium())


@pytest.fixture
def visit(browser):
    """Opens an address as a new visitor. The test fails if a script does, or if the page turns to another host."""
    contexts, faults = [], []

    def note_request(request):
        if not request.url.startswith(
            ("http://127.0.0.1:", "https://127.0.0.1:", "http://localhost:", "data:", "blob:")
        ):
            faults.append(request.url)

    def open_page(address, **options):
        contexts.append(browser.new_context(**{"viewport": {"width": 1440, "height": 900}} | options))
        page = contexts[-1].new_page()
        page.set_default_timeout(PATIENCE)
        page.on("request", note_request)
        page.on("pageerror", lambda error: faults.append(f"{error} {error.stack}"))
        page.on("console", lambda line: "Content Security Policy" in line.text and faults.append(line.text))
        page.goto(address)
        return page

    yield open_page
    for context in contexts:
        context.close()
    assert faults == []


@pytest.fixture
def address(workspace):
    """A server in this process, on the test's workspace and the rules."""
    with running(Deployment(workspace, DetectorChoice("rules"), "Ann"), "127.0.0.1", free_port()) as served:
        yield served


@pytest.fixture
def page(address, visit):
    opened = visit(address)
    opened.wait_for_selector("[data-view=restored]")
    return opened
