"""Exports of one owner, and the answer to an access request."""

import json
from dataclasses import dataclass, field

import pytest
from making import keep

from inspector import Shield
from inspector.forgetting.execution import receipt
from inspector.forgetting.receipts import Receipt
from inspector.forgetting.targets import Request
from inspector.service import access
from inspector.service.export import EXPORT_FORMATS
from inspector.service.forget import forget_now
from inspector.service.workspaces import open_workspace

HIS = ("Bo Lind", "bo@example.org", "asthma", "Ana owes me")


@pytest.fixture
def two(home):
    with open_workspace(home, create=True) as workspace:
        keep(workspace, "I take {Medical Health|lithium} at Quokka.", "Mail {Email|ana@example.com} <script>x</script>")
        his = ["I have {Medical Health|asthma} at Quokka.", "Mail {Email|bo@example.org}, Wombat. Ana owes me."]
        keep(workspace, *his, owner="Bo Lind")
        yield workspace


def forget(workspace, *values):
    forget_now(workspace, Request(values=values), "Bo Lind", lambda *_: None)


def test_an_access_request_has_all_of_one_owner_and_nothing_of_another(two, cli, tmp_path):
    forget(two, "Wombat")
    forget(two, "Quokka")
    text = cli("export", "--owner", "ana ruiz", "--format", "access").out
    held = json.loads(text)
    [conversation] = held["conversations"]
    assert (held["owner"], [message["id"] for message in conversation["messages"]]) == ("Ana Ruiz", [1, 2])
    assert [(fact["messages"], fact["level"]) for fact in held["facts"] if "lithium" in fact["text"]] == [([1], "PL3")]
    assert {each["value"]: each["placeholders"][0] for each in held["vault"]}["ana@example.com"] == "<Email_1>"
    [shared] = held["receipts"]
    assert (shared["request"], shared["cut_messages"], shared["whole"], "nodes" in shared) == (2, [1], False, False)

    cli("export", "--owner", "Ana Ruiz", "--format", "access", "--out", tmp_path / "ana.HTML")
    page = (tmp_path / "ana.HTML").read_text("utf-8")
    assert [each for each in ("lithium", "&lt;Email_1&gt;", "Request 2", "&lt;script&gt;") if each not in page] == []
    assert [each for each in (*HIS, "Quokka") if each in text + page] == []
    assert "<script" not in page


def test_a_receipt_is_whole_only_if_it_touched_nobody_else(two, monkeypatch):
    @dataclass
    class Owned(Receipt):
        owner_ids: list = field(default_factory=list)

    forget(two, "Wombat")
    fields = vars(receipt(two, 1)) | {"cut_messages": []}
    made = [("", Owned(**fields | {"request": n, "owner_ids": ids})) for n, ids in enumerate([[1], [2], [1, 2], []])]
    monkeypatch.setattr(access, "receipts", lambda _: made)
    found = json.loads(access.access_file(two, 1, as_page=False))["receipts"]
    assert [(each["request"], each["whole"], "nodes" in each) for each in found] == [(0, True, True), (2, False, False)]
    assert b"Messages deleted: 0" in access.access_file(two, 1, as_page=True)


def test_an_owner_who_has_only_a_vault_is_answered(home, cli):
    shield = Shield(workspace=home, owner="Cy", detector="rules")
    shield.mask("Write to cy@example.com.")
    shield.close()
    held = json.loads(cli("export", "--owner", "Cy", "--format", "access").out)
    assert ([each["value"] for each in held["vault"]], held["conversations"]) == (["cy@example.com"], [])
    assert "--format access" in cli("export", "--owner", "Cy").err


@pytest.mark.parametrize("format", EXPORT_FORMATS)
def test_every_format_can_be_kept_to_one_owner(two, cli, tmp_path, format):
    cli("export", "--owner", "Bo Lind", "--format", format, "--out", tmp_path / "his")
    forget_now(two, Request(conversations=(1,)), "", lambda *_: None)
    cli("export", "--format", format, "--out", tmp_path / "all")
    assert (tmp_path / "his").read_bytes() == (tmp_path / "all").read_bytes() != b""


def test_an_unknown_or_missing_owner_is_refused(two, cli, tmp_path):
    for arguments, remedy in [
        (["--owner", "Ana"], "No owner has that name"),
        (["--owner", ""], "No owner has that name"),
        (["--owner", "Zed", "--format", "access"], "No owner has that name"),
        (["--format", "access"], "--owner"),
        (["--format", "acces"], "parquet, access"),
    ]:
        refused = cli("export", *arguments, "--out", tmp_path / "out")
        assert (refused.code, remedy in refused.err, (tmp_path / "out").exists()) == (2, True, False)
