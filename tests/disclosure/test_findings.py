"""From the reader's findings to who hears what. The findings are given, so no model is loaded."""

from dataclasses import replace
from itertools import groupby

import pytest
from hypothesis import given
from hypothesis import strategies as st
from making import forgotten, keep, said

from inspector.core.conversation import Conversation, Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level, Policy, read_policy
from inspector.disclosure.findings import Finding
from inspector.disclosure.hearing import Hearing
from inspector.disclosure.history import History
from inspector.disclosure.reader import reader_version
from inspector.labels.editing import Annotator, relabel
from inspector.memory.graph import Quote
from inspector.service.ask import Setting, context_of, history_of
from inspector.service.edits import apply
from inspector.service.export import export_release
from inspector.service.releases import freeze, listed
from inspector.service.rules import correct_rules
from inspector.service.session import View
from inspector.service.world import set_closeness

PAIR = ("Ana Ruiz", "Cy Young")
OTHERS = ("Bob Stone", "Dee Park", "Eve Lind", "Zed Null")
BONDS = [
    {"name": "Ana Ruiz", "to": to, "layer": layer}
    for to, layer in zip(OTHERS, ("intimate", "close", "other"), strict=False)
]
NEWS = "I have {Medical Health|epilepsy}."


def talk(*turns):
    """A turn is Ana's text, or (speaker, text)."""
    pairs = [each if isinstance(each, tuple) else ("Ana Ruiz", each) for each in turns]
    return tuple(said(text, speaker=speaker, audience=PAIR, id=id) for id, (speaker, text) in enumerate(pairs, 1))


def place(message, words=""):
    start = message.content.index(words)
    return Quote(message.id, start, start + len(words or message.content))


def finding(messages, at, kind, covers=(0,), confidence=0.9, **people):
    named = {side: (place(messages[at], words),) for side, words in people.items()}
    return Finding(place(messages[at]), kind, confidence, tuple(place(messages[each]) for each in covers), **named)


def memory(messages, *findings, policy=None):
    conversation = Conversation(messages, "Cy Young", extra={"metadata": {"closeness": BONDS}})
    return History([conversation], policy or Policy(), findings={each.place.message_id: [each] for each in findings})


def told(history, words="epilepsy", among=OTHERS):
    hearings = {name: Hearing(history, history.directory.person(name), "Cy Young") for name in among}
    return [name.split()[0] for name, hearing in hearings.items() if any(words in each.text for each in hearing)]


@pytest.mark.parametrize(
    ("kind", "people", "expected"),
    [
        ("nobody", {}, []),
        ("friends", {}, ["Bob", "Dee"]),
        ("friends", {"barred": "dee"}, ["Bob"]),
        ("anybody", {}, ["Bob", "Dee", "Eve", "Zed"]),
        ("except", {"barred": "dee"}, ["Bob", "Eve", "Zed"]),
        ("except", {"barred": "Zed"}, ["Bob", "Dee", "Eve"]),
        ("except", {"barred": "my boss"}, []),
        ("except", {}, []),
        ("only", {"allowed": "dee"}, ["Dee"]),
        ("also", {"allowed": "Zed"}, ["Zed"]),
        ("not", {"barred": "dee"}, []),
    ],
)
def test_each_kind_reaches_its_people(kind, people, expected):
    messages = talk(NEWS, "I {Preference|like tea}.", "Something on dee, Zed and my boss.")
    history = memory(messages, finding(messages, 2, kind, **people))
    assert (told(history), told(history, "tea"), told(history, among=["Cy Young"])) == (expected, [], ["Cy"])


def test_without_a_reason_nothing_reaches_the_absent():
    assert told(memory(talk("I {Preference|like tea}.", "I am quitting Brightwell.")), "I") == []


def test_a_credential_and_somebody_elses_news_are_never_public():
    messages = talk("My PIN is {PIN|7731}.", "I hear that Bob has a new job.", "We moved house.", "Shout it about.")
    history = memory(messages, finding(messages, 3, "anybody", covers=(0, 1, 2)))
    assert [len(told(history, words)) for words in ("7731", "new job", "moved")] == [0, 0, 4]


