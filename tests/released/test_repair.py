"""A workspace in which format 1 left two forgotten owners' values in the vault, and made the two owners one."""

from pathlib import Path
from zipfile import ZipFile

import duckdb
import pytest
from making import records

from inspector import Shield
from inspector.store.database import FILE_NAME, Database

GONE = [b"ana@example.com", b"Tulip-42x", b"bob@example.com", b"dora@example.com"]


@pytest.fixture
def damaged(home):
    ZipFile(Path(__file__).parent / "format1/merged-owners.zip").extractall(home)
    return home


def left_in(folder):
    return [value for value in GONE if any(value in path.read_bytes() for path in folder.iterdir())]


def test_opening_erases_the_values_and_says_so_once(damaged, cli, caplog):
    assert left_in(damaged) == GONE
    for _ in range(2):
        audit = cli("audit")
        assert (audit.code, "Values erased: 4. Conversations given an owner of their own: 2." in audit.out) == (0, True)
    assert (caplog.text.count("Values erased: 4."), left_in(damaged)) == (1, [])


def test_no_owner_restores_anothers_value_and_conversations_keep_their_placeholders(damaged, cli):
    sent = [each["dialogues"][0]["content"] for each in records(cli("export", "--format", "cloud").out)]
    assert sent == ["Write to <Email_3>", "Write to <Email_4>"]
    reply = "<Email_1> <Email_2> <Email_3> <Email_4> <Password_1>"
    for owner in "u_1001", "u_1002", "[forgotten]":
        assert Shield(detector="rules", owner=owner, workspace=damaged).restore(reply) == reply
    assert Shield(detector="rules", owner="u_1003", workspace=damaged).restore("<Email_1>") == "cy@example.com"
    assert "late@" not in cli("ask", "Write to whom?", "--after", 1, "--detector", "rules").out


def test_a_repair_that_was_interrupted_is_finished_at_the_next_start(damaged, cli, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setattr(Database, "erase", lambda *_: 1 / 0)
        assert cli("audit").code != 0
    assert (cli("audit").code, left_in(damaged)) == (0, [])


def test_what_a_blind_review_uncovered_in_format_1_is_hidden_again(home, cli):
    ZipFile(Path(__file__).parent / "format1/workspace.zip").extractall(home)
    with duckdb.connect(home / FILE_NAME) as db:
        [(id, value)] = db.execute(
            """SELECT message_id, text FROM current_spans JOIN conversations c ON c.id = conversation_id
               WHERE NOT sample AND kind IN ('detector', 'imported') AND level > 'PL1'
               QUALIFY count(*) OVER (PARTITION BY text) = 1 ORDER BY ALL LIMIT 1"""
        ).fetchall()
        db.execute("INSERT INTO label_events VALUES (9999, ?, 'person', 'Cy', 'review', '2026', true, [], [])", [id])
        db.execute("DELETE FROM memory_links WHERE message_id = ?", [id])
    sent = [turn for each in records(cli("export", "--format", "cloud").out) for turn in each["dialogues"]]
    assert [value in turn["content"] for turn in sent if turn["id"] == id] == [False]
    assert cli("audit").code == 0
