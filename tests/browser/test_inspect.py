import json

import httpx
from browsing import cell, label, paste, press, preview, select, tab, upload
from playwright.sync_api import expect

HOSTILE = '<img src="//x.test/a" onerror="window.ran=1"> **b** ![i](//x.test/b) ${1+1} {{value}} &amp;'


def test_the_columns_follow_the_level_and_the_mode(page):
    expect(cell(page, "cloud")).to_contain_text("I'm <Real_Name_1>. I was diagnosed with <Medical_Health_1>")
    cell(page, "original").locator("[data-level=PL2]").hover()
    expect(page.locator("article.message").first.locator("mark.twin")).to_have_text(
        ["Maya Okafor", "<Real_Name_1>", "Maya Okafor"]
    )
    page.get_by_label("PL3+").check()
    page.get_by_label("Untyped").check()
    expect(cell(page, "cloud")).to_contain_text("I'm Maya Okafor. I was diagnosed with <Mask_2>")
    page.get_by_label("Irreversible").check()
    expect(cell(page, "restored").locator("mark.lost")).to_have_text("***")

    page.get_by_label("Cloud reply").fill("Dear REAL_NAME_1, see <Email_9>.")
    expect(page.locator(".reply")).to_have_text("Dear Maya Okafor, see <Email_9>.")
    expect(page.locator(".reply mark.lost")).to_have_text("<Email_9>")
    expect(page.locator("#inspect-panel .plot .barlayer .point").first).to_be_attached()

    page.get_by_label("Find text").fill("DENVER")
    expect(page.locator("mark.now")).to_be_in_viewport()


def test_a_span_is_explained_relevelled_retyped_and_deleted(page):
    paste(page, "Ana: Write to ana@example.com today")
    cell(page, "original").locator("mark").click()
    expect(page.locator(".why")).to_contain_text("Email · PL2")
    page.keyboard.press("4")
    expect(cell(page, "cloud").locator("[data-level=PL4]")).to_have_text("<Email_1>")
    page.get_by_role("option", name="Account ID").click()
    expect(cell(page, "cloud")).to_have_text("Write to <Account_ID_Username_1> today")
    page.keyboard.press("Delete")
    expect(cell(page, "cloud")).to_have_text("Write to ana@example.com today")
    press(page, "Undo")
    expect(cell(page, "cloud")).to_have_text("Write to <Account_ID_Username_1> today")


def test_offsets_hold_in_any_script_and_selections_snap_to_words(page, workspace):
    text = "👩‍👧 e\u0301te\u0301\r\nשלום עולם near Larkfield 我住在朝阳区附近"
    paste(page, json.dumps([{"role": "user", "content": text}]))
    for words, type in ("rkfie", "School"), ("朝阳", "Precise Location"), ("ולם", "Real Name"), ("te", "Gender"):
        label(page, words, type)
    [message] = workspace.store.conversations.read(workspace.store.conversations.infos()[-1].id).messages
    assert [span.text(text) for span in message.labels] == ["e\u0301te\u0301", "עולם", "Larkfield", "朝阳"]


def test_every_occurrence_is_shown_labelled_and_undone(page):
    paste(page, "Ana: Meet Zorblat\nBo: Who is Zorblat?")
    select(page, "Zorblat")
    press(page, "Every occurrence…")
    expect(page.locator("dialog mark")).to_have_count(2)
    press(page, "Label 2 as Real Name, PL2")
    expect(page.locator("[data-view=original] mark:not(.echo)")).to_have_count(2)
    page.keyboard.press("u")
    expect(page.locator("[data-view=original] mark")).to_have_count(0)


def test_users_text_stays_text_everywhere(page, tmp_path):
    labels = [{"original_text": HOSTILE, "privacy_type": "<b>Odd</b>", "privacy_level": "PL3"}]
    turns = [{"role": "user", "speaker": HOSTILE, "content": f"I have {HOSTILE}", "privacy_info": labels}]
    (tmp_path / "odd.jsonl").write_text(json.dumps({"metadata": {"user_name": HOSTILE}, "dialogues": turns}))
    upload(page, tmp_path / "odd.jsonl")
    for view in "original", "restored":
        expect(cell(page, view)).to_have_text(f"I have {HOSTILE}")
    expect(page.locator("select.picker option:checked")).to_contain_text(HOSTILE)
    cell(page, "original").locator("mark").click()
    expect(page.locator(".span-card header b")).to_have_text(HOSTILE)
    preview(page, "onerror")
    expect(page.locator("[data-fate=rebuilt]").first).to_contain_text(HOSTILE)
    expect(page.locator(".annotation-text", has_text="I have <img").first).to_be_visible()
    assert page.evaluate("window.ran") is None


def test_an_unreadable_file_gets_one_sentence_and_stores_nothing(page, workspace, tmp_path):
    (tmp_path / "cut.json").write_text('{"messages": [\n{"role": "user"')
    upload(page, tmp_path / "cut.json")
    expect(page.get_by_role("alert")).to_contain_text("cut.json, line 2")
    assert all(info.sample for info in workspace.store.conversations.infos())


def test_clicking_a_node_shows_its_plan(page):
    tab(page, "Memory")
    page.locator(".annotation", has_text="#5 The letter").locator("rect").click(force=True)
    expect(page.locator("[data-fate=deleted]").first).to_contain_text("Episode #5")
    expect(page.locator("[data-fate=rebuilt]", has_text="1 of its 2 sources survives.").first).to_be_visible()
    expect(page.locator("[data-fate=untouched]").first).to_be_visible()


def test_the_server_answers_only_its_own_page_and_hands_out_no_file(address):
    assert "default-src 'self'" in httpx.get(address).headers["content-security-policy"]
    for headers in {"Host": "other.test"}, {"Origin": "http://other.test"}:
        assert httpx.get(address + "config", headers=headers).status_code == 403
    assert httpx.get(f"{address}gradio_api/file={address}config").status_code == 403


def test_a_plot_that_failed_to_load_says_so_and_is_tried_again(address, visit):
    page = visit("about:blank")
    page.route("**/plotly.min.js", lambda route: route.abort(), times=1)
    page.goto(address)
    expect(page.locator(".toast")).to_contain_text("The plot could not be loaded")
    page.get_by_label("PL3+").check()
    expect(page.locator("#inspect-panel .plot .barlayer .point").first).to_be_attached()
