from browsing import apply_plan, cell, choose, label, preview, tab, upload
from playwright.sync_api import expect

from inspector.bench.client import server_process
from inspector.core.text import language
from inspector.formats import read_file


def test_from_the_benchmark_file_to_a_forgotten_value(shared, visit):
    path = shared / "bench/memprivacy_bench.jsonl"
    users = {language(each.messages[0].content): each for each in read_file(path).conversations}
    first = users["en"].messages[0]
    word = next(
        w
        for w in first.content.split()
        if w.isalpha() and len(w) > 5 and all(w not in s.text(first.content) for s in first.labels)
    )

    with server_process("--detector", "rules") as (process, address):
        page = visit(address)
        upload(page, path)
        expect(page.locator(".toast")).to_contain_text("1,934 new messages in 6 conversations")
        for user in users["zh"], users["en"]:
            choose(page, user.owner)
            place, message = next((place, m) for place, m in enumerate(user.messages) if m.labels)
            expect(cell(page, "original", place)).to_have_text(message.content)
            expect(cell(page, "restored", place)).to_have_text(message.content)
            expect(cell(page, "cloud", place)).not_to_contain_text(message.labels[0].text(message.content))
        label(page, word, "Project Code")
        expect(cell(page, "cloud")).to_contain_text("<Project_Code_")
        process.kill()

    with server_process("--detector", "rules") as (_, address):
        page = visit(address)
        choose(page, users["en"].owner)
        expect(cell(page, "original").locator("[data-level=PL4]", has_text=word).first).to_be_visible()
        preview(page, word)
        for fate in "deleted", "rebuilt":
            expect(page.locator(f"[data-fate={fate}]").first).to_contain_text(word)
        apply_plan(page)
        tab(page, "Inspect")
        expect(cell(page, "original")).to_contain_text("[forgotten]")
        expect(cell(page, "original")).not_to_contain_text(word)
