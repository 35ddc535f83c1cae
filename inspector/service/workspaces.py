"""Opening a workspace."""

import os
from collections import defaultdict
from contextlib import ExitStack
from dataclasses import replace
from pathlib import Path

from platformdirs import user_data_path

from inspector.core.errors import WorkspaceError
from inspector.core.progress import batched
from inspector.core.words import Phrase
from inspector.forgetting.execution import resume
from inspector.forgetting.repair import repair_owners
from inspector.service.lists import follow_policy
from inspector.store.database import FILE_NAME
from inspector.workspace import Workspace

__all__ = ["Workspace", "default_folder", "exists", "open_workspace"]
_TO_COMBINE = "labels to combine"
_AT_ONCE = 1000


def default_folder() -> Path:
    return Path(os.environ.get("INSPECTOR_HOME") or user_data_path("memory-privacy-inspector", appauthor=False))


def exists(folder: Path) -> bool:
    """A folder that may not be read counts too: opening it then says so."""
    try:
        return (folder / FILE_NAME).exists()
    except OSError:
        return True


def open_workspace(folder: Path, *, create: bool = False) -> Workspace:
    """The folder's one workspace in this process, with any interrupted forgetting finished. Close it once.

    Only work that stores something may `create` it: a mistyped path must not pass for a workspace that holds nothing.
    """
    if not (create or exists(folder)):
        raise WorkspaceError(
            Phrase(
                "There is no workspace in {folder}; check --workspace, or start one with `inspector import`.",
                folder=folder,
            )
        )
    with ExitStack() as on_failure:
        workspace = on_failure.enter_context(Workspace.open(folder, _recover))
        follow_policy(workspace)
        on_failure.pop_all()
    return workspace


def _recover(workspace: Workspace) -> None:
    if workspace.store.db.setting(_TO_COMBINE):
        _combine_labels(workspace)
    if workspace.store.db.setting("last request"):
        resume(workspace)
        repair_owners(workspace)


def _combine_labels(workspace: Workspace) -> None:
    """Runs once, after migration 9 has asked for it. In format 1, a message followed its last annotator alone."""
    store = workspace.store
    with workspace.writing():
        for ids in batched(store.labels.with_several_sets(), _AT_ONCE):
            conversation_of, pairs = store.conversations.by_message(ids), defaultdict(list)
            for message in store.conversations.messages(ids):
                pairs[conversation_of[message.id]].append((replace(message, versions=()), message))
            for info, changed in pairs.items():
                workspace.follow(info, changed)
        store.db.set_setting(_TO_COMBINE, False)
    workspace.invalidate()
