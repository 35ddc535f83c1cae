import html
import json
import subprocess
import sys
from dataclasses import replace
from functools import reduce
from random import Random
from urllib.parse import quote

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st
from making import forgotten, keep, said

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.matcher import spellings
from inspector.core.taxonomy import Level
from inspector.forgetting.audit import audit
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.labels.editing import Annotator, relabel
from inspector.labels.notes import Note
from inspector.service.edits import apply
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace
from inspector.store import database
from inspector.workspace.graph import describe

SECRET = "Quixotrel"


def run(workspace, request):
    return forget(workspace, request, plan_forgetting(workspace, request).digest, "Ann")


def files_holding(folder, text):
    return [
        path.name for path in folder.rglob("*") if path.is_file() and text.lower().encode() in path.read_bytes().lower()
    ]


@pytest.fixture
def uncompressed(monkeypatch):
    """Compression would hide leftover text from a search of the bytes."""
    monkeypatch.setitem(database._CONFIG, "force_compression", "uncompressed")


@pytest.mark.parametrize(
    "request_", [Request(values=(SECRET,)), Request(people=(SECRET,)), Request(conversations=(1,))]
)
def test_the_text_is_in_no_byte_of_any_file(uncompressed, tmp_path, request_):
    messages = (
        said(f"I am {{Real Name|{SECRET}}}", speaker=SECRET),
        said(f"Hi {SECRET.upper()}", "assistant", audience=(SECRET,)),
    )
    extra = {"questions": [{"answer": SECRET}], "metadata": {SECRET: 1}}
    with open_workspace(tmp_path, create=True) as workspace:
        store(workspace, [Conversation(messages, SECRET, f"About {SECRET}", SECRET, extra)], "tester")
        keep(workspace, "Somebody {Real Name|Else}")
        apply(workspace, Annotator("Ann"), [relabel(2, 12, [], [Span(3, 12, "School", Level.PL2)])], "add")
        workspace.store.labels.add_note(1, Note("comment", "Ann", f"Is {SECRET} a name?"))
    assert files_holding(tmp_path, SECRET) == ["workspace.duckdb"]
    with open_workspace(tmp_path, create=True) as workspace:
        receipt = run(workspace, request_)
        assert all(check.passed for check in (*receipt.checks, *audit(workspace)))
        other = subprocess.run(
            [sys.executable, "-m", "inspector", "audit", "--workspace", tmp_path], capture_output=True, check=False
        )
        assert b"open in another program" in other.stderr
        assert files_holding(tmp_path, SECRET) == []
    assert files_holding(tmp_path, "Somebody") == ["workspace.duckdb"]


def test_neither_the_same_file_nor_a_new_message_brings_it_back(workspace):
    chat = Conversation((said(f"I take {SECRET}"), said("A private remark"), said("Hello")), uuid="chat")
    store(workspace, [chat], "tester")
    run(workspace, Request(values=(SECRET,), messages=(2,)))
    again = store(workspace, [chat, Conversation((said("More ｑｕｉｘｏ TREL?"),))], "tester")
    assert (again.added, again.blocked, again.cut) == (1, 1, 2)
    assert "blocked" in " ".join(again.sentences())
    assert workspace.store.erasure.contents() == ["I take [forgotten]", "Hello", "More [forgotten]?"]


VALUES = ["asthma", "Lan Wu", "Lan", "a@x.org", "哮喘", "gout"]
LINES = [
    "I have {Medical Health|asthma}.",
    "My plan: tell {Real Name|Lan Wu} about the {Medical Health|gout}.",
    "My sister {Relationship Info|Lan} has {Medical Health|severe asthma}.",
    "Write to {Email|a@x.org}, not ASTHMA.",
    "我有{Medical Health|哮喘}，Lan知道。",
    "I love hiking. I have {Medical Health|gout}.",
]
numbers = st.integers(0, 99)
messages = st.builds(
    said, st.sampled_from(LINES), st.sampled_from(["user", "assistant"]), speaker=st.sampled_from(["", "Lan Wu"])
)
steps = st.one_of(
    st.tuples(st.just("import"), st.lists(messages, min_size=1, max_size=4)),
    st.tuples(st.sampled_from(["edit", "value", "message", "node", "person"]), numbers),
)


def memory(workspace):
    """Each owner's nodes by kind and text, with their sources. Ids are left out."""
    stored = workspace.store.conversations
    ids = stored.message_ids(info.id for info in stored.infos())
    links = workspace.store.links.links_of(ids)
    nodes = describe(workspace.store, {end for link in links for end in (link.node, link.source)})
    return sorted(
        (nodes[k.node].kind, nodes[k.node].text, nodes[k.source].text, ids.index(k.message_id))
        for k in links
        if k.node in nodes
    )


def rebuild(lived, empty):
    stored = lived.store.conversations
    survivors = [stored.read(info.id) for info in stored.infos()]
    bare = [replace(each, messages=tuple(replace(m, versions=()) for m in each.messages)) for each in survivors]
    store(empty, bare, "tester")
    return empty


