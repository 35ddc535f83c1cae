"""A workspace's trained models: what they learned from, and which one is in use."""

import json
import shutil
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from inspector.core.conversation import Conversation
from inspector.core.errors import InputError
from inspector.workspace import Workspace

FOLDER = "models"
_LEARNED = "learned.json"


@dataclass(frozen=True)
class TrainedModel:
    """One `in_workspace` is named after its folder there. One that `inspector train` wrote elsewhere, by its path."""

    name: str
    folder: Path
    in_workspace: bool
    time: str
    report: dict[str, Any]


def models(workspace: Workspace) -> list[TrainedModel]:
    """Those that were trained from this workspace and still exist, oldest first."""
    found = (
        TrainedModel(name, workspace.folder / FOLDER / name, not Path(name).is_absolute(), time, report)
        for name, time, report in workspace.store.detection.models()
    )
    return [model for model in found if (model.folder / _LEARNED).is_file()]


def named(workspace: Workspace, name: str) -> TrainedModel:
    for model in models(workspace):
        if model.name == name:
            return model
    raise InputError("That model is no longer there; reload the page and choose another.")


def record(workspace: Workspace, name: str, conversations: Sequence[Conversation], report: dict[str, Any]) -> None:
    """Note a new model, with a keyed hash of each message as it read it."""
    folder, detection = workspace.folder / FOLDER / name, workspace.store.detection
    with workspace.writing():
        # A message that was deleted during the training gets no row, as if it had been deleted afterwards.
        alive = detection.contents(_learned(folder))
        taught = (message for each in conversations for message in each.messages if message.id in alive)
        detection.add_model(name, report, {m.id: workspace.blocklist.digest("lesson", m.content) for m in taught})
        if name == detection.adopted():
            detection.ask_again()
    # A conversation's uuid is the user's text, which forgetting could not reach in this file. The ids say as much.
    rows = json.loads((folder / _LEARNED).read_text(encoding="utf-8"))
    bare = [row | {"conversation": ""} if row["id"] else row for row in rows]
    (folder / _LEARNED).write_text(json.dumps(bare) + "\n", encoding="utf-8")


def trained_on_forgotten(workspace: Workspace) -> list[str]:
    """The names of the models that learned from a message which has been deleted or cut since."""
    detection, names = workspace.store.detection, []
    for model in models(workspace):
        try:
            ids = _learned(model.folder)
        except (OSError, ValueError, KeyError, TypeError):  # Nothing shows that the model is free of forgotten text.
            names.append(model.name)
            continue
        with workspace.lock:
            then, now = detection.lessons(model.name), detection.contents(ids)
        if any(id not in now or then.get(id) != workspace.blocklist.digest("lesson", now[id]) for id in ids):
            names.append(model.name)
    return names


def _learned(folder: Path) -> set[int]:
    return {int(row["id"]) for row in json.loads((folder / _LEARNED).read_text(encoding="utf-8"))} - {0}


def adopted(workspace: Workspace) -> Path | None:
    """The folder of the model that takes the shipped tagger's place in this workspace."""
    name = workspace.store.detection.adopted()
    return workspace.folder / FOLDER / name if name else None


def adopt(workspace: Workspace, name: str) -> None:
    """Use that model from now on, or with no name the shipped one, and have every message analysed again."""
    detection = workspace.store.detection
    with workspace.writing():
        detection.adopt(name and named(workspace, name).name)
        detection.ask_again()


def discard(workspace: Workspace, name: str) -> None:
    """Delete a model of the workspace. If it was in use, the shipped one is again."""
    model = named(workspace, name)
    if not model.in_workspace:
        raise InputError("That model lies outside the workspace; delete its folder yourself.")
    if model.folder == adopted(workspace):
        adopt(workspace, "")
    shutil.rmtree(model.folder)
    workspace.store.detection.remove_model(name)
