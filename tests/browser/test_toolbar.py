from browsing import cell, label, paste, press, tab
from playwright.sync_api import expect


def test_the_tour_sets_up_every_stop_on_the_samples_on_a_phone(address, visit):
    page = visit(address, viewport={"width": 390, "height": 800})
    paste(page, "User: My uncle Zebulon has diabetes.")
    label(page, "uncle", "School")
    undo = page.get_by_role("button", name="Undo", exact=True)
    press(page, "Tour")
    press(page, "Next")
    expect(page.get_by_label("PL3+")).to_be_checked()
    expect(cell(page, "cloud")).to_contain_text("Maya Okafor")
    press(page, "Next")
    expect(cell(page, "cloud")).not_to_contain_text("Maya Okafor")
    expect(undo).to_be_disabled()
    page.locator(".messages").press("u")
    expect(page.locator(".toast")).to_have_text("There is nothing to undo.")
    for _ in range(3):
        press(page, "Next")
    expect(page.get_by_label("Question")).to_have_value("What did Alice say about her doctor's visit?")
    expect(page.get_by_text("What Bob Whitfield hears")).to_be_in_viewport()
    press(page, "Back")
    expect(page.locator("select.picker option:checked")).to_contain_text("Living with diabetes")
    expect(page.locator("[data-fate=deleted]").first).to_contain_text("diabetes")
    expect(page.locator("[data-fate=deleted]").first).to_be_in_viewport()
    expect(page.locator("#memory-panel")).not_to_contain_text("Zebulon")
    expect(page.get_by_role("button", name="Apply…")).to_be_disabled()
    for _ in range(2):
        press(page, "Next")
    expect(page.get_by_text("Nothing has been forgotten yet.")).to_be_in_viewport()
    press(page, "Finish")
    assert page.evaluate("document.documentElement.scrollWidth") <= 390
    tab(page, "Inspect")
    press(page, "Undo")
    expect(cell(page, "original")).to_contain_text("Zebulon")
    expect(undo).to_be_disabled()


def test_a_search_by_text_and_level_opens_the_span(page):
    press(page, "Search…")
    dialog = page.get_by_role("dialog")
    dialog.get_by_label("Level").select_option("PL4")
    dialog.get_by_label("Text").fill("PATIENT portal")
    expect(dialog.locator("mark")).to_have_text(["Tulip-Harbor-42"])
    press(page, "#3")
    expect(page.locator("mark.active")).to_have_text("Tulip-Harbor-42")
