from browsing import cell, paste, press, select, tab
from playwright.sync_api import expect

from inspector.bench.client import free_port
from inspector.core.errors import ModelError
from inspector.service import detectors
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.ui.server import running


def test_a_miss_is_explained_fixed_and_counted(page):
    paste(page, "user: Mail ana@corp.io about 4111 1111 1111 1112 and my gout")
    select(page, "4111 1111 1111 1112")
    press(page, "Why?")
    expect(page.locator("[data-verdict=rule]")).to_be_visible()
    page.get_by_role("dialog").get_by_role("combobox").select_option("Bank/Payment Card Number")
    press(page, "Label it")

    expect(page.get_by_text("Against the current labels of 1 message.")).to_be_visible()
    page.get_by_role("button", name="Labelled PL3, found Nothing: 1").click()
    expect(page.locator(".examples li")).to_have_count(1)
    expect(page.locator("[data-outcome=missed] mark")).to_have_text("4111 1111 1111 1112")
    press(page, "Measure the curve")
    expect(page.get_by_label("Errors at")).to_be_visible()

    page.get_by_role("radio", name="Why missed?").check()
    page.get_by_label("Words", exact=True).fill("gout")
    press(page, "Explain")
    page.get_by_role("dialog").get_by_role("combobox").select_option("Medical Health")
    press(page, "Always hide")
    expect(page.get_by_role("row", name="gout Always hide")).to_be_visible()

    page.get_by_role("radio", name="Compare").check()
    press(page, "Compare")
    expect(page.get_by_role("heading", name="The stored results: 1 span that")).to_be_visible()
    page.get_by_role("radio", name="Train").check()
    press(page, "Start training")
    expect(page.locator("#detector-panel .notice.error")).to_contain_text("No message has reviewed labels")
    tab(page, "Inspect")
    expect(cell(page, "cloud")).to_contain_text("and my <Medical_Health_1>")


def test_without_the_base_model_the_rules_run_under_a_banner(workspace, visit, monkeypatch):
    load = detectors.load_detector

    def offline(name, model=None):
        if name == "default":
            raise ModelError("The base model could not be downloaded.")
        return load(name)

    monkeypatch.setattr(detectors, "load_detector", offline)
    with running(Deployment(workspace, DetectorChoice(), "Ann"), "127.0.0.1", free_port()) as address:
        page = visit(address)
        expect(page.locator(".notices .warning")).to_contain_text("will be missed")
        paste(page, "user: Mail ana@corp.io")
        expect(cell(page, "cloud")).to_have_text("Mail <Email_1>")
