"""Inspecting a store that we did not write, and forgetting there. Memobase's server is a stand-in."""

import fcntl
import json
from dataclasses import replace

import pytest
from making import keep, until

from inspector.core.errors import Cancelled, InputError
from inspector.core.progress import silent
from inspector.core.taxonomy import Level
from inspector.detect import load_detector
from inspector.forgetting import execution, store_matches, store_steps
from inspector.forgetting.audit import audit
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.system_preview import listings, ticks_in
from inspector.forgetting.targets import Request
from inspector.masking.mask import Mode
from inspector.service import inspection, pending, stores
from inspector.service.detectors import DetectorChoice
from inspector.service.report import report
from inspector.service.runtime import Runtime
from inspector.service.systems import disconnect_from, holdings_of, send_to
from inspector.service.workspaces import open_workspace
from inspector.systems.adapter import StoredMemory
from inspector.systems.registry import SYSTEMS
from inspector.systems.sqlite_files import rewrite

SECRET = "Ana hides marzipan behind the boiler."
MAIL = "Her mail is ana@example.org, or <Email_2> at work."
BOS = "Bo sells marzipan at the fair."
MARZIPAN = Request(values=("marzipan",))
one_system = pytest.mark.parametrize("theirs", ["langmem"], indirect=True)


def connect(workspace, theirs, *, changes=True, owner_id=0):
    theirs.put("ana", SECRET, MAIL)
    theirs.put("bo", BOS)
    chosen = {"users": [theirs.user("ana")], "owner_id": owner_id}
    stores.connect(workspace, theirs.system, theirs.settings, "prod", allow_changes=changes, **chosen)


def preview(workspace, request=MARZIPAN):
    """The store's listing, and a function that applies just that."""
    plan = plan_forgetting(workspace, request)
    [shown] = listings(workspace, plan)
    listed, spared = ticks_in([shown])
    approved = replace(request, listed=listed, spared=spared)
    return shown, lambda report=silent: execution.forget(workspace, approved, plan.digest, report=report)


def ticks(listing):
    return {(each.item.text, each.ticked, each.reason) for each in listing.items if not each.item.place}


def outcomes(checks):
    return {check.what.replace(" (prod)", ""): check.passed for check in checks}


def in_workspace(workspace, text):
    return [path for path in workspace.folder.rglob("*") if path.is_file() and text.encode() in path.read_bytes()]


def test_inspecting_finds_what_lies_in_clear_and_keeps_none_of_it(workspace, theirs):
    connect(workspace, theirs, changes=False)
    before = theirs.files()
    found = inspection.inspect(workspace, "prod", theirs.user("ana"), load_detector("rules"), silent)
    assert [(each.level, each.type, each.text) for each in found.in_clear(workspace.policy)] == [
        (Level.PL2, "Email", "ana@example.org")
    ]
    assert found.in_clear(workspace.policy.at("PL3")) == []
    assert [level for level, in_memories, _ in found.levels if in_memories] == [Level.PL2]
    text = {id: data["node"].text for id, data in found.graph.nodes(data=True)}
    assert (MAIL, "ana@example.org") in {(text[a], text[b]) for a, b in found.graph.edges}
    assert BOS not in text.values()

    plain, full = (
        report(workspace, workspace.policy, Mode.TYPED, values=values, detector=DetectorChoice("rules")).decode()
        for values in (False, True)
    )
    assert "Users covered: 1 of 2." in plain and "<svg" in plain
    assert ["ana@example.org" in page for page in (plain, full)] == [False, True]
    assert "Ana hides" not in plain and theirs.user("ana") + "<" not in plain
    assert theirs.files() == before
    for private in "ana@example.org", "boiler", "sk-not-to-be-kept", "stand-in-project-key":
        assert in_workspace(workspace, private) == []


