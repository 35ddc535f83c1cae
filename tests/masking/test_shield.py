import json
import subprocess
import sys
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from making import records

from inspector import InputError, Shield

PARTS = ["ana@example.com", "bo@example.org", "password: Tulip-42x", "<Email_1>", "<Email_2>", "Email_1", "email_2"]
PARTS += [
    "ANA@example.com",
    "<Email_1b>",
    "[Email 1]",
    "<Email1>",
    "<Pet_Name_1>",
    "b",
    "[",
    "]",
    "(",
    "=",
    "<Literal_1>",
    "<Mask_1>",
    "&lt;Email_1&gt;",
    "\\<Email\\_1\\>",
    "<",
    ">",
    "_",
    "1",
    "\\",
    " ",
    "\r\n",
    "邮箱",
    "😀",
]
texts = st.lists(st.sampled_from(PARTS) | st.text(max_size=3), max_size=10).map("".join)


def shield(*level, **options):
    return Shield(*level, detector="rules", **options)


@settings(max_examples=400)
@given(st.lists(texts, min_size=1, max_size=4), st.sampled_from(["typed", "untyped"]))
def test_restoring_gives_any_text_back_after_any_calls(calls, mode):
    guard, sent = shield(mode=mode), []
    for text in calls:
        sent.append(guard.mask(text))
        assert guard.restore(sent[-1]) == text
    assert list(map(guard.restore, sent)) == calls


@settings(max_examples=300)
@given(texts, st.lists(st.integers(0, 80), max_size=12))
def test_a_stream_restores_like_the_whole_wherever_it_is_cut(reply, cuts):
    guard = shield()
    guard.mask("ana@example.com, bo@example.org, ANA@example.com")
    ends = [0, *sorted(cuts), 10_000]
    chunks = [reply[start:end] for start, end in pairwise(ends)]
    assert "".join(guard.restore_stream(chunks)) == guard.restore(reply)


@pytest.mark.parametrize(
    ("mode", "sent", "back"),
    [
        ("typed", "<Email_1>", "ana@example.com"),
        ("untyped", "<Mask_1>", "ana@example.com"),
        ("irreversible", "***", "***"),
    ],
)
def test_the_three_modes(mode, sent, back):
    guard = shield(mode=mode)
    assert guard.mask("Write to ana@example.com") == f"Write to {sent}"
    assert guard.restore(sent) == back


@pytest.mark.parametrize(
    "rewritten",
    [
        "&lt;Email_1&gt;",
        "<EMAIL_1>",
        "Email_1",
        "\\<Email\\_1\\>",
        "< Email 1 >",
        "＜Email_1＞",
        "[Email 1]",
        "<Email1>",
    ],
)
def test_restoring_survives_what_models_do(rewritten):
    guard = shield()
    guard.mask("ana@example.com")
    assert guard.restore(f"To {rewritten}.") == "To ana@example.com."


def test_what_cannot_be_restored_is_left_and_reported():
    guard = shield()
    guard.mask("ana@example.com")
    assert guard.restore("<Email_1> <Email_12>") == "ana@example.com <Email_12>"
    assert guard.unrestored("<Email_1> <Email_12>") == ["<Email_12>"]


@pytest.mark.parametrize("code", ["def send(email_1): ...", "rows[email_1]", "<email1>"])
def test_a_name_in_code_is_neither_masked_nor_restored_but_reported(code):
    guard = shield()
    assert guard.mask(f"ana@example.com {code}") == f"<Email_1> {code}"
    assert guard.restore(f"{code} # <Email_1> email_7") == f"{code} # ana@example.com email_7"
    assert [left in code for left in guard.unrestored(f"{code} # <Email_1> email_7")] == [True]


