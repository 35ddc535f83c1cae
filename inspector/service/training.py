"""Training the tagger on labels, and choosing the model that a workspace uses."""

from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from inspector.core.conversation import Conversation
from inspector.core.errors import InputError
from inspector.core.progress import Progress
from inspector.labels.gold import only_gold
from inspector.service import releases
from inspector.service.scoring import labelled_ids
from inspector.service.session import Session, needs
from inspector.workspace import Workspace, models
from inspector.workspace.models import TrainedModel

TRAIN = "train"


def lessons(workspace: Workspace, release: str = "") -> list[Conversation]:
    """The workspace's own conversations with gold labels, or a release without its test split."""
    if release:
        return releases.contents(workspace, releases.find(workspace, release)).of("train", "dev")
    return only_gold(list(workspace.store.conversations.read_all(labelled_ids(workspace))))


def train_model(
    workspace: Workspace, release: str, progress: Progress, out: Path | None = None, **budget: Any
) -> TrainedModel:
    """Continue from the shipped weights on `lessons`, into `out` or a new folder of the workspace."""
    conversations = lessons(workspace, release)
    if not conversations:
        raise InputError("No message has reviewed labels to learn from; review some, or import a labelled file.")
    progress(0, "Loading the model")
    from inspector.detect.tagger import training

    parent = (workspace.folder / models.FOLDER).resolve()
    out = (out or parent / f"model-{workspace.store.db.ids('model')[0]}").resolve()
    report = training.train(conversations, out, progress=progress, **budget)
    summary = {"before": report.before, "after": report.after, "messages": report.messages, "release": release}
    name = out.name if out.parent == parent else str(out)
    summary |= {"held_out": len(report.held_out), "hides_less": report.hides_less}
    models.record(workspace, name, conversations, summary)
    return models.named(workspace, name)


class Listed(NamedTuple):
    """`forgotten` says that the model learned from text which has been forgotten since."""

    model: TrainedModel
    forgotten: bool
    used: bool


def listed_models(session: Session) -> list[Listed]:
    """The newest first. Only whoever may configure the server is shown paths outside the workspace."""
    tainted = models.trained_on_forgotten(session.workspace)
    return [
        Listed(model, model.name in tainted, model.folder == session.detector.model_in_use)
        for model in reversed(models.models(session.workspace))
        if model.in_workspace or "configure" in session.rights
    ]


@needs("configure")
def train(session: Session, release: str = "") -> None:
    session.start(TRAIN, "Training", partial(train_model, session.workspace, release))


@needs("configure")
def adopt(session: Session, name: str = "") -> None:
    """Without a name, go back to the shipped tagger."""
    session.detector.use(models.named(session.workspace, name).folder if name else None)
    models.adopt(session.workspace, name)
    session.runtime.wake()


@needs("configure")
def discard(session: Session, name: str) -> None:
    if models.named(session.workspace, name).folder == session.detector.model_in_use:
        adopt(session)
    models.discard(session.workspace, name)


@needs("configure")
def analyse_again(session: Session) -> None:
    session.workspace.store.detection.ask_again()
    session.runtime.wake()
