"""What a person does in the page."""

from playwright.sync_api import expect

from inspector.formats import read_text

_SELECT = """(cell, words) => {
    const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
    while (walker.nextNode() && !walker.currentNode.data.includes(words));
    const node = walker.currentNode, start = node.data.indexOf(words);
    getSelection().setBaseAndExtent(node, start, node, start + words.length);
    cell.dispatchEvent(new MouseEvent("mouseup", { bubbles: true }));
}"""


def tab(page, name):
    page.get_by_role("tab", name=name, exact=True).click()


def press(page, name):
    page.get_by_role("button", name=name, exact=True).filter(visible=True).click()


def log_in(page, name, password=None):
    page.get_by_label("Username").fill(name)
    page.get_by_label("Password").fill(password or f"{name} password")
    press(page, "Login")
    expect(page.get_by_label("Labelling as")).to_have_value(name)


def expect_login_form(page):
    expect(page.get_by_role("button", name="Login")).to_be_visible()


def cell(page, view, place=0):
    return page.locator(f"[data-view={view}]").nth(place)


def choose(page, title):
    picker = page.locator("select.picker")
    picker.select_option(picker.locator("option", has_text=title).first.get_attribute("value"))


def paste(page, text):
    tab(page, "Files")
    page.locator("#paste textarea").fill(text)
    press(page, "Load pasted text")
    [pasted] = read_text(text, "Pasted text").conversations
    expect(page.locator("select.picker option:checked")).to_contain_text(pasted.title)
    expect(page.locator("article.message").first).to_contain_text("Detector")


def upload(page, path):
    tab(page, "Files")
    page.locator("#upload input[type=file]").set_input_files(path)


def select(page, words, place=0, within=None):
    cell(within or page, "original", place).evaluate(_SELECT, words)
    expect((within or page).locator(".span-card")).to_be_visible()


def label(page, words, type, place=0, within=None):
    select(page, words, place, within)
    page.keyboard.type(type)
    page.keyboard.press("Enter")
    expect(cell(within or page, "original", place).locator(f'mark.active[title="{type}"]')).to_be_visible()


def preview(page, value):
    tab(page, "Memory")
    page.get_by_label("What to forget").fill(value)
    press(page, "Preview")
    expect(page.locator("[data-fate]").first).to_be_visible()


def apply_plan(page):
    press(page, "Apply…")
    page.get_by_role("dialog").get_by_role("button", name="Forget", exact=True).click()
    expect(page.locator(".toast")).to_contain_text("Forgotten")
