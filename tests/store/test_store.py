import subprocess
import sys
from dataclasses import replace

import pytest
from making import keep, records, said

from inspector import WorkspaceError
from inspector.core.conversation import Conversation
from inspector.detect import load_detector
from inspector.service.analysis import analyse
from inspector.service.ingest import store
from inspector.service.workspaces import open_workspace
from inspector.store.migrations import MIGRATIONS


def test_everything_is_there_after_reopening(tmp_path):
    message = said(
        "😀 {Email|a@x.org}\r\n'); DROP TABLE messages; --\0", speaker="Ana", time="2026-03-02", audience=("Bo",)
    )
    with open_workspace(tmp_path / "w", create=True) as workspace:
        before = keep(workspace, message)
    with open_workspace(tmp_path / "w", create=True) as workspace:
        assert workspace.store.conversations.read(before.id) == before
    assert replace(before.messages[0], id=0, versions=()) == message
    assert (tmp_path / "w").stat().st_mode & 0o777 == 0o700


def test_importing_again_adds_only_what_is_new(workspace):
    first = Conversation((said("One"), said("One"), said("Two")))
    store(workspace, [first], "tester")
    again = store(workspace, [replace(first, messages=(*first.messages, said("Three")))], "tester")
    assert (again.added, again.known, len(workspace.store.conversations.infos())) == (1, 3, 1)


def test_an_import_that_fails_stores_nothing(workspace):
    def failing():
        yield Conversation((said("{Email|a@x.org}"),))
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        store(workspace, failing(), "tester")
    assert workspace.store.conversations.infos() == []
    assert workspace.vault(1).entries() == []


def test_the_detector_is_kept_apart_and_never_overrules_a_file(workspace):
    chat = keep(workspace, "Mail a@example.org", replace(said("Or b@example.org"), labels=None))
    analyse(workspace, load_detector("rules"), [message.id for message in chat.messages])
    imported, unlabelled = workspace.store.conversations.read(chat.id).messages
    assert (imported.labels, imported.version("detector").spans[0].type, unlabelled.labels[0].type) == (
        (),
        "Email",
        "Email",
    )
    assert workspace.store.conversations.unanalysed("rules") == {}
    assert workspace.store.conversations.unanalysed("default") == {chat.id: [1, 2]}


def test_a_newer_or_damaged_workspace_is_refused_and_left_alone(tmp_path):
    with open_workspace(tmp_path, create=True) as workspace:
        workspace.store.db.run("INSERT INTO migrations VALUES (99, '')")
    with pytest.raises(WorkspaceError, match="newer version"):
        open_workspace(tmp_path, create=True)
    (tmp_path / "workspace.duckdb").write_bytes(b"not a database" * 999)
    with pytest.raises(WorkspaceError, match="damaged"):
        open_workspace(tmp_path, create=True)
    assert (tmp_path / "workspace.duckdb").read_bytes() == b"not a database" * 999


def test_a_command_beside_the_server_says_what_to_do(workspace):
    command = [sys.executable, "-m", "inspector", "export", "--workspace", workspace.folder]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "stop the server" in result.stderr) == (2, True)


def test_migrations_are_numbered_without_a_gap():
    numbers = [int(migrate.__module__.rpartition(".m")[2][:3]) for migrate in MIGRATIONS]
    assert numbers == list(range(1, len(numbers) + 1))


def test_a_full_disk_gets_a_sentence_and_loses_nothing(tmp_path, cli):
    (tmp_path / "small").write_text("User: kept")
    (tmp_path / "large").write_text("".join(f"User: {number} {'words ' * 200}\n" for number in range(2000)))
    cli("import", tmp_path / "small", "--detector", "rules")
    limited = "import resource as r; r.setrlimit(r.RLIMIT_FSIZE, (2**21, 2**21)); import inspector.__main__"
    command = [sys.executable, "-c", limited, "import", tmp_path / "large", "--detector", "rules"]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    assert (result.returncode, "free some disk space" in result.stderr) == (2, True), result.stderr
    assert [turn["content"] for each in records(cli("export").out) for turn in each["dialogues"]] == ["kept"]
