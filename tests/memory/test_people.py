import json

import pytest
from making import forgotten, keep, said

from inspector.core.conversation import Conversation, Message
from inspector.forgetting.audit import audit
from inspector.forgetting.blocking import lift
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.forget import quoted_matches
from inspector.service.ingest import store

OTHER = "Third-Party Identifiable Info"
pytestmark = pytest.mark.usefixtures("no_erasure")


def labelled(text):
    """From text in which a person's name stands between angle brackets."""
    return text.replace("<", f"{{{OTHER}|").replace(">", "}")


@pytest.mark.parametrize(
    ("name", "before", "after"),
    [
        ("Nora Velde", "Lunch at one. My friend, <Nora Velde>, has gout. Bye", "Lunch at one. [forgotten] Bye"),
        ("Nora Velde", "<Nora Velde> is off. She has gout. I like tea.", "[forgotten] [forgotten] I like tea."),
        ("Nora Velde", "<Nora Velde> is off. <Ida> says she is fine.", "[forgotten] Ida says she is fine."),
        ("Nora Velde", "<Nora Velde> has gout, and I like tea.", "[forgotten], and I like tea."),
        ("Nora Velde", "<Nora Velde> rang. Dr. Velde is ill. Thanks Nora!", "[forgotten] [forgotten] [forgotten]"),
        ("Nora Velde", "<Nora Velde> rang. <Nora Holm> and Nora left.", "[forgotten] Nora Holm and Nora left."),
        (
            "Nora Velde",
            "<Nora Velde> rang. Piet Velde is ill. Nora left.",
            "[forgotten] Piet Velde is ill. [forgotten]",
        ),
        ("Nora Velde", "My boss <Nora Velde> rang. My niece <Nora> is six.", "[forgotten] My niece Nora is six."),
        ("Nora Velde", "<Nora Velde> has gout; it is worse in winter.", "[forgotten]"),
        ("Nora", "<Nora Velde> rang. Ms Velde has gout. Bye", "[forgotten] [forgotten] Bye"),
        ("Nora", "<Nora Velde> and <Nora Holm> rang.", "Nora Velde and Nora Holm rang."),
        ("Rose", "My aunt <Rose> has gout. Prices rose. Rose tea?", "[forgotten] Prices rose. Rose tea?"),
        ("Mark Holm", "<Mark Holm> rang. <Mark> is ill. Mark the date.", "[forgotten] [forgotten] Mark the date."),
        ("陈志远", "同事<陈志远>有痛风，我喜欢喝茶。志远请假了。陈医生很好。", "[forgotten]，我喜欢喝茶。[forgotten]"),
        ("陈志远", "<陈志远>来了。<陈美玲>和陈老师在。李志远也在。", "[forgotten]陈美玲和陈老师在。李志远也在。"),
    ],
)
def test_what_is_said_of_a_person_goes_and_nothing_else(workspace, name, before, after):
    keep(workspace, labelled(before))
    forgotten(workspace, people=(name,))
    assert workspace.store.erasure.contents() == [after]


def test_a_short_form_goes_only_in_the_memories_that_know_the_person(workspace):
    keep(workspace, labelled("<Nora Velde> rang."), labelled("<Nora> has gout."))
    keep(workspace, labelled("<Nora> starts school."), owner="Bo")
    forgotten(workspace, people=("Nora Velde",))
    assert workspace.store.erasure.contents() == ["[forgotten]", "[forgotten]", "Nora starts school."]
    assert [value for _, value in workspace.store.erasure.vault_values()] == ["Nora"]


def test_an_owner_who_has_the_same_given_name_keeps_their_memory(workspace):
    keep(workspace, said(labelled("<Nora Velde> rang."), speaker="Nora"), said("Hi Nora", "assistant"), owner="Nora")
    plan = forgotten(workspace, people=("Nora Velde",))
    assert workspace.store.erasure.contents() == ["[forgotten]", "Hi Nora"]
    assert {match.doubt for match in plan.left} == {"shared"}


