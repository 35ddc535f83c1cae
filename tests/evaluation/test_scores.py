import re
import subprocess
import sys

import pytest

from inspector.core.scores import figures
from inspector.detect import load_detector
from inspector.formats import read_file


@pytest.mark.parametrize("name", ["memprivacy_bench.jsonl", "personamem_v2.jsonl"])
def test_the_figures_agree_with_the_benchmarks_scorer(shared, tmp_path, cli, name):
    gold = tmp_path / name
    gold.write_bytes(b"".join((shared / "bench" / name).read_bytes().splitlines(keepends=True)[-2:]))
    (tmp_path / "found").write_text(cli("detect", gold, "--detector", "rules").out, encoding="utf-8")
    theirs = subprocess.check_output([sys.executable, shared / "bench/score.py", gold, tmp_path / "found"], text=True)
    ours = figures((each, load_detector("rules")(each)) for each in read_file(gold).conversations)
    assert ours == {figure: float(re.search(rf"\b{figure}\W+([\d.]+)", theirs)[1]) for figure in ours}
