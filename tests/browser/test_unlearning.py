from browsing import apply_plan, press, tab
from making import keep
from playwright.sync_api import expect
from tiny_models import tiny_model


def test_teaching_forgetting_and_the_probes(workspace, address, visit, tmp_path, monkeypatch):
    monkeypatch.setattr("inspector.unlearning.base.has_bfloat16", lambda: False)
    keep(
        workspace,
        "The password is {Password|<b>Tulip-42}.",
        "The door code is {PIN|5082}.",
        "I take {Medical Health|metformin}.",
    )
    page = visit(address)
    page.wait_for_selector("[data-view=restored]")
    tab(page, "Forget")
    tab(page, "In the model")
    panel = page.locator("#unlearning-panel")
    expect(panel).to_contain_text("Run the demonstration")
    panel.get_by_label("This workspace's model").check()
    expect(panel).to_contain_text("No model has been taught")
    panel.get_by_label("Language model").select_option("")
    panel.get_by_role("textbox", name="Folder").fill(str(tmp_path))
    press(page, "Teach")
    expect(page.locator(".toast")).to_contain_text("no model folder")
    tiny_model(tmp_path)
    press(page, "Teach")
    expect(panel).to_contain_text("Taught 3 facts")

    press(page, "Forget <b>Tulip-42")
    apply_plan(page)
    tab(page, "Forget")
    tab(page, "In the model")
    expect(panel).to_contain_text("What request 1 unlearned")
    expect(panel.locator(".tile").nth(1)).to_contain_text("1 of 1 → 0 of 1")
    expect(panel.locator(".tile").nth(2)).to_contain_text("2 of 2 → 2 of 2")
    expect(panel.locator(".plot .legend")).to_contain_text("Never taught")
    expect(panel).not_to_contain_text("Tulip")

    press(page, "Delete the model…")
    page.get_by_role("dialog").get_by_role("button", name="Delete", exact=True).click()
    expect(panel).to_contain_text("No model has been taught")
