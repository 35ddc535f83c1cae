"""A public visitor's "Download my work"."""

import random
from dataclasses import replace
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

import pytest

from inspector.core.conversation import Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level
from inspector.disclosure.rules import Rule
from inspector.disclosure.verdicts import Verdict, VerdictLabel
from inspector.forgetting.targets import Request
from inspector.service import editor, pins, rules, uploads
from inspector.service.analysis import analyse, waiting
from inspector.service.browsing import outline, views
from inspector.service.deployment import Deployment
from inspector.service.detectors import DetectorChoice
from inspector.service.forget import forget_now
from inspector.service.loading_work import load_work, with_saved_work
from inspector.service.saving_work import saved_work, work_of
from inspector.service.session import Quota, Session, View
from inspector.service.work_file import pack, unpack
from inspector.service.workspaces import open_workspace

QUOTA = Quota(50_000, 50)
paste = with_saved_work(uploads.paste)


@pytest.fixture
def visitor(tmp_path):
    """Makes a visitor, each on a newly started server with a small quota."""
    servers = []

    def new():
        servers.append(Deployment(open_workspace(tmp_path / str(len(servers)), create=True), DetectorChoice("rules")))
        return Session(servers[-1].runtime, "visitor", view=View(1, name="Ann"), kind="public", quota=QUOTA)

    yield new
    for server in servers:
        server.stop()
        server.runtime.workspace.close()


def with_chat(session):
    [id] = paste(session, text="User: Write to bo@example.org\nUser: Or to cy@example.org at Larkfield").ids
    session.jobs.stop()
    session.runtime.jobs = type(session.jobs)()
    for ids in waiting(session.workspace, "rules").values():
        analyse(session.workspace, session.detector.get(), ids)
    return replace(session, view=replace(session.view, conversation=id))


def shown(session):
    return [(each.masked.text(), each.notes) for each in views(session, [id for id, _ in outline(session)])]


def test_all_work_loads_again_and_only_once(visitor):
    ann, later = with_chat(visitor()), visitor()
    (first, length), (second, _) = outline(ann)
    editor.label(replace(ann, view=View(name="Ben")), first, length, new=Span(0, 5, "School", Level.PL3))
    editor.label(ann, 1, ann.workspace.store.conversations.sizes(1)[0][1], new=Span(0, 2, "School", Level.PL3))
    editor.add_note(ann, first, "flag", "")
    editor.add_note(ann, 2, "comment", "Is this a name?")
    pins.pin(ann, "Larkfield", True, "School", second)
    rules.correct(ann, second, [Rule("withhold", ("Bo",), words=("Larkfield",))])
    ann.workspace.store.verdicts.add(Verdict(second, "me", "Bo", "Where?", False, VerdictLabel.REFUSAL, "Ann"))
    before, (data, fits) = work_of(ann.workspace), saved_work(ann)
    for _ in range(2):
        assert with_saved_work(uploads.upload)(later, files=[("my-work.zip", data)]).notes == []
        after = work_of(later.workspace)
        for part in "conversations", "messages", "vaults", "notes", "rules", "pins":
            assert getattr(after, part) == getattr(before, part) != []
        assert [each for each in after.labels if each[1].kind == "person"] == [
            each for each in before.labels if each[1].kind == "person"
        ]
        assert len(after.labels) == len(before.labels)
        assert [(each.message_id, each.question_text, each.author) for each in after.verdicts] == [
            (second, "Where?", "Ann")
        ]
    assert fits
    assert shown(replace(later, view=ann.view)) == shown(ann)


def test_an_undone_edit_stays_undone_and_removed_labels_wait_for_a_confirmation(visitor):
    ann, later = with_chat(visitor()), visitor()
    there, (first, length) = replace(later, view=ann.view), outline(ann)[0]
    editor.label(ann, first, length, new=Span(0, 5, "School", Level.PL3))
    editor.replay(ann, "undo")
    load_work(later, saved_work(ann)[0])
    assert shown(there)[0][0] == "Write to <Email_1>"
    assert editor.steps(there) == {"undo": False, "redo": False}

    editor.label(ann, first, length, old=Span(9, length, "Email", Level.PL2))
    data, untouched = saved_work(ann)[0], work_of(later.workspace)
    assert load_work(later, data).held_back == 1
    assert work_of(later.workspace) == untouched
    assert load_work(later, data, unhide=True).held_back == 0
    assert shown(there)[0][0] == "Write to bo@example.org"


def test_what_was_forgotten_here_stays_out(visitor):
    ann, later = with_chat(visitor()), visitor()
    editor.add_note(ann, outline(ann)[0][0], "comment", "bo@example.org is old")
    forget_now(later.workspace, Request(values=("bo@example.org",)), "", lambda *_: None)
    load_work(later, saved_work(ann)[0])
    assert "bo@example.org" not in repr(work_of(later.workspace))
    assert shown(replace(later, view=ann.view))[1][0] == "Or to <Email_2> at Larkfield"


def test_a_workspace_is_full_before_its_file_is_too_large(visitor):
    ann, noise = visitor(), random.Random(1)
    with pytest.raises(InputError, match="too large to save"):
        for _ in range(20):
            paste(ann, text="User: " + "".join(chr(noise.randrange(0x4E00, 0x9FA5)) for _ in range(2000)))
    data, fits = saved_work(ann)
    assert fits and QUOTA.file_bytes / 2 < len(data) <= QUOTA.file_bytes
    later = visitor()
    load_work(later, data)
    assert later.workspace.store.conversations.totals() == ann.workspace.store.conversations.totals()


def test_a_changed_file_is_refused_whole_and_gets_round_no_quota(visitor):
    later, work = visitor(), unpack(saved_work(with_chat(visitor()))[0], QUOTA)
    untouched, (home, message), (id, event) = work_of(later.workspace), work.messages[-1], work.labels[-1]
    many = replace(work, messages=[*work.messages, *((home, replace(message, id=900 + n)) for n in range(60))])
    long = replace(work, messages=[*work.messages, (home, replace(message, id=900, content="a" * 60_000))])
    outside = replace(work, labels=[(id, replace(event, spans=(Span(0, 9999, "School", Level.PL3),)))])
    whole, swollen = pack(work, QUOTA)[0], BytesIO()
    with ZipFile(swollen, "w", ZIP_DEFLATED) as archive:
        for name in ZipFile(BytesIO(whole)).namelist():
            archive.writestr(name, b" " * 100_000)
    for data, cause in [
        (pack(many, QUOTA)[0], "up to 50"),
        (pack(long, QUOTA)[0], "up to 50"),
        (pack(outside, QUOTA)[0], "damaged"),
        (whole[:-30], "damaged"),
        (swollen.getvalue(), "more than this server keeps"),
    ]:
        with pytest.raises(InputError, match=cause):
            load_work(later, data)
    with pytest.raises(InputError, match="team"):
        load_work(replace(later, kind="team"), whole)
    as_samples = replace(many, conversations=[replace(each, sample=True) for each in work.conversations])
    assert "skipped with their labels: 62" in load_work(later, pack(as_samples, QUOTA)[0]).notes[0]
    assert work_of(later.workspace) == untouched
