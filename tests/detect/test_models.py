import json

import pytest
from making import keep

from inspector.cli import common
from inspector.core.conversation import Message
from inspector.core.errors import InputError
from inspector.detect import load_detector
from inspector.forgetting.execution import forget, receipts
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.labels.editing import Annotator, Edit
from inspector.service import releases, training
from inspector.service.analysis import analyse, waiting
from inspector.service.edits import apply
from inspector.service.ingest import store_samples
from inspector.workspace import models


def drop(workspace, **wanted):
    request = Request(**wanted)
    forget(workspace, request, plan_forgetting(workspace, request).digest)


def noted(workspace, name, chat):
    """A model's record, without the minutes of training."""
    folder = workspace.folder / "models" / name
    folder.mkdir(parents=True)
    rows = [{"conversation": chat.uuid, "position": place, "id": m.id} for place, m in enumerate(chat.messages)]
    (folder / "learned.json").write_text(json.dumps(rows))
    models.record(workspace, name, [chat], {})


def test_only_gold_is_learned_from(workspace):
    store_samples(workspace)
    chat = keep(workspace, "I am {Real Name|Ana}", *(Message("user", f"Mail a{n}@corp.io") for n in range(3)))
    analyse(workspace, load_detector("rules"), [message.id for message in chat.messages])
    _, reviewed, edited, _ = workspace.store.conversations.read(chat.id).messages
    edits = [Edit(reviewed.id, 15, reviewed=True), Edit(edited.id, 15, remove=edited.labels)]
    apply(workspace, Annotator("Ann"), edits, "edit")
    [lesson] = training.lessons(workspace)
    assert [message.labels is not None for message in lesson.messages] == [True, True, False, False]


def test_a_model_is_flagged_once_a_message_that_it_learned_is_cut_or_deleted(workspace, tmp_path):
    texts = "Mail {Email|ana@corp.io} today", "I have {Medical Health|gout}", "Hello"
    cut, deleted, kept = (keep(workspace, text, uuid=f"chat of {text}") for text in texts)
    outside = str(tmp_path / "outside")
    for name, chat in ("cut", cut), (outside, deleted), ("kept", kept):
        noted(workspace, name, chat)
    assert models.trained_on_forgotten(workspace) == []
    drop(workspace, values=("ana@corp.io",))
    assert models.trained_on_forgotten(workspace) == ["cut"]
    [(_, receipt)] = receipts(workspace)
    assert [check.detail for check in receipt.checks if check.passed is False] == ["To retrain on the Detector tab: 1."]
    assert "corp" not in (workspace.folder / "models/cut/learned.json").read_text()
    drop(workspace, messages=(deleted.messages[0].id,))
    noted(workspace, "meanwhile", deleted)
    models.discard(workspace, "cut")
    assert models.trained_on_forgotten(workspace) == [outside, "meanwhile"]
    assert not (workspace.folder / "models/cut").exists()
    with pytest.raises(InputError, match="outside the workspace"):
        models.discard(workspace, outside)


def test_a_trained_model_is_adopted_and_reads_everything_again_without_touching_labels(workspace, cli):
    chats = [keep(workspace, f"Our {{Project Code|Heron {n}}} is late", uuid=str(n)) for n in range(2)]
    for chat in chats:
        analyse(workspace, load_detector(), [chat.messages[0].id])
    model = training.train_model(workspace, "", lambda share, step: None, minutes=0.01, grpo_minutes=0)
    assert (model.name, model.report["messages"], model.report["held_out"]) == ("model-1", 1, 1)
    assert waiting(workspace, "default") == {}

    models.adopt(workspace, model.name)
    detector = common.chosen_detector("default", None, None, "", False, workspace)
    assert waiting(workspace, "rules") == {}
    for ids in waiting(workspace, detector.name).values():
        analyse(workspace, detector, ids)
    [message] = workspace.store.conversations.read(chats[0].id).messages
    assert message.version("detector").author == "default (model-1)"
    assert message.labels == chats[0].messages[0].labels
    assert waiting(workspace, detector.name) == {}

    models.discard(workspace, model.name)
    assert models.adopted(workspace) is None


def test_train_says_what_it_lacks(cli, workspace, tmp_path):
    for arguments, said in ((), "reviewed labels"), (("--release", "v9"), "No release"):
        done = cli("train", "--out", tmp_path / "model", "--workspace", workspace.folder, *arguments)
        assert (done.code, said in done.err) == (2, True)
    assert not (tmp_path / "model").exists()


def test_a_release_teaches_without_its_test_split(workspace, cli):
    for number in range(6):
        keep(workspace, f"My code is {{PIN|44{number}1}}", owner=f"Owner {number}")
    assert cli("release", "make", "v1", "--workspace", workspace.folder).code == 0
    with common.opened(workspace.folder) as opened:
        tests = {each.owner for each in releases.contents(opened, releases.find(opened, "v1")).of("test")}
        taught = {each.owner for each in training.lessons(opened, "v1")}
    assert tests
    assert (len(tests | taught), tests & taught) == (6, set())
