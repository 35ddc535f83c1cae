import json

from browsing import apply_plan, choose, paste, press, preview, tab
from playwright.sync_api import expect


def test_a_wish_becomes_a_plan_a_receipt_and_a_clean_audit(page):
    tab(page, "Memory")
    page.get_by_label("Kind of request").select_option("wish")
    page.get_by_label("What to forget").fill("my diabetes")
    press(page, "Preview")
    page.get_by_role("checkbox", name="type 2 diabetes").first.check()
    page.get_by_role("dialog").get_by_role("button", name="Preview").click()
    expect(page.locator("[data-fate=deleted]").first).to_contain_text("diabetes")
    apply_plan(page)

    tab(page, "Forget")
    with page.expect_download() as download:
        press(page, "Download the receipt")
    text = download.value.path().read_text()
    assert ("diabetes" in text, json.loads(text)["state"]) == (False, "done")
    press(page, "Run the audit")
    expect(page.get_by_text("The log and the store agree.")).to_be_visible()
    expect(page.locator("[data-check=failed]")).to_have_count(0)


def test_a_whole_topic_is_ticked_and_apply_waits_for_its_plan(page):
    preview(page, "diabetes")
    apply = page.get_by_role("button", name="Apply…")
    expect(apply).to_be_enabled()
    page.get_by_label("Kind of request").select_option("wish")
    page.get_by_label("What to forget").fill("my health")
    press(page, "Preview")
    page.get_by_role("checkbox", name="Topic: health").check()
    expect(page.get_by_role("checkbox", name="type 2 diabetes").first).to_be_checked()

    held = []
    page.route("**/component_server*", lambda r: held.append(r) if '"preview"' in r.request.post_data else r.fallback())
    page.get_by_role("dialog").get_by_role("button", name="Preview").click()
    expect(apply).to_be_disabled()
    expect(page.get_by_text("Working out the plan…")).to_be_visible()
    page.unroute_all()
    expect(apply).to_be_enabled()
    apply_plan(page)
    page.get_by_label("What to forget").fill("my health")
    press(page, "Preview")
    expect(page.get_by_role("dialog")).to_contain_text("Nothing in this owner's memory matches.")


def test_matches_are_ticked_by_certainty_and_a_block_can_be_lifted(page):
    paste(page, "User: Ask Hope about it.\nAssistant: I hope so.\nUser: Hope knows.")
    preview(page, "Hope")
    ticks = page.locator("[data-match] input")
    expect(page.locator("[data-match]", has_text="I hope so")).to_contain_text("It is an ordinary word too.")
    assert [tick.is_checked() for tick in ticks.all()[:3]] == [True, False, True]
    ticks.nth(2).uncheck()
    expect(page.get_by_text("2 matches are not ticked, and stay.")).to_be_visible()
    apply_plan(page)

    tab(page, "Forget")
    expect(page.get_by_text("Matches that were not ticked, and stay: 2.")).to_be_visible()
    press(page, "Run the audit")
    expect(page.get_by_text("The log and the store agree.")).to_be_visible()
    page.get_by_label("The forgotten value").fill("Hope")
    press(page, "Lift")
    expect(page.get_by_text("the workspace has changed since")).to_be_visible()


def test_a_rule_outlives_its_message_and_an_access_request_is_downloaded(page):
    choose(page, "A secret in a group chat")
    preview(page, "don't tell Bob")
    expect(page.get_by_text("Any restriction in it is kept as a rule")).to_be_visible()
    apply_plan(page)

    tab(page, "Files")
    page.get_by_label("Who asks for their data").select_option(label="Charlie Novak")
    with page.expect_download() as download:
        press(page, "Readable page")
    text = download.value.path().read_text()
    assert ("heart palpitations" in text, "Request 1" in text, "diabetes" in text) == (True, True, False)

    tab(page, "Ask")
    tab(page, "Rules")
    rule = page.locator("[data-rule=withhold]")
    expect(rule).to_contain_text("Keep from Bob Whitfield")
    expect(rule).to_contain_text("Its words were forgotten in request 1")
    press(page, "Remove…")
    page.get_by_role("dialog").get_by_role("button", name="Remove").click()
    expect(rule).to_have_count(0)
