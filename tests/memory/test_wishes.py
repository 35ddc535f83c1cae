import pytest
from making import keep

from inspector.core.taxonomy import TYPES
from inspector.forgetting.suggestions import suggest
from inspector.forgetting.targets import Request
from inspector.formats import read_file
from inspector.memory.topics import named
from inspector.service.forget import forget_now
from inspector.service.ingest import store


def forget_groups(workspace, groups):
    values, nodes = (tuple(each for group in groups for each in getattr(group, part)) for part in ("values", "nodes"))
    forget_now(workspace, Request(values=values, nodes=nodes), "tester", lambda *_: None)


@pytest.mark.parametrize(
    ("words", "topics", "types", "rest"),
    [
        ("my Health", {"health"}, set(), "my"),
        ("medications", {"health"}, set(), ""),
        ("我的身体状况", {"health"}, set(), "我的 状况"),
        ("quite healthy", set(), set(), "quite healthy"),
        ("email  address", set(), {"Email"}, ""),
        ("IP地址", set(), {"IP Address", "Internal IP"}, ""),
        ("work and passports", {"work"}, {"Passport Number"}, "and"),
    ],
)
def test_everyday_words_name_topics_and_types(words, topics, types, rest):
    found = named(words)
    assert (found.topics, found.types, found.rest.split()) == (topics, types, rest.split())


def test_every_topic_and_type_is_named_by_its_own_name():
    assert [name for name, type in TYPES.items() if name not in named(name).types] == []
    assert [type.topic for type in TYPES.values() if type.topic not in named(type.topic).topics] == []


@pytest.mark.parametrize("wish", ["my health", "忘掉我的健康信息"])
def test_a_topic_is_offered_whole_and_takes_all_its_facts_and_no_others(workspace, wish):
    drugs = [f"{first}{second}mab" for first in "bcdfghj" for second in "aeiouy"]
    keep(
        workspace,
        *(f"I take {{Medical Health|{drug}}}." for drug in drugs),
        "I have {Medical Health|asthma}. My {Medical Health|asthma} is back.",
        "I am allergic to cats.",
        "Call {Phone Number|555 0100}",
    )
    found = suggest(workspace.store, 1, wish)
    assert [(group.name, len(group.nodes)) for group in found.groups] == [("health", 44), ("Medical Health", 43)]
    assert (len(found.values), len(found.messages)) == (43, 43)
    forget_groups(workspace, found.groups[:1])
    assert [len(workspace.store.links.facts_about(1, topic)) for topic in ("health", "contact")] == [0, 1]


def test_no_health_fact_of_a_real_user_outlasts_the_topic(workspace, shared):
    user = read_file(shared / "bench/memprivacy_bench.jsonl").conversations[0]
    store(workspace, [user], "tester")
    assert workspace.store.links.facts_about(1, "health")
    forget_groups(workspace, suggest(workspace.store, 1, "my health").groups[:1])
    assert workspace.store.links.facts_about(1, "health") == []
