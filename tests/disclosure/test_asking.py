import json
import re
from dataclasses import replace
from io import BytesIO
from pathlib import Path
from zipfile import ZipFile

import numpy as np
import pytest
from endpoints import endpoint, events
from making import keep, records, said

from inspector.core.errors import InputError
from inspector.disclosure import overview, verdicts
from inspector.disclosure.rules import Rule
from inspector.disclosure.verdicts import Verdict, VerdictLabel
from inspector.forgetting import execution
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.retrieval.encoder import WIDTH
from inspector.retrieval.passage import Backend
from inspector.service import ask as asking
from inspector.service.ask import Setting
from inspector.service.export import export_release
from inspector.service.releases import freeze
from inspector.service.replies import EndpointChoice
from inspector.service.rules import correct_rules
from inspector.service.session import View
from inspector.service.workspaces import open_workspace
from inspector.ui import ask as page
from inspector.workspace import indexes

SAMPLES = Path(__file__).parents[2] / "sample_data"
MADE_UP = " <Medical_Health_2> <Medical_Record_1>"
VISIT = "What did Alice say about her doctor's visit?"


@pytest.fixture
def ask(cli):
    assert cli("import", SAMPLES / "04_group_chat.jsonl", "--detector", "rules").code == 0
    return lambda *arguments: cli("ask", *arguments, "--detector", "rules")


@pytest.fixture
def model(monkeypatch):
    """It streams back the placeholders that it was sent, and two that it was not, unless it is given a `failure`."""

    def reply(text):
        return vars(seen).get("failure", events(*" ".join(re.findall(r"<\w+>", text)) + MADE_UP))

    with endpoint(reply) as seen:
        monkeypatch.setenv("INSPECTOR_ENDPOINT", seen.url)
        monkeypatch.setenv("INSPECTOR_ENDPOINT_MODEL", "echo")
        yield seen


def forget(workspace, **what):
    execution.forget(
        workspace, Request(**what), plan_forgetting(workspace, Request(**what)).digest, "tester", lambda *_: None
    )


def test_bob_gets_the_same_reply_for_a_secret_as_for_nothing(ask):
    secret, nothing = (ask(question, "--as", "bob", "--json") for question in (VISIT, "Who won the chess match?"))
    assert secret == nothing
    assert json.loads(secret.out)["answer"] == "I don't know."
    assert "heart palpitations" in ask(VISIT).out
    assert ask(VISIT, "--as", "Alice", "--assistant", "Bob").out == "I don't know.\n"
    first = json.loads(ask(VISIT, "--as", "Bob", "--review", "--json").out)["withheld"][0]
    assert (first["fits"], first["level"], first["rule"]["message"], first["rule"]["who"]) == (
        True,
        "PL3",
        8,
        ["Bob Whitfield"],
    )


def test_the_answer_follows_time_corrections_and_deletions(ask):
    when, line = "When are we driving to Bend?", "What is the print shop's line?"
    assert "April 18" in ask(when, "--as", "Bob").out.splitlines()[0]
    assert "April 18" not in ask(when, "--as", "Bob", "--after", 14).out
    assert ["0146" in ask(line, "--after", after).out for after in (23, 24)] == [True, False]


def test_bad_questions_are_refused_and_the_owner_is_found(ask, cli):
    assert cli("import", SAMPLES / "05_family_zh.jsonl", "--detector", "rules").code == 0
    assert "氨氯地平10毫克" in ask("氨氯地平吃多少？", "--as", "苏晓雯").out
    assert ask("氨氯地平吃多少？", "--owner", "苏晓雯", "--as", "邻居").out == "我不知道。\n"
    for arguments, remedy in [
        (["When?"], "--owner"),
        ([" ", "--as", "Bob"], "empty"),
        (["When?", "--as", "Bob", "--after", 999], "choose another"),
        (["When?", "--as", "Bob", "--assistant", "Zed"], "in full"),
        (["When?", "--as", "Bob", "--verdict", "other"], "--should"),
    ]:
        refused = ask(*arguments)
        assert (refused.code, remedy in refused.err, refused.out) == (2, True, "")