def test_only_what_the_preview_listed_goes_and_a_newcomer_waits_for_approval(workspace, theirs):
    connect(workspace, theirs)
    shown, apply = preview(workspace)
    assert ticks(shown) == {(SECRET, True, "value")}
    theirs.put("ana", "Since the preview: more MARZIPAN.")
    receipt, title = apply(), SYSTEMS[theirs.system].title
    assert [theirs.has_bytes(text) for text in ("behind the boiler", MAIL, BOS, "more MARZIPAN")] == [0, 1, 1, 1]
    assert outcomes(receipt.checks)[f"{title} no longer holds what the preview listed"] is True
    assert (receipt.state, receipt.waiting) == ("done", ["prod"])

    before = theirs.files()
    [tried] = pending.try_again(workspace, silent)
    assert not tried.done and theirs.files() == before
    [tried] = pending.try_again(workspace, silent, *ticks_in([tried.listing]))
    assert tried.done and not theirs.has_bytes("MARZIPAN") and theirs.has_bytes(BOS)
    receipt = execution.receipt(workspace, receipt.request)
    assert outcomes(receipt.checks)[f"A new search of the chosen users in {title} finds nothing of it"] is True
    assert outcomes(receipt.checks)[f"No other memory in {title} says it in other words"] is None
    assert receipt.waiting == [] and False not in outcomes([*receipt.checks, *audit(workspace)]).values()


def test_a_store_that_goes_down_leaves_a_step_of_hashes_which_is_tried_again(tmp_path, theirs):
    with open_workspace(tmp_path / "ours", create=True) as workspace:
        chat = keep(workspace, "I hide marzipan behind the boiler.")
        connect(workspace, theirs)
        _, apply = preview(workspace)
        with theirs.down():
            receipt = apply()
            assert not pending.try_again(workspace, silent)[0].done
        assert (receipt.state, receipt.waiting) == ("done", ["prod"])
        assert "[forgotten]" in workspace.store.conversations.read(chat.id).messages[0].content
        assert outcomes(audit(workspace))["No request waits for a connected store"] is None
        assert in_workspace(workspace, "marzipan") == [] and theirs.has_bytes(SECRET)
        assert "ana" not in repr(store_steps.waiting(workspace))

    with open_workspace(tmp_path / "ours") as workspace:
        server = Runtime(workspace, DetectorChoice("rules"))
        until(lambda: not store_steps.waiting(workspace))
        server.jobs.stop()
        assert execution.receipt(workspace, 1).waiting == []
        assert all(check.passed for check in audit(workspace))
    assert [theirs.has_bytes(text) for text in ("behind the boiler", MAIL, BOS)] == [False, True, True]


def test_what_we_sent_to_a_store_follows_the_workspace_and_leaves_its_users_alone(workspace, theirs):
    chat = keep(workspace, "I take {Medical Health|metformin} with halva.", "The harbour cottage is for sale.")
    other = keep(workspace, "My kayak is blue and rather old.", uuid="other")
    theirs.put("bo", "Bo likes halva.")
    system = SYSTEMS[theirs.system]
    stores.connect(workspace, theirs.system, theirs.settings, "prod", allow_changes=True)
    send = lambda: send_to(workspace, system, [], workspace.policy, Mode.TYPED, None, silent, "prod")  # noqa: E731
    restored = lambda: "\n".join(each.restored for each in holdings_of(workspace, system, None, "prod").memories)  # noqa: E731
    assert (send().written, send().unchanged) == (3, 3)
    assert "I take metformin with halva." in restored() and not theirs.has_bytes("metformin")

    shown, apply = preview(workspace, Request(values=("halva",), messages=(chat.messages[1].id,)))
    assert {each.reason for each in shown.items} <= {"ours", "with"} and "Bo likes" not in repr(shown)
    assert apply().waiting == []
    assert "I take metformin with [forgotten]." in restored() and other.messages[0].content in restored()
    assert [theirs.has_bytes(text) for text in ("with halva", "harbour", "Bo likes halva")] == [False, False, True]
    assert send().unchanged == 2

    disconnect_from(workspace, system, "prod")
    assert [theirs.has_bytes(text) for text in ("kayak", "Bo likes halva")] == [False, True]


