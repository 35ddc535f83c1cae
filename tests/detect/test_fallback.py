"""Without the base model, protection is never weaker in silence."""

import os
import subprocess
import sys

from inspector.core.resources import SAMPLES

SCRIPT = """
import sys, pytest
from inspector import Shield
from inspector.service.detectors import DetectorChoice
from inspector.cli import main
from inspector.core.errors import ModelError

choice = DetectorChoice()
assert choice.get().name == "rules" and "could not be downloaded" in choice.warning
with pytest.raises(ModelError, match="rules detector"):
    Shield()
assert Shield(detector="rules").mask("Write to ana@corp.io") == "Write to <Email_1>"
for command in ["detect"], ["import"], ["bench", "detect"]:
    with pytest.raises(SystemExit, match="2"):
        main([*command, sys.argv[1]])
"""


def test_the_app_takes_the_rules_while_the_shield_and_the_commands_refuse(tmp_path):
    offline = os.environ | {"HF_HUB_CACHE": str(tmp_path / "hub"), "HF_HUB_OFFLINE": "1"}
    command = [sys.executable, "-c", SCRIPT, min(SAMPLES.glob("*.jsonl"))]
    done = subprocess.run(command, env=offline, capture_output=True, text=True)
    assert (done.returncode, done.stdout) == (0, ""), done.stderr
    assert done.stderr.count("is not cached and could not be downloaded") == 3