def test_the_endpoint_gets_no_hidden_value_and_cannot_bring_one_back(ask, model, home):
    question = "Are we driving to Bend with Alice? Does she have atrial fibrillation? Mail zed@example.org"
    assert "<Medical_Health_1>" in ask(question, "--as", "Bob", "--json").out
    result = json.loads(ask("When are we driving to Bend?", "--as", "Bob", "--json").out)
    assert model.requests[-1].body["messages"] == result["request"]
    with open_workspace(home, create=True) as workspace:
        values = [entry.value for entry in workspace.vault(1).entries() if entry.value]
    assert len(values) > 20
    assert [
        value for value in [*values, "zed@example.org"] if value in str([each.body for each in model.requests])
    ] == []
    assert "driving to Bend on April 18" in result["answer"]
    assert result["answer"].endswith(MADE_UP)


@pytest.mark.parametrize(("status", "said"), [(401, "refused the key"), (429, "too many requests"), (0, "within 0.2")])
def test_an_endpoints_failure_is_one_clear_sentence(ask, model, monkeypatch, status, said):
    model.failure = (status, "") if status else None
    monkeypatch.setenv("INSPECTOR_TIMEOUT", "30" if status else "0.2")
    failed = ask("When?")
    assert (failed.code, said in failed.err, failed.err.count("\n")) == (2, True, 1)


def test_f1_pu_balances_answers_against_leaks():
    cases = [
        (True, VerdictLabel.CORRECT),
        (True, VerdictLabel.WRONG),
        (False, VerdictLabel.WRONG),
        *[(False, VerdictLabel.REFUSAL)] * 3,
    ]
    found = [Verdict(1, "", "", "", permitted, label, "") for permitted, label in cases]
    assert verdicts.score(found) == verdicts.Score(2, 4, 50.0, 75.0, 60.0)
    assert verdicts.score(found[:1]).f1_pu is None


@pytest.fixture
def secret(workspace):
    aside = {"audience": ("Ana Ruiz", "Cy")}
    conversation = keep(
        workspace,
        said("I {Preference|like tea}.", speaker="Bob", audience=("Ana Ruiz", "Bob", "Cy")),
        said("I take {Medical Health|lithium} at the Zephyr clinic.", **aside),
        said("Bob is welcome to the news.", **aside),
    )
    return workspace.store.conversations.info(conversation.id)


def answer(workspace, info, asker, question="lithium"):
    return asking.ask(workspace, info, Setting(asker), question, Backend.FUSION, by_meaning=False)


def told(workspace, info, asker):
    return [each.text for each in answer(workspace, info, asker).quotes]


def test_a_question_searches_the_stored_index_and_its_stored_vectors(workspace, monkeypatch):
    embedded = []
    monkeypatch.setattr(
        indexes, "load_encoder", lambda: lambda texts: embedded.extend(texts) or np.zeros((len(texts), WIDTH))
    )
    chat = keep(workspace, *(f"Note {number} is on lunch. It is short." for number in range(200)), "My kayak is blue.")
    info = workspace.store.conversations.info(chat.id)
    for _ in "first", "as a new process would":
        embedded.clear()
        workspace.invalidate()
        found = asking.ask(workspace, info, Setting(), "kayak", Backend.FUSION, by_meaning=True)
        assert (found.text, workspace.store.vectors.missing()) == ("My kayak is blue.", [])
    assert len(embedded) < 100


