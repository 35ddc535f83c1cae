"""Against the real Mem0. It is imported only through the adapter, as importing it plainly writes to the home folder."""

import json
import os
import subprocess
import sys
import threading
from http.server import BaseHTTPRequestHandler, HTTPServer
from importlib.util import find_spec

import pytest
from huggingface_hub import constants
from making import cloud, keep, said

from inspector.core.conversation import LabelSet, Message, Span
from inspector.core.errors import Cancelled, InputError, ModelError, WorkspaceError
from inspector.core.progress import silent
from inspector.core.taxonomy import Level
from inspector.forgetting import execution, system_checks
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.masking.mask import Mode
from inspector.retrieval.encoder import load_encoder
from inspector.service.systems import holdings_of
from inspector.service.workspaces import open_workspace
from inspector.systems import registry
from inspector.systems.model import configured_model
from inspector.systems.registry import MEM0
from inspector.workspace.mirror import Mirror, Outcome

pytestmark = pytest.mark.skipif(not find_spec("mem0"), reason="the extra is absent; pip install '.[mem0]'")

CHAT = (
    "I take {Medical Health|metformin} and I love {Preference|marzipan} with coffee.",
    said("Noted: metformin daily, and MARZIPAN on Sundays.", "assistant"),
    "Write to {Email|ana@example.org} about the harbour cottage.",
)


@pytest.fixture
def mirror(workspace, leaky_sqlite):
    return Mirror(workspace, MEM0)


