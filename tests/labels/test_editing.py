from dataclasses import replace

import pytest
from making import cloud, keep

from inspector import InputError
from inspector.core.conversation import Span
from inspector.core.taxonomy import Level
from inspector.labels.editing import Annotator, relabel, relabel_all
from inspector.service.editor import label, newest_step, replay, steps
from inspector.service.edits import apply, occurrences, take_back
from inspector.service.session import View

ANN, BEN = Annotator("Ann"), Annotator("Ben")
NAME = Span(0, 3, "Real Name", Level.PL2)


def edit(workspace, who, message, old=(), new=()):
    return apply(workspace, who, [relabel(message.id, len(message.content), old, new)], "edit")


def reread(workspace, message):
    return workspace.store.conversations.messages([message.id])[0]


def test_an_edit_changes_the_cloud_view_and_the_memory_and_can_be_undone(workspace):
    chat = keep(workspace, "I have asthma.", "Noted: asthma.")
    edit(workspace, ANN, chat.messages[0], new=[Span(7, 13, "Medical Health", Level.PL3)])
    assert cloud(workspace, chat.id) == ["I have <Medical_Health_1>.", "Noted: <Medical_Health_1>."]
    assert workspace.store.links.counts(1)["e"] == (1, 0)
    take_back(workspace, "Ann", "undo")
    assert cloud(workspace, chat.id) == ["I have asthma.", "Noted: asthma."]
    assert "e" not in workspace.store.links.counts(1)
    assert [(e.author, e.action, bool(e.time)) for e in workspace.store.labels.history([1])[1][1:]] == [
        ("Ann", "edit", True),
        ("Ann", "undo", True),
    ]


def test_undo_and_redo_stop_at_the_step_that_the_view_names(workspace, session):
    [message] = keep(workspace, "Lan and Bo").messages
    for start, end in (0, 3), (4, 7):
        label(session, message.id, 10, new=replace(NAME, start=start, end=end))
    replay(session, "undo")
    touring = replace(session, view=View(undo_after=newest_step(session)))
    assert steps(touring) == {"undo": False, "redo": False}
    label(touring, message.id, 10, new=replace(NAME, start=8, end=10))
    done = [replay(touring, action) for action in ("undo", "undo", "redo", "undo", "undo")]
    assert done == [[message.id], [], [message.id], [message.id], []]
    assert [span.text(message.content) for span in reread(workspace, message).labels] == ["Lan"]


def test_a_deleted_label_stays_deleted_though_its_value_is_known(workspace):
    chat = keep(workspace, "{Real Name|Paris} called", "I love {Real Name|Paris}")
    edit(workspace, ANN, chat.messages[1], old=chat.messages[1].labels)
    assert cloud(workspace, chat.id) == ["<Real_Name_1> called", "I love Paris"]


def test_retyping_changes_the_placeholder(workspace):
    chat = keep(workspace, "{Real Name|Lan} called")
    edit(workspace, ANN, chat.messages[0], [NAME], [replace(NAME, type="School")])
    assert cloud(workspace, chat.id) == ["<School_1> called"]


def test_two_tabs_lose_nothing_and_annotators_overwrite_nobody(workspace):
    [message] = keep(workspace, "Lan and Kim").messages
    edit(workspace, ANN, message, new=[NAME])
    edit(workspace, ANN, message, new=[replace(NAME, start=8, end=11)])
    edit(workspace, BEN, message, old=[NAME])
    message = reread(workspace, message)
    assert [[span.start for span in message.version("person", name).spans] for name in ("Ann", "Ben")] == [[0, 8], [8]]


def test_a_blind_annotator_starts_from_nothing(workspace):
    [message] = keep(workspace, "Lan and {Real Name|Kim}").messages
    edit(workspace, Annotator("Cy", blind=True), message, new=[NAME])
    assert [span.label for span in reread(workspace, message).labels] == [NAME.label]


def test_every_occurrence_is_labelled_and_undone_at_once(workspace):
    chat = keep(workspace, "Lan has a plan", "叫Lan来")
    apply(workspace, ANN, relabel_all(ANN, occurrences(workspace, "Lan", [chat.id]), NAME), "all")
    assert cloud(workspace, chat.id) == ["<Real_Name_1> has a plan", "叫<Real_Name_1>来"]
    take_back(workspace, "Ann", "undo")
    assert [reread(workspace, message).labels for message in chat.messages] == [(), ()]


@pytest.mark.parametrize(("length", "span"), [(3, replace(NAME, end=4)), (9, NAME), (3, replace(NAME, type=" "))])
def test_an_edit_that_does_not_fit_is_refused(workspace, length, span):
    [message] = keep(workspace, "Lan").messages
    with pytest.raises(InputError):
        apply(workspace, ANN, [relabel(message.id, length, [], [span])], "add")
    assert reread(workspace, message) == message


def test_labelling_the_same_words_again_replaces_their_label(workspace, session):
    [message] = keep(workspace, "{Real Name|Lan} called").messages
    label(session, message.id, len(message.content), new=replace(NAME, type="School"))
    assert [span.type for span in reread(workspace, message).in_force] == ["School"]
