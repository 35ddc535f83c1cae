import json
import subprocess
import sys

import httpx

from inspector.bench.client import Client, server_process


def test_the_wheel_detects_and_serves_outside_the_checkout(tmp_path, monkeypatch, pytestconfig):
    def python(*arguments):
        return subprocess.check_output([sys.executable, *arguments], text=True)

    python("-m", "build", "--wheel", "--no-isolation", "--outdir", tmp_path, pytestconfig.rootpath)
    python("-m", "pip", "install", "--no-deps", "--no-index", "--target", tmp_path / "site", *tmp_path.glob("*.whl"))
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONPATH", str(tmp_path / "site"))
    assert python("-c", "from inspector.core.resources import ASSETS; print(ASSETS)").startswith(str(tmp_path))

    (tmp_path / "chat.txt").write_text("Ana: I was diagnosed with rheumatoid arthritis last year.")
    [found] = json.loads(python(tmp_path / "site/bin/inspector", "detect", "chat.txt"))["dialogues"][0]["privacy_info"]
    assert (found["original_text"], found["source"]) == ("rheumatoid arthritis", "tagger")
    with server_process("--detector", "rules") as (_, address):
        assert len(Client(address).call("toolbar", "conversations")) == 5
        for path in "inspector/js/panel.js", "inspector/css/base.css", "inspector/plotly/plotly.min.js":
            assert httpx.get(address + path).status_code == 200
