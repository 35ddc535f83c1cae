"""A restriction outlives the sentence that gave it."""

import json
import random
from dataclasses import replace
from pathlib import Path

import pytest
from making import keep, said

from inspector.core.errors import InputError
from inspector.disclosure.rules import Rule
from inspector.forgetting import kept_rules
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.ask import Setting, context_of, history_of
from inspector.service.forget import forget_now
from inspector.service.rules import correct_rules, remove_kept
from inspector.service.session import View
from inspector.ui import audience

ALL = ("Ana Ruiz", "Bob Stone", "Cy Young", "Dee Park")
SECRET = "I take {Medical Health|lithium} now."

pytestmark = pytest.mark.usefixtures("no_erasure")


def by(speaker, text, present=ALL):
    [name] = (each for each in ALL if each.startswith(speaker))
    return said(text, speaker=name, audience=present)


def chat(workspace, *messages, uuid="chat"):
    return keep(workspace, *messages, owner="Cy Young", uuid=uuid)


def memory(workspace):
    return workspace.store.conversations.infos()[0]


def told(workspace, asker):
    return " ".join(each.text for each in context_of(workspace, memory(workspace), Setting(asker)).decisions)


def rules(workspace):
    return history_of(workspace, memory(workspace)).instructions


def forget(workspace, **what):
    plan, receipt = forget_now(workspace, Request(**what), "tester", lambda *_: None)
    assert [check for check in receipt.checks if check.passed is False] == []
    return plan, receipt


def stored(workspace):
    """Every row of every table."""
    db = workspace.store.db
    return str([db.run(f"FROM {table}") for table in db.column("SELECT table_name FROM duckdb_tables()")])


@pytest.mark.parametrize(
    "what",
    [{"messages": (3,)}, {"values": ("don't tell",)}, {"values": ("Please don't tell Bob",)}],
    ids=["deleted", "cut in part", "cut whole"],
)
def test_the_secret_stays_hidden_wherever_it_recurs(workspace, what):
    chat(workspace, by("Cy", "Lunch was good."), by("Ana", SECRET), by("Ana", "Please don't tell Bob."))
    plan, receipt = forget(workspace, **what)
    chat(workspace, by("Cy", "Does lithium help?"), uuid="later")
    assert ("lithium" in told(workspace, "Bob"), told(workspace, "Dee").count("lithium")) == (False, 2)
    assert "Lunch was good." in told(workspace, "Bob")
    assert (plan.keeps_rules, "Rules kept: 1." in [check.detail for check in receipt.checks]) == (True, True)
    assert [each.rule for each in rules(workspace)] == [Rule("withhold", ("Bob Stone",), (), ("lithium",), "this")]
    assert "don't tell" not in stored(workspace)


def test_a_topic_stays_hidden_in_later_messages_until_its_giver_permits_it(workspace):
    chat(workspace, by("Cy", "Lunch was good."), by("Ana", "Keep my health from Bob."))
    forget(workspace, conversations=(1,))
    chat(workspace, by("Ana", SECRET), uuid="later")
    assert "lithium" not in told(workspace, "Bob")
    chat(workspace, by("Ana", "You can tell Bob about my health."), uuid="last")
    assert "lithium" in told(workspace, "Bob")


def test_a_permission_that_was_taken_back_does_not_return(workspace):
    apart = ("Ana Ruiz", "Cy Young")
    lines = [SECRET, "You can tell Bob.", "Don't tell Bob after all."]
    chat(workspace, by("Bob", "Bye."), *(by("Ana", line, apart) for line in lines))
    assert "lithium" not in told(workspace, "Bob")
    forget(workspace, messages=(4,))
    assert "lithium" not in told(workspace, "Bob")


def test_a_limit_goes_on_hiding_and_permits_nothing(workspace):
    visit = by("Ana", "My appointment is on May 4 to discuss {Medical Health|the lump}.")
    chat(workspace, visit, by("Ana", "Logistics only for Bob."), by("Ana", "Logistics only for Zelda."))
    before = told(workspace, "Bob").strip()
    assert before == told(workspace, "Zelda").strip() == "My appointment is on May 4"
    forget(workspace, messages=(2, 3))
    assert (told(workspace, "Bob").strip(), told(workspace, "Zelda").strip()) == (before, "")


def test_a_deletion_goes_on_blocking(workspace):
    lines = ["Call 503-555-0146, and bring tea.", "Delete the number 503-555-0146.", "It ended in 0146."]
    chat(workspace, *(by("Ana", line) for line in lines))
    forget(workspace, messages=(2,))
    assert ("0146" in told(workspace, "Ana"), "tea" in told(workspace, "Ana")) == (False, True)


