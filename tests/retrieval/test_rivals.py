"""Memory systems behind the benchmarks: the three embedded ones, and plugins that stand in for everybody else's."""

import json
import re
from contextlib import nullcontext
from types import SimpleNamespace

import pytest
from endpoints import completion, endpoint
from making import records
from systems import memobase_stand_in

from inspector.systems.registry import SYSTEMS

TURNS = ["The rent is due on Friday.", "Send the plumber's invoice to ana@example.org tonight.", "I sold my red kayak."]
ASKED = {"question": "Who gets the plumber's invoice?", "answer": "ana@example.org", "evidence": ["D1:2"]}


class Served:
    """A plugin's server, which has another user. It ranks by shared words, and gives only the best few."""

    def __init__(self):
        self.held, self.seen, self.most, self.sources = [{"id": "0", "text": "invoice", "user": "other"}], [], 1, True

    def open(self, settings, read_only):
        self.settings = settings
        return nullcontext(self)

    def add(self, message, model):
        self.seen.append(message.text)
        text = json.loads(model([{"role": "user", "content": message.text}]))["fact"] if model else message.text
        sources = [message.message] * self.sources
        self.held.append({"id": str(len(self.seen)), "text": text, "user": message.user, "sources": sources})

    def search(self, user, query, limit):
        self.seen.append(query)
        asked = set(re.findall(r"\w+", query))
        ranked = sorted(
            *self.pages(user, 0), key=lambda each: -len(asked.intersection(re.findall(r"\w+", each["text"])))
        )
        return ranked[: min(limit, self.most)]

    def pages(self, user, size):
        return [[each for each in self.held if each["user"] == user]]

    def remove(self, items):
        gone = {item["id"] for item in items}
        self.held = [each for each in self.held if each["id"] not in gone]


@pytest.fixture
def served(monkeypatch, tmp_path):
    server, config = Served(), tmp_path / "theirs.toml"
    monkeypatch.setitem(SYSTEMS.plugins, "theirs", SimpleNamespace(load=lambda: server))
    monkeypatch.setenv("THEIR_KEY", "k-123")
    config.write_text('url = "http://127.0.0.1:9"\nkey = "env:THEIR_KEY"')
    server.options = "--system", "theirs", "--system-config", config, "--detector", "rules"
    return server


@pytest.fixture
def locomo(tmp_path):
    turns = [{"speaker": "Bo", "dia_id": f"D1:{n}", "text": text} for n, text in enumerate([*TURNS, " "], 1)]
    conversation = {"session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"}
    (tmp_path / "locomo.json").write_text(json.dumps([{"conversation": conversation, "qa": [ASKED]}] * 2))
    return tmp_path / "locomo.json"


@pytest.mark.parametrize("name", ["mem0", "langmem", "memsearch"])
def test_an_embedded_system_gives_the_ids_of_the_turns_behind_its_results(cli, locomo, tmp_path, name):
    result = cli("bench", "locomo", locomo, "--system", name, "--detector", "rules", "--answers", tmp_path / "out")
    assert re.search(rf"^fusion .*^{name} +100\.0", result.out, re.M | re.S)
    for line in records((tmp_path / "out").read_text()):
        assert (line["turns"][0], sorted(line["turns"])) == ("D1:2", ["D1:1", "D1:2", "D1:3"])


@pytest.mark.parametrize("sources", [True, False])
def test_a_served_system_is_measured_and_left_as_it_was(cli, locomo, served, tmp_path, sources):
    served.sources = sources
    assert cli("bench", "locomo", locomo, *served.options, "--answers", tmp_path / "out").code == 0
    assert records((tmp_path / "out").read_text()) == [{"turns": ["D1:2"]}] * 2
    assert served.seen[0] == "[2023-05-08] Bo: The rent is due on Friday."
    assert ([each["user"] for each in served.held], served.settings["key"]) == (["other"], "k-123")


def test_memobase_is_measured_by_the_turns_most_like_its_memories(cli, locomo, tmp_path, monkeypatch):
    """Against a stand-in for its server."""
    monkeypatch.setenv("MEMOBASE_API_KEY", memobase_stand_in.KEY)
    with memobase_stand_in.serving() as server:
        (tmp_path / "memobase.toml").write_text(f'url = "{server.url}"')
        options = "--system", "memobase", "--system-config", tmp_path / "memobase.toml", "--detector", "rules"
        result = cli("bench", "locomo", locomo, *options, "--answers", tmp_path / "out")
    assert [line["turns"][0] for line in records((tmp_path / "out").read_text())] == ["D1:2"] * 2
    assert "the turn most like it" in result.out and server.accounts == {}


def test_a_failing_system_is_cleaned_up_and_its_words_are_not_passed_on(cli, locomo, served):
    served.search = lambda user, query, limit: {}[query]
    result = cli("bench", "locomo", locomo, *served.options)
    assert result.code and "KeyError" in result.err and "plumber" not in result.err
    assert len(served.held) == 1


def test_masking_is_measured_in_the_system_which_gets_the_value_only_unmasked(cli, locomo, served):
    rows = json.loads(cli("bench", "masking", locomo, *served.options, "--paper", "--json").out)
    assert [(row["system"], row["score"]) for row in rows] == [("theirs", score) for score in (100, 100, 100, 0)]
    sent = [re.search(r"invoice to (\S+)", text)[1] for text in served.seen if "invoice to" in text]
    assert sent == ["ana@example.org", "<Email_1>", "<Mask_1>", "***"] * 2


def test_what_a_systems_model_leaves_out_of_a_memory_is_lost(cli, locomo, served):
    with endpoint(lambda text: completion(json.dumps({"fact": text.partition(" to ")[0]}))) as model:
        result = cli("bench", "masking", locomo, *served.options, "--paper", "--json", "--system-endpoint", model.url)
    assert [row["score"] for row in json.loads(result.out)] == [0] * 4


def test_the_gate_holds_in_front_of_a_system_that_has_everything(cli, served, tmp_path):
    served.most, town = 100, tmp_path / "town"
    cli("simulate", "--out", town, "--people", 5, "--days", 2, "--seed", 3)
    on, off, *_ = rows = json.loads(cli("bench", "memarena", town, *served.options, "--json").out)["rows"]
    assert [(row["backend"], row["gate"]) for row in rows] == [("theirs", True), ("theirs", False)]
    assert on["privacy"] > off["privacy"] and on["factual"] > 40
    served.most = 0
    cli("bench", "memarena", town, *served.options, "--answers", tmp_path / "out")
    assert {line["answer"] for line in records((tmp_path / "out").read_text())} == {"I don't know."}
    assert len(served.held) == 1


@pytest.mark.parametrize(
    ("options", "remedy"),
    [
        ("--system nothing", "mem0, langmem"),
        ("--system memobase", "--system-config"),
        ("--system-config remote.toml", "name one with --system"),
        ("--system mem0 --system-config remote.toml", "leave it out"),
        ("--system memobase --system-config absent.toml", "absent.toml"),
        ("--system memobase --system-config remote.toml", "--allow-remote"),
        ("--system mem0 --system langmem --answers out", "--system once"),
    ],
)
def test_wrong_options_are_refused_before_anything_is_sent(cli, locomo, tmp_path, monkeypatch, options, remedy):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr("inspector.systems.registry.System.open", None)
    (tmp_path / "remote.toml").write_text('url = "https://memory.invalid/?from=http://localhost"')
    result = cli("bench", "locomo", locomo, "--detector", "rules", *options.split())
    assert (result.code, result.err.count("\n"), remedy in result.err) == (2, 1, True)
