"""Nothing is un-hidden by accident, whatever several annotators do."""

import json
import random
from dataclasses import replace

import pytest
from making import cloud, keep, said

from inspector import InputError
from inspector.core.conversation import Conversation, LabelSet, Message, Span
from inspector.core.taxonomy import Level
from inspector.detect.pins import Pin
from inspector.forgetting.audit import audit
from inspector.forgetting.execution import forget
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.labels.adjudication import sides, stamp
from inspector.labels.agreement import agreement
from inspector.labels.comparing import compare
from inspector.labels.editing import Annotator, Edit, relabel, relabel_all
from inspector.labels.gold import gold
from inspector.masking.mask import Mode
from inspector.service import editor, review, uploads
from inspector.service.edits import adjudicate, apply, occurrences, take_back
from inspector.service.ingest import store, store_samples
from inspector.service.pins import add_pin
from inspector.service.session import View
from inspector.ui.rows import rows

TEXT = "My password is Xk9#mQ2$vL7p and my doctor is Hugo Brandt."
PASSWORD, DOCTOR = Span(15, 27, "Password", Level.PL4), Span(45, 56, "Real Name", Level.PL2)
WORD = Span(35, 41, "Job", Level.PL2)
ANN, BEN, BLIND = Annotator("Ann"), Annotator("Ben"), Annotator("Cy", blind=True)


class Chat:
    """One stored message that a detector has read."""

    def __init__(self, workspace, *found, text=TEXT):
        self.workspace, self.text = workspace, text
        self.stored = keep(workspace, Message("user", text), uuid="chat")
        self.id = self.stored.messages[0].id
        if found != (None,):
            self.detect(*found)

    @property
    def message(self):
        return self.workspace.store.conversations.message(self.id)[0]

    @property
    def sent(self):
        return cloud(self.workspace, self.stored.id)[0]

    def detect(self, *spans):
        message, info = self.workspace.store.conversations.message(self.id)
        self.workspace.record(
            info, [(message, [self.workspace.pins.over(self.text, LabelSet("detector", "rules", spans))])]
        )

    def edit(self, who, old=(), new=()):
        apply(self.workspace, who, [relabel(self.id, len(self.text), old, new)], "edit")

    def accept(self, who):
        apply(
            self.workspace,
            who,
            [Edit(self.id, len(self.text), tuple(who.unseen(self.message)), reviewed=True)],
            "review",
        )

    def rule(self, *choices, author="Root", **rights):
        adjudicate(self.workspace, author, self.id, stamp(self.message), choices, **rights)

    def upload(self, version, **options):
        message = Message("user", self.text).with_versions([version])
        return store(self.workspace, [Conversation((message,), "Ana Ruiz", "Chat", "chat")], "Ann", **options)

    def row(self, session, name):
        return rows(replace(session, view=View(self.stored.id, name=name)), [self.id])[0]


def test_a_blind_set_never_unhides(workspace):
    chat = Chat(workspace, PASSWORD, DOCTOR)
    chat.edit(BLIND, new=[DOCTOR])
    chat.edit(BLIND, new=[PASSWORD])
    chat.edit(BLIND, old=[PASSWORD])
    chat.accept(BLIND)
    chat.edit(Annotator("Cy"), new=[WORD])
    assert chat.sent == "My password is <Password_1> and my <Job_1> is <Real_Name_1>."
    assert ("Xk9#mQ2$vL7p",) in workspace.store.db.run("SELECT text FROM current_spans")
    assert all(check.passed for check in audit(workspace))


def test_what_only_a_blind_annotator_has_read_is_not_sent(workspace, cli):
    chat = Chat(workspace, None)
    chat.edit(BLIND, new=[DOCTOR])
    assert "not analysed" in cli("export", "--format", "cloud", "--workspace", workspace.folder).err
    chat.detect(PASSWORD)
    assert chat.sent == "My password is <Password_1> and my doctor is <Real_Name_1>."


def test_a_blind_annotator_who_looks_again_sees_and_can_remove_what_they_missed(workspace, session):
    chat = Chat(workspace, PASSWORD)
    chat.edit(BLIND, new=[DOCTOR])
    assert [(span["type"], span["source"]) for span in chat.row(session, "Cy")["spans"]] == [
        ("Real Name", "person"),
        ("Password", "echo"),
    ]
    with pytest.raises(InputError, match="look at them again"):
        editor.review(replace(session, view=View(name="Cy")), chat.id, len(TEXT), [DOCTOR])
    chat.edit(Annotator("Cy"), old=[PASSWORD])
    assert "Xk9" in chat.sent


def test_a_ruling_on_a_blind_round_is_asked_about_what_everybody_missed(workspace):
    chat = Chat(workspace, PASSWORD)
    chat.edit(BLIND, new=[DOCTOR])
    chat.edit(Annotator("Di", blind=True), new=[DOCTOR])
    assert [side.author for side in sides(chat.message)] == ["Cy", "Di", "rules"]
    chat.rule(2)
    assert [span.label for span in gold(chat.message).spans] == [PASSWORD.label, DOCTOR.label]


