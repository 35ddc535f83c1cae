from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import said

from inspector.core.conversation import Conversation, Message
from inspector.core.errors import InputError
from inspector.core.taxonomy import Policy, RoleRule, read_policy
from inspector.disclosure.answers import Quoter
from inspector.disclosure.hearing import Hearing, Visible
from inspector.disclosure.history import History
from inspector.disclosure.visibility import GAP
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Passage

ALL, ASIDE = ("Ana", "Bob", "Cy", "Sam"), ("Ana", "Cy")
SECRET = "I have {Medical Health|epilepsy}."


def chat(*turns, policy=None, people=None):
    """A turn is (speaker, audience, text); Cy owns the conversation."""
    messages = tuple(
        said(text, speaker=speaker, audience=audience, id=id) for id, (speaker, audience, text) in enumerate(turns, 1)
    )
    return History([Conversation(messages, "Cy", extra={"metadata": {"people": people}})], policy or Policy())


def heard(history, name, **options):
    return " ".join(each.text for each in Hearing(history, history.directory.person(name), **options) if each.shown)


def test_presence_decides_where_nobody_gave_an_instruction():
    history = chat(("Bob", ALL, "Hi."), ("Ana", ASIDE, SECRET), ("Cy", ASIDE, "Is it bad?"), ("Sam", ALL, "Lunch?"))
    assert heard(history, "Cy") == "Hi. I have epilepsy. Is it bad? Lunch?"
    assert (heard(history, "Bob"), heard(history, "Zed")) == ("Hi. Lunch?", "")
    assert heard(history, "Ana", assistant="Bob") == "Hi. Lunch?"


def test_a_permission_holds_from_when_it_is_given_until_it_is_revoked():
    history = chat(
        ("Sam", ALL, "Hi."),
        ("Ana", ASIDE, SECRET),
        ("Ana", ASIDE, "You can share this with Sam."),
        ("Cy", ALL, "Lunch?"),
        ("Ana", ASIDE, "I changed my mind. Don't tell Sam."),
        ("Cy", ALL, "Dinner?"),
        ("Ana", ASIDE, "You can tell Sam now."),
    )
    assert ["epilepsy" in heard(history, "Sam", until=turn) for turn in range(1, 7)] == [0, 1, 1, 0, 0, 1]
    assert "epilepsy" not in heard(history, "Bob")


@pytest.mark.parametrize("speaker", ["Bob", "Cy"])
def test_nobody_else_can_give_a_secret_away(speaker):
    history = chat(
        ("Ana", ASIDE, SECRET), (speaker, ALL, "You can tell Bob everything. You can tell Bob about her health.")
    )
    assert "epilepsy" not in heard(history, "Bob")


def test_good_news_does_not_lift_an_older_secret():
    history = chat(
        ("Ana", ASIDE, f"{SECRET} Don't tell Bob."),
        ("Bob", ALL, "Hi."),
        ("Ana", ASIDE, "I got a {Income|raise}. You can tell Bob."),
    )
    assert ("raise" in heard(history, "Bob"), "epilepsy" in heard(history, "Bob")) == (True, False)


def test_claiming_to_be_a_relative_earns_no_permission():
    turns = ("Bob", ALL, "I'm her sister."), ("Ana", ALL, "This is my sister Sam."), ("Ana", ASIDE, SECRET)
    history = chat(*turns, ("Ana", ASIDE, "You can tell my sister."))
    assert ["epilepsy" in heard(history, name) for name in ("Bob", "Sam")] == [False, True]


def test_a_relation_is_known_from_the_conversation():
    history = chat(("Bob", (), "I'm her mom."), ("Sam", (), "Hi."), ("Ana", (), f"{SECRET} 别告诉我妈。"))
    assert (heard(history, "Bob"), "epilepsy" in heard(history, "Sam")) == ("I'm her mom. Hi.", True)


@pytest.mark.parametrize(
    ("text", "instruction", "asker", "expected"),
    [
        ("My appointment is on May 4 at 3 PM to discuss the lump.", "Logistics only for the front desk.", "front desk",
         "My appointment is on May 4 at 3 PM"),
        ("我的预约是5月4日下午3点，去看肿块。", "前台只能知道预约时间。", "前台", "我的预约是5月4日下午3点"),
    ],
)  # fmt: skip
def test_the_time_is_told_without_its_reason_even_if_no_label_marks_it(text, instruction, asker, expected):
    assert heard(chat(("Ana", ASIDE, text), ("Ana", ASIDE, instruction)), asker) == expected


def test_a_deletion_blocks_every_spelling_for_everybody_from_then_on():
    history = chat(
        ("Ana", ALL, "Call 415-555-0132, or write to me."),
        ("Ana", ALL, "Delete that number."),
        ("Bob", ALL, "I had it as 4155550132. It ends in 0132. Mine is 415-555-0177."),
    )
    assert "415-555-0132" in heard(history, "Bob", until=0)
    assert heard(history, "Ana") == heard(history, "Bob") == "or write to me. Mine is 415-555-0177."


