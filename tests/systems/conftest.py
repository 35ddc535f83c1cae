import shutil
import sqlite3

import pytest
from systems import memobase_stand_in
from systems import theirs as stores

from inspector.systems.registry import SYSTEMS


@pytest.fixture(autouse=True)
def no_endpoint(monkeypatch):
    monkeypatch.delenv("INSPECTOR_ENDPOINT", raising=False)


@pytest.fixture
def leaky_sqlite(monkeypatch):
    """SQLite as it is built by default. Debian's zeroes deleted rows, which would hide a missing VACUUM."""
    connect = sqlite3.connect

    def plain(*arguments, **options):
        db = connect(*arguments, **options)
        db.execute("PRAGMA secure_delete = OFF")
        return db

    monkeypatch.setattr(sqlite3, "connect", plain)


@pytest.fixture(scope="session")
def postgres():
    server = stores.Postgres()
    server.control("start")
    yield server
    server.control("stop")
    shutil.rmtree(server.folder)


@pytest.fixture
def memobase_server(monkeypatch):
    monkeypatch.setenv("MEMOBASE_API_KEY", memobase_stand_in.KEY)
    with memobase_stand_in.serving() as server:
        yield server


@pytest.fixture(
    params=["mem0", "langmem", "memobase", "memsearch", pytest.param("postgres", marks=pytest.mark.services)]
)
def theirs(request, tmp_path, leaky_sqlite):
    """An empty store of each system. Memobase's is a stand-in."""
    name, folder = request.param, tmp_path / "theirs"
    if missing := SYSTEMS["langmem" if name == "postgres" else name].missing:
        pytest.skip(missing)
    if name == "postgres":
        return stores.LangMemInPostgres(folder, request.getfixturevalue("postgres"))
    if name == "memobase":
        return stores.Memobase(folder, request.getfixturevalue("memobase_server"))
    return {"mem0": stores.Mem0, "langmem": stores.LangMem, "memsearch": stores.MemSearch}[name](folder)