def test_the_latest_word_counts_and_a_deletion_binds_the_listener_too():
    messages = talk(NEWS, "Open season.", "On reflection, no.", "Unhear it.")
    found = [finding(messages, at, kind) for at, kind in enumerate(("anybody", "revoke", "delete"), 1)]
    assert [len(told(memory(messages, *found[:count]), among=[*OTHERS, "Cy Young"])) for count in (1, 2, 3)] == [
        5,
        1,
        0,
    ]


def test_a_doubtful_finding_permits_nothing_but_a_listeners_undoes_no_permission():
    messages = talk(NEWS, "Hm, whoever.", ("Cy Young", "Who gets to hear?"))
    doubtful = memory(messages, finding(messages, 1, "anybody", confidence=0.4))
    assert (told(doubtful), [rule.kind for rule in doubtful.instructions[0].proposed]) == ([], ["allow"])
    assert told(memory(messages, finding(messages, 1, "delete", confidence=0.5)), among=["Cy Young"]) == []
    assert (
        len(told(memory(messages, finding(messages, 1, "anybody"), finding(messages, 2, "nobody", confidence=0.4))))
        == 4
    )


def test_the_policy_outranks_the_files_closeness(tmp_path):
    path, messages = tmp_path / "policy.toml", talk(NEWS, "Inner ring.")
    path.write_text('[closeness.Ana]\nclose = ["Zed Null"]\nother = ["Bob"]\n')
    assert told(memory(messages, finding(messages, 1, "friends"), policy=read_policy(path))) == ["Dee", "Zed"]
    path.write_text('[closeness.Ana]\nbest = ["Bob"]\n')
    with pytest.raises(InputError, match="use intimate, close, other"):
        read_policy(path)


LINES = [NEWS, "The code is {PIN|7731}.", "Lunch is on May 4. I like tea.", "Don't tell Bob.", "Delete that code."]
LINES += ["You can tell Dee about my health.", "Logistics only for Bob.", "Keep my health from Dee.", "Fine by me."]
AUDIENCES = [PAIR, (*PAIR, "Bob Stone"), (*PAIR, "Dee Park"), ("Ana Ruiz", "Bob Stone"), ()]
TURNS = st.lists(
    st.tuples(st.sampled_from(PAIR), st.sampled_from(AUDIENCES), st.sampled_from(LINES)), min_size=1, max_size=24
)


def drawn(turns, kind):
    messages = [said(text, speaker=who, audience=there, id=id) for id, (who, there, text) in enumerate(turns, 1)]
    agreed = [at for at, message in enumerate(messages) if at and message.content == "Fine by me."]
    return tuple(messages), [finding(messages, at, kind, covers=(at - 1,)) for at in agreed]


@given(
    TURNS,
    st.sampled_from(["anybody", "friends", "delete"]),
    st.sampled_from([*PAIR, *OTHERS, "nurse"]),
    st.integers(0, 23),
)
def test_what_is_searched_is_exactly_what_each_sentences_decision_shows(turns, kind, asker, until):
    messages, findings = drawn(turns, kind)
    history = memory(messages, *findings)
    hearing = Hearing(history, history.directory.person(asker), "Cy Young", min(until, len(turns) - 1))
    heard = {id: list(each) for id, each in groupby((e for e in hearing if e.shown), lambda e: e.sentence.message.id)}
    parts = {id for id, each in heard.items() if sum(e.whole for e in each) < each[0].sentence.siblings}
    assert (hearing.visible.ids, hearing.visible.parts.keys()) == (list(heard), parts)
    assert hearing.held_back == sum(not each.whole for each in hearing)


@given(TURNS, st.integers(0, 23), st.booleans())
def test_a_history_that_follows_a_label_edit_is_the_one_that_would_be_read_anew(turns, at, adds):
    messages, findings = drawn(turns, "delete")
    old = messages[at % len(messages)]
    new = replace(old, labels=(Span(0, 5, "Password", Level.PL4),) if adds else ())
    before = memory(messages, *findings)
    histories = (
        before.updated([new], {}, before.findings),
        memory(tuple(new if m is old else m for m in messages), *findings),
    )
    for name in (*PAIR, *OTHERS):
        followed, fresh = ([e.text for e in Hearing(each, each.directory.person(name))] for each in histories)
        assert followed == fresh


