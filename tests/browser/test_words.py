from browsing import cell, press, tab
from playwright.sync_api import expect

TRANSLATE = """async (sentences) => {
    const { t } = await import(new URL("inspector/js/words.js", document.baseURI));
    return sentences.map((sentence) => t(sentence));
}"""
UNKNOWN = ["a|b {n}.json: this is new; say so.", "Pets that were counted: 3.", "The words beside it name a pet."]
SENT = {
    "Stored 1,200 new messages in 1 conversation.": "已保存 1,200 条新消息，涉及 1 个对话。",
    "The words beside it name a password.": "紧邻的文字提到了密码。",
    "Labels named “Other”, read as Key: 2.": "名为“Other”的标注，读作 Key：2。",
    "a|{#}$&.zip: the zip is damaged or cut off; download or pack it again.": (
        "a|{#}$&.zip：压缩包已损坏或不完整；请重新下载或打包。"
    ),
}


def test_the_page_switches_to_chinese_and_back_and_leaves_users_text_alone(page):
    assert page.evaluate(TRANSLATE, [*SENT, *UNKNOWN]) == [*SENT, *UNKNOWN]
    press(page, "中文")
    tab(page, "文件")
    assert page.evaluate(TRANSLATE, [*SENT, *UNKNOWN]) == [*SENT.values(), *UNKNOWN]

    page.locator("#paste textarea").fill("Memory: Facts\nMemory: My password is Tr0ub4dor&3x")
    press(page, "载入粘贴的文本")
    expect(page.locator(".toast")).to_have_text("已保存 2 条新消息，涉及 1 个对话。")
    expect(cell(page, "original")).to_have_text("Facts")
    cell(page, "original", 1).locator("mark").click()
    expect(page.locator(".span-card .why")).to_contain_text("Password · PL4 紧邻的文字提到了密码。")
    page.keyboard.press("Escape")

    tab(page, "记忆")
    expect(page.locator("#memory-panel .annotation-text").first).to_have_text("情景")
    page.get_by_label("请求类型").select_option(label="一条消息（按编号）")
    page.get_by_label("要遗忘的内容").fill("99999")
    press(page, "预览")
    expect(page.locator(".toast")).to_contain_text("没有消息 99999")

    press(page, "English")
    expect(page.get_by_role("tab", name="Inspect")).to_be_visible()
