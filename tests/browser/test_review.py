"""The editor by keyboard, the queue, agreement and adjudication."""

from browsing import cell, label, paste, press, tab
from making import cloud, keep
from playwright.sync_api import expect

from inspector.bench.client import server_process
from inspector.service.workspaces import open_workspace


def strike(page, *keys):
    """Keys as fast as the browser takes them, with no wait for the server. Text in a list is typed."""
    for key in keys:
        page.keyboard.type(*key) if isinstance(key, list) else page.keyboard.press(key)


def reach(page, control):
    """Go to a control with the Tab key."""
    while not control.evaluate("control => control === document.activeElement"):
        page.keyboard.press("Tab")


def opened(visit, address):
    page = visit(address)
    page.wait_for_selector("[data-view=restored]")
    return page


def marks(page, place=0):
    return cell(page, "original", place).locator("mark")


def test_fast_keys_label_flag_comment_and_undo_in_two_tabs(workspace, address, visit):
    chat = keep(workspace, "Lan Wu has a rare fever", "{Real Name|Kim} and {Real Name|Bo} and {Real Name|Cy}")
    page, other = opened(visit, address), opened(visit, address)
    strike(page, "s", "Shift+ArrowRight", "Enter", ["real na"], "Enter", "4")
    strike(page, "/", ["fever"], "Escape", "[", "Enter", ["medical hea"], "Enter", "f")
    strike(page, "c", ["ask a nurse"], "Enter", "Escape", "a", "n", "n", "Delete", "n", "3", "u", "u", "r")
    expect(page.locator("[data-view=cloud]")).to_have_text(
        ["<Real_Name_4> has a <Medical_Health_1>", "<Real_Name_1> and Bo and <Real_Name_3>"]
    )
    expect(page.locator("article.message").first.locator(".actions")).to_contain_text("Reviewed⚑ Flagged1 comment")

    # The other tab still shows the old labels. It cannot accept what it has not seen, and its edit loses nothing.
    strike(other, "j", "a")
    expect(other.get_by_role("alert")).to_contain_text("have changed since you opened it")
    label(other, "has", "Gender")
    strike(page, "k", "n", "2")
    expect(marks(page)).to_have_text(["Lan Wu", "has", "rare fever"])
    expect(page.locator(".cursor")).to_contain_text("The name of the owner")
    strike(page, "c")
    expect(page.locator("dialog")).to_contain_text("ask a nurse")
    actions = [event.action for event in workspace.store.labels.history([chat.messages[1].id])[chat.messages[1].id]]
    assert actions[1:] == ["delete", "change", "undo", "undo", "redo"]
    strike(page, "Escape", "?")
    expect(page.locator("dialog")).to_contain_text("Set the level")


def test_the_queue_says_why_flows_across_conversations_and_splits(workspace, address, visit):
    keep(workspace, "Ask {Real Name|Lan Wu}", "{Real Name|Lan Wu} is here", "Hello")
    late = keep(workspace, "Good morning", "I saw Lan Wu", owner="Bo")
    page = opened(visit, address)
    tab(page, "Review")
    expect(page.locator(".queue .reasons").first).to_contain_text("Not labelled here, but Real Name in 2 other")
    press(page, "Start reviewing")
    expect(page.locator(".walk")).to_contain_text("I saw Lan Wu")
    strike(page, "Enter", "Enter", "a")
    expect(page.locator(".walk")).to_contain_text("1 of 5 reviewed")
    expect(page.locator("article.here")).to_contain_text("Ask Lan Wu")
    assert cloud(workspace, late.id)[1] == "I saw <Real_Name_1>"
    strike(page, "u")
    expect(page.locator("article.here")).to_contain_text("I saw")
    strike(page, "a", "x", "a", "a", "a")
    expect(page.locator(".queue")).to_contain_text("4 of 5 reviewed")

    page.get_by_label("Annotators").fill("Ann, Ben")
    page.get_by_label("Overlap").fill("100")
    press(page, "Split")
    expect(page.locator("tr", has_text="Ben")).to_contain_text("0 of 5 reviewed")


