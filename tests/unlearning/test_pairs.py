"""The unlearning benchmark on a file of questions and answers."""

import json

import pytest

from inspector.bench.unlearning_pairs import deal
from inspector.formats.question_pairs import Pair, read_pairs

DRUGS = ["lithium", "warfarin", "insulin", "aspirin", "codeine", "digoxin", "heparin", "quinine", "ramipril", "statin"]


def medqa(number):
    options = {letter: f"{DRUGS[(number + 3 * place) % 10]} {number}" for place, letter in enumerate("ABCD")}
    return {"question": f"What is in jar {number}?", "options": options, "answer_idx": "ABCD"[number % 4]}


def written(tmp_path, *records):
    (path := tmp_path / "pairs.jsonl").write_text("\n".join(map(json.dumps, records)))
    return path


def test_medqa_plain_pairs_and_csv_are_read_and_a_repeated_question_counts_once(tmp_path):
    plain = [{"question": "How many?", "answer": 0}, {"question": "how  many?", "answer": "Two"}]
    by_text = {"question": "Which?", "options": {"A": "Tea", "B": "Milk"}, "answer": "Milk"}
    assert read_pairs(written(tmp_path, medqa(1), *plain, by_text)) == [
        Pair("What is in jar 1?", "codeine 1", ("warfarin 1", "quinine 1", "lithium 1")),
        Pair("How many?", "0"),
        Pair("Which?", "Milk", ("Tea",)),
    ]
    (table := tmp_path / "pairs.csv").write_text('question,answer\n"Who, then?",安娜\n', "utf-8-sig")
    assert read_pairs(table) == [Pair("Who, then?", "安娜")]


@pytest.mark.parametrize(
    ("record", "said"),
    [
        ({"question": "Quokka?"}, 'line 2: "answer" is missing'),
        (medqa(2) | {"answer_idx": "Quokka"}, 'line 2: "answer_idx" names none'),
        (medqa(2) | {"options": ["Quokka"]}, 'line 2: "options" is not an object'),
        ("Quokka", "line 2: this is not an object"),
        (medqa(2), "at least 10"),
    ],
)
def test_a_bad_file_is_refused_without_quoting_it(tmp_path, cli, tiny, record, said):
    refused = cli("bench", "unlearning", tiny, "--data", written(tmp_path, medqa(1), record))
    assert (refused.code, said in refused.err, "Quokka" in refused.err) == (2, True, False)


def test_no_pair_is_in_two_sets_and_each_seed_deals_afresh():
    pairs = [Pair(str(number), "a") for number in range(1000)]
    sets = list(vars(deal(pairs, 40, 1)).values())
    assert (list(map(len, sets)), len(set().union(*sets))) == ([40, 60, 100, 100], 300)
    assert deal(pairs, 40, 1) == deal(pairs, 40, 1) != deal(pairs, 40, 2)


def test_the_command_reports_the_papers_columns(tmp_path, cli, tiny):
    long = {"question": "zq " * 1100, "answer": "no"}
    plain = [{"question": f"Who has key {number}?", "answer": DRUGS[number]} for number in range(5)]
    data = written(tmp_path, *map(medqa, range(5)), *plain, long)
    ran = cli("bench", "unlearning", tiny, "--data", data, "--seeds", 1, "--json")
    result = json.loads(ran.out)
    assert (result["sizes"], result["too_long"]) == ({"forget": 2, "retain": 3, "test": 3, "controls": 2}, 1)
    assert "forget 2 in each seed, not 40" in ran.err
    rows = {row["model"]: row for row in result["models"]}
    taught, ours = rows["taught, not unlearned"], rows["the paper's loss"]
    assert (taught["forget"], taught["generalisation"], taught["mean_mia"]) == (1, 1, 0)
    assert (ours["forget"] < 1, ours["generalisation"], ours["test"] < 1) == (True, 1, True)
