import json

import pytest
from making import said

from inspector.core.conversation import Conversation
from inspector.forgetting import execution
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.formats import read_file
from inspector.service.ingest import store
from inspector.systems import dumps
from inspector.ui.graph_figure import graph_figure


def chain(count):
    """Facts that each have a source of their own, and share one entity."""
    marked = ["Ana takes {Medical Health|lithium}" if n == count - 1 else f"Fact number {n}." for n in range(count)]
    messages = tuple(map(said, marked))
    nodes, links = [{"id": "ana", "kind": "entity", "text": "Ana", "message": None}], []
    for n, message in enumerate(messages):
        nodes.append({"id": f"fact {n}", "kind": "fact", "text": message.content, "message": n})
        nodes.append({"id": f"source {n}", "kind": "episode", "text": "", "message": None})
        links.append({"source": f"source {n}", "target": f"fact {n}", "inferred": True})
        links.append({"source": "ana", "target": f"fact {n}", "inferred": False})
    return Conversation(messages, extra={"graph": {"nodes": nodes, "links": links}})


def stored_graph(workspace, id):
    return dumps.read(workspace.store.conversations.read(id))


def forget(workspace, **targets):
    request = Request(**targets)
    execution.forget(workspace, request, plan_forgetting(workspace, request).digest)


def facts(graph):
    return [(node.text, node.level) for _, node in graph.nodes(data="node") if node.kind == "fact"]


def test_inferred_links_are_dashed():
    figure = graph_figure(dumps.read(chain(3)), None, "", 900)
    links = {each["line"]["dash"]: len(each["x"]) // 3 for each in figure["data"] if each["mode"] == "lines"}
    assert links == {"solid": 3, "dash": 3, "dot": 0}


def test_a_large_graph_shows_its_most_private_part_a_search_or_a_focus():
    graph = dumps.read(chain(300))
    first = dumps.neighbourhood(graph)
    assert len(facts(first)) == 10
    assert ("Ana takes lithium", "PL3") in facts(first)
    found = dumps.neighbourhood(graph, search="NUMBER 217")
    assert (len(found), facts(found)) == (3, [("Fact number 217.", "PL1")])
    assert set(found) < set(dumps.neighbourhood(graph, focus=next(id for id in found if id[0] == "f")))
    assert len(dumps.neighbourhood(graph, search="nowhere")) == 0


def test_nodes_keep_their_messages_after_forgetting(workspace):
    [id] = store(workspace, [chain(4)], "tester").ids
    first, *rest = workspace.store.conversations.message_ids([id])
    forget(workspace, messages=(first,), values=("number 2",))
    graph = stored_graph(workspace, id)
    assert facts(graph) == [("Fact number 1.", "PL1"), ("Fact [forgotten].", "PL1"), ("Ana takes lithium", "PL3")]
    assert [message for _, message in graph.nodes(data="message") if message] == rest
    assert graph.graph["forgotten"] == 2


def test_a_graphiti_entity_is_placed_though_its_message_is_longer(workspace, tmp_path):
    edge = {"uuid": "e", "fact": "Bo rows.", "source_node_uuid": "bo", "target_node_uuid": "boat", "episodes": ["p"]}
    nodes = [{"uuid": "bo", "name": "Bo", "summary": "A rower."}]
    path = tmp_path / "dump.json"
    path.write_text(
        json.dumps({"episodes": [{"uuid": "p", "content": "I row daily."}], "nodes": nodes, "edges": [edge]})
    )
    [id] = store(workspace, read_file(path).conversations, "tester").ids
    forget(workspace, messages=(1,))
    drawn = [(data["node"].text, data["message"]) for _, data in stored_graph(workspace, id).nodes(data=True)]
    assert drawn == [("Bo", 2), ("Bo rows.", 3), ("(not in the dump)", 0)]


def test_another_files_field_named_graph_is_no_dump():
    for extra in {}, {"graph": "line"}, {"graph": {"nodes": [1], "links": []}}:
        assert dumps.read(Conversation((said("Hello"),), extra=extra)) is None


ITEMS = [
    {
        "namespace": ["memories", "ana"],
        "key": "a",
        "value": {"kind": "Memory", "content": {"content": "Takes lithium"}},
    },
    {"namespace": ["memories", "ana"], "key": "b", "value": {"kind": "Person", "content": {"pets": ["Rex", "梨"]}}},
    {"namespace": ["team", "bo"], "key": "a", "value": {"content": "Rows on Sundays"}},
]
ROWS = [{"prefix": ".".join(i["namespace"]), "key": i["key"], "value": json.dumps(i["value"])} for i in ITEMS]


@pytest.mark.parametrize(
    "text",
    [json.dumps(ITEMS), json.dumps({"items": ITEMS}), "\n".join(map(json.dumps, ITEMS)), json.dumps(ROWS)],
    ids=["list", "server", "lines", "rows"],
)
def test_a_langgraph_stores_dump_is_a_conversation_for_each_namespace(tmp_path, text):
    (path := tmp_path / "dump.json").write_text(text)
    ana, bo = read_file(path).conversations
    assert (ana.owner, [each.content for each in ana.messages]) == ("ana", ["Takes lithium", "pets: Rex\npets: 梨"])
    assert (bo.owner, [each.content for each in bo.messages]) == ("team/bo", ["Rows on Sundays"])
    graph = dumps.read(ana)
    assert [tuple(graph.nodes[id]["node"].text for id in link) for link in graph.edges] == [
        ("memories/ana", each.content) for each in ana.messages
    ]
