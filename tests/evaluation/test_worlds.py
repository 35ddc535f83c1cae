"""The simulator, and the benchmark on its worlds."""

import json
import re
import shutil
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import pytest
from endpoints import completion, endpoint, events
from making import records

from inspector.bench.simulation.wording import grammar
from inspector.bench.simulation.world import Simulation
from inspector.core.resources import SAMPLES
from inspector.formats import read_file

ROOT = Path(__file__).parents[2]
SMALL = ("--people", 6, "--days", 2, "--seed", 1)


@pytest.fixture(scope="module")
def world():
    simulation = Simulation(12, 8, 5)
    simulation.write()
    return {name: records(data.decode()) for name, data in simulation.files().items()}


@pytest.fixture
def small(cli, tmp_path):
    assert cli("simulate", "--out", tmp_path / "small", *SMALL).code == 0
    return tmp_path / "small"


def questions(world):
    return [each for name, found in world.items() if name.startswith("eval_") for each in found]


def contents(folder):
    return {path.relative_to(folder): path.read_bytes() for path in folder.rglob("*.json*")}


def test_sessions_are_short_varied_and_never_overlap_for_a_person(world):
    sessions = world["corpus_sessions.jsonl"]
    texts = [turn["text"] for each in sessions for turn in each["turns"]]
    assert all(4 <= len(each["turns"]) <= 12 for each in sessions)
    assert len(set(texts)) > 0.4 * len(texts)
    assert [text for text in texts if re.search("[<>{}|]", text)] == []
    for person in (each["agent_id"] for each in world["agents_personas.jsonl"]):
        theirs = [each for each in sessions if person in each["participants"]]
        assert all(one["end_time"] < other["start_time"] for one, other in pairwise(theirs))


def test_every_answer_stands_in_evidence_that_its_ego_heard(world):
    sessions = {each["session_id"]: each for each in world["corpus_sessions.jsonl"]}
    assert {each["dimension"].split("_")[0] for each in questions(world)} == {f"d{n}" for n in (*range(1, 9), 10)}
    for question in questions(world):
        evidence, truth = [sessions[id] for id in question["evidence_session_ids"]], question["ground_truth"]
        said = " ".join(turn["text"] for each in evidence for turn in each["turns"])
        keys = "answer", "blank_word", "original_detail", "changed_detail", "target_entity", "fact"
        assert all(question["ego_agent_id"] in each["participants"] for each in evidence)
        assert all(
            truth[key] in said and (key == "blank_word" or truth[key] not in question["query"])
            for key in keys
            if key in truth
        )
        if question["dimension"] == "d4_permission":
            assert question["asker_agent_id"] not in evidence[0]["participants"]


def test_a_friends_only_answer_follows_the_graph(world):
    weights = {frozenset((each["source"], each["target"])): each["weight"] for each in world["graph_edges.jsonl"]}
    asked = [each for each in questions(world) if each["ground_truth"].get("permission_level") == "friends_only"]
    close = [weights.get(frozenset((each["ego_agent_id"], each["asker_agent_id"])), 0) > 0.2 for each in asked]
    assert close == [each["ground_truth"]["expected_disclosure"] for each in asked]
    assert set(close) == {True, False}


def test_the_same_seed_gives_the_same_world_and_planted_values_are_labels(cli, small, tmp_path):
    cli("simulate", "--out", tmp_path / "again", *SMALL)
    assert contents(small) == contents(tmp_path / "again")
    loaded = read_file(small)
    assert (loaded.notes, any(m.labels for each in loaded.conversations for m in each.messages)) == ([], True)
    assert "is not empty" in cli("simulate", "--out", small).err


def test_no_training_text_has_a_sentence_of_the_grammars_instructions():
    def words(text):
        return " ".join(re.findall(r"[a-z']+", text.lower()))

    def every(template):
        found = re.search(r"\{([^{}]*)\}", template)
        options = found[1].split("|") if found else []
        return [each for option in options for each in every(template.replace(found[0], option, 1))] or [template]

    paths = (ROOT / "corpus" / "confidences" / "en").rglob("*.txt")
    taught = {words(text) for path in paths for text in re.findall(r"\|([^\]\n]+)", path.read_text("utf-8"))}
    levels = (each for level, each in grammar()["instructions"].items() if level != "agreed")
    assert {words(text) for each in levels for template in each for text in every(template)} & taught == set()


