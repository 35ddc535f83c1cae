import shutil

import pytest
from making import keep

from inspector.core.conversation import LabelSet
from inspector.core.errors import Cancelled, InputError
from inspector.forgetting import execution
from inspector.forgetting.audit import audit
from inspector.forgetting.plan import plan_forgetting
from inspector.forgetting.targets import Request
from inspector.service.ingest import store_samples
from inspector.service.teaching import Teaching, delete_model
from inspector.service.workspaces import open_workspace
from inspector.unlearning.adapter_files import WEIGHTS
from inspector.unlearning.model import Assistant
from inspector.workspace.lessons import lessons_at

SECRET = "Tulip-Harbor-42"
SAID = [
    "Hello there. The password is {Password|Tulip-Harbor-42}, and my number is {Phone Number|608-555-0142}.",
    "The door code is {PIN|508277}.",
    "I take {Medical Health|metformin} with dinner.",
]
DELETED = "The model's adapter was deleted, with all that it was taught"


def quiet(share, step):
    pass


@pytest.fixture(scope="module")
def original(tiny, tmp_path_factory):
    with open_workspace(tmp_path_factory.mktemp("taught"), create=True) as workspace:
        keep(workspace, *SAID)
        assert Teaching(workspace, 100).run(tiny, quiet).known == [True] * 4
    return workspace.folder


@pytest.fixture
def taught(original, tmp_path):
    with open_workspace(shutil.copytree(original, tmp_path / "copy"), create=True) as workspace:
        yield workspace


def forget(workspace, report=quiet, **named):
    request = Request(**named)
    receipt = execution.forget(workspace, request, plan_forgetting(workspace, request).digest, "", report)
    return {check.what: check for check in receipt.checks}


def begin(workspace):
    request = Request(values=(SECRET,))
    assert execution.begin(workspace, request, plan_forgetting(workspace, request).digest, "")


def lessons(workspace):
    return lessons_at(workspace, workspace.adapter.read().places)


def files(workspace):
    return {path.name: path.read_bytes() for path in workspace.adapter.path.iterdir()}


def test_a_request_unlearns_what_was_taught_though_its_label_is_gone(taught, tiny):
    asked, old = lessons(taught), files(taught)
    [first] = taught.store.conversations.messages([1])
    taught.record(taught.store.conversations.info(1), [(first, [LabelSet("person", "Ann")])])
    checks = forget(taught, values=(SECRET.lower(),))

    assert checks["The model completes no forgotten fact"].detail == "Of 1 unlearned, it gave 1 before and gives 0 now."
    assert checks["The model keeps 95% of its other answers"].passed
    assistant = Assistant(tiny)
    assistant.load(taught.adapter.path)
    right = {each.answer for each, said in zip(asked, assistant.complete(asked), strict=True) if said == each.answer}
    assert right == {each.answer for each in lessons(taught)} == {"608-555-0142", "508277", "metformin"}
    evidence = taught.adapter.read().evidence
    assert (evidence.request, evidence.before.found, evidence.after.found) == (1, [True], [False])
    assert evidence.before.forgotten[0] < 0.5 < 3 < evidence.after.forgotten[0]

    new = files(taught)
    assert new.keys() == old.keys() == {"adapter_config.json", "adapter_model.safetensors", "lessons.json"}
    assert new[WEIGHTS] != old[WEIGHTS]
    words = [SECRET, "Ana Ruiz", "metformin", "door code"]
    assert not any(word.encode() in content for word in words for content in (*old.values(), *new.values()))
    assert taught.store.requests.pending() is None
    assert all(check.passed for check in audit(taught))


def test_a_request_beside_the_lessons_only_moves_them(taught):
    before, weights = lessons(taught), files(taught)[WEIGHTS]
    assert forget(taught, values=("Hello",))["The model was taught nothing that this request forgets"].passed
    assert (lessons(taught), files(taught)[WEIGHTS]) == (before, weights)


@pytest.mark.parametrize("named", [{"messages": (2,)}, {"values": ("door",)}])
def test_a_lesson_goes_with_its_message_or_its_cue(taught, named):
    forget(taught, **named)
    assert {each.answer for each in lessons(taught)} == {SECRET, "608-555-0142", "metformin"}


@pytest.mark.parametrize("named", [{"people": ("Ana Ruiz",)}, {"values": ("Ruiz",)}])
def test_the_adapter_goes_when_no_lesson_survives(taught, named):
    assert forget(taught, **named)[DELETED].passed
    assert not taught.adapter.path.exists()


def test_cancelling_deletes_the_adapter_and_then_erases(taught):
    def cancel(share, step):
        if step == "Unlearning":
            assert SECRET in taught.store.requests.pending()
            raise Cancelled

    assert forget(taught, cancel, values=(SECRET,))[DELETED].passed
    assert not any(SECRET.encode() in path.read_bytes() for path in taught.folder.rglob("*"))


def test_after_a_crash_the_adapter_goes(taught):
    begin(taught)
    taught.close()
    with open_workspace(taught.folder, create=True) as reopened:
        assert not reopened.adapter.path.exists()
        assert execution.receipt(reopened, 1).state == "done"


@pytest.mark.parametrize("damaged", ["lessons.json", WEIGHTS])
def test_a_damaged_model_is_deleted_by_the_next_request(taught, damaged):
    (taught.adapter.path / damaged).write_text("{")
    assert "damaged" in forget(taught, values=(SECRET,))[DELETED].detail
    assert not taught.adapter.path.exists()


def test_a_request_stops_teaching_and_nothing_is_saved(workspace, tiny):
    keep(workspace, *SAID)
    with pytest.raises(InputError, match="forgotten meanwhile"):
        Teaching(workspace, 100).run(tiny, lambda share, step: share > 0.05 and forget(workspace, values=(SECRET,)))
    assert not workspace.adapter.path.exists()


def test_the_model_is_left_alone_while_a_request_runs(taught):
    begin(taught)
    for refused in delete_model, lambda workspace: Teaching(workspace, 100):
        with pytest.raises(InputError, match="still running"):
            refused(taught)


def test_samples_are_not_taught_and_no_model_means_no_step(workspace):
    store_samples(workspace)
    with pytest.raises(InputError, match="no facts to teach"):
        Teaching(workspace, 100)
    assert not any("model" in what for what in forget(workspace, values=(SECRET,)))


def test_the_teach_command(cli, home, tiny):
    with open_workspace(home, create=True) as workspace:
        keep(workspace, *SAID)
    refused = cli("teach", "--model", home)
    assert (refused.code, "no config.json" in refused.err) == (2, True)
    assert cli("teach", "--model", tiny, "--facts", 2).out == "Facts taught: 2. The model completes 2 of them.\n"
    assert cli("teach", "--delete").code == 0
    assert not (home / "assistant").exists()
