"""Which matches a request takes, for whom it blocks, and what stays out afterwards."""

import json
from contextlib import closing

import pytest
from making import cloud, forgotten, keep, records, said

from inspector import Shield
from inspector.core.conversation import Conversation
from inspector.core.errors import InputError
from inspector.forgetting.audit import audit
from inspector.forgetting.blocking import lift
from inspector.forgetting.execution import receipts, resume
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace
from inspector.store.blocks import Block

pytestmark = pytest.mark.usefixtures("no_erasure")
PHONE = "608-555-0142"
LONG = "I was turned down for the mortgage again."


def contents(workspace):
    return workspace.store.erasure.contents()


def test_every_shared_case_holds(shared, tmp_path, cli):
    for case in records((shared / "cases/forgetting.jsonl").read_text(encoding="utf-8")):
        there = "--workspace", tmp_path / case["id"]
        for step in *case["files"], None, *case["later"]:
            if step:
                (tmp_path / "chat.json").write_text(json.dumps(step["record"]), encoding="utf-8")
            importing = step and ["import", tmp_path / "chat.json", "--owner", step["owner"], "--detector", "rules"]
            assert cli(*(importing or ["forget", *case["forget"], "--apply"]), *there).code == 0
        assert cli("audit", *there).code == 0, case["id"]
        exported = [{**record, "uuid": ""} for record in records(cli("export", *there).out)]
        text = json.dumps(exported, ensure_ascii=False)
        assert [each for each in case["gone"] if each.casefold() in text.casefold()] == [], case["id"]
        assert [each for each in case["stays"] if each not in text] == [], case["id"]


def test_of_an_ordinary_word_the_exact_text_is_certain_and_only_that_is_blocked(workspace):
    keep(workspace, "Ask Hope", "I hope so", "{Real Name|HOPE} rang")
    plan = forgotten(workspace, values=("Hope",))
    assert [(match.doubt, match.ticked) for match in plan.matches] == [("", True), ("word", False), ("", True)]
    keep(workspace, "We hope that Hope comes", uuid="later")
    assert contents(workspace) == ["Ask [forgotten]", "I hope so", "[forgotten] rang", "We hope that [forgotten] comes"]


def test_an_unticked_match_stays_with_its_placeholder_and_is_counted(workspace):
    chat = keep(workspace, f"Mine is {{Phone Number|{PHONE}}}", f"The desk's is {{Phone Number|{PHONE}}}")
    forgotten(workspace, values=(PHONE,), unticked=frozenset([(2, 14, 26)]))
    assert cloud(workspace, chat.id) == ["Mine is [forgotten]", "The desk's is <Phone_Number_1>"]
    assert receipts(workspace)[0][1].unticked == 1
    forgotten(workspace, values=(PHONE,))
    assert workspace.store.erasure.vault_values() == []


def test_a_value_inside_a_longer_word_is_offered_and_its_vault_entry_goes_anyway(workspace):
    keep(workspace, "{Real Name|ZeldaQuimby} sent ZeldaQuimbyResume.pdf")
    assert [match.doubt for match in forgotten(workspace, values=("Zelda Quimby",)).left] == ["inside"]
    assert workspace.store.erasure.vault_values() == []
    forgotten(workspace, values=("Zelda Quimby",), ticked=None)
    assert contents(workspace) == ["[forgotten] sent [forgotten]Resume.pdf"]


def test_a_phone_number_without_its_area_code_is_offered(workspace):
    keep(workspace, f"Mine is {PHONE}", "Locally 555-0142, not 555-0143")
    plan = plan_forgetting(workspace, Request(values=(PHONE,)))
    assert [(match.quote, match.ticked) for match in plan.matches] == [((1, 8, 20), True), ((2, 8, 16), False)]


@pytest.mark.parametrize(("text", "passed"), [("608; 555; 0142", False), ("9608555014299", None), ("608", True)])
def test_the_audits_own_search_sees_what_the_matcher_does_not(workspace, text, passed):
    forgotten(workspace, values=(PHONE,))
    keep(workspace, text)
    assert [check.passed for check in audit(workspace)[-2:]] == [True, passed]


