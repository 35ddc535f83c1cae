"""What traffic leaves in the workspace, and how it goes again."""

import json
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import httpx
import pytest
from making import forgotten, until

from inspector.bench.client import server_process
from inspector.core.conversation import Span
from inspector.core.errors import InputError, WorkspaceError
from inspector.core.taxonomy import Level
from inspector.forgetting.audit import audit
from inspector.forgetting.execution import receipts
from inspector.service import editor
from inspector.service.forget import forget
from inspector.service.session import View
from inspector.service.traffic import live
from inspector.service.workspaces import open_workspace

SYSTEM = {"role": "system", "content": "You are the helpful assistant of Acme, and you answer in short sentences."}


def sent(cloud):
    return [each["content"] for each in cloud.last.body["messages"][1:]]


def in_files(workspace, text):
    return [path.name for path in workspace.folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_each_turn_joins_the_memory_once_even_after_a_restart(proxy, cloud, workspace):
    history = [SYSTEM]
    for said in "My mail is ana@example.com.", "yes", "yes":
        cloud.text = f"Reply {len(history)}"
        history += [said, proxy.say(*history, said)]
        proxy.recorded()
        workspace.invalidate()
    proxy.say(*history[:-1])
    [conversation] = proxy.recorded()
    said = [each.content for each in conversation.messages[1:]]
    assert said == ["My mail is ana@example.com.", "Reply 1", "yes", "Reply 3", "yes", "Reply 5"]
    assert workspace.store.links.links_of([conversation.messages[1].id])
    assert workspace.store.conversations.unanalysed("rules") == {}
    assert all(check.passed for check in audit(workspace))
    assert in_files(workspace, "sk-own") == []


def test_a_correction_holds_from_the_next_request_and_live_shows_what_went_before(proxy, cloud):
    cloud.text = "Hello <Email_1> and <Email_4>"
    said = "Zorblat is ana@example.com"
    reply = proxy.say(said, user="ana")
    [conversation] = proxy.recorded()
    session, id = replace(proxy.session, view=View(conversation.id)), conversation.messages[0].id
    editor.label(session, id, len(said), new=Span(0, 7, "Real Name", Level.PL2))
    editor.label(session, id, len(said), old=conversation.messages[0].labels[0])
    proxy.say(said, reply, "Call me zorblat", user="ana")
    assert sent(cloud) == ["<Real_Name_1> is ana@example.com", reply.content, "Call me <Real_Name_1b>"]
    proxy.recorded()
    second, first = live.newest(session).rows
    assert (first.owner, first.model, first.hidden, first.lost) == ("ana", "m", [1, 0, 0], ["<Email_4>"])
    assert first.added_ms > 0 and second.id > first.id
    assert [each.text() for each in live.as_sent(session, first.id).values()] == ["Zorblat is <Email_1>", cloud.text]
    assert live.bodies(session, first.id)[0] == cloud.requests[0].text
    with pytest.raises(InputError, match="blind"):
        live.newest(replace(session, view=View(blind=True)))


def test_undoing_a_label_clears_the_value_also_where_it_was_restored(proxy, cloud):
    proxy.say("I take humira")
    [conversation] = proxy.recorded()
    session, cloud.text = replace(proxy.session, view=View(conversation.id)), "Is <Medical_Health_1> new?"
    editor.label(session, conversation.messages[0].id, 13, new=Span(7, 13, "Medical Health", Level.PL3))
    history = ["I take humira", proxy.say("I take humira"), "No"]
    proxy.say(*history)
    assert sent(cloud)[1] == cloud.text
    proxy.recorded()
    editor.replay(session, "undo")
    proxy.say(*history)
    assert sent(cloud) == ["I take humira", "Is humira new?", "No"]


def test_a_short_value_in_a_call_is_hidden_in_its_result(proxy, cloud):
    cloud.calls = [("unlock", '{"pin": "<PIN_1>"}')]
    history = ["My PIN is 2026", proxy.say("My PIN is 2026")]
    proxy.say(*history, {"role": "tool", "tool_call_id": "call_0", "content": "Tried 2026 on 2026-12-25"})
    assert sent(cloud)[2] == "Tried <PIN_1> on 2026-12-25"


def test_only_the_vault_is_kept_if_the_policy_says_so(proxy, cloud, workspace, policy):
    policy("[proxy]\nrecord = false")
    proxy.say("Knitting is fun. My password is zq7-x9v2")
    assert proxy.recorded() == in_files(workspace, "Knitting") == []
    workspace.invalidate()
    proxy.say("Is zq7-x9v2 good?")
    assert sent(cloud) == ["Is <Password_1> good?"]
    plan = live.erasure_of(proxy.session, workspace.owner_id("me"))
    forget(proxy.session, plan.request, plan.digest)
    proxy.say("Knitting is fun. My password is zq7-x9v2", "Hello again")
    assert sent(cloud) == ["[forgotten]", "Hello again"]
    assert (plan.vault_values, workspace.store.erasure.vault_values()) == (1, [])
    assert all(check.passed for check in audit(workspace))


def test_an_owner_who_comes_back_loses_only_their_name(proxy, cloud, workspace):
    proxy.say("Hello", user="nina")
    proxy.recorded()
    forgotten(workspace, people=("nina",), owner_id=workspace.owner_id("nina"))
    proxy.say("Hi, this is Nina, when do you open on Sunday?", user="nina")
    assert sent(cloud) == ["Hi, this is [forgotten], when do you open on Sunday?"]
    assert proxy.recorded()[0].messages[0].content == sent(cloud)[0]
    assert all(check.passed for check in audit(workspace))


def test_forgetting_an_owner_takes_their_traffic_and_leaves_the_apps_prompt_working(proxy, cloud, workspace):
    proxy.say(SYSTEM, "My mail is ana@example.com.", "What should I cook tonight?", user="cust_1")
    proxy.recorded()
    forgotten(workspace, people=("cust_1",))
    assert live.newest(proxy.session).rows == in_files(workspace, "ana@") == in_files(workspace, "cust_1") == []
    proxy.say(SYSTEM, "My mail is bo@example.com.", user="cust_2")
    assert sent(cloud) == [SYSTEM["content"], "My mail is <Email_1>."]
    proxy.say(
        SYSTEM, "My mail is ana@example.com.", "What should I cook tonight?", "I am new@example.com", user="cust_1"
    )
    assert sent(cloud) == [SYSTEM["content"], "[forgotten]", "What should I cook tonight?", "I am <Email_2>"]
    assert (len(proxy.recorded()), in_files(workspace, "cust_1")) == (2, [])


def test_traffic_expires_with_a_receipt_when_nobody_has_sent_it_for_so_many_days(proxy, cloud, workspace, policy):
    old, going_on = "My mail is old@example.com, as you know.", "My mail is ana@example.com, as you know."
    proxy.say(old, going_on)
    proxy.recorded()
    workspace.store.db.run("UPDATE exchanges SET time = '2020-01-01T00:00:00'; UPDATE messages SET time = '2020-01-01'")
    proxy.say(going_on)
    proxy.recorded()
    policy("[proxy]\nkeep_days = 30")
    for _ in range(2):
        proxy.session.runtime.expire_traffic()
        until(lambda: proxy.session.jobs["expiry"].ended)
    [(author, receipt)] = receipts(workspace)
    assert (author, receipt.blocked, all(check.passed for check in receipt.checks)) == ("keep_days", 0, True)
    assert [each.content for each in proxy.recorded()[0].messages] == [going_on, "Noted."]
    assert (len(live.newest(proxy.session).rows), in_files(workspace, "old@")) == (1, [])
    proxy.say(old)
    assert sent(cloud) == ["My mail is <Email_3>, as you know."]


def test_a_turn_that_could_not_be_recorded_is_reported_and_recorded_when_it_comes_again(proxy, workspace, monkeypatch):
    def full(*_):
        raise WorkspaceError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(workspace.store.traffic, "save", full)
        proxy.say("Hello")
        assert proxy.recorded() == []
    assert proxy.http.get("/api/v1/health").json()["problem"] == "The disk is full."
    proxy.say("Hello")
    assert [each.content for each in proxy.recorded()[0].messages] == ["Hello", "Noted."]
    assert proxy.http.get("/api/v1/health").json()["ready"]


def test_many_owners_at_once_get_only_their_own_values_while_one_is_forgotten(proxy, cloud, workspace):
    def talk(n):
        return {proxy.say(f"Turn {turn}: I am p{n}@example.com", user=f"cust_{n}").content for turn in range(3)}

    cloud.text = "<Email_1>"
    proxy.say("I am gone@example.com", user="leaver")
    proxy.recorded()
    with ThreadPoolExecutor(12) as clients:
        replies = clients.map(talk, range(12))
        forgotten(workspace, people=("leaver",), owner_id=workspace.owner_id("leaver"))
        assert list(replies) == [{f"p{n}@example.com"} for n in range(12)]
    assert sorted(len(each.messages) for each in proxy.recorded()) == [4] * 12


def test_a_killed_server_has_saved_every_placeholder_that_it_sent_and_commands_go_through_it(
    tmp_path, cloud, cli, monkeypatch
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "chat.txt").write_text("User: Write to bo@example.com", "utf-8")
    folder = ["--workspace", tmp_path / "served"]

    def talk(n):
        body = {"messages": [{"role": "user", "content": f"Number {n} is p{n}@example.com"}], "user": "ana"}
        try:
            httpx.post(f"{address}v1/chat/completions", json=body, trust_env=False, verify=False)
        except httpx.HTTPError:
            return

    with server_process("--detector", "rules", "--upstream", f"{cloud.url}/v1", *folder) as (process, address):
        (tmp_path / "elsewhere").mkdir()
        monkeypatch.chdir(tmp_path / "elsewhere")
        talk(0)
        assert "p0@example.com" in cli("export", "--owner", "ana", *folder).out
        assert "Stored 1 new" in cli("import", "../chat.txt", "--detector", "rules", *folder).out
        assert json.loads(cli("forget", "--value", "bo@example.com", "--apply", "--json", *folder).out)["receipt"]
        for command in ["audit"], ["report", "--out", "report.html"], ["backup", "--out", "all.zip"]:
            assert cli(*command, *folder).code == 0
        assert sorted(path.name for path in (tmp_path / "elsewhere").iterdir()) == ["all.zip", "report.html"]
        refused = cli("export", "--owner", "nobody", *folder)
        assert (refused.code, refused.out, "No owner has that name" in refused.err) == (2, "", True)
        assert (tmp_path / "served/server.json").stat().st_mode & 0o777 == 0o600
        with ThreadPoolExecutor(4) as clients:
            clients.map(talk, range(1, 60))
            until(lambda: len(cloud.requests) > 20)
            process.kill()
        process.wait()
    with open_workspace(tmp_path / "served") as opened:
        values = {str(each.placeholder): each.value for each in opened.vault(opened.owner_id("ana")).entries()}
    for request in cloud.requests:
        _, n, _, placeholder = request.body["messages"][1]["content"].split()
        assert values[placeholder] == f"p{n}@example.com"