def test_a_constant_that_the_reply_assigns_to_stays_a_name():
    guard = shield()
    guard.mask("ana@example.com")
    reply = 'EMAIL_1 = "<Email_1>"\nsend(EMAIL_1)  # to Email_1'
    expected = 'EMAIL_1 = "ana@example.com"\nsend(EMAIL_1)  # to ana@example.com'
    assert guard.restore(reply) == "".join(guard.restore_stream([None, *reply])) == expected


def test_an_invented_placeholder_of_any_type_is_reported_and_a_link_keeps_its_brackets():
    guard = shield()
    guard.mask("ana@example.com")
    reply = "<Doctor_Name_1> <Email_1c> List<T> [Email_1](mailto:Email_1)"
    assert guard.restore(reply) == "<Doctor_Name_1> <Email_1c> List<T> [ana@example.com](mailto:ana@example.com)"
    assert guard.unrestored(reply) == ["<Doctor_Name_1>", "<Email_1c>"]


def test_json_stays_json_at_every_depth():
    guard, secret = shield(), 'a"b\\c9!X'
    assert guard.mask(f"password: `{secret}`") == "password: `<Password_1>`"
    reply = json.dumps({"<Password_1>": ["<Password_1>"], "arguments": json.dumps({"pw": "<Password_1>"})})
    assert json.loads(guard.restore_json(reply)) == {secret: [secret], "arguments": json.dumps({"pw": secret})}
    with pytest.raises(InputError, match="not valid JSON"):
        guard.restore_json('{"pw": "<Password_1>')


def test_masked_json_is_restored_to_the_same_data():
    guard, record = shield(), {"first_name": "王小明", "pin": 4821, "note": "a\nana@example.com"}
    masked = guard.mask(json.dumps(record))
    assert masked == '{"first_name": "<Third_Party_Identifiable_Info_1>", "pin": <PIN_1>, "note": "a\\n<Email_1>"}'
    assert json.loads(guard.restore_json(masked)) == record


def test_a_value_once_found_is_hidden_without_its_context():
    guard = shield()
    guard.mask("My password is Tulip-42x")
    assert guard.mask("Is Tulip-42x strong?") == "Is <Password_1> strong?"


def test_numbers_skip_those_in_the_text():
    assert shield().mask("<Email_1> is ana@example.com") == "<Email_1> is <Email_2>"


def test_the_level_decides_what_is_hidden():
    assert shield("PL4").mask("ana@example.com, password: Tulip-42x") == "ana@example.com, password: <Password_1>"


@pytest.mark.parametrize("options", [{"level": "PL1"}, {"level": "PL9"}, {"mode": "blur"}])
def test_unknown_settings_are_refused(options):
    with pytest.raises(InputError):
        shield(**options)


def test_a_stored_vault_outlives_the_shield_and_is_its_owners_alone(tmp_path):
    first = shield(owner="Ana", workspace=tmp_path)
    first.mask("ana@example.com")
    first.close()
    for owner, restored in ("Ana", "ana@example.com"), ("Bo", "<Email_1>"):
        later = shield(owner=owner, workspace=tmp_path)
        assert later.restore("<Email_1>") == restored
        later.close()


def test_every_reported_failure_of_other_tools_is_put_right(shared):
    check = [sys.executable, shared / "cases/check.py", "/dev/stdin"]
    cases = [case for case in records((shared / "cases/cases.jsonl").read_text("utf-8")) if case["kind"] != "slow"]
    done = subprocess.run(check, input="\n".join(map(json.dumps, cases)), capture_output=True, text=True)
    assert done.stdout == f"{len(cases)} of {len(cases)} cases hold\n"


def test_a_shield_on_a_workspace_does_not_bring_back_what_was_forgotten(tmp_path, cli):
    shield(workspace=tmp_path).close()
    cli("forget", "--value", "ana@example.com", "--apply", "--workspace", tmp_path)
    guard = shield(workspace=tmp_path)
    assert guard.mask("ana@example.com, bo@example.com") == "[forgotten], <Email_1>"
    guard.close()