def test_an_edit_changes_only_the_spans_that_it_names(workspace, session):
    chat = Chat(workspace)
    chat.edit(BEN, new=[DOCTOR])
    chat.edit(ANN, new=[PASSWORD])
    apply(workspace, BEN, relabel_all(BEN, occurrences(workspace, "doctor", [chat.stored.id]), WORD), "all")
    assert chat.sent == "My password is <Password_1> and my <Job_1> is <Real_Name_1>."
    take_back(workspace, "Ben", "undo")
    assert chat.sent == "My password is <Password_1> and my doctor is <Real_Name_1>."
    assert chat.row(session, "Ben")["overruled"] == {"kind": "person", "author": "Ann"}


def test_forgetting_two_annotators_names_loses_the_labels_of_neither(workspace):
    chat = Chat(workspace)
    chat.edit(Annotator("Annika", blind=True), new=[PASSWORD])
    chat.edit(Annotator("Benedikt", blind=True), new=[DOCTOR])
    request = Request(values=("Annika", "Benedikt"))
    forget(workspace, request, plan_forgetting(workspace, request).digest)
    assert chat.sent == "My password is <Password_1> and my doctor is <Real_Name_1>."


def test_a_better_detector_is_heard_until_somebody_has_reviewed_the_message(workspace):
    chat = Chat(workspace)
    chat.edit(ANN, new=[DOCTOR])
    chat.detect(PASSWORD)
    assert "Xk9" not in chat.sent
    chat.accept(ANN)
    chat.detect(WORD)
    assert chat.sent == "My password is <Password_1> and my doctor is <Real_Name_1>."


def test_a_label_given_after_a_ruling_hides_unless_it_was_ruled_out(workspace):
    chat = Chat(workspace)
    chat.edit(ANN, new=[WORD])
    chat.edit(BLIND, new=[DOCTOR])
    chat.rule(None, 1)
    chat.edit(ANN, new=[PASSWORD])
    assert chat.sent == "My password is <Password_1> and my doctor is <Real_Name_1>."


def test_undo_brings_back_gold_and_agreement_and_redo_the_edit(workspace):
    [message] = keep(workspace, said("{Real Name|Lan} met Kim")).messages
    stored, kim = workspace.store.conversations, Span(8, 11, "Real Name", Level.PL2)
    for who, type in (ANN, "Real Name"), (BEN, "School"):
        apply(workspace, who, [relabel(message.id, 11, [], [replace(kim, type=type)])], "add")
    assert gold(stored.message(message.id)[0]) is None
    for name in "Ann", "Ben":
        assert take_back(workspace, name, "undo") == [message.id]
    assert stored.messages([message.id]) == [message]
    assert agreement(stored.messages(workspace.store.review.labelled_twice())).messages == 0
    assert take_back(workspace, "Ann", "undo") == []
    take_back(workspace, "Ann", "redo")
    assert len(stored.message(message.id)[0].labels) == 2


def test_steps_are_redone_in_order_until_a_new_edit(workspace):
    chat = Chat(workspace)
    chat.edit(ANN, new=[DOCTOR])
    chat.edit(ANN, new=[PASSWORD])
    counts = []
    for action in "undo", "undo", "redo", "undo", "redo", "redo", "undo":
        take_back(workspace, "Ann", action)
        counts.append(len(chat.message.in_force))
    assert counts == [1, 0, 1, 0, 1, 2, 1]
    chat.edit(ANN, new=[WORD])
    assert take_back(workspace, "Ann", "redo") == []


def test_an_import_removes_labels_only_once_an_admin_confirms(workspace, session):
    def file(*labels):
        turn = {
            "role": "user",
            "content": TEXT,
            "privacy_info": [
                {"original_text": span.text(TEXT), "privacy_type": span.type, "privacy_level": span.level}
                for span in labels
            ],
        }
        return [("a.jsonl", json.dumps({"uuid": "u", "dialogues": [turn]}).encode())]

    annotator = replace(session, rights=frozenset({"label"}))
    [id] = uploads.upload(session, file(PASSWORD)).ids
    assert "Stored messages that got new labels: 1." in uploads.upload(annotator, file(PASSWORD, DOCTOR)).said
    assert uploads.upload(annotator, file()).held_back == 1
    with pytest.raises(InputError, match="may not"):
        uploads.upload(annotator, file(), unhide=True)
    assert "Xk9" not in cloud(workspace, id)[0]
    assert "Stored messages from which labels were removed: 1." in uploads.upload(session, file(), unhide=True).said
    assert cloud(workspace, id) == [TEXT]


def test_the_command_line_removes_labels_only_with_its_flag(cli, tmp_path):
    def run(labels, *flags):
        turn = {"role": "user", "content": TEXT, "privacy_info": labels}
        (tmp_path / "a.jsonl").write_text(json.dumps({"uuid": "u", "dialogues": [turn]}))
        result = cli("import", tmp_path / "a.jsonl", "--detector", "rules", *flags)
        return result.err, cli("export", "--format", "cloud").out

    run([{"original_text": "Hugo Brandt", "privacy_type": "Real Name", "privacy_level": "PL2"}])
    hint, sent = run([])
    assert "--unhide" in hint and "Hugo" not in sent
    assert "Hugo" in run([], "--unhide")[1]


