from browsing import apply_plan, press, tab
from playwright.sync_api import expect


def test_from_a_topic_to_a_fact_its_sources_and_its_forgetting(page):
    tab(page, "Memory")
    page.locator("[data-topic=health]").click()
    fact = page.locator(".fact", has=page.get_by_role("button", name="type 2 diabetes", exact=True))
    expect(page.locator(".reflection")).to_contain_text("Health")
    fact.locator("summary").click()
    expect(fact.locator(".sources li").first).to_contain_text("type 2 diabetes")
    fact.get_by_role("button", name="type 2 diabetes", exact=True).click()
    expect(page.locator("#memory-panel option", has_text="Fact: ")).to_have_text(["Fact: type 2 diabetes"])
    expect(page.locator(".graph .annotation", has_text="type 2 diabetes").first).to_be_visible()

    fact.get_by_role("button", name="Forget type 2 diabetes").click()
    expect(page.locator("[data-fate=deleted]").first).to_contain_text("type 2 diabetes")
    page.get_by_label("As the cloud sees it").check()
    expect(page.locator("[data-fate=deleted]").first).to_contain_text("<Medical_Health_")
    expect(page.locator("#memory-panel")).not_to_contain_text("type 2 diabetes")
    page.get_by_label("As the cloud sees it").uncheck()
    expect(fact).to_be_visible()
    apply_plan(page)
    expect(fact).to_have_count(0)

    press(page, "← All topics")
    expect(page.locator("[data-topic=health]")).to_be_visible()
    page.get_by_label("Search the memory").fill("用药")
    expect(page.locator(".fact", has_text="metformin").first).to_be_visible()
    page.locator(".filters").get_by_label("Level").select_option("PL4")
    expect(page.get_by_text("No fact matches.")).to_be_visible()
