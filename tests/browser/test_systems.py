import json
from importlib.util import find_spec

import pytest
from browsing import apply_plan, paste, press, preview, tab, upload
from playwright.sync_api import expect

from inspector.systems import registry


def in_mem0(page):
    tab(page, "Forget")
    tab(page, "In a memory system")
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
