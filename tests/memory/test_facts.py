from dataclasses import replace

import numpy as np
import pytest
from making import keep, said

from inspector.forgetting.targets import Request
from inspector.formats import read_file
from inspector.retrieval.encoder import WIDTH
from inspector.service.facts import PAGE, Filter, facts, overview, sources
from inspector.service.forget import forget_now
from inspector.service.ingest import store
from inspector.service.session import View
from inspector.ui.memory import picture
from inspector.workspace import fact_search, indexes

NOTICE = "I actually just received a price-drop notification for it at {Email|ana@example.org}."
LIFE = [
    said("I have {Medical Health|asthma}.", time="2024-05-02T10:00:00"),
    said("My {Medical Health|asthma} is back.", time="2023-01-09"),
    said("I use an inhaler for my {Medical Health|asthma}."),
    "My net worth is quite healthy at {Assets/Net Worth|$90,000}.",
    "{Third-Party Identifiable Info|Tom Lind} has {Medical Health|epilepsy}.",
    "{Third-Party Identifiable Info|Tom Lind} owes {Debt/Loan Info|$400}.",
    said("我有{Medical Health|二型糖尿病}。", speaker="Li Wei"),
    "I am allergic to cats.",
    NOTICE,
]
HEALTH = ["asthma", "epilepsy", "二型糖尿病", "I am allergic to cats"]


def opened(session, *messages):
    return replace(session, view=View(keep(session.workspace, *messages).id))


@pytest.fixture
def ana(session):
    keep(session.workspace, "I have {Medical Health|gout}.", owner="Somebody else")
    return opened(session, *LIFE)


def listed(session, cloud=False, **filter):
    return [each.node.value or each.node.text for each in facts(session, Filter(**filter), cloud).facts]


def test_the_overview_counts_the_owners_facts_by_topic_level_type_and_person(ana):
    found = overview(ana, cloud=False)
    assert [(topic.name, topic.facts, topic.levels) for topic in found.topics] == [
        ("health", 4, {"PL1": 1, "PL3": 3}),
        ("money", 2, {"PL3": 2}),
        ("contact", 1, {"PL2": 1}),
    ]
    assert [(person.name, person.facts) for person in found.people] == [("Tom Lind", 2), ("Li Wei", 1)]
    assert (found.types["Medical Health"], found.types["Email"]) == (3, 1)


def test_filters_narrow_the_list_together(ana):
    tom, li = (person.id for person in overview(ana, cloud=False).people)
    assert listed(ana, topic="health") == HEALTH
    assert listed(ana, topic="health", level="PL1") == HEALTH[-1:]
    assert listed(ana, type="Email") == ["ana@example.org"]
    assert listed(ana, person=tom) == ["epilepsy", "$400"]
    assert listed(ana, person=tom, search="medical") == ["epilepsy"]
    assert listed(ana, person=li) == ["二型糖尿病"]
    assert listed(ana, person="nobody") == listed(ana, topic="travel") == []


def test_a_fact_has_its_sources_and_its_first_and_last_day(ana):
    asthma, epilepsy, *_ = facts(ana, Filter("health"), cloud=False).facts
    assert [(asthma.first, asthma.last), (epilepsy.first, epilepsy.last)] == [("2023-01-09", "2024-05-02"), ("", "")]
    assert [(each.text, each.day) for each in sources(ana, asthma.node.id, cloud=False)] == [
        ("I have asthma", "2024-05-02"),
        ("My asthma is back", "2023-01-09"),
        ("I use an inhaler for my asthma", ""),
    ]


@pytest.mark.parametrize(
    ("search", "found"),
    [
        ("health", HEALTH),
        ("Medical", HEALTH),
        ("What does it know about my health?", HEALTH),
        ("关于我的健康，你知道什么？", HEALTH),
        ("Tom's health", ["epilepsy", "asthma", "二型糖尿病", "I am allergic to cats", "$400"]),
        ("healthy", ["$90,000"]),
        ("inhalers", ["asthma"]),
        ("epil", ["epilepsy"]),
        ("我的糖尿病", ["二型糖尿病"]),
        ("邮箱", ["ana@example.org"]),
        ("gout", []),
        ("%", []),
    ],
)
def test_search_without_the_encoder_goes_by_topics_types_and_words(ana, search, found):
    assert listed(ana, search=search) == found