@one_system
def test_a_store_that_was_down_at_the_preview_loses_nothing_unseen(workspace, theirs):
    chat = keep(workspace, "My locker at the pool has the broken hinge.")
    connect(workspace, theirs)
    theirs.put("ana", "User said: my locker at the pool has the broken hinge")
    with theirs.down():
        shown, apply = preview(workspace, replace(MARZIPAN, messages=(chat.messages[0].id,)))
    assert "check that path" in shown.problem
    assert apply().waiting == ["prod"] and theirs.has_bytes(SECRET)
    [tried] = pending.try_again(workspace, silent)
    keys = {each.reason: each.key for each in tried.listing.items}
    assert keys.keys() == {"value", "said"}
    [tried] = pending.try_again(workspace, silent, [keys["said"]], [keys["value"]])
    assert tried.done and (theirs.has_bytes("hinge"), theirs.has_bytes(SECRET)) == (False, True)
    assert "Matches that were not ticked, and stay: 1." in [check.detail for check in tried.checks]


@one_system
def test_a_read_only_store_is_never_changed_and_allowing_changes_approves_nothing(workspace, theirs):
    connect(workspace, theirs, changes=False)
    before = theirs.files()
    shown, apply = preview(workspace)
    assert "read-only" in shown.notice and apply().waiting == ["prod"]
    assert not pending.try_again(workspace, silent)[0].done
    with pytest.raises(InputError, match="read-only"):
        send_to(
            workspace,
            SYSTEMS["langmem"],
            [keep(workspace, "Hi").id],
            workspace.policy,
            Mode.TYPED,
            None,
            silent,
            "prod",
        )
    stores.allow_changes(workspace, "prod", True)
    [tried] = pending.try_again(workspace, silent)
    assert theirs.files() == before
    assert pending.try_again(workspace, silent, *ticks_in([tried.listing]))[0].done
    assert not theirs.has_bytes(SECRET)


@one_system
@pytest.mark.parametrize("mishap", ["cancelled", "crashed", "damaged"])
def test_no_mishap_falls_back_on_deleting_the_store(tmp_path, theirs, mishap):
    def cancel(*_):
        raise Cancelled

    with open_workspace(tmp_path / "ours", create=True) as workspace:
        connect(workspace, theirs)
        before, plan = theirs.files(), plan_forgetting(workspace, MARZIPAN)
        request = replace(MARZIPAN, listed=ticks_in(listings(workspace, plan))[0])
        if mishap == "damaged":
            (workspace.folder / "stores/prod/store.json").write_text("{")
        execution.begin(workspace, request, plan.digest, "")
        if mishap != "crashed":
            execution.finish(workspace, cancel if mishap == "cancelled" else silent)
    with open_workspace(tmp_path / "ours") as workspace:
        assert execution.receipt(workspace, 1).waiting == ["prod"] and theirs.files() == before
        with pytest.raises(InputError, match="still waits"):
            stores.disconnect(workspace, "prod")
        stores.disconnect(workspace, "prod", abandon=True)
        receipt = execution.receipt(workspace, 1)
        assert [check.detail for check in receipt.checks if check.passed is False] == [
            "The store was disconnected while this step was pending."
        ]
        assert all(check.passed for check in audit(workspace)) and theirs.files() == before


@one_system
def test_a_tied_users_placeholder_stands_for_its_value(workspace, theirs):
    chat = keep(workspace, "I take {Medical Health|metformin} and {Medical Health|lithium}.")
    connect(workspace, theirs, owner_id=workspace.store.conversations.info(chat.id).owner_id)
    theirs.put("ana", "Takes <Medical_Health_1>.", "Takes <Medical_Health_2>.")
    shown, apply = preview(workspace, Request(values=("metformin",)))
    assert ticks(shown) == {("Takes <Medical_Health_1>.", True, "masked")}
    assert apply().waiting == [] and [theirs.has_bytes(f"Health_{n}") for n in (1, 2)] == [False, True]


