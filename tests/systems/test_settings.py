"""A store's configuration: what is refused, and that no key is kept or quoted."""

import json

import pytest
from systems import memobase_stand_in
from systems.theirs import LangMem

from inspector.systems import mem0_library, settings
from inspector.systems.adapter import Config, OutgoingMessage
from inspector.systems.registry import MEM0, SYSTEMS

pytestmark = pytest.mark.skipif(any(each.missing for each in SYSTEMS.built_in.values()), reason="an extra is absent")


@pytest.mark.parametrize(
    ("system", "text", "said"),
    [
        ("memobase", 'url = "http://localhost"\napi_key = "Tulip-42x"', "The setting api_key holds a key"),
        ("langmem", 'url = "postgresql://ana:Tulip-42x@localhost/db"', "The setting url holds a key"),
        ("langmem", 'url = "host=localhost password=Tulip-42x"', "The setting url holds a key"),
        ("mem0", '{"embedder": {"config": {"api_key": "Tulip-42x"}}}', "embedder.config.api_key holds a key"),
        ("memsearch", 'paths = ["."]\n[milvus]\ntoken = "Tulip-42x"', "milvus.token holds a key"),
        ("langmem", 'url = "env:NO_SUCH_VARIABLE"', "that the setting url names is empty"),
        (
            "langmem",
            'path = "a"\nurl: Tulip-42x',
            "store.toml: The configuration is neither JSON nor TOML, from line 2",
        ),
        ("langmem", 'pth = "a"', "use path, url, password, namespace"),
        ("langmem", 'path = "absent.sqlite"', "the path in the setting 'path'"),
        ("langmem", 'path = "store.toml"\nnamespace = "memories"', "namespace is not a list"),
        ("langmem", 'path = "store.toml"', "(DatabaseError)"),
        ("langmem", 'path = "home/systems/langmem/store.sqlite"', "the workspace's own copy"),
        ("mem0", '[vector_store]\nconfig = { path = "absent" }', "the path in the setting 'vector_store'"),
        ("mem0", '[vector_store]\nprovider = "Tulip-42x"', "Mem0 refuses the setting vector_store"),
        ("mem0", '[vector_store]\nprovider = "chroma"', "Mem0 needs the Python module chromadb"),
        ("memsearch", 'paths = ["absent"]', "the path in the setting 'paths'"),
        ("memobase", 'api_key = "env:HOME"', "needs the server's url"),
        ("zep", "", "use one of mem0, langmem, memobase, memsearch"),
    ],
)
def test_a_bad_configuration_is_refused_in_a_sentence_and_leaves_nothing(
    cli, tmp_path, monkeypatch, system, text, said
):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "store.toml").write_text(text + "\n" * 200)
    done = cli("store", "connect", system, "--config", "store.toml")
    assert (done.code, said in done.err, "Tulip" in done.err, done.err.count("\n")) == (2, True, False, 1), done.err
    assert not list(tmp_path.rglob("store.json")) and not list(tmp_path.glob("absent*"))


def test_a_key_comes_from_the_environment_each_time(cli, home, memobase_server, monkeypatch):
    monkeypatch.setenv("OUR_KEY", memobase_stand_in.KEY)
    given = "--set", f"url={memobase_server.url}/api/v1", "--set", "api_key=env:OUR_KEY"
    assert cli("store", "connect", "memobase", *given).code == 0
    assert json.loads((home / "stores/my-memobase/store.json").read_text())["settings"]["api_key"] == "env:OUR_KEY"
    monkeypatch.setenv("OUR_KEY", "stale")
    assert "refused the key" in cli("store", "users", "my-memobase").err


def test_settings_are_read_as_windows_saves_them_and_assigned_by_dotted_names():
    given = settings.parse('\ufeff[milvus]\r\nuri = "a.db"\r\n')
    assert settings.assigned(given, ["milvus.collection=c=d", 'paths=["x"]', "a.b.c=7"]) == {
        "milvus": {"uri": "a.db", "collection": "c=d"},
        "paths": ["x"],
        "a": {"b": {"c": 7}},
    }


@pytest.mark.parametrize(
    ("namespace", "users"),
    [
        ([], ["app.ana.notes", "app.ana.notes.old", "other.ana"]),
        (["app", "{user}"], ["ana"]),
        (["{org}", "{user}"], ["app.ana", "other.ana"]),
    ],
)
def test_langmems_namespaces_are_the_users_own(tmp_path, namespace, users):
    theirs = LangMem(tmp_path / "theirs")
    theirs.put("ana", "Likes plums.")
    with theirs.store() as store:
        store.put(
            ("app", "ana", "notes", "old"), "profile", {"kind": "Person", "content": {"age": 41, "pets": ["Rex"]}}
        )
        store.put(("other", "ana"), "profile", {"content": "Rows."})
    with SYSTEMS["langmem"].open(Config(theirs.settings | {"namespace": namespace}, read_only=True)) as store:
        assert store.users() == users
        texts = sorted(each.text for each in store.items())
    assert texts == [
        text for text in ("Likes plums.", "Rows.", "age: 41\npets: Rex") if text != "Rows." or len(users) > 1
    ]


def test_mem0_over_another_vector_store_is_read_and_erased_without_its_embedder(tmp_path):
    vectors = {"provider": "faiss", "config": {"path": str(tmp_path / "faiss"), "embedding_model_dims": 384}}
    given = {"vector_store": vectors, "history_db_path": str(tmp_path / "history.db")}
    mem0_library.load()
    memory = mem0_library.full_memory(given | {"embedder": {"provider": "inspector"}}, tmp_path / "history.db")
    memory.add("Likes marzipan", user_id="ana", infer=False)
    memory.add("Answers briefly", agent_id="helper", infer=False)
    memory.close()
    with MEM0.open(Config(given)) as store:
        assert store.users() == ["agent:helper", "ana"]
        store.remove(store.items(["ana"]))
        assert [each.text for each in store.held()] == ["Answers briefly"]
        with pytest.raises(ValueError, match="would send the text to OpenAI"):
            store.add(OutgoingMessage(1, 1, 1, "user", "Hello"), None)
    assert not any(b"marzipan" in path.read_bytes() for path in tmp_path.rglob("*.*") if path.is_file())
