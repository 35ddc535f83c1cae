import json
import subprocess
import sys

import pytest
from making import keep

from inspector.forgetting import execution
from inspector.forgetting.audit import audit
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.workspaces import open_workspace

SECRET = "Quixotrel"

# Forks once for each durable write of a request, and kills that child just before the write.
KILLER = """
import itertools, os, shutil, signal, sys
from pathlib import Path
from inspector.forgetting import execution
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.store import database
from inspector.service.workspaces import open_workspace

def fatal(function, is_step=lambda *arguments: True):
    def counted(*arguments):
        if is_step(*arguments) and next(steps) == moment:
            os.kill(os.getpid(), signal.SIGKILL)
        return function(*arguments)
    return counted

for moment in itertools.count():
    folder = Path(shutil.copytree(sys.argv[1], f"{sys.argv[1]}-{moment}"))
    if not os.fork():
        workspace, steps = open_workspace(folder, create=True), itertools.count()
        writes = "COMMIT", "CHECKPOINT", "COPY", "DETACH", "UPDATE requests"
        database.Database.run = fatal(database.Database.run, lambda db, sql, *_: sql.startswith(writes))
        database.Database._connect = fatal(database.Database._connect)
        Path.replace, os.fsync = fatal(Path.replace), fatal(os.fsync)
        request = Request(values=(sys.argv[2],), messages=(2,))
        execution.forget(workspace, request, plan_forgetting(workspace, request).digest)
        os._exit(0)
    if (status := os.wait()[1]) != signal.SIGKILL:
        sys.exit(status)
"""


@pytest.fixture
def folder(tmp_path):
    with open_workspace(tmp_path / "w", create=True) as workspace:
        keep(workspace, f"I take {{Medical Health|{SECRET}}}.", "Delete me", "I have {Medical Health|gout}.")
    return tmp_path / "w"


def test_a_kill_at_any_step_leaves_the_request_untouched_or_completed(folder):
    subprocess.run([sys.executable, "-c", KILLER, folder, SECRET], check=True)
    outcomes = []
    for copy in sorted(folder.parent.glob("w-*"), key=lambda path: int(path.name[2:])):
        with open_workspace(copy, create=True) as workspace:
            assert all(check.passed for check in audit(workspace)), copy.name
            contents, receipts = workspace.store.erasure.contents(), execution.receipts(workspace)
        outcomes.append(len(receipts))
        if receipts:
            assert (contents, receipts[0][1].state) == (["I take [forgotten].", "I have gout."], "done")
            assert not any(SECRET.encode() in path.read_bytes() for path in copy.iterdir())
        else:
            assert contents == [f"I take {SECRET}.", "Delete me", "I have gout."]
    assert outcomes == sorted(outcomes)
    assert min(outcomes.count(0), outcomes.count(1)) > 3


def test_half_a_line_left_by_a_crash_is_mended(folder, cli):
    cli("forget", "--value", SECRET, "--apply", "--workspace", folder)
    with (folder / "audit.jsonl").open("a") as file:
        file.write('{"number": 5, "ti')
    assert cli("audit", "--workspace", folder).code == 0


@pytest.mark.parametrize(
    "tamper",
    [
        lambda lines: [lines[0].replace('"values": 1', '"values": 2'), *lines[1:]],
        lambda lines: lines[1:],
        lambda lines: lines[:-1],
        lambda lines: [],
        lambda lines: [lines[1], lines[0], *lines[2:]],
        lambda lines: [*lines, lines[-1]],
    ],
    ids=["edited", "first removed", "last removed", "emptied", "reordered", "repeated"],
)
def test_the_audit_fails_on_a_tampered_log(folder, cli, tamper):
    receipt = json.loads(cli("forget", "--value", SECRET, "--apply", "--json", "--workspace", folder).out)["receipt"]
    lines = (folder / "audit.jsonl").read_text().splitlines(keepends=True)
    assert json.loads(lines[-1])["hash"] == receipt["chain_head"]
    assert SECRET.lower() not in f"{lines}{receipt}".lower()
    assert cli("audit", "--workspace", folder).code == 0
    (folder / "audit.jsonl").write_text("".join(tamper(lines)))
    assert cli("audit", "--workspace", folder).code == 1


@pytest.mark.parametrize(
    ("sql", "failing"),
    [
        ("DELETE FROM blocklist", "The blocklist"),
        ("DELETE FROM requests", "Every request"),
        ("DELETE FROM memory_links WHERE message_id = 3", "Every node"),
        (f"UPDATE conversations SET title = '{SECRET}'", "No blocked value"),
    ],
)
def test_the_audit_fails_on_a_tampered_store(folder, cli, sql, failing):
    cli("forget", "--value", SECRET, "--apply", "--workspace", folder)
    with open_workspace(folder, create=True) as workspace:
        workspace.store.db.run(sql)
        assert [check.what.startswith(failing) for check in audit(workspace) if not check.passed] == [True]


def test_a_request_that_cannot_be_pruned_is_taken_back(folder, monkeypatch):
    monkeypatch.setattr(execution, "prune", lambda *_: 1 / 0)
    with open_workspace(folder, create=True) as workspace:
        plan = plan_forgetting(workspace, Request(values=(SECRET,)))
        with pytest.raises(ZeroDivisionError):
            execution.forget(workspace, plan.request, plan.digest)
        assert (workspace.blocklist.find(SECRET), execution.receipts(workspace)) == ([], [])
        assert all(check.passed for check in audit(workspace))