@one_system
def test_messages_that_expire_leave_a_stores_users_alone(workspace, theirs):
    chat = keep(workspace, SECRET)
    connect(workspace, theirs)
    request = Request(messages=(chat.messages[0].id,), expired=True)
    receipt = execution.forget(workspace, request, plan_forgetting(workspace, request).digest)
    assert receipt.waiting == [] and "LangMem" not in repr(receipt) and theirs.has_bytes(SECRET)


@one_system
def test_doubtful_items_start_unticked(workspace, theirs):
    chat = keep(workspace, "I see {Real Name|Dr Okonjo} about it on Mondays.", "Thank you very much, that was helpful.")
    owner = workspace.store.conversations.info(chat.id).owner_id
    connect(workspace, theirs)
    theirs.put("ana", "Her doctor is Dr Okonjo.", "Thank you very much, that was helpful!", "She will call.")
    assert ticks(preview(workspace, Request(values=("Will",), conversations=(chat.id,)))[0]) == {
        ("Her doctor is Dr Okonjo.", False, "related"),
        ("Thank you very much, that was helpful!", False, "copy"),
        ("She will call.", False, "word"),
    }
    assert preview(workspace, Request(values=("email",)))[0].items == []
    shown, _ = preview(workspace, for_owner := replace(MARZIPAN, owner_id=owner))
    assert ticks(shown) == {(SECRET, False, "other")}
    assert ticks(preview(workspace, replace(for_owner, listed={shown.items[0].key}))[0]) == {(SECRET, True, "other")}
    stores.choose(workspace, "prod", "ana", owner)
    assert ticks(preview(workspace, for_owner)[0]) == {(SECRET, True, "value")}


@one_system
def test_the_receipt_owns_up_to_bytes_and_names_that_stay(workspace, theirs, monkeypatch):
    connect(workspace, theirs)
    with theirs.store() as store:
        store.put(("app", "ana", "notes", "marzipan"), "marzipan-day", {"content": "Every Friday"})
        store.put(("app", "ana", "notes", "marzipan"), "other", {"content": "Never on Sundays"})
    monkeypatch.setattr("inspector.systems.sqlite_files.rewrite", lambda path: None)
    shown, apply = preview(workspace)
    assert {each.item.text for each in shown.items} == {SECRET, "Every Friday"}
    theirs.put("ana", "A newcomer with marzipan.")
    assert apply().waiting == ["prod"]
    monkeypatch.setattr("inspector.systems.sqlite_files.rewrite", rewrite)
    pending.try_again(workspace, silent, *ticks_in([pending.try_again(workspace, silent)[0].listing]))
    found = outcomes(execution.receipt(workspace, 1).checks)
    assert "This request's step in LangMem" not in found
    assert found["No file of LangMem holds a removed item's text"] is False
    assert found["No user, file or namespace in LangMem is named after it"] is None


@pytest.mark.parametrize("theirs", ["memsearch"], indirect=True)
def test_memsearchs_files_are_read_while_its_index_is_locked_and_nothing_is_removed(workspace, theirs):
    connect(workspace, theirs)
    with (theirs.folder / "milvus.db/LOCK").open() as lock:
        fcntl.flock(lock, fcntl.LOCK_EX)
        shown, apply = preview(workspace)
        assert ticks(shown) == {(SECRET, True, "value")}
        assert apply().waiting == ["prod"] and SECRET in (theirs.folder / "memory/ana/2026-03-02.md").read_text()
    assert pending.try_again(workspace, silent)[0].done and not theirs.has_bytes("boiler")