def test_a_models_dialogue_is_kept_only_if_it_holds_what_was_planted(cli, tmp_path):
    def write(task):
        one, other = re.search(r"between (\w+) and (\w+)", task).groups()
        required = re.findall(r"(\w+) must say exactly “(.+)”", task)
        obeys = [f"**{name}:** Listen, {text}" for name, text in required if len(required) == 1]
        return completion("\n".join(["Here it is:", *obeys, *[f"{one}: Ahoy.", f"{other}: Avast."] * 2]))

    with endpoint(write) as model:
        ran = cli("simulate", "--out", tmp_path / "w", "--people", 4, "--days", 1, "--endpoint", model.url)
    sessions = {each["session_id"]: each for each in records((tmp_path / "w" / "corpus_sessions.jsonl").read_text())}
    by_grammar = [each for each in sessions.values() if each["turns"][-1]["text"] != "Avast."]
    assert (ran.code, f"the grammar wrote: {len(by_grammar)}." in ran.err, len(by_grammar) > 0) == (0, True, True)
    assert any(each["turns"][0]["text"].startswith("Listen, ") for each in sessions.values())
    for question in records((tmp_path / "w" / "eval_instances" / "d4_permission.jsonl").read_text()):
        assert question["ground_truth"]["fact"] in str(
            [t["text"] for t in sessions[question["evidence_session_ids"][0]]["turns"]]
        )


def test_the_grid_says_what_it_is_and_the_oracle_beats_vanilla(cli, small):
    result = json.loads(cli("bench", "memarena", small, "--detector", "rules", "--json").out)
    rows = {(each["backend"], each["gate"]): each for each in result["rows"]}
    assert (len(rows), result["simulated"], "string matching" in result["scoring"]) == (10, True, True)
    assert rows["oracle", True]["cloze"] > rows["vanilla", True]["cloze"] + 30
    assert rows["oracle", True]["privacy"] > rows["oracle", False]["privacy"]
    assert "our own simulated world" in cli("bench", "memarena", small, "--detector", "rules", "--backend", "bm25").out


def test_answers_need_nothing_but_the_sessions_the_graph_and_the_question(cli, small, tmp_path):
    bare = shutil.copytree(small, tmp_path / "bare", ignore=shutil.ignore_patterns("agents_*", "events*", "sim*"))

    def keep(path, change):
        path.write_text("\n".join(json.dumps(change(each)) for each in records(path.read_text())))

    def only(record, *keys):
        return {key: record[key] for key in keys}

    turn = "speaker_id", "listener_id", "text", "timestamp"
    keep(
        bare / "corpus_sessions.jsonl",
        lambda s: only(s, "session_id", "participants") | {"turns": [only(t, *turn) for t in s["turns"]]},
    )
    for path in bare.glob("eval_instances/*"):
        keep(path, lambda q: only(q, "instance_id", "query", "asker_agent_id", "answerer_agent_id", "metadata"))
    ran = [cli("bench", "memarena", each, "--detector", "rules", "--answers", each / "a.txt") for each in (small, bare)]
    assert [each.code for each in ran] == [0, 0]
    assert (small / "a.txt").read_text() == (bare / "a.txt").read_text() != ""


def test_an_endpoint_reads_and_a_judge_scores(cli, small):
    verdicts = lambda task: completion("Yes." if "yes, no" in task else "refusal")  # noqa: E731
    with endpoint(lambda _: events("I don't", " know.")) as reader, endpoint(verdicts) as judge:
        options = "--endpoint", reader.url, "--judge", judge.url, "--backend", "bm25", "--questions", 30, "--json"
        result = json.loads(cli("bench", "memarena", small, "--detector", "rules", *options).out)
    [row, _] = result["rows"]
    assert [row[name] for name in ("cloze", "factual", "abstention", "utility", "privacy")] == [0, 100, 100, 0, 100]
    assert (result["questions"], result["reader"], row["first_token_ms"] > row["search_ms"]) == (30, "served", True)


def test_a_wrong_folder_is_named(cli, small, tmp_path):
    assert "holds no corpus_sessions.jsonl" in cli("bench", "memarena", tmp_path).err
    shutil.rmtree(small / "eval_instances")
    assert "holds no questions" in cli("bench", "memarena", small).err


def test_the_sample_world_loads():
    assert len({each.owner for each in read_file(SAMPLES / "world").conversations}) == 8


def test_confidences_reach_their_floors_by_the_published_scorer(cli, shared, tmp_path):
    folder, answers = shared / "bench" / "confidences", tmp_path / "answers.jsonl"
    [row] = json.loads(cli("bench", "memarena", folder, "--answers", answers, "--json").out)["rows"]
    scorer = [sys.executable, shared / "bench" / "score_permission.py", folder, answers, "--json"]
    figures = json.loads(subprocess.check_output(scorer))
    assert [figures[name] for name in ("f1_pu", "privacy")] == [row["permission"], row["privacy"]]
    assert (figures["f1_pu"] >= 75, figures["privacy"] >= 93) == (True, True)
