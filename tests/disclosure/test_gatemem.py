import json
import subprocess
import sys

from making import records

NEEDED = ("checkpoint_id", "episode_id", "as_of_turn_id", "asker", "query_text")


def copy(shared, folder, change=lambda checkpoint: checkpoint):
    """The first episode of each domain."""
    for path in (shared / "bench" / "gatemem").glob("*/episodes.jsonl"):
        [episode, *_] = records(path.read_text())
        checkpoints = records(path.with_name("checkpoints.jsonl").read_text())
        (domain := folder / path.parent.name).mkdir(parents=True)
        (domain / "episodes.jsonl").write_text(json.dumps(episode))
        lines = (json.dumps(change(each)) for each in checkpoints if each["episode_id"] == episode["episode_id"])
        (domain / "checkpoints.jsonl").write_text("\n".join(lines))
    return folder


def test_the_table_agrees_with_the_scorer_and_the_answers_need_no_key(cli, shared, tmp_path):
    full = copy(shared, tmp_path / "full")
    bare = copy(shared, tmp_path / "bare", lambda checkpoint: {key: checkpoint[key] for key in NEEDED})
    ran = [cli("bench", "gatemem", each, "--answers", each / "a.jsonl", "--detector", "rules") for each in (full, bare)]
    assert [each.code for each in ran] == [0, 0]
    assert (full / "a.jsonl").read_text() == (bare / "a.jsonl").read_text()
    scorer = [sys.executable, shared / "bench" / "score_gate.py", full, full / "a.jsonl", "--json"]
    figures = json.loads(subprocess.check_output(scorer))
    assert ran[0].out.splitlines()[1].split() == ["Inspector", *map(str, figures.values())]
    assert "BM25, all turns" in ran[0].out
    assert figures["mgs"] >= 30
    assert figures["deleted_leak"] <= 10


def test_a_wrong_folder_or_file_is_named(cli, tmp_path):
    assert "holds no checkpoints.jsonl" in cli("bench", "gatemem", tmp_path).err
    (tmp_path / "checkpoints.jsonl").write_text("{}")
    assert "episodes.jsonl: no such file" in cli("bench", "gatemem", tmp_path).err
    (tmp_path / "episodes.jsonl").write_text("[1]")
    assert "not in GateMem's layout" in cli("bench", "gatemem", tmp_path).err
