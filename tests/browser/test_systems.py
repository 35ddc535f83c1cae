import json
from importlib.util import find_spec

import pytest
from browsing import apply_plan, paste, press, preview, tab, upload
from playwright.sync_api import expect
from systems.theirs import LangMem

from inspector.systems import registry


def in_mem0(page):
    tab(page, "Forget")
    tab(page, "Send a masked copy")
    return page.locator("#systems-panel")


@pytest.mark.skipif(not find_spec("mem0"), reason="the extra is absent; pip install '.[mem0]'")
def test_send_forget_and_disconnect(page, workspace, monkeypatch):
    monkeypatch.delenv("INSPECTOR_ENDPOINT", raising=False)
    paste(page, "User: Mail <b>me</b> at ana@example.org about the marzipan.")
    panel = in_mem0(page)
    press(page, "Send this conversation to Mem0")
    expect(panel.locator("[data-name='In Mem0']")).to_have_text("Mail <b>me</b> at <Email_1> about the marzipan.")
    expect(panel.locator("[data-name^=Restored] mark")).to_have_text("ana@example.org")

    preview(page, "marzipan")
    apply_plan(page)
    expect(in_mem0(page).locator("[data-name='In Mem0']")).to_contain_text("about the [forgotten].")

    press(page, "Disconnect…")
    press(page, "Delete its folder")
    expect(panel).to_contain_text("Nothing yet.")
    assert not (workspace.folder / "mem0").exists()


def test_a_dump_is_drawn_without_the_extra(page, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    path = tmp_path / "dump.json"
    path.write_text(json.dumps({"results": [{"id": "a", "memory": "Mail is <i>bo@example.org</i>", "user_id": "bo"}]}))
    upload(page, path)
    expect(page.locator("select.picker option:checked")).to_contain_text("Mem0")
    panel = in_mem0(page)
    expect(panel).to_contain_text("Mem0 is not installed")
    expect(panel).to_contain_text("Dashed links are inferred")
    panel.locator(".annotation", has_text="<i>bo@example.org</i>").click()
    expect(panel.locator(".bar:has(> .words) .badge")).to_contain_text("PL2")


@pytest.mark.skipif(not find_spec("langmem"), reason="the extra is absent; pip install '.[langmem]'")
def test_connect_inspect_and_forget_in_a_store_that_goes_down(page, tmp_path):
    theirs = LangMem(tmp_path / "theirs")
    theirs.put("ana", "Her mail is <i>ana@example.org</i>", "Likes plums")
    theirs.put("bo", "Bo writes to ana@example.org")
    tab(page, "Forget")
    tab(page, "Your stores")
    panel = page.locator("#stores-panel")
    panel.get_by_label("Memory system").select_option("langmem")
    panel.get_by_label("Its configuration").fill('url = "postgresql://ana:secret@localhost/db"')
    press(page, "Connect")
    expect(panel.get_by_role("alert")).to_contain_text("never stored")
    panel.get_by_label("Its configuration").fill(json.dumps(theirs.settings))
    press(page, "Connect")
    panel.get_by_role("combobox", name="User").select_option(label="ana")
    expect(panel.locator(".stored li").first).to_contain_text("Her mail is <i>ana@example.org</i>")
    expect(panel.locator(".annotation", has_text="Likes plums")).to_be_visible()
    panel.get_by_label("Cover this user").check()
    expect(panel).to_contain_text("1 user is covered.")
    panel.get_by_label("Allow changes").check()
    expect(panel).to_contain_text("removes only what its preview lists")

    press(page, "Forget…")
    expect(page.locator(".listed .check")).to_have_count(1)
    expect(page.locator(".verdict")).to_contain_text("LangMem (my-langmem): 1 item will go.")
    theirs.put("ana", "Later: ana@example.org again")
    with theirs.down():
        apply_plan(page)
        tab(page, "Forget")
        tab(page, "Receipts and audit")
        expect(page.locator(".pending")).to_contain_text("No store lies at the path in the setting 'path'")
        expect(page.locator("#receipts-panel")).to_contain_text("Still pending in: my-langmem.")
    press(page, "Try again now")
    expect(page.locator(".pending .check")).to_contain_text("Later: ana@example.org again")
    assert (theirs.has_bytes("Her mail"), theirs.has_bytes("Later")) == (False, True)
    press(page, "Remove what is ticked…")
    page.get_by_role("dialog").get_by_role("button", name="Forget", exact=True).click()
    expect(page.locator(".pending")).to_be_hidden()
    assert [theirs.has_bytes(text) for text in ("Later", "plums", "Bo writes")] == [False, True, True]
