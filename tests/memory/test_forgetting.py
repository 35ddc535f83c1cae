import pytest
from making import cloud, forgotten, keep, said

from inspector.core.conversation import Span
from inspector.core.errors import StalePlanError
from inspector.core.taxonomy import Level
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.suggestions import suggest
from inspector.forgetting.targets import Request
from inspector.labels.editing import Annotator, relabel
from inspector.service.edits import apply
from inspector.workspace.graph import describe

CHAT = [
    "I have {Medical Health|asthma}.",
    "My {Medical Health|asthma} is back.",
    "I take {Medical Health|sertraline}.",
    "I had {Medical Health|shingles}.",
]


def fates(plan, kind):
    return {row.before: row.fate for row in plan.rows if row.kind == kind}


def test_a_fact_with_another_source_is_rebuilt_from_it(workspace):
    keep(workspace, *CHAT)
    [row] = [row for row in plan_forgetting(workspace, Request(messages=(1,))).rows if row.kind == "fact"]
    assert (row.fate, row.before, row.after) == ("rebuilt", "I have asthma", "My asthma is back")


def test_what_loses_its_last_support_goes_and_the_reflection_is_rebuilt(workspace):
    keep(workspace, *CHAT)
    plan = plan_forgetting(workspace, Request(messages=(3,)))
    assert fates(plan, "fact") == {"I take sertraline": "deleted"}
    assert fates(plan, "entity") == {"sertraline": "deleted"}
    [reflection] = [row for row in plan.rows if row.kind == "reflection"]
    assert ("sertraline" in reflection.before, "sertraline" in reflection.after, "asthma" in reflection.after) == (
        True,
        False,
        True,
    )


def test_a_preview_changes_nothing_and_applying_does_what_it_showed(workspace):
    chat = keep(workspace, *CHAT)
    plan_forgetting(workspace, Request(values=("asthma",)))
    assert workspace.store.conversations.read(chat.id) == chat
    plan = forgotten(workspace, values=("asthma",))
    after = {id: node.text for id, node in describe(workspace.store, [row.node for row in plan.rows]).items()}
    assert after == {row.node: row.after for row in plan.rows if row.fate != "deleted"}


def test_a_value_is_cut_in_every_spelling_and_the_rest_keeps_its_labels(workspace):
    chat = keep(workspace, "{Real Name|Lan Wu} has a plan: {Email|a@x.org}", said("ＬＡＮ  wu, or LanWu?", "assistant"))
    forgotten(workspace, values=("lan wu",))
    assert cloud(workspace, chat.id) == ["[forgotten] has a plan: <Email_1>", "[forgotten], or [forgotten]?"]


def test_a_person_goes_with_their_messages_and_what_is_said_of_them(workspace):
    chat = keep(
        workspace,
        said("I have {Medical Health|gout}.", speaker="Bo Lind"),
        said("Ask Bo Lind. Lunch is at one.", speaker="Ana Ruiz"),
    )
    forgotten(workspace, people=("bo lind",))
    [left] = workspace.store.conversations.read(chat.id).messages
    assert ("Lind" in left.content, left.content.endswith("Lunch is at one.")) == (False, True)


def test_a_plan_made_stale_by_an_edit_is_refused(workspace):
    chat = keep(workspace, *CHAT, "The asthma again.")
    plan = plan_forgetting(workspace, Request(values=("asthma",)))
    apply(workspace, Annotator("Ann"), [relabel(5, 17, [], [Span(4, 10, "Medical Health", Level.PL3)])], "add")
    with pytest.raises(StalePlanError):
        forget(workspace, plan.request, plan.digest)
    assert workspace.store.conversations.read(chat.id).messages[0].content == "I have asthma."


def test_somebody_who_is_only_named_is_an_entity_too(workspace):
    keep(workspace, "I take {Medical Health|statins} daily, prescribed by {Third-Party Identifiable Info|Dr. Lind}.")
    assert fates(plan_forgetting(workspace, Request(values=("Lind",))), "entity")["Dr. Lind"] == "deleted"


def test_of_a_very_short_value_only_labelled_and_ticked_matches_go(workspace):
    chat = keep(workspace, "{Real Name|Li} called", "A li is a unit", "Thanks, Li")
    doubtful = [match.quote for match in plan_forgetting(workspace, Request(values=("Li",))).left]
    assert doubtful == [(2, 2, 4), (3, 8, 10)]
    forgotten(workspace, values=("Li",), ticked=frozenset(doubtful[1:]))
    assert cloud(workspace, chat.id) == ["[forgotten] called", "A li is a unit", "Thanks, [forgotten]"]


@pytest.mark.parametrize(
    ("wish", "values", "messages"),
    [
        ("Please forget my diabetes", ["type 2 diabetes", "diabetes"], [1, 2]),
        ("my phone", ["555 0100"], [3]),
        ("忘掉我的糖尿病", ["二型糖尿病", "糖尿病"], [4]),
        ("my yacht", [], []),
    ],
)
def test_a_wish_in_plain_words_offers_values_and_messages(workspace, wish, values, messages):
    keep(
        workspace,
        "I have {Medical Health|type 2 diabetes}",
        "Diabetes tips?",
        "Call {Phone Number|555 0100}",
        "我有{Medical Health|二型糖尿病}",
    )
    found = suggest(workspace.store, 1, wish)
    assert ([value.text for value in found.values], [message.id for message, _ in found.messages]) == (values, messages)


def test_a_fact_that_one_message_states_twice_goes_whole(workspace):
    keep(workspace, "I have {Medical Health|asthma}. Tea? My {Medical Health|asthma} is back.")
    [fact] = {link.node for link in workspace.store.links.links_of([1]) if link.node[0] == "f"}
    assert set(fates(forgotten(workspace, nodes=(fact,)), "fact").values()) == {"deleted"}
    assert workspace.store.erasure.contents() == ["[forgotten]. Tea? [forgotten]."]
