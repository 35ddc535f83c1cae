from pathlib import Path

from browsing import cell, press, tab
from playwright.sync_api import expect


def test_the_page_switches_to_chinese_and_back_and_leaves_users_text_alone(page):
    press(page, "中文")
    tab(page, "文件")

    page.locator("#paste textarea").fill("Memory: Facts\nMemory: My password is Tr0ub4dor&3x")
    press(page, "载入粘贴的文本")
    expect(page.locator(".toast")).to_have_text("已保存 2 条新消息，涉及 1 个对话。")
    expect(cell(page, "original")).to_have_text("Facts")
    cell(page, "original", 1).locator("mark").click()
    expect(page.locator(".span-card .why")).to_contain_text("密码 · PL4 紧邻的文字提到了密码。")
    expect(cell(page, "cloud", 1)).to_contain_text("<Password_")
    for typed in "密保问", "security q":
        page.get_by_label("筛选类型").fill(typed)
        expect(page.locator(".span-card [role=option]").first).to_have_text("密保问题")
    page.keyboard.press("Escape")

    tab(page, "文件")
    page.locator("#upload input").set_input_files({"name": "a|{n}$&.zip", "mimeType": "", "buffer": b"PK\x03\x04"})
    expect(page.locator("#files-panel .notice.error")).to_contain_text("a|{n}$&.zip：压缩包已损坏或不完整；")
    with page.expect_download() as download:
        press(page, "生成报告")
    assert "<h1>隐私审查报告</h1>" in Path(download.value.path()).read_text("utf-8")

    tab(page, "记忆")
    expect(page.locator("#memory-panel .annotation-text").first).to_have_text("情景")
    page.get_by_label("请求类型").select_option(label="一条消息（按编号）")
    page.get_by_label("要遗忘的内容").fill("99999")
    press(page, "预览")
    expect(page.locator(".toast")).to_contain_text("没有消息 99999")

    press(page, "English")
    expect(page.get_by_role("tab", name="Inspect")).to_be_visible()
