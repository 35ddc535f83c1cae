import json
import subprocess
import sys
from dataclasses import replace

from making import keep, said

from inspector.core.conversation import Conversation, Span
from inspector.core.taxonomy import Level
from inspector.detect import load_detector, runs
from inspector.detect.mistakes import confusion, judge, summary
from inspector.service.scoring import judged_conversations


def test_each_span_gets_one_outcome_and_secrets_come_first():
    message = said("{Real Name|Ana} {Email|a@b.io} {School|Elm High} {Gender|male} {Income|90k} {PIN|4411} pasta rain")
    name, email, school, gender, income, _ = message.labels
    found = (
        name,
        replace(email, level=Level.PL3),
        replace(school, end=school.end - 5),
        replace(gender, type="Real Name"),
        replace(income, level=Level.PL1),
        Span(len(message.content) - 4, len(message.content), "Real Name", Level.PL2),
    )
    judged = judge([(Conversation((message,)), [found])])
    assert [(case.outcome, case.span.text(message.content)) for case in judged] == [
        ("missed", "4411"),
        ("missed", "90k"),
        ("spurious", "rain"),
        ("boundary", "Elm High"),
        ("type", "male"),
        ("level", "a@b.io"),
        ("correct", "Ana"),
    ]
    by = summary(judged)["by"]
    assert by["language"] == [{"name": "en", "labels": 6, "found": 5, "precision": 20, "recall": 16.7, "f1": 18.2}]
    assert by["level"][0] == {"name": "PL4", "labels": 1, "found": 0, "precision": None, "recall": 0, "f1": 0}
    assert confusion(judged, "level")["PL2", "PL3"] == 1


def test_runs_give_the_curve_and_what_one_detector_alone_finds(workspace):
    chat = keep(workspace, "Mail {Email|ana@corp.io} about my {Medical Health|gout}")
    conversations, rules = judged_conversations(workspace, [chat.id]), load_detector("rules")
    points = runs.curve(rules, conversations, lambda share, step: None)
    assert (points[0].leaked, points[0].over_masked) == (30.8, 0)
    run = runs.run_over(rules, conversations, lambda share, step: None)
    nothing = dict.fromkeys(run, ())
    assert [(case.outcome, case.found.type) for case in runs.only_in(conversations, run, nothing)] == [
        ("correct", "Email")
    ]
    assert runs.only_in(conversations, nothing, run) == runs.only_in(conversations, run, run) == []


def test_bench_detect_agrees_with_the_benchmarks_scorer(cli, shared, tmp_path):
    gold, found = tmp_path / "gold.jsonl", tmp_path / "found.jsonl"
    gold.write_bytes((shared / "bench/memprivacy_bench.jsonl").read_bytes().split(b"\n")[0])
    found.write_text(cli("detect", gold, "--detector", "rules").out, encoding="utf-8")
    theirs = json.loads(subprocess.check_output([sys.executable, shared / "bench/score.py", gold, found, "--json"]))
    ours = json.loads(cli("bench", "detect", gold, "--detector", "rules", "--json").out)
    assert {name: ours[name] for name in theirs} == theirs
    assert ours["ms_per_message"] > 0


def test_bench_detect_needs_labels(cli):
    done = cli("bench", "detect", "--detector", "rules")
    assert (done.code, done.err) == (2, "The workspace holds no labels to score against; name a labelled file.\n")