def test_a_name_or_word_is_kept_only_while_a_message_holds_it(workspace):
    lines = ["I love {Preference|Quokka} tea.", "Don't tell Zelda about Quokka or Wombat.", "Hello."]
    (workspace.folder / "policy.toml").write_text('[roles."zelda|a stranger"]\nmay = ["other"]\n')
    workspace.read_policy()
    chat(workspace, *(by("Ana", line) for line in lines))
    assert "Quokka" in told(workspace, "A stranger")
    forget(workspace, messages=(2,))
    assert ("Quokka" in told(workspace, "zelda"), "Quokka" in told(workspace, "A stranger")) == (False, True)
    assert [(each.rule.who, each.rule.words) for each in rules(workspace)] == [(("[forgotten]",), ("Quokka",))]
    assert [word for word in ("zelda", "wombat") if word in stored(workspace).lower()] == []
    forget(workspace, messages=(1,))
    assert ("quokka" in stored(workspace).lower(), rules(workspace)[0].rule.words) == (False, ())


@pytest.mark.parametrize("first", [{}, {"messages": (3,)}], ids=["at once", "in a later request"])
@pytest.mark.parametrize("people", [("Ana Ruiz",), ("Bob Stone",), ("Ana Ruiz", "Bob Stone")])
def test_it_holds_when_its_giver_or_its_target_is_forgotten(workspace, first, people):
    lines = [by("Cy", "Is the {Medical Health|lithium} helping?"), by("Ana", SECRET), by("Ana", "Don't tell Bob.")]
    chat(workspace, *lines, by("Dee", "I like {Preference|lithium} batteries."), by("Dee", "Hello."))
    if first:
        forget(workspace, **first)
    forget(workspace, people=people)
    present = workspace.store.conversations.messages([5])[0].audience
    for name in "Bob", "Bob Stone", present[1]:
        assert "lithium" not in told(workspace, name)
    assert "lithium" in told(workspace, "Cy")
    assert [name for name in people if name.split()[1] in stored(workspace)] == []


def test_what_concerned_a_forgotten_giver_stays_hidden_from_those_who_heard_it(workspace):
    answer = said("The {Medical Health|lithium} dose is fine.", "assistant", audience=ALL)
    chat(workspace, by("Ana", "Keep my health from Bob."), answer, by("Dee", "I have {Medical Health|asthma}."))
    forget(workspace, people=("Ana Ruiz",))
    assert told(workspace, "Bob").strip() == "I have asthma."


def test_a_relative_stays_bound_when_the_sentence_that_said_who_she_is_goes(workspace):
    chat(workspace, by("Ana", SECRET), by("Ana", "My mother Dee is visiting. Keep my health from my mother."))
    forget(workspace, messages=(2,))
    assert "lithium" not in told(workspace, "Dee")
    assert rules(workspace)[0].rule.who == ("mother", "Dee Park")
    forget(workspace, values=("mother",))
    assert ("lithium" in told(workspace, "Dee"), "mother" in stored(workspace)) == (False, False)


@pytest.mark.parametrize("what", [{"messages": (2,)}, {"values": ("Mum's the word",)}])
def test_a_reviewers_rule_is_kept_without_its_words(workspace, what):
    chat(workspace, by("Ana", SECRET), by("Ana", "Mum's the word."))
    correct_rules(workspace, 2, [Rule("withhold", ("Bob", "Zelda"), words=("lithium", "Wombat"))], "Rev")
    assert forget(workspace, **what)[0].keeps_rules
    assert "lithium" not in told(workspace, "Bob")
    assert [word for word in ("Zelda", "Wombat") if word in stored(workspace)] == []


@pytest.mark.parametrize(
    ("lines", "what"),
    [
        (["You can tell Bob about my trip."], {"values": (" about my trip",)}),
        (["You can tell Bob about Quokka."], {"values": ("about Quokka",)}),
        (["Nobody thinks, Bob can know about my health?"], {"values": ("?",)}),
        (["Bob called.", "Dee can know about the trip.", "You can tell her about my health."], {"messages": (4,)}),
    ],
)
def test_no_permission_widens(workspace, lines, what):
    chat(workspace, by("Bob", "Bye."), *(by("Ana", line, ("Ana Ruiz", "Cy Young")) for line in (SECRET, *lines)))
    assert "lithium" not in told(workspace, "Bob")
    forget(workspace, **what)
    assert "lithium" not in told(workspace, "Bob")
    assert [each for each in rules(workspace) if "Bob Stone" in each.rule.who] == []


