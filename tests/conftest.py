import os
from pathlib import Path
from types import SimpleNamespace

import pytest
from hypothesis import settings

from inspector.cli import main
from inspector.forgetting import proof
from inspector.service.detectors import DetectorChoice
from inspector.service.runtime import Runtime
from inspector.service.session import Session
from inspector.service.workspaces import open_workspace

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    """Every test has its own default workspace."""
    monkeypatch.setenv("INSPECTOR_HOME", str(tmp_path / "home"))
    return tmp_path / "home"


@pytest.fixture(scope="session")
def shared():
    """The folder of public benchmarks and real exports that lies beside the repository.

    Where CI has that folder, data missing from it is a fault: a skip would let the run pass without these tests.
    """
    folder = Path(__file__).resolve().parents[2] / "shared"
    if not (folder / "bench").is_dir():
        if os.environ.get("CI") and folder.exists():
            pytest.fail("../shared has no bench folder; in CI, the tests that need it are not skipped", pytrace=False)
        pytest.skip("the benchmark files are not in ../shared; their licences keep them out of the repository")
    return folder


@pytest.fixture
def workspace(tmp_path):
    with open_workspace(tmp_path / "workspace", create=True) as opened:
        yield opened


@pytest.fixture
def no_erasure(monkeypatch):
    """Copying the database takes most of a request's time, and changes no row."""
    monkeypatch.setattr(proof, "erase", lambda *_: [])


@pytest.fixture
def session(workspace):
    """Ann, with every right, on a server that runs the rules."""
    runtime = Runtime(workspace, DetectorChoice("rules"))
    yield Session(runtime, "Ann")
    runtime.jobs.stop()


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process, and gives its exit code, output and errors."""

    def run(*arguments):
        with pytest.raises(SystemExit) as stop:
            main(list(map(str, arguments)))
        return SimpleNamespace(code=stop.value.code, **capsys.readouterr()._asdict())

    return run