@settings(max_examples=12, suppress_health_check=list(HealthCheck))
@given(st.lists(steps, min_size=3, max_size=7))
def test_memory_equals_a_rebuild_and_holds_nothing_forgotten(tmp_path_factory, steps):
    with (
        open_workspace(tmp_path_factory.mktemp("lived"), create=True) as lived,
        open_workspace(tmp_path_factory.mktemp("rebuilt"), create=True) as rebuilt,
    ):
        stored, gone = lived.store.conversations, []
        keep(lived, *LINES)
        for number, (step, choice) in enumerate(steps):
            ids = stored.message_ids(info.id for info in stored.infos())
            if step == "import":
                store(lived, [Conversation(tuple(choice), "Ana Ruiz", uuid=str(number))], "tester")
            elif step == "value":
                gone.append(VALUES[choice % len(VALUES)])
                run(lived, Request(values=(gone[-1],)))
            elif step == "person":
                run(lived, Request(people=("Lan Wu",)))
                gone.append("Lan Wu")
            elif ids:
                [message] = stored.messages([ids[choice % len(ids)]])
                links = lived.store.links.links_of([message.id])
                if step == "edit":
                    new = [Span(0, 2, "School", Level.PL3)] * (choice % 2)
                    apply(
                        lived,
                        Annotator("Ann"),
                        [relabel(message.id, len(message.content), message.labels[:1], new)],
                        "edit",
                    )
                elif step == "node" and links:
                    run(lived, Request(nodes=(links[choice % len(links)].node,)))
                else:
                    run(lived, Request(messages=(message.id,)))
        assert memory(lived) == memory(rebuild(lived, rebuilt))
        held = [*lived.store.erasure.contents(), *(value for _, value in lived.store.erasure.vault_values())]
        assert not [value for value in gone for text in held if spellings(value, text)]
        assert all(check.passed for check in audit(lived))


PLANTED = {
    "608-555-0142": ["(608) 555-0142", "+16085550142", "608.555.0142", "+1 608 555 0142"],
    "608-555-0199": ["6085550199", "1-608-555-0199"],
    "DE89 3704 0044 0532 0130 00": ["DE89370400440532013000", "de89-3704-0044-0532-0130-00"],
    "Zoé Quimby": ["Zoe_Quimby", "ZOÉ QUIMBY", "zoe+quimby", "Zoé\x1b[0m Quimby", "Zoe\u0301\nQuimby"],
    "Zoé Quinn": ["zoe.quinn"],
    'Xk9"m<Q2\\$v': [],
    "王小明": ["王 小 明"],
}
ENCODINGS = [
    lambda text: json.dumps(text)[1:-1],
    lambda text: json.dumps(text, ensure_ascii=False)[1:-1],
    lambda text: quote(text, safe=""),
    lambda text: html.escape(text).encode("ascii", "xmlcharrefreplace").decode(),
]
AROUND = ["Phone:\n", ", thanks", "\x1b[1m", "\t", ' said "', " (or so) ", "，", "; see ", "/"]


def planted(random, gone):
    """A text with values in random forms under random layers of escapes, and what forgetting has to leave of it."""
    layers, pieces = random.choices(ENCODINGS, k=random.randint(0, 3)), []
    for value in random.choices(list(PLANTED), k=3):
        pieces += [(random.choice([value, *PLANTED[value]]), value in gone), (f"{random.choice(AROUND[1:])} ok", False)]
        pieces.append((" and" + random.choice([AROUND[0], *AROUND[2:]]), False))
    encoded = [(reduce(lambda text, layer: layer(text), layers, text), goes) for text, goes in pieces]
    return "".join(text for text, _ in encoded), "".join("[forgotten]" if goes else text for text, goes in encoded)


def planted_chat(random, gone, uuid):
    """The conversation before and after."""
    texts = [planted(random, gone) for _ in range(12)]

    def made(side):
        one, two, title, key, field, *calls = (text[side] for text in texts)
        spoken = [
            replace(said("I have {Medical Health|gout}. "), content=f"I have gout. {text}") for text in (one, two)
        ]
        tools = [Message("tool", json.dumps({"arguments": text}), labels=()) for text in calls]
        return Conversation((*spoken, *tools), "Ana", title, uuid, {"metadata": {key: [field]}})

    return made(0), made(1)


@pytest.mark.parametrize("seed", range(6))
def test_a_value_goes_in_any_form_from_any_place_and_nothing_else_is_cut(tmp_path, workspace, seed):
    random = Random(seed)
    gone = tuple(random.sample(list(PLANTED), 3))
    (early, early_left), (late, late_left) = (planted_chat(random, gone, uuid) for uuid in ("early", "late"))
    store(workspace, [early], "tester")
    forgotten(workspace, values=gone)
    store(workspace, [late], "tester")
    for id, expected in enumerate([early_left, late_left], 1):
        left = workspace.store.conversations.read(id)
        assert [message.content for message in left.messages] == [message.content for message in expected.messages]
        assert (left.title, left.extra) == (expected.title, expected.extra)
    assert all(check.passed for check in audit(workspace))
    with open_workspace(tmp_path / "rebuilt", create=True) as rebuilt:
        assert memory(workspace) == memory(rebuild(workspace, rebuilt))


def test_a_files_other_fields_lose_what_only_a_deleted_message_held(workspace):
    chat = Conversation((said("Lisbon: she moved there"), said("Porto: a city")), extra={"names": ["Lisbon", "Porto"]})
    store(workspace, [chat], "tester")
    run(workspace, Request(messages=(1,)))
    assert workspace.store.conversations.read(1).extra == {"names": ["[forgotten]", "Porto"]}