@pytest.fixture
def prompts(monkeypatch):
    """Sets an endpoint whose model rewords the new message, and repeats what it saw of marzipan. Gives its prompts."""
    seen = []

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            seen.append(json.loads(self.rfile.read(int(self.headers["Content-Length"])))["messages"][-1]["content"])
            facts = [f"Fact {len(seen)} of the user's life", *["Fond of almond paste"] * ("marzipan" in seen[-1])]
            reply = json.dumps({"memory": [{"text": "; ".join(facts)}]})
            self.send_response(200)
            self.end_headers()
            self.wfile.write(json.dumps({"choices": [{"message": {"content": reply}}]}).encode())

        def log_message(self, *_):
            pass

    with HTTPServer(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        monkeypatch.setenv("INSPECTOR_ENDPOINT", f"http://127.0.0.1:{server.server_port}/v1")
        monkeypatch.setenv("INSPECTOR_ENDPOINT_MODEL", "stub")
        yield seen
        server.shutdown()


def send(mirror, *conversations, level=Level.PL2, mode=Mode.TYPED, report=lambda share, step: None):
    return mirror.send([each.id for each in conversations], level, mode, configured_model(), report)


def forget(workspace, report=silent, **targets):
    request = Request(**targets)
    return execution.forget(workspace, request, plan_forgetting(workspace, request).digest, report=report)


def held(mirror):
    return [each.held.text for each in holdings_of(mirror.workspace, MEM0).memories]


def files_with(mirror, text):
    paths = (path for path in mirror.folder.rglob("*") if path.is_file())
    return sorted(path.name for path in paths if text.lower().encode() in path.read_bytes().lower())


def verdicts(receipt):
    """What did not plainly pass."""
    return {check.what: check.passed for check in receipt.checks if not check.passed}


def test_it_gets_only_masked_analysed_text_with_its_sources(workspace, mirror):
    chat = keep(workspace, *CHAT, Message("user", "My PIN is 90417"), said("Be brief.", "system"))
    assert send(mirror, chat) == Outcome(written=3, unanalysed=1)
    found = holdings_of(mirror.workspace, MEM0)
    assert held(mirror) == cloud(workspace, chat.id)[:3]
    assert held(mirror)[1] == "Noted: <Medical_Health_1> daily, and MARZIPAN on Sundays."
    assert [(each.held.sources, each.restored) for each in found.memories] == [
        ((message.id,), message.content) for message in chat.messages[:3]
    ]
    assert [text for each in found.memories for text, _ in each.clear] == ["marzipan"]
    assert found.unsent == 1
    for private in "metformin", "ana@example.org", "Ana Ruiz", "PIN is 90417":
        assert files_with(mirror, private) == []
    assert send(mirror, chat) == Outcome(unchanged=3, unanalysed=1)
    with mirror.opened() as (mem0, _):
        best = mem0.memory.search("海边的小屋", filters={"user_id": "owner-1"}, top_k=1)["results"][0]
    assert best["metadata"]["sources"] == [chat.messages[2].id]


def test_a_new_label_or_level_replaces_the_clear_text_without_trace(workspace, mirror):
    chat = keep(workspace, *CHAT)
    send(mirror, chat, level=Level.PL4)
    assert files_with(mirror, "metformin") == ["history.db", "storage.sqlite"]
    assert send(mirror, chat) == Outcome(written=3, removed=3)
    assert files_with(mirror, "metformin") == []

    message = chat.messages[2]
    place = Span(message.content.index("harbour"), len(message.content) - 1, "Precise Location", Level.PL3)
    labels = LabelSet("person", "Ann", (*message.labels, place))
    workspace.record(workspace.store.conversations.info(chat.id), [(message, [labels])])
    assert [each.outdated for each in holdings_of(mirror.workspace, MEM0).memories] == [False, False, True]
    assert send(mirror, chat) == Outcome(written=1, unchanged=2, removed=1)
    assert files_with(mirror, "harbour") == []


def test_mem0_keeps_deleted_text_and_shows_it_to_the_model_and_we_remove_it(workspace, mirror, prompts):
    chat = keep(workspace, CHAT[0])
    with mirror.opened() as (mem0, _):
        mem0.memory.llm.complete = configured_model()
        mem0.memory.add("I love marzipan", user_id="ana", infer=False)
        mem0.memory.add("I hide marzipan in the car", user_id="ana")
        mem0.memory.delete_all(user_id="ana")
        assert mem0.held() == []
        assert "I love marzipan" in mem0.traces()["history"]
        mem0.memory.add("Good morning", user_id="ana")
        assert "I hide marzipan in the car" in prompts[-1]
    assert "history.db" in files_with(mirror, "marzipan")
    failed = [c.what for c in system_checks.checks(mirror, [], [], ["marzipan"], disclosed=False) if c.passed is False]
    assert failed == ["Nothing of it is in Mem0's history", "Nothing of it is in Mem0's saved messages"]

    receipt = forget(workspace, values=("marzipan",))
    assert files_with(mirror, "marzipan") == []
    # What the model made of it for another program has no sources, and the receipt owns up to that.
    assert held(mirror) == ["Fact 2 of the user's life; Fond of almond paste"]
    assert verdicts(receipt) == {"No other memory in Mem0 says it in other words": None}
    with mirror.opened() as (mem0, _):
        mem0.memory.llm.complete = configured_model()
        mem0.memory.add("Good evening", user_id="ana")
    assert "marzipan" not in prompts[-1]
    assert "[forgotten]" in workspace.store.conversations.read(chat.id).messages[0].content


def test_forgetting_rewrites_cut_messages_and_reaches_the_entities(workspace, mirror):
    chat = keep(workspace, *CHAT, "A long story. " * 900 + "It ends in marzipan.")
    other = keep(workspace, "Nothing but {Email|bo@example.org} here.", owner="Bo", uuid="other")
    send(mirror, chat, other, mode=Mode.UNTYPED)
    with mirror.opened() as (mem0, _):
        first, _, third, _, last = (each.id for each in mem0.held())
        for name, ids in {"Marzipan": [first], "harbour cottage": [third], "here": [third, last]}.items():
            for id in ids:
                mem0.memory._upsert_entity(name, "PROPER", id, {"user_id": "owner-1"})
        assert sorted(mem0.traces()["entities"]) == ["Marzipan", "harbour cottage", "here"]

    receipt = forget(workspace, values=("marzipan", "metformin"), messages=(chat.messages[2].id,))
    assert held(mirror) == [
        "I take [forgotten] and I love [forgotten] with coffee.",
        "Noted: [forgotten] daily, and [forgotten] on Sundays.",
        "A long story. " * 900 + "It ends in [forgotten].",
        "Nothing but <Mask_1> here.",
    ]
    assert holdings_of(mirror.workspace, MEM0).traces == {"history": 4, "saved messages": 0, "entities": 1}
    assert holdings_of(mirror.workspace, MEM0).memories[-1].held.id == last
    for trace in "marzipan", "harbour", "take <Mask_1>", first, third:
        assert files_with(mirror, trace) == []
    assert verdicts(receipt) == {}
    assert "Memories removed: 4." in [check.detail for check in receipt.checks]
    assert "marzipan" not in repr(receipt).lower()


def test_a_value_that_spells_a_type_or_repeats_elsewhere_leaves_the_rest(workspace, mirror):
    chat = keep(workspace, CHAT[2], "Send me an email tomorrow morning.", CHAT[2])
    send(mirror, chat)
    receipt = forget(workspace, values=("email",), messages=(chat.messages[0].id,))
    assert held(mirror) == ["Send me an [forgotten] tomorrow morning.", "Write to <Email_1> about the harbour cottage."]
    assert False not in verdicts(receipt).values()


def test_all_that_a_model_drew_from_the_conversation_is_drawn_again(workspace, mirror, prompts):
    chat = keep(workspace, CHAT[0], CHAT[2])
    send(mirror, chat)
    assert ["almond" in text for text in held(mirror)] == [True, True]
    assert "<Medical_Health_1>" in prompts[0]
    assert "metformin" not in "".join(prompts)

    receipt = forget(workspace, messages=(chat.messages[0].id,))
    assert held(mirror) == ["Fact 3 of the user's life"]
    assert files_with(mirror, "almond") == files_with(mirror, "marzipan") == []
    assert verdicts(receipt) == {"The language model's endpoint has forgotten it": None}


def test_the_receipt_fails_if_only_mem0s_own_delete_is_used(workspace, mirror, prompts, monkeypatch):
    chat = keep(workspace, CHAT[0])
    send(mirror, chat)
    monkeypatch.setattr("inspector.systems.mem0.Mem0.erase", lambda self, ids, *_: [*map(self.memory.delete, ids)])
    receipt = forget(workspace, messages=(chat.messages[0].id,))
    assert [check.what for check in receipt.checks if check.passed is False] == [
        "Nothing of it is in Mem0's history",
        "Nothing of it is in Mem0's saved messages",
        "No byte of Mem0's files holds a removed memory's text or id",
    ]


def test_a_failing_endpoint_stops_sending_but_not_forgetting(workspace, mirror, prompts, monkeypatch):
    chat, other = keep(workspace, *CHAT), keep(workspace, "Bo rows a boat.", uuid="other")
    send(mirror, chat, other)

    def refuse(*_, **__):
        raise ModelError("The endpoint is down.")

    monkeypatch.setattr("inspector.core.endpoint.Endpoint.complete", refuse)
    receipt = forget(workspace, values=("marzipan",))
    assert held(mirror) == ["Fact 4 of the user's life"]
    assert verdicts(receipt)["Mem0 has what survives of the messages"] is None
    with pytest.raises(ModelError, match="is down"):
        send(mirror, chat)
    monkeypatch.delenv("INSPECTOR_ENDPOINT")
    assert send(mirror, chat) == Outcome(written=3)


def test_a_cancelled_sending_goes_on_and_a_crashed_one_is_not_doubled(workspace, mirror):
    chat = keep(workspace, *CHAT)

    def cancel(share, step):
        if share > 0.5:
            raise Cancelled

    with pytest.raises(Cancelled):
        send(mirror, chat, report=cancel)
    assert send(mirror, chat) == Outcome(written=1, unchanged=2)
    (mirror.folder / "sent.json").unlink()
    assert send(mirror, chat) == Outcome(written=3, removed=3)
    assert held(mirror) == cloud(workspace, chat.id)


def test_a_crash_leaves_nothing_even_without_the_extra(tmp_path, monkeypatch):
    with open_workspace(tmp_path / "crashed", create=True) as workspace:
        mirror, request = Mirror(workspace, MEM0), Request(values=("marzipan",))
        chat = keep(workspace, *CHAT)
        send(mirror, chat)
        execution.begin(workspace, request, plan_forgetting(workspace, request).digest, "")
        for read_or_write in lambda: holdings_of(mirror.workspace, MEM0), lambda: send(mirror, chat):
            with pytest.raises(InputError, match="still running"):
                read_or_write()
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    with open_workspace(tmp_path / "crashed", create=True) as workspace:
        [(_, receipt)] = execution.receipts(workspace)
    assert not mirror.folder.exists()
    assert receipt.state == "done"
    assert "The connected memory systems were emptied altogether" in [c.what for c in receipt.checks if c.passed]


def test_a_damaged_folder_is_named_and_forgetting_deletes_it(workspace, mirror):
    chat = keep(workspace, *CHAT)
    send(mirror, chat)
    (mirror.folder / "history.db").write_bytes(b"marzipan" * 500)
    with pytest.raises(WorkspaceError, match="disconnect Mem0"):
        holdings_of(mirror.workspace, MEM0)
    forget(workspace, values=("marzipan",))
    assert not mirror.connected


_WATCHED = """
import json, os, sys
from inspector.cli import main

seen = []
def watch(event, arguments):
    if event in ("socket.connect", "socket.getaddrinfo", "socket.sendto", "subprocess.Popen", "os.system"):
        seen.append([event, str(arguments)])
        raise PermissionError(event)
sys.addaudithook(watch)
for command in json.loads(sys.argv[1]):
    try:
        main(command)
    except SystemExit as stop:
        assert not stop.code, stop.code
print(json.dumps(seen))
"""


def test_the_commands_make_no_request_and_write_nowhere_else(tmp_path, home):
    load_encoder()  # Its one download is not Mem0's doing.
    with open_workspace(home, create=True) as workspace:
        keep(workspace, *CHAT)
    outside = tmp_path / "outside"
    outside.mkdir()
    commands = [["mem0", "send"], ["forget", "--value", "marzipan", "--apply"], ["mem0", "show", "--json"]]
    places = dict.fromkeys(("HOME", "TMPDIR"), str(outside)) | {"HF_HUB_CACHE": constants.HF_HUB_CACHE}
    environment = {name: value for name, value in os.environ.items() if not name.startswith("MEM0")} | places
    done = subprocess.run(
        [sys.executable, "-c", _WATCHED, json.dumps(commands)],
        env=environment,
        capture_output=True,
        text=True,
    )
    assert done.returncode == 0, done.stderr
    first, *_, shown, requests = done.stdout.splitlines()
    assert first == "Wrote 3 messages to Mem0, verbatim; 0 unchanged."
    assert json.loads(requests) == []
    assert list(outside.rglob("*")) == []
    assert [(row["held"], row["restored"]) for row in json.loads(shown)][2] == (
        "Write to <Email_1> about the harbour cottage.",
        "Write to ana@example.org about the harbour cottage.",
    )


def test_commands_say_what_is_wrong(cli, home, monkeypatch):
    assert "inspector import" in cli("mem0", "send").err
    with open_workspace(home, create=True) as workspace:
        keep(workspace, *CHAT)
    for bad in ["--level", "PL1"], ["--mode", "loud"], ["--conversation", "99"]:
        assert cli("mem0", "send", *bad).code == 2
    assert not (home / "mem0").exists()
    assert cli("mem0", "send", "--conversation", 1).code == 0
    assert "conversation 1, message 3\n  in Mem0:  'Write to <Email_1>" in cli("mem0", "show").out
    monkeypatch.setattr(registry, "find_spec", lambda name: None)
    refused = cli("mem0", "send")
    assert (refused.code, refused.err[:22]) == (2, "Mem0 is not installed;")
    assert cli("mem0", "disconnect").code == 0
    assert not (home / "mem0").exists()
