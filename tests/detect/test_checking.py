import json
import subprocess
import sys

import pytest
from making import cloud, keep, records

from inspector import InputError, Shield
from inspector.core.taxonomy import read_policy
from inspector.service.workspaces import open_workspace

POLICY = """
allow = ["help@corp.io"]
[types."Badge"]
level = "PL3"
pattern = 'B-\\d{4}\\b'
context = ["badge", "工牌"]
[types."Project Code"]
words = ["Blue Heron"]
"""


def row(text, hide=(), keep=()):
    return {"messages": [{"role": "user", "content": text}], "hide": list(hide), "keep": list(keep)}


def written(path, *rows):
    path.write_text("\n".join(map(json.dumps, rows)))
    return path


@pytest.fixture
def team(tmp_path):
    (tmp_path / "team").mkdir()
    (tmp_path / "team/policy.toml").write_text(POLICY)
    return tmp_path / "team"


@pytest.fixture
def cases(tmp_path):
    return written(
        tmp_path / "cases.jsonl",
        row("My badge is B-1234", [["B-1234", "PL3"]]),
        row("Ask help@corp.io", keep=["help@corp.io"]),
        row("password: Tulip-42x", [["Tulip-42x", "PL4"]], ["password"]),
    )


def test_a_policys_patterns_and_words_hold_in_a_shield(team):
    with_policy = Shield(detector="rules", workspace=team)
    assert (
        with_policy.mask("Seat B-7777 for blue heron, help@corp.io") == "Seat B-7777 for <Project_Code_1>, help@corp.io"
    )
    assert with_policy.mask("工牌是Ｂ-1234的, Badge:\\nB%2D4321") == "工牌是<Badge_1>的, Badge:\\n<Badge_2>"
    with_policy.close()


def test_a_changed_policy_reaches_the_stored_messages(tmp_path, cli):
    folder, chat = tmp_path / "w", written(tmp_path / "chat.jsonl", row("Badge B-1234, help@corp.io"))
    cli("import", chat, "--detector", "rules", "--workspace", folder)
    (folder / "policy.toml").write_text(POLICY)
    with open_workspace(folder) as workspace:
        assert cloud(workspace, 1) == ["Badge <Badge_1>, help@corp.io"]
        assert cloud(workspace, keep(workspace, "Blue Heron, badge B-4321").id) == ["<Project_Code_1>, badge <Badge_1>"]
    (folder / "policy.toml").unlink()
    cli("import", chat, "--detector", "rules", "--workspace", folder)
    with open_workspace(folder) as workspace:
        assert cloud(workspace, 1)[0].endswith("<Email_1>")


@pytest.mark.parametrize(
    ("line", "cause"),
    [
        ("patern = 'B-1'", "'patern' is not a setting"),
        ("pattern = '(?<=B)1'", "lookaround"),
        ("pattern = 'B*'", "matches nothing"),
        ('pattern = "\\bB1"', "double quotes"),
        ("[types.Pet]", "Pet has no level"),
        ("context = ['badge']", "goes with a pattern"),
        ("words = [7]", "put each in quotes"),
    ],
)
def test_a_mistake_in_a_type_is_named(tmp_path, line, cause):
    (tmp_path / "policy.toml").write_text(f"[types.Email]\n{line}")
    with pytest.raises(InputError, match=cause):
        read_policy(tmp_path / "policy.toml")


def test_a_pattern_that_would_backtrack_for_ever_ends(team):
    (team / "policy.toml").write_text("[types.Email]\npattern = '(?P<value>(a+)+)!$'")
    guard = Shield(detector="rules", workspace=team)
    assert (guard.mask("a" * 200 + "?"), guard.mask("aa!")) == ("a" * 200 + "?", "<Email_1>!")
    guard.close()


def test_check_lists_what_is_new_since_a_baseline_and_fails_under_a_floor(cli, cases, team, tmp_path):
    check = "check", cases, "--detector", "rules"
    good = cli(*check, "--workspace", team, "--save-baseline", tmp_path / "base.json", "--fail-under", "hidden=100")
    assert (good.code, good.out.splitlines()[0]) == (
        0,
        "hidden 100.0  secrets_at_pl4 100.0  kept 100.0  harmless_untouched 100.0",
    )
    assert [path.name for path in team.iterdir()] == ["policy.toml"]

    bad = cli(*check, "--baseline", tmp_path / "base.json", "--fail-under", "hidden=99.5", "--fail-under", "kept=50")
    assert (bad.code, bad.err) == (1, "hidden is 50.0, under 99.5.\n")
    assert bad.out.splitlines()[1:3] == [
        "new leak: conversation 1, message 1, characters 12 to 18",
        "new over-masking: conversation 2, message 1, characters 4 to 16",
    ]
    assert "B-1234" not in bad.out and '"B-1234"' in cli(*check, "--quote").out

    (tmp_path / "base.json").write_text(cli(*check, "--json").out)
    cases.write_text("\n".join(reversed(cases.read_text().splitlines())))
    assert (
        cli(*check, "--fail-on-new").code,
        cli(*check, "--fail-on-new", "--baseline", tmp_path / "base.json").code,
    ) == (1, 0)


def test_check_reads_labels_and_obeys_the_policys_level(cli, team, tmp_path):
    label = {"original_text": "ana@corp.io", "privacy_type": "Email", "privacy_level": "PL2"}
    turn = {"role": "user", "content": "ana@corp.io, cvv 123", "privacy_info": [label]}
    file = written(tmp_path / "gold.jsonl", {"dialogues": [turn]})
    (team / "policy.toml").write_text('level = "PL3"')
    result = json.loads(cli("check", file, "--detector", "rules", "--workspace", team, "--json").out)
    assert (result["hidden"], [fault["outcome"] for fault in result["faults"]]) == (0, ["leak", "over-masking"])


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        (["--fail-under", "hiden=9"], "no such figure"),
        (["--fail-under", "hidden=nan"], "no percentage"),
        (["--baseline", "missing.json"], "holds no baseline"),
        (["--workspace", "mistyped"], "no workspace"),
    ],
)
def test_a_mistaken_check_does_not_pass(cli, cases, options, cause):
    result = cli("check", cases, "--detector", "rules", *options)
    assert result.code == 2 and cause in result.err


@pytest.mark.parametrize(
    "bad", [row("Hello", [["Ana", "PL2"]]), row("Ana", ["Ana"]), {"messages": row("Ana")["messages"]}]
)
def test_a_mistake_in_the_file_is_placed(cli, tmp_path, bad):
    result = cli("check", written(tmp_path / "bad.jsonl", row("Hi"), bad), "--detector", "rules")
    assert result.code == 2 and " 2: " in result.err


def test_predictions_score_as_the_benchmarks_own_scorer_does(cli, shared, tmp_path, cases):
    gold, found = shared / "bench/everyday.jsonl", tmp_path / "found.jsonl"
    found.write_text(cli("detect", gold, "--detector", "rules").out)
    theirs = json.loads(
        subprocess.check_output([sys.executable, shared / "bench/score_everyday.py", gold, found, "--json"])
    )
    [ours] = records(cli("bench", "detect", gold, "--predictions", found, "--json").out)
    assert ours == {name: figure for name, figure in theirs.items() if " " not in name} | {"messages": 180}
    assert "message 1 is not" in cli("bench", "detect", cases, "--predictions", found).err