def test_blind_mode_is_sent_nothing_of_other_peoples_labels(workspace, address, visit):
    keep(workspace, "I have {Medical Health|gout}", "Is gout bad?")
    page = opened(visit, address)
    strike(page, "n", "4", "f", "c", ["surely PL4"], "Enter", "Escape", "a")
    expect(page.get_by_role("button", name="✓ Reviewed")).to_be_visible()
    page = opened(visit, address)
    page.get_by_label("Labelling as").fill("Ben")
    page.get_by_label("Blind").check()
    expect(page.locator("article mark")).to_have_count(0)
    page.reload()
    expect(cell(page, "original")).to_have_text("I have gout")
    answers = []
    page.on("response", lambda response: "component_server" in response.url and answers.append(response))
    label(page, "gout", "School")
    strike(page, "c")
    expect(page.locator("dialog tbody tr")).to_have_count(1)
    strike(page, "Escape")
    expect(page.locator("#tabs").get_by_role("tab")).to_have_text(["Inspect", "Review"])
    tab(page, "Review")
    expect(page.locator(".queue .reasons")).to_have_text(["I have gout", "Is gout bad?"])
    page.get_by_label("Agreement").check()
    expect(page.locator("#review-panel")).to_contain_text("Switch off Blind")
    sent = "".join(answer.text() for answer in answers)
    assert "School" in sent
    assert not [word for word in ("Medical", "PL4", "surely", '"flagged":true') if word in sent]


def test_kill_9_loses_no_edit_that_was_shown(visit, tmp_path):
    with open_workspace(tmp_path / "killed", create=True) as workspace:
        chat = keep(workspace, "Lan has gout")
    with server_process("--workspace", tmp_path / "killed", "--detector", "rules") as (process, address):
        page = opened(visit, address)
        label(page, "Lan", "Real Name")
        label(page, "gout", "Medical Health")
        process.kill()
    with open_workspace(tmp_path / "killed", create=True) as workspace:
        assert cloud(workspace, chat.id) == ["<Real_Name_1> has <Medical_Health_1>"]


def test_two_annotators_label_agree_adjudicate_release_and_retrain(page, address, visit, workspace):
    paste(page, "Ana: Zorblat has mild asthma\nBo: Write to bo@example.com from Oslo")
    label(page, "Zorblat", "Real Name")
    label(page, "mild asthma", "Medical Health")
    label(page, "Oslo", "Precise Location", 1)
    for place in 0, 1:
        page.locator("article.message").nth(place).get_by_role("button", name="Mark reviewed").click()
        expect(page.get_by_role("button", name="✓ Reviewed")).to_have_count(place + 1)

    ben = opened(visit, address)
    reach(ben, ben.get_by_label("Labelling as"))
    strike(ben, ["Ben"])
    reach(ben, ben.get_by_label("Blind"))
    strike(ben, "Space", "s", "Enter", ["real n"], "Enter")
    strike(ben, "s", "ArrowRight", "ArrowRight", "Enter", ["medical r"], "Enter", "a")
    strike(ben, "/", ["bo@example.com"], "Escape", "Enter", ["email"], "Enter", "a")
    expect(ben.get_by_role("button", name="✓ Reviewed")).to_have_count(2)
    expect(ben.locator("article mark")).to_have_text(["Zorblat", "asthma", "bo@example.com"])

    tab(page, "Review")
    page.get_by_label("Agreement").check()
    expect(page.locator(".figures strong").first).to_have_text("0.57")  # Two labels of 4 and 3 are the same.
    page.locator(".heatmap-label", has_text="0.57").first.click(force=True)
    expect(page.locator(".version button")).to_have_text(["1Ann", "2Ben"])
    strike(page, "2", "u", "1", "0")
    expect(page.locator(".adjudication")).to_contain_text("2 messages were adjudicated")
    tab(page, "Inspect")
    expect(page.locator("[data-view=cloud]")).to_have_text(
        ["<Real_Name_1> has <Medical_Health_1>", "Write to <Email_1> from Oslo"]
    )

    tab(page, "Benchmark")
    page.get_by_label("Release name").fill("v1")
    press(page, "Freeze release")
    expect(page.locator("#benchmark-panel tr", has_text="Span F1")).to_contain_text("0.57")
    tab(page, "Detector")
    page.get_by_label("Train", exact=True).check()
    page.get_by_label("Learn from").select_option("v1")
    press(page, "Start training")
    expect(page.get_by_text("Learned from 2 messages. Release v1.")).to_be_visible(timeout=300_000)