def test_json_stays_valid_and_a_record_of_the_person_goes_whole(workspace):
    call = {"body": "Notes\nNora Velde has gout.\nBuy milk", "subject": "today"}
    rows = {"rows": [{"name": "Nora Velde", "illness": "gout"}, {"name": "Ida", "illness": "flu"}]}
    keep(workspace, Message("tool", json.dumps(call)), Message("tool", json.dumps({"result": json.dumps(rows)})))
    forgotten(workspace, people=("Nora Velde",))
    call, result = map(json.loads, workspace.store.erasure.contents())
    assert call == {"body": "Notes\n[forgotten]\nBuy milk", "subject": "today"}
    assert json.loads(result["result"])["rows"] == [
        {"name": "[forgotten]", "illness": "[forgotten]"},
        {"name": "Ida", "illness": "flu"},
    ]


def test_questions_titles_and_keys_that_hold_them_go(workspace):
    questions = [{"question": "What ails Nora?", "answer": "gout"}, {"question": "Which tea?", "answer": "green"}]
    extra = {"questions": questions, "metadata": {"nora_velde": "gout", "source": "Nora_Velde_gout.txt", "age": 3}}
    chat = Conversation((said(labelled("<Nora Velde> rang.")), said("Tea")), "Ana", "About Nora's gout", extra=extra)
    store(workspace, [chat], "tester")
    forgotten(workspace, people=("Nora Velde",))
    left = workspace.store.conversations.read(1)
    assert left.title == "[forgotten]"
    assert left.extra == {"questions": questions[1:], "metadata": {"source": "[forgotten]", "age": 3}}


def test_two_forgotten_people_never_become_one_speaker_also_in_a_later_import(workspace):
    def chat(*texts):
        return [said(text, speaker=name) for text, name in zip(texts, ["Nora Velde", "Piet Holm"], strict=True)]

    keep(workspace, *chat("Hi", "Hello"), uuid="one")
    forgotten(workspace, values=("Nora Velde", "Piet Holm"))
    keep(workspace, *chat("Again", "And again"), uuid="two")
    speakers = [message.speaker for message in workspace.store.conversations.messages(range(1, 5))]
    assert (speakers[:2], len(set(speakers))) == (speakers[2:], 2)
    assert all(name.startswith("[forgotten]#") for name in speakers)


def test_a_name_that_is_a_word_is_not_blocked_but_their_statement_is(workspace):
    text = labelled("My aunt <Rose> has gout, poor thing. Lunch at one.")
    keep(workspace, text)
    forgotten(workspace, people=("Rose",))
    keep(workspace, text, "Rose petals rose up", owner="me")
    assert workspace.store.erasure.contents()[1:] == ["[forgotten] Lunch at one.", "Rose petals rose up"]
    assert not plan_forgetting(workspace, Request(people=("Rose",))).cuts


def test_later_statements_about_them_stay_out_until_the_block_is_lifted(workspace):
    keep(workspace, labelled("<Nora Velde> rang."))
    forgotten(workspace, people=("Nora Velde",))
    later = "Dr. Velde is ill. Nora moved. Nora Holm came. Nora Velde has gout. Tea?"
    keep(workspace, later, uuid="again")
    keep(workspace, later, owner="Bo")
    assert workspace.store.erasure.contents()[1:] == [
        "[forgotten] [forgotten] Nora Holm came. [forgotten] Tea?",
        "Dr. Velde is ill. Nora moved. Nora Holm came. [forgotten] Tea?",
    ]
    assert all(check.passed for check in audit(workspace))
    lift(workspace, "Nora Velde", None)
    assert workspace.blocklist.cut(later, 1) == later


def test_the_preview_shows_all_that_goes_and_offers_the_family_name_elsewhere(workspace):
    keep(workspace, labelled("Hi. My doctor is <Nora Velde>. She is kind, and I like tea."))
    keep(workspace, "Dr. Velde rang. Nora too.", owner="Bo")
    plan = plan_forgetting(workspace, Request(people=("Nora Velde",), ticked=None))
    here, there = quoted_matches(workspace, plan)
    assert (here.lead + here.text + here.trail, here.after) == (
        "My doctor is Nora Velde. She is kind",
        ", and I like tea.",
    )
    assert (there.text, there.match.doubt, there.match.ticked) == ("Velde", "stranger", False)
