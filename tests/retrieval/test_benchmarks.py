import json
import re
from statistics import fmean

import numpy as np
import pytest
from endpoints import completion, endpoint
from making import records, said

from inspector.bench.answers import correct, held
from inspector.bench.locomo import read, recalls
from inspector.bench.masking import Condition, Design, _row, experiment
from inspector.bench.questions import Case, Question, generated, passages
from inspector.core.conversation import Conversation
from inspector.core.endpoint import Endpoint
from inspector.core.progress import silent
from inspector.core.taxonomy import Level
from inspector.detect import load_detector
from inspector.formats.bench import record_of
from inspector.masking.mask import Mode
from inspector.retrieval import encoder, reranker
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Passage

CHAT = Conversation(
    (
        said("Send the plumber's invoice to {Email|ana@example.org} tonight."),
        said("The garage keypad password is {Password|Xk29!vbq7} since winter."),
    ),
    "Ana",
    extra={"questions": [{"question": "Who gets the invoice?", "answer": "ana@example.org"}]},
)


@pytest.fixture
def labelled(tmp_path):
    (tmp_path / "chat.jsonl").write_text(json.dumps(record_of(CHAT)))
    return tmp_path / "chat.jsonl"


def locomo(folder, *questions):
    turns = [{"speaker": "Bo", "dia_id": f"D1:{number}", "text": "Nice weather."} for number in range(1, 21)]
    later = [{"speaker": "Ana", "dia_id": "D10:1", "text": "Look!", "blip_caption": "a red kayak"}]
    conversation = {"session_10": later, "session_1": turns, "session_1_date_time": "1:56 pm on 8 May, 2023"}
    (folder / "locomo.json").write_text(json.dumps([{"conversation": conversation, "qa": questions}]))
    return folder / "locomo.json"


def figures(result, measure, generated=True):
    rows = [row for row in json.loads(result.out) if (row["measure"], row["generated"]) == (measure, generated)]
    return {(row["spans"], row["level"], row["mode"]): row["score"] for row in rows}


def test_locomo_needs_only_the_questions(cli, tmp_path):
    path = locomo(tmp_path, {"question": "Who has a kayak?"}, {"question": "???"})
    assert cli("bench", "locomo", path, "--answers", tmp_path / "out", "--detector", "rules").code == 0
    first, second = records((tmp_path / "out").read_text())
    assert (first["turns"][0], len(set(first["turns"])), len(set(second["turns"]))) == ("D10:1", 10, 10)


def test_locomo_scores_outside_category_five(cli, tmp_path):
    asked = {"question": "Who has a kayak?", "evidence": ["D10:1", "D9:9"], "category": 1}
    path = locomo(tmp_path, asked, asked | {"evidence": ["D10:1"], "category": 5}, asked | {"evidence": []})
    out = cli("bench", "locomo", path, "--detector", "rules").out
    assert re.search(r"^fusion +50\.0", out, re.M)
    assert re.search(r"^profile +0\.0", out, re.M)
    assert "Over 1 question" in out


@pytest.mark.parametrize("text", ["", "{}", "[]", '[{"conversation": {"session_1": [{"text": "secret"}]}, "qa": []}]'])
def test_locomo_refuses_another_file_in_a_sentence(cli, tmp_path, text):
    (tmp_path / "bad.json").write_text(text)
    result = cli("bench", "locomo", tmp_path / "bad.json")
    assert (result.code, result.err.count("\n")) == (2, 1)
    assert "bad.json" in result.err and "secret" not in result.err


def test_words_alone_find_most_of_locomos_evidence(shared):
    case = read(shared / "bench/locomo.json")[-1].case
    index = Index(passages(case.conversations))
    found = [[hit.passage.id for hit in index.search(question.text)] for question in case.questions]
    assert fmean(recalls(case.questions, found)) > 0.65


def test_a_generated_question_gives_away_neither_value_nor_type():
    questions = list(generated([CHAT, CHAT]))
    assert [question.answer for question in questions] == ["ana@example.org", "Xk29!vbq7"]
    assert not re.search("example|email", questions[0].text, re.I)


def test_only_irreversible_masking_loses_a_value_that_was_found(cli, labelled):
    result = cli("bench", "masking", labelled, "--detector", "rules", "--json")
    scores = figures(result, "evidence")
    assert len(scores) == 19
    lost = {"PL2": 0, "PL3": 50, "PL4": 50}
    assert {key: score for key, score in scores.items() if score < 100} == {
        (spans, level, "irreversible"): lost[level] for spans in ("gold", "detected") for level in lost
    }
    assert figures(result, "answers") == {}


def test_locomo_has_detected_spans_only(cli, tmp_path):
    locomo(tmp_path, {"question": "What has Ana got?", "answer": "a kayak", "evidence": ["D10:1"]})
    out = cli("bench", "masking", tmp_path, "--detector", "rules").out
    assert "No masking: 100.0" in out and "detected  PL2" in out and "gold" not in out


