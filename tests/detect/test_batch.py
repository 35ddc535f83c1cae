import json
import os
import subprocess
import sys

import pytest

from inspector import Shield
from inspector.core.resources import SAMPLES
from inspector.detect.languages import is_unmeasured

ON_A_CLUSTER = """
import subprocess, sys
from inspector.service.cluster import connected
with connected() as ray:
    assert "dashboard" not in ray._private.worker._global_node.all_processes
    address = ray.get_runtime_context().gcs_address
    assert address.startswith("127.0.0.1:")
    sys.exit(subprocess.run([sys.executable, "-m", "inspector", *sys.argv[1:], address]).returncode)
"""


@pytest.fixture
def logs(tmp_path):
    (tmp_path / "logs/day").mkdir(parents=True)
    for name, sample in zip(["a.jsonl", "day/a.jsonl"], sorted(SAMPLES.glob("*.jsonl")), strict=False):
        (tmp_path / "logs" / name).write_bytes(sample.read_bytes())
    (tmp_path / "logs/.DS_Store").write_bytes(b"\xff")
    return tmp_path / "logs"


def contents(folder):
    return {path.relative_to(folder).as_posix(): path.read_text() for path in folder.rglob("*.jsonl")}


def test_a_folder_is_done_file_by_file_and_taken_up_again(cli, logs):
    detect = "detect", logs, "--out", logs / "found", "--detector", "rules"
    (logs / "broken.json").write_text('[{"role": ')
    first = cli(*detect)
    assert (first.code, first.out, "broken.json, line 1" in first.err) == (
        2,
        "Files written: 2. Done before: 0.\n",
        True,
    )
    assert contents(logs / "found") == {
        f"{name}.jsonl": cli("detect", logs / name, "--detector", "rules").out for name in ("a.jsonl", "day/a.jsonl")
    }
    (logs / "broken.json").write_text(json.dumps([{"role": "user", "content": "ana@corp.io"}]))
    assert cli(*detect).out == "Files written: 1. Done before: 2.\n"
    os.utime(logs / "a.jsonl", (1, 1))
    assert cli(*detect).out == "Files written: 1. Done before: 2.\n"
    assert "another detector or policy" in cli(*detect[:-2]).err


@pytest.mark.parametrize("start", [["-m", "inspector"], ["-c", ON_A_CLUSTER]], ids=["local", "address"])
def test_ray_gives_the_same_spans_as_one_process(cli, logs, tmp_path, start):
    pytest.importorskip("ray", reason="the extra [ray] is not installed")
    assert cli("detect", logs, "--out", tmp_path / "alone").code == 0
    command = [sys.executable, *start, "detect", logs, "--out", tmp_path / "spread", "--ray"]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600)
    assert (done.returncode, done.stdout) == (0, "Files written: 2. Done before: 0.\n"), done.stderr
    assert contents(tmp_path / "spread") == contents(tmp_path / "alone")


@pytest.mark.parametrize(
    ("text", "unmeasured"),
    [
        ("Ciao, ieri il medico mi ha detto che ho il diabete e devo cambiare dieta", True),
        ("Mijn huisarts zegt dat ik suikerziekte heb en meer moet bewegen", True),
        ("Dün doktor bana şeker hastası olduğumu ve diyet yapmam gerektiğini söyledi", True),
        ("Ciao, sono Giulia, abito in via Roma a Torino e la mia password è girasole88. Soffro di epilessia.", True),
        ("Έχω διαβήτη", True),
        ("kubectl get pods namespace prod grep nginx sort uniq", False),
        ("Mein Hausarzt sagt, dass ich mich mehr bewegen soll und weniger essen", False),
        ("ngl my sertraline is making me sleepy, is that normal or nah", False),
        ("kubectl rollout restart deploy nginx redis grafana --namespace=prod", False),
        ("昨日、医者に糖尿病だと言われました。", False),
    ],
)
def test_text_in_another_language_is_told(text, unmeasured):
    assert is_unmeasured(text) == unmeasured


def test_it_gets_a_notice_in_a_shield_and_on_the_command_line(cli, tmp_path):
    with pytest.warns(UserWarning, match="not measured"):
        Shield(detector="rules").mask("Έχω διαβήτη")
    (tmp_path / "chat.json").write_text(json.dumps([{"role": "user", "content": "Έχω διαβήτη"}]))
    for command in "detect", "import":
        assert "was not measured: 1." in cli(command, tmp_path / "chat.json", "--detector", "rules").err
