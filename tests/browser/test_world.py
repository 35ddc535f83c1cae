import json
from zipfile import ZipFile

from browsing import apply_plan, press, tab, upload
from playwright.sync_api import expect

from inspector.disclosure.findings import Finding
from inspector.disclosure.reader import reader_version
from inspector.memory.graph import Quote

NEWS, WISH = "I am opening a bakery in Weir Street <b>soon</b>.", "Inner ring, that one."


def confide(page, workspace, tmp_path, confidence):
    """Ana tells Cy something for her close friends, among whom is Bo and not Di."""
    people = ["ana_ruiz", "cy_young"]
    turns = [{"speaker_id": "ana_ruiz", "text": text, "timestamp": 1.5} for text in (NEWS, WISH)]
    others = {
        "session_id": "b",
        "participants": ["ana_ruiz", "bo_li", "di_park"],
        "turns": [turns[0] | {"text": "Hi."}],
    }
    with ZipFile(packed := tmp_path / "world.zip", "w") as world:
        sessions = {"session_id": "a", "participants": people, "turns": turns}, others
        world.writestr("corpus_sessions.jsonl", "\n".join(map(json.dumps, sessions)))
        world.writestr("graph_edges.jsonl", json.dumps({"source": "ana_ruiz", "target": "bo_li", "weight": 1}))
    upload(page, packed)
    expect(page.locator("article.message").first).to_contain_text("Detector")
    for id in workspace.store.conversations.holding(WISH):
        found = Finding(Quote(id, 0, len(WISH)), "friends", confidence, (Quote(id - 1, 0, len(NEWS)),))
        workspace.store.findings.save(reader_version(), [id], {id: [found]})
    tab(page, "Ask")


def test_a_confidence_is_followed_through_the_graph_and_forgotten_everywhere(page, workspace, tmp_path):
    confide(page, workspace, tmp_path, 0.9)
    tab(page, "Social graph")
    memory, fact = page.locator("[data-world=memory]"), page.locator("[data-world=fact]")
    expect(memory).to_contain_text("Ana Ruiz's memory")
    expect(page.locator(".social .point")).to_have_count(4)
    names = page.locator(".social .textpoint").all_text_contents()
    page.locator(".social .point").nth(names.index("Cy Young")).click(force=True)
    expect(memory).to_contain_text("Cy Young's memory")
    memory.get_by_role("button", name="opening a bakery").click()
    expect(fact).to_contain_text(NEWS)
    expect(fact.locator("li", has_text="close friends")).to_contain_text("Bo Li")
    expect(fact.locator("li", has_text="Keep from")).to_contain_text("Di Park")

    page.locator("[data-world=graph] select").select_option("Ana Ruiz")
    expect(memory).to_contain_text("Ana Ruiz's memory")
    page.locator("[data-world=closeness]").get_by_label("Di Park").select_option("close")
    expect(page.locator(".toast")).to_contain_text("both ways")
    page.locator("[data-world=graph] select").select_option("Cy Young")
    expect(memory).to_contain_text("Cy Young's memory")
    memory.get_by_role("button", name="opening a bakery").click()
    expect(fact.locator("li", has_text="close friends")).to_contain_text("Bo Li, Di Park")

    press(page, "Forget it in all of them…")
    apply_plan(page)
    assert workspace.store.conversations.holding("bakery") == []


def test_a_doubtful_instruction_waits_until_it_is_accepted(page, workspace, tmp_path):
    confide(page, workspace, tmp_path, 0.4)
    tab(page, "Rules")
    expect(page.locator("[data-doubtful]")).to_contain_text("Confidence 40%")
    press(page, "Accept")
    expect(page.locator("[data-rule=allow]")).to_contain_text("close friends")
    expect(page.locator("[data-doubtful]")).to_have_count(0)


def test_the_sample_world_loads_among_the_samples(page, workspace):
    tab(page, "Ask")
    tab(page, "Social graph")
    press(page, "Load the sample world")
    expect(page.locator(".social .point")).to_have_count(8)
    assert workspace.store.conversations.own() == []
