"""A fault of the disk or of a name gets one sentence with its cause."""

import os
import subprocess
import sys
from pathlib import Path

import duckdb
import pytest
from making import records

from inspector.service.workspaces import open_workspace


@pytest.mark.parametrize("place", [20, 12_400])
def test_a_database_with_a_wrong_checksum_is_called_damaged(cli, home, place):
    open_workspace(home, create=True).close()
    data = bytearray((home / "workspace.duckdb").read_bytes())
    data[place : place + 64] = b"\7" * 64
    (home / "workspace.duckdb").write_bytes(data)
    result = cli("export")
    assert (result.code, "is damaged" in result.err, result.err.count("\n")) == (2, True, 1)
    assert (home / "workspace.duckdb").read_bytes() == data


def test_another_programs_database_is_named(cli, tmp_path):
    duckdb.connect(tmp_path / "workspace.duckdb").execute("CREATE TABLE messages (a INT)").close()
    assert "has other tables" in cli("export", "--workspace", tmp_path).err


@pytest.mark.skipif(sys.platform != "linux", reason="other systems allow no such names")
def test_names_that_are_not_utf8(cli, tmp_path):
    path = tmp_path / os.fsdecode(b"caf\xe9.txt")
    path.write_text("User: Hi")
    result = cli("import", path, "--detector", "rules")
    assert (result.code, "File names that are not UTF-8" in result.err) == (0, True)
    assert records(cli("export", "--format", "doccano").out)[0]["title"] == "caf\ufffd"
    result = cli("import", path, "--workspace", path.with_suffix(""))
    assert (result.code, "the folder's name is not UTF-8" in result.err) == (2, True)


@pytest.mark.skipif(not Path("/dev/full").exists(), reason="there is no device that is always full")
def test_a_full_output_disk(cli, tmp_path):
    (tmp_path / "chat").write_text("User: Hi")
    command = [sys.executable, "-m", "inspector", "import", tmp_path / "chat", "--detector", "rules"]
    with Path("/dev/full").open("w") as full:
        result = subprocess.run(command, stdout=full, stderr=subprocess.PIPE, text=True, check=False)
    [sentence] = [line for line in result.stderr.splitlines() if line and "message/s" not in line]
    assert (result.returncode, sentence.startswith("The disk is full")) == (2, True)
    assert cli("export", "--out", "/dev/full").err == f"/dev/full: {sentence}\n"