def test_the_lists_hold_against_rulings_and_later_edits(workspace, session):
    chat = Chat(workspace)
    chat.edit(ANN, new=[WORD])
    chat.edit(BEN, new=[PASSWORD])
    chat.rule(1)
    add_pin(workspace, Pin("Hugo Brandt", True, "Real Name", author="Root"))
    assert add_pin(workspace, Pin("doctor", False, author="Root")).still_hidden == []
    chat.edit(ANN, old=[DOCTOR])
    assert chat.sent == "My password is <Password_1> and my doctor is <Real_Name_1>."
    assert chat.row(session, "Ben")["overruled"]["kind"] == "list"
    assert all(check.passed for check in audit(workspace))


def test_always_hide_holds_before_the_detector_has_read_a_labelled_file(workspace):
    add_pin(workspace, Pin("Blue Heron", True, "Project Code", author="Root"))
    assert cloud(workspace, keep(workspace, "On Blue Heron").id) == ["On <Project_Code_1>"]


def test_only_its_author_or_an_admin_replaces_a_ruling(workspace):
    chat = Chat(workspace)
    chat.edit(ANN, new=[WORD])
    chat.rule()
    with pytest.raises(InputError, match="only they or an admin"):
        chat.rule(author="Ann", admin=False)
    chat.rule(author="Root", admin=False)


def test_only_an_admin_splits_the_queue_and_only_among_logins(session):
    assert review.split_queue.right == "manage"
    with pytest.raises(InputError, match="no login"):
        review.split_queue(replace(session, logins=frozenset({"Ann", "Ben"})), ["Ann", "Benn"], 0)


def test_a_sample_stays_one_until_it_is_adopted(workspace, session):
    stored = workspace.store.conversations
    first = store_samples(workspace)[0]
    message = stored.messages_of([first])[0]
    apply(workspace, ANN, [relabel(message.id, len(message.content), [], [replace(WORD, start=0, end=2)])], "add")
    add_pin(workspace, Pin(message.content.split()[-1], True, "Job", author="Root", message_id=message.id))
    assert stored.own() == []
    uploads.adopt(session, first)
    assert [info.id for info in stored.own()] == [first]


@pytest.mark.parametrize("seed", range(6))
def test_a_character_is_unhidden_only_by_a_decision_that_names_it(workspace, seed):
    """`named` are the characters that somebody has seen hidden and removed, and that nobody has labelled again."""
    chance, text = random.Random(seed), "alpha bravo carol delta erica frank"
    words = [
        Span(6 * first, 6 * last + 5, "Real Name", Level.PL2)
        for first in range(6)
        for last in (first, first + 1)
        if last < 6
    ]
    chat, named = Chat(workspace, *chance.sample(words[::2], 3), text=text), set()

    def characters(spans):
        return {place for span in spans for place in range(span.start, span.end)}

    def hidden():
        [masked] = workspace.mask(1, [chat.message], workspace.policy, Mode.IRREVERSIBLE)
        return characters(swap.span for swap in masked.swaps)

    asked = {name: [] for name in ("Ann", "Ben", "Cy")}  # What each step of theirs added, and what it removed.
    undone = {name: [] for name in asked}
    for _ in range(40):
        who, before = Annotator(chance.choice(list(asked)), chance.random() < 0.3), hidden()
        shown, events = [*who.start(chat.message).spans, *who.unseen(chat.message)], workspace.store.labels.last_event()
        added, removed = [], []
        match chance.choice(["add", "add", "remove", "accept", "undo", "undo", "redo", "import", "rule"]):
            case "add":
                chat.edit(who, new=(added := [chance.choice(words)]))
            case "remove" if shown:
                chat.edit(who, old=(removed := [chance.choice(shown)]))
            case "accept":
                chat.accept(who)
            case "undo" | "redo" as action:
                source, target = (asked, undone) if action == "undo" else (undone, asked)
                if take_back(workspace, who.name, action):
                    target[who.name].append(step := source[who.name].pop())
                    named |= characters(step[action == "redo"])
                events = workspace.store.labels.last_event()
            case "import":
                kind = chance.choice(["imported", "person"])
                version = LabelSet(
                    kind, who.name, tuple(chance.sample(words, chance.randrange(6))), reviewed=chance.random() < 0.5
                )
                if chat.upload(version).relabelled and kind == "person":
                    asked[who.name], undone[who.name] = [], []
                assert before <= hidden()
                events = workspace.store.labels.last_event()
            case "rule" if (versions := sides(chat.message)) and chance.random() < 0.3:
                conflicts = compare(versions)[1]
                choices = [chance.choice([None, *range(len(versions))]) for _ in conflicts]
                named |= characters(span for conflict in conflicts for side in conflict.sides for span in side)
                chat.rule(*choices)
                events = workspace.store.labels.last_event()
        if events != workspace.store.labels.last_event():
            asked[who.name].append((added, removed))
            undone[who.name] = []
        named |= characters(removed)
        assert before - hidden() <= named
        named -= characters(added) - before
    assert all(check.passed for check in audit(workspace))