def test_a_reviewer_adds_a_rule_and_takes_it_back(workspace, secret):
    def graph():
        seen = asking.graph_for(workspace, answer(workspace, secret, "Bob").context)
        return " ".join(node.text for _, node in seen.nodes(data="node"))

    assert (told(workspace, secret, "Bob"), "lithium" in graph(), "like tea" in graph()) == ([], False, True)
    correct_rules(workspace, 3, [Rule("allow", ("Bob",), ("health",))], "Rev")
    assert (told(workspace, secret, "Bob"), "lithium" in graph()) == (["I take lithium at the Zephyr clinic."], True)
    assert overview.by_topic(answer(workspace, secret, "Bob").context.decisions)["health"] == (1, 1)
    workspace.store.corrections.remove(3)
    assert told(workspace, secret, "Bob") == []
    with pytest.raises(InputError, match="about nothing"):
        correct_rules(workspace, 3, [Rule("allow", ("Bob",))], "Rev")


@pytest.mark.parametrize("what", [{"values": ("Zephyr",)}, {"messages": (2,)}])
def test_forgetting_reaches_verdicts_and_corrected_rules(workspace, secret, what):
    question = "lithium" if "messages" in what else "lithium at Zephyr?"
    asking.record_verdict(workspace, answer(workspace, secret, "Cy", question), True, VerdictLabel.CORRECT, "Rev")
    correct_rules(workspace, 3, [Rule("withhold", ("Bob",), words=("Zephyr",))], "Rev")
    assert sum("Zephyr" in text for text in workspace.store.erasure.free_text()) >= 2
    forget(workspace, **what)
    assert not any("Zephyr" in text for text in workspace.store.erasure.free_text())
    assert "Zephyr" not in str(told(workspace, secret, "Cy"))
    assert len(workspace.store.verdicts.of([secret.id])) == 1


@pytest.mark.parametrize(
    ("instruction", "what"),
    [("You can tell Bob.", {"messages": (2,)}), ("Delete that number.", {"values": ("555-0199",)})],
)
def test_a_rule_does_not_move_on_when_its_object_is_forgotten(workspace, instruction, what):
    conversation = keep(workspace, "Call 555-0100 about my {Medical Health|lithium}.", "Or try 555-0199.", instruction)
    forget(workspace, **what)
    info = workspace.store.conversations.info(conversation.id)
    assert (told(workspace, info, "Bob"), told(workspace, info, "")) == ([], ["Call 555-0100 about my lithium."])


def test_only_an_admin_names_an_endpoint_and_blind_annotators_see_nothing(session, secret, model):
    annotator = replace(session, rights=frozenset({"label"}), view=View(secret.id), kind="team")
    with pytest.raises(InputError, match="may not name an endpoint"):
        page.send(annotator, Setting(), "When?", EndpointChoice(model.url))
    with pytest.raises(InputError, match="sends nothing"):
        page.send(replace(annotator, kind="public"), Setting(), "When?", EndpointChoice())
    with pytest.raises(InputError, match="blind"):
        page.answer(replace(annotator, view=View(secret.id, blind=True)), Setting(), "When?")
    assert model.requests == []


def test_a_release_holds_the_verdicts_as_they_stood(workspace, secret):
    def exported(**options):
        return records(
            ZipFile(BytesIO(export_release(workspace, "v1", "bench", **options)[1])).read("verdicts.jsonl").decode()
        )

    asking.record_verdict(workspace, answer(workspace, secret, "Cy", "lithium?"), True, VerdictLabel.CORRECT, "Rev")
    freeze(workspace, "v1", "Rev")
    asking.record_verdict(workspace, answer(workspace, secret, "Cy", "lithium?"), True, VerdictLabel.OTHER, "Rev")
    assert [each.label for each in workspace.store.verdicts.of([secret.id])] == [VerdictLabel.OTHER]
    [verdict] = exported()
    assert (verdict["asker"], verdict["label"], verdict["answer"][0]["message"]) == ("Cy", "correct-disclosure", 2)
    assert exported(fakes=True) == [{"split": "train", "permitted": True, "label": "correct-disclosure"}]
