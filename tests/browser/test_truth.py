"""The page says what happened when the network, a limit or another tab gets in the way."""

import json
import threading

import pytest
from browsing import apply_plan, cell, choose, paste, press, preview, tab, upload
from playwright.sync_api import expect

from inspector.bench.client import free_port
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.service.public import PublicDeployment
from inspector.ui.server import running

CALLS = "**/component_server/"


@pytest.fixture
def public():
    with running(PublicDeployment(DetectorChoice("rules")), "127.0.0.1", free_port()) as address:
        yield address


def test_views_say_that_they_are_out_of_date_and_catch_up(page):
    stale = page.get_by_text("could not be refreshed").filter(visible=True)
    page.route(CALLS, lambda route: route.abort())
    page.get_by_label("PL4", exact=True).check()
    expect(stale).to_be_visible()
    tab(page, "Files")
    expect(stale.first).to_be_visible()
    page.unroute(CALLS)
    expect(page.locator("#paste")).to_be_visible()
    tab(page, "Inspect")
    expect(cell(page, "cloud")).to_contain_text("Maya Okafor")
    expect(stale).to_have_count(0)


def test_a_lost_answer_and_too_much_text_are_named_in_view_on_a_phone(public, visit):
    page = visit(public, viewport={"width": 390, "height": 700})
    tab(page, "Files")
    page.locator("#paste textarea").fill("User: My mail is ana@example.com")
    page.get_by_label("Title (optional)").fill("Letters")
    page.route(CALLS, lambda route: (route.fetch(), route.abort()))
    press(page, "Load pasted text")
    expect(page.get_by_text("may or may not have been stored")).to_be_in_viewport()
    page.unroute_all(behavior="wait")
    expect(page.locator("select.picker option", has_text="Letters")).to_have_count(1)
    page.locator("#paste textarea").evaluate("box => { box.hidden = true; box.value = '字'.repeat(2e6); }")
    press(page, "Load pasted text")
    expect(page.get_by_text("limit of 5 MB; send it in smaller parts. Nothing was stored.")).to_be_in_viewport()


def test_erasing_clears_other_tabs_and_the_saved_work_comes_back(public, visit, tmp_path):
    page = visit(public)
    paste(page, "User: My mail is ana@example.com")
    press(page, "Flag")
    expect(page.get_by_text("⚑ Flagged")).to_be_visible()
    with page.expect_download() as download:
        press(page, "Download my work")
    download.value.save_as(tmp_path / "work.zip")
    other = page.context.new_page()
    other.goto(public)
    expect(cell(other, "original")).to_contain_text("ana@example.com")
    page.bring_to_front()
    press(page, "Erase it now")
    press(page, "Erase")
    expect(other.get_by_text("Your workspace was erased.")).to_be_visible()
    assert "ana@example.com" not in other.content()
    press(other, "Start again")
    expect(cell(other, "original")).to_contain_text("Maya")
    upload(other, tmp_path / "work.zip")
    expect(other.get_by_text("⚑ Flagged")).to_be_visible()


def test_a_forgetting_leaves_no_text_in_any_tab_of_another_page(page, address, visit):
    paste(page, "User: My mail is quixotrel@example.org")
    press(page, "Mark reviewed")
    other = visit(address)
    expect(cell(other, "original")).to_contain_text("quixotrel")
    tab(other, "Memory")
    expect(other.get_by_text("message in your memory")).to_be_visible()
    preview(other, "quixotrel@example.org")
    tab(other, "Ask")
    other.get_by_label("Question").fill("What is my mail?")
    press(other, "Ask")
    expect(other.locator("[data-ask=answer]")).to_contain_text("What you hear from your assistant")
    tab(other, "Benchmark")
    expect(other.get_by_role("row", name="all 1 1 1 1")).to_be_visible()
    press(other, "Search…")
    other.get_by_role("dialog").locator("input").fill("mail is q")
    expect(other.get_by_role("dialog")).to_contain_text("uixotrel")
    preview(page, "quixotrel@example.org")
    apply_plan(page)
    expect(other.get_by_role("row", name="all 1 1 1 0")).to_be_visible()
    expect(other.locator("body")).not_to_contain_text("uixotrel")
    tab(other, "Inspect")
    expect(cell(other, "original")).to_have_text("My mail is [forgotten]")


def test_files_asks_before_it_unhides_or_adopts(page, workspace, tmp_path):
    def load(spans):
        (tmp_path / "labels.jsonl").write_text(json.dumps({"id": 1, "text": "Ask Zebulon today", "label": spans}))
        upload(page, tmp_path / "labels.jsonl")

    tab(page, "Files")
    press(page, "Load pasted text")
    expect(page.get_by_role("alert")).to_contain_text("The box is empty")
    load([[4, 11, "Real Name"]])
    expect(cell(page, "cloud")).to_have_text("Ask <Real_Name_1> today")
    load([])
    expect(page.get_by_text("This would remove or lower labels in 1 stored message")).to_be_in_viewport()
    press(page, "Remove those labels…")
    press(page, "Remove labels")
    expect(cell(page, "cloud")).to_have_text("Ask Zebulon today")

    tab(page, "Files")
    press(page, "Adopt the samples…")
    page.get_by_role("dialog").get_by_label("Living with diabetes").uncheck()
    press(page, "Adopt")
    expect(page.locator("select.picker optgroup[label=Samples] option")).to_have_count(1)
    assert [info.title for info in workspace.store.conversations.infos() if info.sample] == ["Living with diabetes"]


def test_a_job_says_that_it_is_being_cancelled(workspace, visit):
    deployment, done = Deployment(workspace, DetectorChoice("rules")), threading.Event()
    deployment.runtime.jobs.start("wait", "Waiting", lambda report: done.wait(120), "me")
    with running(deployment, "127.0.0.1", free_port()) as address:
        page = visit(address)
        press(page, "Cancel")
        expect(page.get_by_text("Cancelling…")).to_be_visible()
        done.set()
        expect(page.get_by_text("Cancelling…")).to_have_count(0)


def test_the_queue_survives_a_change_of_conversation(page):
    paste(page, "User: Good morning\nAssistant: Hello")
    tab(page, "Review")
    press(page, "Start reviewing")
    expect(page.locator(".walk")).to_contain_text("Nothing is suspected here.")
    choose(page, "Living with diabetes")
    expect(cell(page, "original")).to_contain_text("Maya")
    for done in range(2):
        page.get_by_role("button", name="Accept and go on").click()
        expect(cell(page, "original")).to_have_text("Good morning")
        expect(page.locator(".walk")).to_contain_text(f"{done} of 2 reviewed")
        expect(page.locator(".walk [aria-busy]")).to_have_count(0)