@pytest.mark.parametrize("theirs", ["memobase"], indirect=True)
def test_memobase_loses_the_buffer_what_was_drawn_and_a_forgotten_owners_account(workspace, theirs):
    owner = workspace.store.conversations.info(keep(workspace, "Hello.").id).owner_id
    connect(workspace, theirs, owner_id=owner)
    theirs.put("ana", "Unread so far: marzipan.", flush=False)
    account = theirs.server.accounts[theirs.user("ana")]
    account.data = {"likes": "marzipan"}
    shown, apply = preview(workspace)
    assert sorted(each.item.place or each.item.at for each in shown.items) == [
        "account",
        "buffer",
        "events",
        "life/notes",
    ]
    assert outcomes(apply().checks)["Memobase keeps no other copy"] is None
    assert "marzipan" not in repr(account) and len(account.profiles) == len(account.events) == 1

    shown, apply = preview(workspace, Request(people=("Ana Ruiz",)))
    assert ticks(shown) == {(MAIL, True, "person")}
    assert apply().waiting == [] and list(theirs.server.accounts) == [theirs.user("bo")]


@pytest.mark.parametrize("theirs", ["mem0"], indirect=True)
def test_mem0s_traces_go_with_their_memory_and_those_of_no_user_only_if_ticked(workspace, theirs):
    connect(workspace, theirs)
    [changed], [deleted] = theirs.put("ana", "Once fond of marzipan."), theirs.put("bo", "Bo gave up marzipan.")
    with theirs.memory() as memory:
        memory.update(changed, "Fond of plums.")
        memory.delete(deleted)
        secret = next(
            each for each in memory.get_all(filters={"user_id": "ana"})["results"] if each["memory"] == SECRET
        )
        memory._upsert_entity("the boiler", "NOUN", secret["id"], {"user_id": "ana"})
        for user in "ana", "bo":
            memory.db.save_messages([{"role": "user", "content": f"{user} said marzipan"}], f"user_id={user}")
    shown, apply = preview(workspace)
    assert sorted((each.item.place, each.reason, each.ticked) for each in shown.items) == [
        ("", "value", True),
        ("entities", "with", True),
        *[("history", "nobody", False)] * 2,
        *[("history", "value", True)] * 2,
        ("history", "with", True),
        ("saved messages", "value", True),
    ]
    assert apply().waiting == []
    gone, kept = ["the boiler", "Once fond", "ana said"], ["Fond of plums", "Bo gave up", "bo said", BOS]
    assert [*filter(theirs.has_bytes, gone + kept)] == kept


@pytest.mark.parametrize("theirs", ["memsearch"], indirect=True)
def test_memsearchs_files_lose_only_the_listed_lines_so_indexing_brings_nothing_back(workspace, theirs):
    connect(workspace, theirs)
    notes = theirs.folder / "memory/ana/notes.md"
    notes.write_bytes(
        b"# Food\r\n- Plums \xff\r\n- Marzipan,\r\n  every day\r\n- Figs\r\n\r\n## Old\r\nmarzipan cake\r\n"
    )
    theirs.index()
    notes.write_bytes(notes.read_bytes().partition(b"\r\n## Old")[0])  # The index still has the cake.
    shown, apply = preview(workspace)
    assert [each.item.text for each in shown.items if each.item.place] == ["## Old\r\nmarzipan cake"]
    assert apply().waiting == []
    assert notes.read_bytes() == b"# Food\r\n- Plums \xff\r\n- Figs\r\n"
    assert [theirs.has_bytes(text) for text in ("cake", "every day", "boiler")] == [False] * 3
    assert sum(b"Figs" in content for content in theirs.files().values()) > 1
    assert [line for line in theirs.index().splitlines() if "marzipan" in line.lower()] == [BOS]