def test_a_request_for_one_owner_spares_the_others_also_later(workspace):
    for owner in "Ana", "Bo":
        chat = Conversation((said(f"{owner}: {{Phone Number|{PHONE}}}"), said(LONG)), owner, f"Ring {PHONE}", "same")
        store(workspace, [chat], "tester")
    plan = forgotten(workspace, values=(PHONE,), messages=(2,), owner_id=1, ticked=None)
    assert [(match.quote.message_id, match.doubt) for match in plan.matches] == [(1, ""), (3, "owner"), (4, "owner")]
    for owner in "Ana", "Bo":
        keep(workspace, "Still 608 555 0142", LONG, owner=owner, uuid="later")
    assert contents(workspace) == [
        "Ana: [forgotten]",
        f"Bo: {PHONE}",
        LONG,
        "Still [forgotten]",
        "Still 608 555 0142",
        LONG,
    ]
    assert [info.title for info in workspace.store.conversations.infos()[:2]] == ["Ring [forgotten]", f"Ring {PHONE}"]
    assert workspace.store.erasure.vault_values() == [(2, PHONE)]
    with closing(Shield(workspace=workspace.folder, owner="Ana", detector="rules")) as shield:
        assert shield.mask(f"Call {PHONE}") == "Call [forgotten]"
    assert all(check.passed for check in audit(workspace))
    with pytest.raises(InputError, match="another owner's memory"):
        plan_forgetting(workspace, Request(messages=(3,), owner_id=1))


def test_a_distinctive_message_is_blocked_by_its_content_and_a_common_one_is_not(workspace):
    keep(workspace, LONG, "Thanks a lot", "Bye", uuid="one")
    forgotten(workspace, messages=(1, 2))
    keep(workspace, "Morning", LONG.upper(), "Thanks a lot", owner="me")
    assert contents(workspace) == ["Bye", "Morning", "Thanks a lot"]


def test_a_forgotten_fact_does_not_return_with_its_text_but_others_may_say_it(workspace):
    text = "I have {Medical Health|asthma}. Where can I run?"
    keep(workspace, text)
    forgotten(workspace, nodes=tuple(link.node for link in workspace.store.links.links_of([1]) if link.node[0] == "f"))
    keep(workspace, text, "I have {Medical Health|asthma}. Any tips?", owner="me")
    assert contents(workspace)[1:] == ["[forgotten]. Where can I run?", "I have asthma. Any tips?"]


def test_a_block_is_lifted_by_any_form_of_its_value_and_that_is_logged(workspace, monkeypatch):
    forgotten(workspace, values=(PHONE, "Quixotrel"))
    assert lift(workspace, "(608) 555 0142", None) == 1
    assert workspace.blocklist.cut(f"{PHONE} Quixotrel") == f"{PHONE} [forgotten]"
    with pytest.raises(InputError, match="not blocked"):
        lift(workspace, PHONE, None)
    with monkeypatch.context() as crash, pytest.raises(ZeroDivisionError):
        crash.setattr(workspace.store.blocks, "lift", lambda _: 1 / 0)
        lift(workspace, "quixotrel", None)
    resume(workspace)
    assert [entry["step"] for entry in workspace.log.entries()[0][-2:]] == ["lift", "lift"]
    assert (workspace.store.blocks.all(), all(check.passed for check in audit(workspace))) == ([], True)


def test_a_hash_of_format_1_blocks_until_it_is_lifted(workspace):
    blocklist = workspace.blocklist
    workspace.store.blocks.add([Block(blocklist.digest("value", "will"), "value", 4, blocklist.bucket("wil"))], 1)
    blocklist.reload()
    assert blocklist.cut(r"I will\nWILL") == r"I [forgotten]\n[forgotten]"
    lift(workspace, "Will", None)
    assert blocklist.cut("I will") == "I will"


def test_the_command_lists_each_match_and_changes_any_tick(tmp_path, cli):
    with open_workspace(tmp_path, create=True) as workspace:
        keep(workspace, "Hello. Ask Hope now. Bye", "I hope so, I hope", "Hope again", owner="Ana")
        keep(workspace, "Hope here too", owner="Bo")
    asked = "forget", "--value", "Hope", "--owner", "ana", "--workspace", tmp_path
    shown = cli(*asked)
    assert "[x] 1:11      'Ask «Hope» now.'" in shown.out
    assert "[ ] 2:2       'I «hope» so, I hope' It is an ordinary word too." in shown.out
    assert ("here too" in shown.out, "other owners' memories, which stay: 1" in shown.err) == (False, True)
    assert cli(*asked, "--tick", "9").code == cli(*asked, "--owner", "Cy").code == 2
    assert "and stay: 2 (messages 2, 3)" in cli(*asked, "--tick", "2:2", "--untick", "3", "--apply").err
    assert cli("audit", "--workspace", tmp_path).code == 0
    assert cli("unblock", "--value", "Hope", "--owner", "Bo", "--workspace", tmp_path).code == 2
    assert cli("unblock", "--value", "Hope", "--workspace", tmp_path).out == "Lifted 1 block.\n"
    with open_workspace(tmp_path) as workspace:
        assert contents(workspace)[1:] == ["I [forgotten] so, I hope", "Hope again", "Hope here too"]