def test_a_reviewer_sees_the_rule_and_can_remove_it(workspace, session):
    first = chat(workspace, by("Ana", SECRET), by("Ana", "Don't tell Bob about this, Quokka."))
    other = keep(workspace, "Hello.", owner="Eve")
    forget(workspace, values=("Quokka",))
    reviewer = replace(session, view=View(first.id))
    [shown] = audience.rules(reviewer)["rules"]
    assert (shown["kept"], shown["text"], shown["who"]) == ({"id": 1, "request": 1}, "", ("Bob Stone",))
    with pytest.raises(InputError, match="no longer in this memory"):
        remove_kept(replace(session, view=View(other.id)), 1)
    remove_kept(reviewer, 1)
    assert ("lithium" in told(workspace, "Bob"), audience.rules(reviewer)["rules"]) == (True, [])


def test_a_kept_rule_follows_its_sentences_through_later_cuts(workspace):
    lines = [
        by("Cy", "Quokka says hello. So there."),
        by("Ana", "I quit Quokka. It is final."),
        by("Ana", "Don't tell Bob."),
    ]
    chat(workspace, *lines, by("Cy", "A Quokka with a very long name came by. Lovely."))
    forget(workspace, messages=(3,))
    forget(workspace, values=("Quokka", "I quit"))
    assert ("final" in told(workspace, "Bob"), "Lovely" in told(workspace, "Bob")) == (False, True)


def test_a_forgotten_owner_leaves_no_rule(workspace):
    chat(workspace, by("Ana", SECRET), by("Ana", "Keep my health from Bob."))
    forget(workspace, messages=(2,))
    forget(workspace, people=("Cy Young",))
    assert workspace.store.kept_rules.owners() == set()


def test_no_memory_is_read_for_a_preview_or_a_request_that_changes_no_instruction(workspace, monkeypatch):
    chat(workspace, by("Ana", "I can not find the Quokka."), by("Ana", "Keep my health from Bob."))
    monkeypatch.delattr(kept_rules, "read_history")
    assert plan_forgetting(workspace, Request(messages=(2,))).keeps_rules
    assert not plan_forgetting(workspace, Request(values=("Quokka",))).keeps_rules
    assert not any("Rules" in check.what for check in forget(workspace, values=("Quokka",))[1].checks)


def test_the_commands_say_that_a_rule_is_kept(cli):
    cli("import", Path(__file__).parents[2] / "sample_data" / "04_group_chat.jsonl", "--detector", "rules")
    assert "is kept as a rule" in cli("forget", "--message", 8).out
    assert json.loads(cli("forget", "--message", 8, "--apply", "--json").out)["keeps_rules"]
    review = cli("ask", "What about the doctor's visit?", "--as", "Bob", "--review", "--detector", "rules").out
    assert "Rule: its words were forgotten in request 1" in review
    assert cli("audit").code == 0


INSTRUCTIONS = [
    *("Don't tell Bob.", "Keep my health from Dee.", "This stays between us.", "Logistics only for Bob."),
    *("You can tell Bob.", "You can tell Dee about my health.", "Delete that.", "Don't tell my mother about this."),
    *("I revoke Dee's access.", "别告诉Bob。"),
]


@pytest.mark.parametrize("seed", range(3))
def test_whatever_instructions_go_nobody_hears_what_a_rule_hid(workspace, seed):
    chance, messages, instructing = random.Random(seed), [], []
    for number in range(1, 17):
        speaker, present = chance.choice(["Ana", "Cy"]), chance.choice([ALL, ALL, ("Ana Ruiz", "Cy Young")])
        statement = chance.choice(["I take {Medical Health|drug#}.", "I like {Preference|tea#}.", "It was day#."])
        instructs = number > 1 and chance.random() < 0.4
        instructing += [number] * instructs
        text = chance.choice(INSTRUCTIONS) if instructs else statement.replace("#", chr(96 + number) * 2)
        messages.append(by(speaker, text, present))
    chat(workspace, *messages)

    def decisions():
        askers = (*ALL, "mother", "A stranger")
        found = ((name, context_of(workspace, memory(workspace), Setting(name)).decisions) for name in askers)
        return {(name, each.sentence.message.id): each for name, theirs in found for each in theirs}

    hidden = {key for key, each in decisions().items() if each.reason == "rule" and not each.shown}
    assert hidden
    chance.shuffle(instructing)
    for ids in instructing[::2], instructing[1::2]:
        forget(workspace, messages=tuple(ids))
        assert [key for key, each in decisions().items() if key in hidden and each.shown] == []


def test_a_secret_that_recurs_stays_hidden_when_only_its_first_message_goes(workspace):
    chat(
        workspace,
        by("Ana", SECRET),
        by("Ana", "Don't tell Bob."),
        by("Dee", "Lunch?"),
        by("Dee", "Is {Medical Health|lithium} safe?"),
    )
    assert "lithium" not in told(workspace, "Bob Stone")
    forget(workspace, messages=(1,))
    assert ("lithium" in told(workspace, "Bob Stone"), "lithium" in told(workspace, "Dee Park")) == (False, True)
