from browsing import cell, press
from playwright.sync_api import expect


def test_the_tour_reaches_every_stop_on_a_phone(address, visit):
    page = visit(address, viewport={"width": 390, "height": 800})
    press(page, "Tour")
    press(page, "Next")
    expect(page.get_by_label("PL3+")).to_be_checked()
    expect(cell(page, "cloud")).to_contain_text("Maya Okafor")
    for _ in range(3):
        press(page, "Next")
    expect(page.locator("[data-fate=deleted]").first).to_contain_text("diabetes")
    press(page, "Next")
    expect(page.locator("select.picker option:checked")).to_contain_text("group chat")
    press(page, "Next")
    expect(page.get_by_text("Nothing has been forgotten yet.")).to_be_visible()
    press(page, "Finish")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390


def test_a_search_by_text_and_level_opens_the_span(page):
    press(page, "Search…")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Level").select_option("PL4")
    dialog.get_by_label("Text").fill("PATIENT portal")
    expect(dialog.locator("mark")).to_have_text(["Tulip-Harbor-42"])
    press(page, "#3")
    expect(page.locator("mark.active")).to_have_text("Tulip-Harbor-42")