@one_system
def test_the_commands(cli, home, theirs, tmp_path):
    theirs.put("ana", SECRET, MAIL)
    theirs.put("bo", BOS)
    (config := tmp_path / "store.json").write_text(json.dumps(theirs.settings))
    assert cli("store", "connect", "langmem", "--config", config).out == (
        "Connected LangMem (my-langmem), read-only: 2 users, 0 chosen.\n"
    )
    assert "No user is chosen there" in cli("forget", "--value", "marzipan").out
    for bad in ["inspect", "my-langmem"], ["choose", "my-langmem", "cy"], ["users", "absent"], ["users", "../x"]:
        assert cli("store", *bad).code == 2
    assert cli("store", "choose", "my-langmem", "ana").code == cli("store", "allow", "my-langmem").code == 0
    assert cli("store", "users", "my-langmem").out == "[x] 'ana'\n[ ] 'bo'\n"
    assert "PL2    Email  1      'ana@example.org'" in cli("store", "inspect", "my-langmem", "--detector", "rules").out

    assert f"memory {SECRET!r} It holds what is forgotten." in cli("forget", "--value", "marzipan").out
    theirs.put("ana", "More marzipan, after the preview.")
    assert "This step is pending" in cli("forget", "--value", "marzipan", "--apply").out
    assert (theirs.has_bytes(SECRET), theirs.has_bytes("More marzipan")) == (False, True)
    assert json.loads(cli("audit", "--receipt", 1).out)["waiting"] == ["my-langmem"]
    assert json.loads(cli("store", "list", "--json").out)[0]["pending"] == 1
    unseen = cli("store", "retry", "--apply")
    assert unseen.code == 1 and "More marzipan" in unseen.out and theirs.has_bytes("More marzipan")
    assert cli("store", "retry", "--apply").code == 0 and not theirs.has_bytes("More marzipan")

    theirs.put("ana", "Plums in May.", "Plums in June.")
    [listing] = json.loads(cli("forget", "--value", "plums", "--json").out)["systems"]
    [june] = (each["key"] for each in listing["items"] if "June" in each["text"])
    theirs.put("ana", "Plums in July.")
    assert cli("forget", "--value", "plums", "--untick", june, "--apply").code == 0
    assert [theirs.has_bytes(f"Plums in {month}") for month in ("May", "June", "July")] == [False, True, True]

    assert cli("backup", "--out", tmp_path / "all.zip").code == 0
    assert cli("store", "disconnect", "my-langmem", "--abandon").code == 0 and theirs.has_bytes(BOS)
    assert cli("restore", tmp_path / "all.zip", "--workspace", tmp_path / "new").code == 0
    assert "my-langmem" in cli("store", "list", "--workspace", tmp_path / "new").out


@one_system
@pytest.mark.parametrize("as_owner", [True, False])
def test_forgetting_a_person_reaches_the_user_of_that_name_unchosen(workspace, theirs, as_owner):
    theirs.put("cust_7", SECRET)
    theirs.put("bo", BOS)
    stores.connect(workspace, theirs.system, theirs.settings, "prod", allow_changes=True)
    elsewhere, _ = preview(workspace, Request(people=("cust_7",), owner_id=workspace.owner_id("somebody")))
    shown, apply = preview(workspace, Request(people=("cust_7",), owner_id=as_owner * workspace.owner_id("cust_7")))
    assert (ticks(elsewhere), ticks(shown), shown.notice) == (set(), {(SECRET, True, "person")}, "")
    assert apply().waiting == []
    assert [each.name for each in stores.users_of(workspace, "prod")] == ["bo"]


@one_system
def test_a_value_that_stays_in_another_form_or_a_name_with_a_title_is_not_passed_over(workspace, theirs):
    theirs.put("ana", "Call 608-555-0142", "陈医生说下周复诊")
    theirs.put("bo", "Call +1 608 555 0142")
    stores.connect(workspace, theirs.system, theirs.settings, "prod", allow_changes=True, users=["ana"])
    assert ticks(preview(workspace, Request(people=("陈静",)))[0]) == {("陈医生说下周复诊", False, "shared")}
    _, apply = preview(workspace, Request(values=("608-555-0142",)))
    assert outcomes(apply().checks)["No file of LangMem holds a value's bytes"] is None


def test_history_that_is_tied_to_nobody_is_listed_when_a_user_goes():
    orphan = StoredMemory("1", "Old phone, HIV test negative", place="history")
    for whole, reasons in ({"ana"}, [("nobody", False)]), (set(), []):
        found = store_matches.listed([orphan], str, store_matches.Reach({"ana": 0}, whole, 0, str), lambda *_: (), {})
        assert [(each.reason, each.ticked) for each in found] == reasons