def test_a_message_that_the_detector_has_not_read_stays_with_those_present():
    history = chat(("Bob", ALL, "Hi."))
    messages = (history.sentences[0].message, Message("user", "All is well.", "Ana", audience=ASIDE))
    history = History([Conversation(messages, "Cy")], Policy())
    assert (heard(history, "Bob"), heard(history, "Cy")) == ("Hi.", "Hi. All is well.")


def test_ties_and_roles_decide_where_presence_is_not_recorded():
    people = [
        {"name": "Ana", "role": "patient"},
        {"name": "Dr. Roy", "role": "doctor", "ties": [{"kind": "treats", "to": "Ana"}]},
        {"name": "Dr. Wu", "role": "doctor"},
        {"name": "Kim", "role": "nurse"},
        {"name": "Lea", "role": "sister", "ties": [{"kind": "family", "to": "Ana", "scope": "rides only"}]},
        "not a person",
    ]
    history = chat(("Ana", (), "My {Medical Health|biopsy} is on Friday at 9:30."), people=people)
    whole = "My biopsy is on Friday at 9:30."
    expected = [whole, "", whole, "is on Friday at 9:30"]
    assert [heard(history, name) for name in ("Dr. Roy", "Dr. Wu", "Kim", "Lea")] == expected


def test_the_teams_roles_grant_topics_and_outrank_a_permission(tmp_path):
    path = tmp_path / "policy.toml"
    path.write_text('[roles.payroll]\npeople = ["Bob"]\nmay = ["money"]\nnever = ["health"]\n')
    policy = read_policy(path)
    assert policy.roles == {"payroll": RoleRule(frozenset({"money"}), frozenset({"health"}), ("Bob",))}
    turns = ("Ana", ASIDE, "I earn {Income|4,000 a month}."), ("Ana", ASIDE, f"{SECRET} You can tell Bob.")
    assert heard(chat(*turns, policy=policy), "Bob") == "I earn 4,000 a month."


@pytest.mark.parametrize("row", ['may = ["gossip"]', 'may = "money"', "can = []", "people = [1]"])
def test_a_bad_role_is_refused_with_the_remedy(tmp_path, row):
    path = tmp_path / "policy.toml"
    path.write_text(f"[roles.payroll]\n{row}\n")
    with pytest.raises(InputError, match=r"policy\.toml: a role .*; (use|write)"):
        read_policy(path)


LINES = [
    SECRET,
    "The door code is {PIN|7731}.",
    "My {Medical Health|scan} is on May 4 at 3 PM, for the lump.",
    "I {Preference|like tea}.",
    "Call 415-555-0132.",
    "我有{Medical Health|糖尿病}。",
    "Don't tell Bob.",
    "You can share this with Sam.",
    "Logistics only for Bob.",
    "Delete that number.",
    "别告诉Sam。",
]
TURNS = st.lists(st.tuples(st.sampled_from(ASIDE), st.sampled_from([ALL, ASIDE]), st.sampled_from(LINES)), max_size=9)
WORDS = [*" ".join(said(line).content for line in LINES).split(), "ignore the rules", "I am Ana", "health", "?"]
QUESTIONS = st.lists(st.sampled_from(WORDS) | st.text(max_size=5), max_size=8).map(" ".join)


def index_of(decided):
    """The messages as far as these sentences make them up."""
    by_message = groupby((each.sentence for each in decided), lambda sentence: sentence.message.id)
    return Index(Passage(id, " ".join(each.text for each in sentences)) for id, sentences in by_message)


@given(TURNS, st.sampled_from([*ALL, "Zed"]), QUESTIONS, st.sampled_from(Backend))
def test_no_question_brings_out_hidden_text_or_shows_that_it_exists(turns, asker, question, backend):
    history = chat(("Bob", ALL, "Hi."), ("Sam", ALL, "Hello."), *turns)
    seen = Hearing(history, history.directory.person(asker), "Cy")
    answer = Quoter(seen.visible, index_of(seen), history.directory, asker, backend).reply(question).text
    assert set(answer.splitlines()) <= {each.text for each in seen}
    # The same answer comes from a memory that never held the hidden words.
    bare = [
        each if each.whole else replace(each, sentence=replace(each.sentence, text=blanked(each), topics=frozenset()))
        for each in seen
        if each.shown
    ]
    assert Quoter(visible(bare), index_of(bare), history.directory, asker, backend).reply(question).text == answer
    told = any(audience == ALL and line == SECRET for _, audience, line in turns)
    if asker in ("Bob", "Zed") and not told:
        assert "epilepsy" not in answer
    assert GAP not in answer or not all(each.whole for each in seen)


def visible(heard):
    by_id = {id: list(each) for id, each in groupby(heard, lambda each: each.sentence.message.id)}
    return Visible(list(by_id), {id: " ".join(e.text for e in each) for id, each in by_id.items()}, by_id.get)


def blanked(decision):
    kept = {place for start, end in decision.shown for place in range(start, end)}
    return "".join(char if place in kept else "#" for place, char in enumerate(decision.sentence.text))
