"""When a test that needs ../shared runs, skips or fails."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import pytest


@pytest.mark.parametrize(
    ("ci", "folder", "code", "outcome"),
    [
        (True, "shared/bench", 0, "1 passed"),
        (True, "shared", 1, "../shared has no bench folder"),
        (True, "elsewhere", 0, "1 skipped"),
        (False, "shared", 0, "1 skipped"),
    ],
)
def test_missing_data_fails_only_in_ci_with_a_shared_folder(tmp_path, pytestconfig, ci, folder, code, outcome):
    (tmp_path / folder).mkdir(parents=True)
    (tests := tmp_path / "repository/tests").mkdir(parents=True)
    shutil.copy(Path(__file__).with_name("conftest.py"), tests)
    (tests / "test_data.py").write_text("def test_data(shared):\n    assert shared.is_dir()\n")
    environment = {name: value for name, value in os.environ.items() if name != "CI" and not name.startswith("PYTEST_")}
    environment["PYTHONPATH"] = os.pathsep.join(map(str, pytestconfig.getini("pythonpath")))
    environment |= {"CI": "true"} if ci else {}
    ran = subprocess.run([sys.executable, "-m", "pytest"], cwd=tests, env=environment, capture_output=True, text=True)
    assert ran.returncode == code and outcome in ran.stdout, ran.stdout + ran.stderr
