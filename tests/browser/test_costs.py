from browsing import press, tab
from playwright.sync_api import expect


def test_what_masking_costs_is_measured_and_plotted(page):
    tab(page, "Ask")
    tab(page, "What masking costs")
    panel = page.locator("#costs-panel")
    press(page, "Measure")
    typed, untyped, irreversible = (panel.locator("tbody tr").first.locator("td b").nth(place) for place in range(3))
    expect(irreversible).to_have_text("0.0%")
    expect(typed).to_have_text("100.0%")
    expect(untyped).to_have_text("100.0%")
    expect(panel.locator(".plot .barlayer .point")).to_have_count(9)
    panel.get_by_label("By the detector").check()
    expect(irreversible).not_to_have_text("0.0%")
