import json
import subprocess
import sys

import pytest
from making import records

from inspector.core.resources import SAMPLES
from inspector.service.ingest import store_samples


@pytest.fixture
def chat(tmp_path):
    (tmp_path / "chat.txt").write_text("Ana Ruiz: Mail ana@example.com\nAssistant: I will mail ANA@example.com.")
    return tmp_path / "chat.txt"


def test_help_loads_no_heavy_library():
    code = "import sys, inspector.cli; print({'torch', 'gradio', 'duckdb', 'spacy'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_detect_prints_spans_and_stores_nothing(cli, chat, home):
    [record] = records(cli("detect", chat, "--detector", "rules").out)
    [item] = record["dialogues"][0]["privacy_info"]
    assert [item[key] for key in ("original_text", "privacy_type", "privacy_level", "start", "end")] == [
        "ana@example.com",
        "Email",
        "PL2",
        5,
        20,
    ]
    assert {"score", "source", "reason"} < item.keys()
    assert not home.exists()


def test_the_cloud_export_holds_no_value_name_or_label(cli, chat):
    assert cli("import", chat, "--detector", "rules").out == "Stored 2 new messages in 1 conversation.\n"
    out = cli("export", "--format", "cloud").out
    assert [turn["content"] for turn in records(out)[0]["dialogues"]] == ["Mail <Email_1>", "I will mail <Email_1b>."]
    assert not any(word in out for word in ("Ruiz", "example", "privacy_info"))


def test_the_bench_export_reads_back_the_same(cli, tmp_path):
    cli("import", *sorted(SAMPLES.glob("*.jsonl")), "--detector", "rules")
    cli("export", "--format", "bench", "--out", tmp_path / "out.jsonl")
    cli("import", tmp_path / "out.jsonl", "--detector", "rules", "--workspace", tmp_path / "other")
    again = records(cli("export", "--format", "bench", "--workspace", tmp_path / "other").out)
    assert (len(again), again) == (5, records((tmp_path / "out.jsonl").read_text(encoding="utf-8")))


def test_samples_reach_no_export(cli, workspace):
    store_samples(workspace)
    assert cli("export", "--workspace", workspace.folder).out == ""


def test_forget_previews_until_told_to_apply(cli, chat):
    cli("import", chat, "--detector", "rules")
    plan = json.loads(cli("forget", "--value", "ana@example.com", "--json").out)
    assert (plan["applied"], plan["counts"]["rebuilt"]) == (False, 2)
    assert "ana@example.com" in cli("export").out
    assert cli("forget", "--value", "ana@example.com", "--apply").code == 0
    assert "example" not in cli("export").out


@pytest.mark.parametrize(
    "arguments",
    [
        ["detect", "missing.json"],
        ["forget"],
        ["forget", "--message", "7"],
        ["export", "--format", "x"],
        ["export", "--level", "PL1"],
    ],
)
def test_bad_input_exits_with_2_and_one_sentence(cli, arguments):
    result = cli(*arguments)
    assert (result.code, result.out, result.err.count("\n")) == (2, "", 1)


def test_one_bad_file_stores_none_of_them(cli, chat, tmp_path):
    (tmp_path / "bad.json").write_text('{"messages": [')
    assert cli("import", chat, tmp_path / "bad.json", "--detector", "rules").code == 2
    assert cli("export").out == ""
