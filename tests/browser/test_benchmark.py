import json
import zipfile

from browsing import cell, press, tab, upload
from playwright.sync_api import expect


def test_foreign_labels_are_mapped_released_compared_and_shared_with_fakes(page, tmp_path):
    def release(name):
        tab(page, "Benchmark")
        page.get_by_label("Release name").fill(name)
        page.keyboard.press("Enter")
        expect(page.get_by_label("Version")).to_have_value(name)

    tab(page, "Benchmark")
    expect(page.get_by_text("No gold labels yet.")).to_be_visible()
    (tmp_path / "team.jsonl").write_text(
        json.dumps({"text": "I am Zofia <b>W</b> /2%5Aofia", "label": [[5, 10, "WHO"]]})
    )
    upload(page, tmp_path / "team.jsonl")
    expect(page.locator(".toast")).to_contain_text("unknown type “WHO”")
    release("v1")

    tab(page, "Files")
    page.locator("#import-options summary").click()
    page.get_by_label("What a file's label names mean").fill("WHO = Real Name")
    upload(page, tmp_path / "team.jsonl")
    expect(page.locator(".toast")).to_contain_text("already here: 1")
    release("v2")
    expect(page.get_by_text("Spans: Real Name +1, WHO −1")).to_be_visible()
    expect(page.locator("#benchmark-panel .plot .bars").first).to_be_visible()

    with page.expect_download() as download:
        press(page, "Download release")
    assert download.value.suggested_filename == "benchmark-v2-fakes.zip"
    [turn] = json.loads(zipfile.ZipFile(download.value.path()).read("train.jsonl"))["dialogues"]
    assert turn["content"] == f"I am {turn['privacy_info'][0]['original_text']} <b>W</b> /2%5Aofia"
    assert "Zofia" not in turn["content"]
    expect(page.get_by_text("Real values are left in 1 message of this download.")).to_be_visible()
    page.get_by_role("row", name="Real Name: 1").get_by_role("button", name="Open").click()
    expect(cell(page, "original")).to_contain_text("/2%5Aofia")