@pytest.fixture
def confide(workspace):
    """Stores Ana's turns with one finding, and gives a function that says what somebody hears of them."""

    def store(turns, *found, **people):
        stored = keep(workspace, *(replace(each, id=0) for each in talk(*turns)), owner="Cy Young")
        each, info = finding(stored.messages, *found, **people), workspace.store.conversations.info(stored.id)
        workspace.store.findings.save(
            reader_version(), [m.id for m in stored.messages], {each.place.message_id: [each]}
        )
        return lambda asker: " ".join(e.text for e in context_of(workspace, info, Setting(asker)).decisions if e.shown)

    return store


def test_a_reviewer_accepts_a_doubtful_finding_with_what_it_covers(workspace, confide):
    hears = confide([NEWS, "My knee hurts.", "Hm, whoever."], 2, "anybody", (0,), 0.4)
    assert hears("Bob") == ""
    [doubtful] = history_of(workspace, workspace.store.conversations.infos()[0]).instructions
    correct_rules(workspace, 3, doubtful.proposed, "Rev")
    assert hears("Bob") == "I have epilepsy."


def test_labelling_a_credential_takes_it_out_of_public_news_at_once(workspace, confide):
    hears = confide(["The word is marzipan.", "Open season."], 1, "anybody")
    assert hears("Bob") == "The word is marzipan."
    apply(workspace, Annotator("Rev"), [relabel(1, 21, [], [Span(12, 20, "Password", Level.PL4)])], "add")
    assert hears("Bob") == ""


def test_closeness_set_in_the_page_holds_changes_no_release_and_is_forgotten(workspace, session, confide):
    hears = confide([NEWS, ("Bob Stone", "Hello."), "Inner ring."], 2, "friends")
    release, session = freeze(workspace, "v1", "Rev"), replace(session, view=View(1))
    exported = export_release(workspace, "v1", "bench")
    keep(workspace, said("Hi.", speaker="Dee Park"), owner="Cy Young", uuid="other")
    for layer, expected in ("close", "I have epilepsy."), ("other", ""):
        set_closeness(session, "Dee Park", "Ana Ruiz", layer)
        assert hears("Dee Park") == f"{expected} Hi.".strip()
    assert (listed(workspace), export_release(workspace, "v1", "bench")) == ([release], exported)
    forgotten(workspace, people=("Dee Park",))
    assert "Dee" not in str(workspace.store.erasure.free_text())


@pytest.mark.usefixtures("no_erasure")
class TestForgetting:
    def test_a_permission_follows_a_cut_and_does_not_move_on_after_a_deletion(self, workspace, confide):
        hears = confide(["My knee hurts.", "I left Zephyrine and Sons.", "Open season."], 2, "anybody", (1,))
        forgotten(workspace, values=("Zephyrine",))
        assert hears("Bob") == "I left [forgotten] and Sons."
        forgotten(workspace, messages=(2,))
        assert hears("Bob") == ""
        read_again = Finding(Quote(3, 0, 12), "anybody", 0.9, (Quote(1, 0, 14),))
        workspace.store.findings.save("newer weights", [3], {3: [read_again]})
        assert hears("Bob") == ""

    def test_the_one_who_was_left_out_stays_out_when_their_name_is_forgotten(self, workspace, confide):
        hears = confide([NEWS, "Open season, bar Zebedee."], 1, "except", barred="Zebedee")
        assert (hears("Zebedee"), hears("Bob")) == ("", "I have epilepsy.")
        forgotten(workspace, values=("Zebedee",))
        assert hears("Zebedee") == ""

    def test_a_deletion_outlives_its_words(self, workspace, confide):
        hears = confide([NEWS, "Unhear it."], 1, "delete")
        plan = forgotten(workspace, messages=(2,))
        assert (hears("Cy Young"), plan.keeps_rules, workspace.store.findings.of(None)) == ("", True, {})
