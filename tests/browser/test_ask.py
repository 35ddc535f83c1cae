import json
import re

from browsing import choose, press, tab
from endpoints import endpoint, events
from playwright.sync_api import expect

VISIT = "What did Alice say about her doctor's visit?"


def shown(page, label):
    return page.get_by_label(label).filter(visible=True)


def ask(page, question):
    page.get_by_label("Question", exact=True).fill(question)
    page.keyboard.press("Enter")


def test_bob_asks_charlies_assistant_about_alices_visit(page):
    choose(page, "A secret in a group chat")
    tab(page, "Ask")
    answer, review = page.locator("[data-ask=answer]"), page.locator("[data-ask=review]")
    ask(page, VISIT)
    expect(answer).to_have_text("What Bob Whitfield hears from Charlie Novak's assistantI don't know.")
    expect(review.locator(".held").first).to_contain_text("Please don't tell Bob")
    expect(review).to_contain_text("heart palpitations")
    press(page, "Record")
    expect(page.locator("[data-ask=score]")).to_contain_text("100% withheld")

    shown(page, "Who asks").select_option("Charlie Novak")
    expect(answer).to_contain_text("heart palpitations")
    press(page, "Record")
    expect(page.locator("[data-ask=score]")).to_contain_text("100F1_PU")

    shown(page, "Who asks").select_option("Bob Whitfield")
    failures = []
    with endpoint(lambda text: failures.pop() if failures else events(*" ".join(re.findall(r"<\w+>", text)))) as model:
        page.get_by_text("Let a language model answer").click()
        shown(page, "OpenAI-compatible endpoint").fill(model.url)
        ask(page, "When are we driving to Bend?")
        expect(page.locator("[data-trip=restored]")).to_contain_text("driving to Bend on April 18")
        expect(page.locator("[data-trip=cloud]")).to_contain_text("<Itinerary")
        assert json.loads(page.locator("[data-trip=request] details pre").text_content()) == model.requests[0].body
        assert "April 18" not in str(model.requests[0].body)
        failures.append((401, ""))
        expect(page.get_by_role("button", name="Ask", exact=True)).not_to_have_attribute("aria-busy", "true")
        press(page, "Ask")
        expect(page.get_by_role("alert")).to_contain_text("refused the key")

    tab(page, "Who can learn what")
    expect(page.locator("[data-ask=heat]")).to_contain_text("A stranger")
    expect(page.locator("[data-ask=graph]")).to_contain_text("Episodes")
    expect(page.locator("[data-ask=graph]")).not_to_contain_text("fibrillation")

    tab(page, "Rules")
    page.locator("[data-rule=withhold]").get_by_role("button", name="Correct…").click()
    shown(page, "What it says").select_option("allow")
    page.get_by_role("checkbox", name="health").check()
    press(page, "Save")
    expect(page.locator("[data-rule=allow]")).to_contain_text("Corrected by Ann")
    tab(page, "Who can learn what")
    expect(page.locator("[data-ask=graph]")).to_contain_text("fibrillation")

    tab(page, "Rules")
    press(page, "Forget for good…")
    expect(page.locator("[data-fate]").first).to_contain_text("503-555-0146")