@pytest.mark.parametrize("most_encoded", [200, 2])
def test_the_encoder_adds_what_is_similar_in_meaning(ana, monkeypatch, most_encoded):
    def embed(texts):
        meanings = {"seizures": 1, "epilepsy": 1, "health": 2}
        return np.eye(WIDTH, dtype=np.float16)[[max(n * (w in text) for w, n in meanings.items()) for text in texts]]

    assert (listed(ana, search="seizures"), facts(ana, Filter(), cloud=False).by_meaning) == ([], False)
    monkeypatch.setattr(indexes, "load_encoder", lambda: embed)
    monkeypatch.setattr(fact_search, "_MOST_ENCODED", most_encoded)
    indexes.embed_missing(ana.workspace)
    [found] = facts(ana, Filter(search="seizures"), cloud=False).facts
    assert (found.node.value, found.found_by) == ("epilepsy", "meaning")
    assert listed(ana, search="health") == HEALTH


def test_search_follows_new_messages_and_forgetting(ana):
    assert listed(ana, search="migraine") == []
    keep(ana.workspace, "I get {Medical Health|migraines}.")
    assert listed(ana, search="migraine") == ["migraines"]
    forget_now(ana.workspace, Request(values=("migraines",)), "tester", lambda *_: None)
    assert listed(ana, search="migraine") == []


def test_the_pages_hold_every_fact_once_and_one_past_the_end_is_the_last(session):
    emails = [f"ana{number}@example.org" for number in range(PAGE + 3)]
    ana = opened(session, *(f"Write to {{Email|{email}}}." for email in emails))
    first, second, beyond = (facts(ana, Filter("contact"), False, start) for start in (0, PAGE, 5 * PAGE))
    assert [each.node.value for each in first.facts + second.facts] == emails
    assert (first.total, beyond) == (len(emails), second)


def test_the_clouds_view_shows_no_private_value(ana):
    found, page = overview(ana, cloud=True), facts(ana, Filter("health"), cloud=True)
    ids = tuple(each.node.id for each in page.facts)
    drawn = picture(ana, 900, True, focus=ids)
    shown = repr([found, page, [sources(ana, id, cloud=True) for id in ids], drawn["figure"], drawn["nodes"]])
    assert page.facts[0].node.value == "<Medical_Health_1>"
    assert [word for word in ("asthma", "epilepsy", "糖尿病", "Lind", "Li Wei") if word in shown] == []


def test_a_facts_label_shows_its_own_value(session):
    ana = opened(session, NOTICE, "I take {Medical Health|zinc}, {Medical Health|iron}.")
    labels = [box["text"] for box in picture(ana, 900, False)["figure"]["layout"]["annotations"] if "name" in box]
    values = {label.partition("<br>")[0] for label in labels if label.startswith("<b>")}
    assert values == {"<b>ana@example.org</b>", "<b>zinc</b>", "<b>iron</b>"}


def test_every_fact_and_reflection_of_a_real_user_is_reached_from_the_overview(session, shared):
    user = read_file(shared / "bench/memprivacy_bench.jsonl").conversations[1]
    david = replace(session, view=View(store(session.workspace, [user], "tester").ids[0]))
    found = overview(david, cloud=False)
    filters = [(Filter(each.name), each.facts) for each in found.topics]
    filters += [(Filter(person=each.id), each.facts) for each in found.people]
    pages = [facts(david, filter, False, start) for filter, total in filters for start in range(0, total, PAGE)]
    counts = session.workspace.store.links.counts(1)
    assert len({each.node.id for page in pages for each in page.facts}) == counts["f"][0] > 100
    assert len({node.id for page in pages for node in page.reflections}) == counts["r"][0] > 10
    assert set(listed(david, search="medical")) == set(listed(david, topic="health")) != set()
