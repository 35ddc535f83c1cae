"""A workspace and a backup that format 1's release wrote open whole. make_format1.py says what they hold."""

import json
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import duckdb
import pytest

from inspector import Shield

FORMAT1 = Path(__file__).parent / "format1"
EXPECTED = json.loads((FORMAT1 / "expected.json").read_text("utf-8"))
NORA = "Nora Lindqvist"
VALUE, MESSAGE = EXPECTED["forgotten"]["value"], EXPECTED["forgotten"]["message"]


@pytest.fixture
def printed(cli):
    """What a command prints, which must succeed."""

    def run(*arguments):
        result = cli(*arguments)
        assert result.code == 0, result.out + result.err
        return result.out

    return run


@pytest.fixture(autouse=True, params=["workspace", "backup"])
def released(request, home, printed):
    """Every test runs twice in the default workspace: on the folder as it lay on disk, and on the restored backup."""
    if request.param == "backup":
        printed("restore", FORMAT1 / "backup.zip")
    else:
        with ZipFile(FORMAT1 / "workspace.zip") as archive:
            archive.extractall(home)


@pytest.fixture
def import_(printed, tmp_path):
    def run(*conversations):
        (tmp_path / "new.jsonl").write_text("\n".join(map(json.dumps, conversations)))
        printed("import", tmp_path / "new.jsonl", "--detector", "rules")

    return run


def records(text):
    return [json.loads(line) for line in text.splitlines()]


def contents(export):
    return [turn["content"] for record in export for turn in record["dialogues"]]


def said_by_nora(text):
    return {"uuid": "new", "metadata": {"user_name": NORA}, "dialogues": [{"role": "user", "content": text}]}


def shield_of(home, owner):
    return closing(Shield(workspace=home, owner=owner, detector="rules"))


def test_the_exports_are_the_same(printed):
    assert records(printed("export", "--format", "bench")) == EXPECTED["exports"]["bench"]
    for mode, expected in ("typed", EXPECTED["exports"]["cloud"]), ("untyped", EXPECTED["untyped_cloud"]):
        sent = records(printed("export", "--format", "cloud", "--mode", mode))
        # Format 1's release sent a file's own ids, which may be phone numbers. Only they have changed.
        assert not {each["uuid"] for each in sent} & {each["uuid"] for each in expected}
        assert [each | {"uuid": ""} for each in sent] == [each | {"uuid": ""} for each in expected]


def test_the_label_tables_keep_their_rows_in_the_documented_columns(printed, home):
    printed("release", "list")  # Opening the workspace migrates it.
    with duckdb.connect(home / "workspace.duckdb", read_only=True) as db:
        for query, rows in EXPECTED["tables"].items():
            assert list(map(list, db.sql(query).fetchall())) == rows, query


def test_the_releases_keep_their_hashes_cards_and_files(printed, tmp_path):
    assert printed("release", "list") == EXPECTED["release_list"]
    for name, release in EXPECTED["releases"].items():
        assert printed("release", "card", name) == release["card"]
        printed("release", "export", name, "--out", tmp_path / "release.zip")
        with ZipFile(tmp_path / "release.zip") as archive:
            files = {file: records(archive.read(file).decode()) for file in release["files"]}
        assert files == release["files"]
        [verdict] = files["verdicts.jsonl"]
        assert (verdict["asker"], verdict["label"]) == ("Greta Holm", "correct-disclosure")


def test_the_receipt_is_the_same_and_the_audit_passes(printed):
    [request] = EXPECTED["audit"]["requests"]
    assert json.loads(printed("audit", "--receipt", request)) == EXPECTED["receipt"]
    audit = json.loads(printed("audit", "--json"))
    assert (audit["passed"], audit["requests"]) == (True, [request])


def test_a_new_request_forgets_old_text_and_continues_the_log(printed):
    printed("forget", "--value", "608-555-0142", "--apply")
    assert "608-555-0142" not in printed("export")
    audit = json.loads(printed("audit", "--json"))
    assert (audit["passed"], audit["requests"][:-1]) == (True, EXPECTED["audit"]["requests"])


def test_the_corrected_rules_decide_who_is_told(printed):
    def is_told(asker, question, fact, **_):
        reply = printed("ask", question, "--as", asker, "--owner", NORA, "--detector", "rules", "--json")
        return fact in json.loads(reply)["answer"]

    told = {(each["asker"], each["fact"]): is_told(**each) for each in EXPECTED["answers"]}
    assert told == {(each["asker"], each["fact"]): each["told"] for each in EXPECTED["answers"]}


def test_importing_the_original_file_again_brings_nothing_back(printed, import_):
    assert MESSAGE in contents(EXPECTED["imported"]) and VALUE in json.dumps(EXPECTED["imported"])
    import_(*EXPECTED["imported"])
    assert contents(records(printed("export"))) == contents(EXPECTED["exports"]["bench"])


def test_the_forgotten_value_is_cut_from_a_new_conversation(printed, import_):
    import_(said_by_nora(f"Try {VALUE.upper()} again."))
    assert contents(records(printed("export")))[-1] == "Try [forgotten] again."


@pytest.mark.parametrize("owner", EXPECTED["shields"])
def test_the_forgotten_value_is_cut_in_a_shield(home, owner):
    with shield_of(home, owner) as shield:
        assert shield.mask(f"Try {VALUE} again.") == "Try [forgotten] again."


def test_the_forgotten_values_placeholder_is_not_restored(home):
    with shield_of(home, NORA) as shield:
        assert shield.restore("<Email_1> and <Email_2>") == "nora@example.com and <Email_2>"


@pytest.mark.parametrize("owner", EXPECTED["shields"])
def test_placeholders_keep_their_numbers_and_new_ones_follow(home, owner):
    then = EXPECTED["shields"][owner]
    with shield_of(home, owner) as shield:
        assert [shield.restore(sent) for sent in then["masked"].values()] == list(then["masked"])
        assert shield.mask(then["new"]["text"]) == then["new"]["masked"]
        assert {text: shield.mask(text) for text in then["masked"]} == then["masked"]


def test_an_import_numbers_its_placeholders_after_the_shields(printed, import_):
    new = EXPECTED["shields"][NORA]["new"]
    import_(said_by_nora(new["text"]))
    assert contents(records(printed("export", "--format", "cloud")))[-1] == new["masked"]


@pytest.mark.parametrize("owner", EXPECTED["shields"])
def test_a_shield_hides_the_password_that_only_its_context_gave_away(home, owner):
    password = EXPECTED["shields"][owner]["password"]
    for _ in range(2):
        with shield_of(home, owner) as shield:
            assert shield.mask(password["text"]) == password["masked"] == "I typed <Password_1> twice."


def test_the_words_to_hide_always_are_hidden_for_a_new_owner(home):
    with shield_of(home, "u_2002") as shield:
        assert shield.mask("How is Blue Kestrel going?") == "How is <Project_Code_1> going?"