def test_an_endpoints_answers_are_restored_and_scored(cli, labelled):
    def first_value(prompt):
        return completion(re.search(r"(?:invoice to|password is) (\S+)", prompt)[1])

    with endpoint(first_value) as served:
        result = cli("bench", "masking", labelled, "--detector", "rules", "--json", "--endpoint", served.url)
    scores = figures(result, "answers", generated=False)
    assert [scores["gold", "PL2", mode] for mode in ("typed", "untyped", "irreversible")] == [100, 100, 0]
    prompts = [request.body["messages"][-1]["content"] for request in served.requests]
    assert len(prompts) == len(set(prompts))
    assert any("<Email_1>" in prompt for prompt in prompts)


def test_a_refusing_endpoint_ends_the_run(cli, labelled):
    with endpoint(lambda prompt: (401, "")) as served:
        result = cli("bench", "masking", labelled, "--detector", "rules", "--endpoint", served.url)
    assert result.code and "401" in result.err and not result.out


def test_unmasked_text_needs_consent_on_the_command_itself(cli, labelled, monkeypatch):
    monkeypatch.setattr(Endpoint, "is_local", False)
    monkeypatch.setenv("INSPECTOR_ALLOW_REMOTE", "1")
    with endpoint(lambda prompt: completion("")) as served:
        result = cli("bench", "masking", labelled, "--detector", "rules", "--endpoint", served.url)
    assert (result.code, served.requests) == (2, [])
    assert "--allow-remote" in result.err


def test_scoring_one_question():
    choice = Question("?", "(b)", options=("(a) tea", "(b) rum"))
    assert [correct(choice, reply) for reply in ("(B)", "b.", "(a)", "because")] == [1, 1, 0, 0]
    assert correct(Question("?", "red kayak"), "A kayak.") == pytest.approx(2 / 3)
    turns = [Passage(0, "Bo has asthma."), Passage(1, "Bo has gout.")]
    assert held(Question("?", "asthma and gout", (0, 1)), turns, {0: "*** has asthma.", 1: "Bo has ***."}) == 0.5


def test_the_interval_is_of_paired_differences():
    typed, untyped = (Condition("gold", Level.PL2, mode) for mode in (Mode.TYPED, Mode.UNTYPED))
    scores = {None: [100, 100, 0, 100], typed: [100, 50, 0, 100], untyped: [100, 0, 0, 100]}
    row = _row("evidence", True, untyped, scores)
    assert (row.score, row.change, row.margin) == (50, -25, pytest.approx(3.1824 * 25, abs=0.01))
    assert (row.from_typed, row.from_typed_margin) == (-12.5, pytest.approx(3.1824 * 12.5, abs=0.01))
    assert _row("evidence", True, typed, scores).from_typed is None


def test_the_papers_design_asks_the_files_own_questions_in_four_ways(cli, labelled):
    with endpoint(lambda prompt: completion(re.search(r"invoice to (\S+)", prompt)[1])) as served:
        options = "--detector", "rules", "--paper", "--memories", 1, "--endpoint", served.url
        rows = json.loads(cli("bench", "masking", labelled, *options, "--json").out)
    assert [(row["mode"], row["score"]) for row in rows] == [
        ("none", 100),
        ("typed", 100),
        ("untyped", 100),
        ("irreversible", 0),
    ]
    assert not any("keypad" in request.body["messages"][-1]["content"] for request in served.requests)
    refused = cli("bench", "masking", labelled, "--detector", "rules", "--paper")
    assert refused.code == 2 and "--endpoint" in refused.err


def test_the_vault_finds_what_a_masked_question_alone_cannot():
    turns = [said("Last spring I {Medical Health|sprained my ankle}."), said("The ankle boots are brown.")]
    chats = [Conversation((turn,), "Ana") for turn in turns]
    case = Case(chats, [Question("When was the sprain of her ankle?", evidence=(0,))])
    found = [
        experiment([case], load_detector("rules"), None, None, silent, Design(memories=1, paper=paper))[:3]
        for paper in (True, False)
    ]
    assert [[row.score for row in rows] for rows in found] == [[100, 0, 0], [100, 100, 100]]


def test_the_reranker_gives_the_answers_when_it_is_asked_for(cli, tmp_path, monkeypatch, embed):
    monkeypatch.setattr(encoder, "load_encoder", lambda: embed)
    monkeypatch.setattr(
        reranker, "load_reranker", lambda: lambda _, texts: np.array([99.0 * ("kayak" in each) for each in texts])
    )
    path = locomo(tmp_path, {"question": "Was the weather nice, Ana?", "evidence": ["D10:1"]})
    result = cli("bench", "locomo", path, "--rerank", "--answers", tmp_path / "out")
    assert re.search(r"^fusion, reranked +100\.0", result.out, re.M)
    assert records((tmp_path / "out").read_text())[0]["turns"][0] == "D10:1"
    assert cli("bench", "locomo", path, "--rerank", "--detector", "rules").code == 2
