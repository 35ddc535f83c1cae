"""What Mem0 and LangMem make of a language model's replies, and that no system reports to anybody."""

import json
import os
import re
import subprocess
import sys

import pytest
from endpoints import completion, endpoint
from huggingface_hub import constants
from making import forgotten, keep

from inspector.retrieval.encoder import load_encoder
from inspector.service.workspaces import open_workspace
from inspector.systems.registry import SYSTEMS

pytestmark = pytest.mark.skipif(any(each.missing for each in SYSTEMS.built_in.values()), reason="an extra is absent")


@pytest.fixture
def replies(monkeypatch, home):
    """Two messages, and an endpoint that gives these replies in turn: texts, or functions of a prompt."""
    with open_workspace(home, create=True) as workspace:
        keep(workspace, "I take {Medical Health|metformin} with marzipan.", "Now I take it with plums.")
    queue = []

    def reply(prompt):
        next = queue.pop(0)
        return completion(next(prompt) if callable(next) else next)

    with endpoint(reply) as server:
        monkeypatch.setenv("INSPECTOR_ENDPOINT", server.url)
        yield queue
    assert queue == [] and "metformin" not in str([each.body for each in server.requests])


def shown(cli, system):
    return [(each["restored"], each["sources"]) for each in json.loads(cli("system", system, "show", "--json").out)]


def calls(*made):
    return json.dumps({"calls": [{"name": name, "arguments": arguments} for name, arguments in made]})


@pytest.mark.parametrize("bad", ["Sure, the user likes it!", '{"facts": []}', '{"memory": [{"text": 7}]}', "", "[]"])
def test_a_reply_that_mem0_would_swallow_is_reported_and_its_message_sent_again(cli, replies, bad):
    replies += [bad, '{"memory": ["Likes plums"]}']
    failed = cli("mem0", "send")
    assert (failed.code, failed.out[:16]) == (2, "Wrote 1 message ")
    assert "Not written: 1 message" in failed.err and "over 9,000 tokens" in failed.err
    replies += ['<think>Hm.</think>```json\n{"memory": [{"text": "Takes <Medical_Health_1>"}]}\n```']
    assert cli("mem0", "send").out.startswith("Wrote 1 message to Mem0, through the language model; 1 unchanged.")
    assert shown(cli, "mem0") == [("Takes metformin", [1]), ("Likes plums", [2])]


def test_messages_that_an_older_version_took_for_written_are_sent_once_more(cli, replies, home):
    replies += ['{"memory": []}'] * 2
    assert "The model drew nothing from them. Mem0's prompt" in cli("mem0", "send").err
    assert "Wrote 0 messages" in cli("mem0", "send").out
    ledger = home / "mem0/sent.json"
    ledger.write_text(re.sub(r',"owner":\d+', "", ledger.read_text()))
    replies += ['{"memory": ["Takes pills"]}', '{"memory": []}']
    assert ["Wrote 2 " in cli("mem0", "send").out for _ in range(2)] == [True, False]


def test_langmems_manager_adds_and_changes_memories_and_each_keeps_all_its_sources(cli, replies, home):
    def patch(prompt):
        assert "plums" in prompt
        change = {"op": "replace", "path": "/content", "value": "Takes <Medical_Health_1> with plums, once marzipan"}
        return calls(("PatchDoc", {"json_doc_id": first["id"], "patches": [change]}))

    replies += [calls(("Memory", {"content": "Takes <Medical_Health_1> with marzipan"})), "I cannot say."]
    assert "Not written: 1 message" in cli("system", "langmem", "send").err
    [first] = json.loads(cli("system", "langmem", "show", "--json").out)
    replies += [patch]
    assert cli("system", "langmem", "send").code == 0
    assert shown(cli, "langmem") == [("Takes metformin with plums, once marzipan", [1, 2])]

    replies += [calls(("Memory", {"content": "Likes plums"}))]
    with open_workspace(home) as workspace:
        forgotten(workspace, messages=(1,))
    assert shown(cli, "langmem") == [("Likes plums", [2])]
    assert b"marzipan" not in (home / "systems/langmem/store.sqlite").read_bytes()


_WATCHED = """
import json, sys
from inspector.cli import main

seen = set()
sys.addaudithook(lambda event, arguments: event == "socket.connect" and seen.add(arguments[1][1]))
for command in json.loads(sys.argv[1]):
    try:
        main(command)
    except SystemExit as stop:
        assert not stop.code, stop.code
import atexit
atexit._run_exitfuncs()
print(json.dumps(sorted(seen)))
"""


def test_no_system_traces_takes_a_proxy_or_writes_elsewhere(replies, memobase_server, tmp_path):
    load_encoder()  # Its one download is no system's doing.
    (outside := tmp_path / "outside").mkdir()
    replies += [calls(("Memory", {"content": "Likes marzipan"})), calls(), calls(), calls()]
    commands = [
        ["store", "connect", "memobase", "--set", f"url={memobase_server.url}", "--allow-changes"],
        *(["system", name, "send"] for name in ("langmem", "memsearch", "memobase")),
        ["forget", "--value", "marzipan"],
        ["forget", "--value", "marzipan", "--apply"],
    ]
    with endpoint(lambda _: completion("")) as listener:
        address = listener.url.removesuffix("/v1")
        variables = {name: value for name, value in os.environ.items() if not name.lower().endswith("_proxy")}
        variables |= dict.fromkeys(("LANGSMITH_ENDPOINT", "http_proxy", "https_proxy"), address)
        variables |= {
            "LANGSMITH_TRACING": "true",
            "LANGSMITH_API_KEY": "unused",
            "HF_HUB_CACHE": constants.HF_HUB_CACHE,
        }
        variables |= dict.fromkeys(("HOME", "TMPDIR"), str(outside))
        run = [sys.executable, "-c", _WATCHED, json.dumps(commands)]
        done = subprocess.run(run, env=variables, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    ours = [memobase_server.url, os.environ["INSPECTOR_ENDPOINT"].removesuffix("/v1")]
    assert json.loads(done.stdout.splitlines()[-1]) == sorted(int(url.rpartition(":")[2]) for url in ours)
    assert "In MemSearch: 1 item would go." in done.stdout and "FAILED" not in done.stdout
    assert "passed      No byte of MemSearch's files" in done.stdout
    assert list(outside.rglob("*")) == [] and "marzipan" not in done.stderr
