"""Stores as somebody's assistant leaves them: written and read through each system's own library.

Each has its `system`, the `settings` that connect it, `put(user, *texts)`, and `down()`.
"""

import asyncio
import os
import shutil
import subprocess
import tempfile
from contextlib import contextmanager
from pathlib import Path
from uuid import NAMESPACE_DNS, uuid4, uuid5

import pyarrow.parquet

from inspector.bench.client import free_port
from inspector.systems.registry import MEM0


class Theirs:
    def __init__(self, folder):
        self.folder = folder
        folder.mkdir()

    def user(self, name):
        return name

    def files(self):
        """The content of each. Milvus compresses its rows, so those are unpacked."""
        paths = [path for path in self.folder.rglob("*") if path.is_file()]
        packed = {path for path in paths if path.suffix == ".parquet"}
        rows = {path: str(pyarrow.parquet.ParquetFile(path).read().to_pydict()).encode() for path in packed}
        return {path: path.read_bytes() for path in paths} | rows

    def has_bytes(self, text):
        return any(text.encode() in content for content in self.files().values())

    @contextmanager
    def down(self):
        """As when its disk is not mounted."""
        away = self.folder.rename(self.folder.with_name("away"))
        yield
        away.rename(self.folder)


class Mem0(Theirs):
    system = "mem0"

    @property
    def settings(self):
        vectors = {"path": str(self.folder / "qdrant"), "embedding_model_dims": 384}
        return {
            "vector_store": {"provider": "qdrant", "config": vectors},
            "history_db_path": str(self.folder / "history.db"),
            "embedder": {"provider": "inspector"},
            "llm": {"provider": "openai", "config": {"api_key": "sk-not-to-be-kept"}},
        }

    @contextmanager
    def memory(self):
        with MEM0.connect(self.folder) as connection:
            yield connection.memory

    def put(self, user, *texts):
        with self.memory() as memory:
            return [memory.add(text, user_id=user, infer=False)["results"][0]["id"] for text in texts]


class LangMem(Theirs):
    system = "langmem"

    @property
    def settings(self):
        return {"path": str(self.folder / "agent.sqlite"), "namespace": ["app", "{user_id}", "notes"]}

    def store(self):
        from langgraph.store.sqlite import SqliteStore

        return SqliteStore.from_conn_string(self.settings["path"])

    def put(self, user, *texts):
        from langgraph.store.base import PutOp

        values = ({"kind": "Memory", "content": {"content": text}} for text in texts)
        with self.store() as store:
            store.setup()
            store.batch([PutOp(("app", user, "notes"), str(uuid4()), value) for value in values])


class LangMemInPostgres(LangMem):
    def __init__(self, folder, server):
        import psycopg

        super().__init__(folder)
        self.server, name = server, f"test_{uuid4().hex}"
        with psycopg.connect(f"{server.url}/postgres", autocommit=True) as db:
            db.execute(f"CREATE DATABASE {name}")
        self.url = f"{server.url}/{name}"

    @property
    def settings(self):
        return {"url": self.url, "namespace": ["app", "{user_id}", "notes"]}

    def store(self):
        from langgraph.store.postgres import PostgresStore

        return PostgresStore.from_conn_string(self.url)

    def files(self):
        with self.store() as store:
            return {"rows": str(store.conn.execute("SELECT * FROM store ORDER BY key").fetchall()).encode()}

    @contextmanager
    def down(self):
        self.server.control("stop")
        try:
            yield
        finally:
            self.server.control("start")


class MemSearch(Theirs):
    system = "memsearch"

    @property
    def settings(self):
        index = {"milvus": {"uri": str(self.folder / "milvus.db")}, "embedding": {"provider": "inspector"}}
        return {"paths": [str(self.folder / "memory")], "user_folders": True, **index}

    def put(self, user, *texts):
        (self.folder / "memory" / user).mkdir(parents=True, exist_ok=True)
        with (self.folder / "memory" / user / "2026-03-02.md").open("a") as file:
            file.writelines(f"{text}\n\n" for text in texts)
        self.index()

    def index(self):
        """As `memsearch index` does. Gives the text of every chunk."""
        from memsearch import MemSearch, embeddings

        embeddings._PROVIDERS["inspector"] = "inspector.systems.memsearch_index", "Embedder"
        paths, uri = self.settings["paths"], self.settings["milvus"]["uri"]
        with MemSearch(paths, embedding_provider="inspector", milvus_uri=uri) as engine:
            assert not asyncio.run(engine.index_with_report()).failed_files
            return "\n".join(chunk["content"] for chunk in engine.store.query())


class Memobase(Theirs):
    system = "memobase"

    def __init__(self, folder, server):
        super().__init__(folder)
        self.server, self.settings = server, {"url": server.url, "api_key": "env:MEMOBASE_API_KEY"}

    def user(self, name):
        return str(uuid5(NAMESPACE_DNS, name))

    def put(self, user, *texts, flush=True):
        from memobase import ChatBlob, MemoBaseClient

        client = MemoBaseClient(project_url=self.server.url)
        with client.client:
            account = client.get_or_create_user(self.user(user))
            for text in texts:
                account.insert(ChatBlob(messages=[{"role": "user", "content": text}]))
                if flush:
                    account.flush(sync=True)

    def files(self):
        return {"accounts": repr(self.server.accounts).encode()}

    @contextmanager
    def down(self):
        self.server.down = True
        yield
        self.server.down = False


class Postgres:
    """A server of the tests' own. It refuses to run as root, so then it runs as nobody."""

    def __init__(self):
        found = shutil.which("initdb") or max(Path("/usr/lib/postgresql").glob("*/bin/initdb"), default=None)
        assert found, "PostgreSQL is absent; run `make test-services`"
        self._programs, self._port = Path(found).resolve().parent, free_port()
        self._user = "nobody" if os.geteuid() == 0 else None
        self.folder, self.url = tempfile.mkdtemp(), f"postgresql://tester@127.0.0.1:{self._port}"
        if self._user:
            shutil.chown(self.folder, self._user)
        self._run("initdb", "--username=tester", "--auth=trust", "--encoding=UTF8", "--no-locale", "--no-sync")

    def _run(self, program, *arguments):
        command = [self._programs / program, "--pgdata", self.folder, *arguments]
        subprocess.run(command, user=self._user, cwd=self.folder, check=True, stdout=subprocess.DEVNULL)

    def control(self, action):
        options = f"-p {self._port} -h 127.0.0.1 -k {self.folder} -F"
        self._run("pg_ctl", "--wait", "--log", f"{self.folder}/log", "--options", options, action)
