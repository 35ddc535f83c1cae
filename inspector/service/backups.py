"""A workspace as one zip file, and back."""

import shutil
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from inspector.core.errors import InputError, WorkspaceError
from inspector.core.taxonomy import POLICY_FILE
from inspector.core.words import Phrase
from inspector.service.session import Session, needs
from inspector.service.workspaces import open_workspace
from inspector.store.database import FILE_NAME as DATABASE
from inspector.systems.registry import MEM0, PLUGINS_FOLDER
from inspector.workspace import Workspace
from inspector.workspace.audit_log import FILE_NAME as LOG
from inspector.workspace.stores import FOLDER as STORES

# A workspace may share its folder with other things, such as the file of logins. Only these are its own.
_PARTS = [LOG, POLICY_FILE, "models", "assistant", MEM0.folder, PLUGINS_FOLDER, STORES, DATABASE]
_MOST_BYTES = 50 * 2**30


def back_up(workspace: Workspace, out: IO[bytes]) -> None:
    folder = workspace.folder
    with workspace.lock, TemporaryDirectory(dir=folder) as scratch, ZipFile(out, "w", ZIP_DEFLATED) as archive:
        workspace.refuse_while_forgetting()
        workspace.store.db.copy_to(Path(scratch, DATABASE))
        archive.write(Path(scratch, DATABASE), DATABASE)
        for part in _PARTS[:-1]:
            for path in filter(Path.is_file, [folder / part, *(folder / part).rglob("*")]):
                archive.write(path, path.relative_to(folder))


def holds_work(workspace: Workspace) -> bool:
    """Whether restoring would lose conversations or a vault, or undo a forgetting request."""
    store = workspace.store
    samples = {info.owner_id for info in store.conversations.infos() if info.sample}
    vaults = {owner_id for owner_id, _ in store.erasure.vault_values()}
    return bool(store.conversations.own() or store.requests.all() or vaults - samples)


def restore(workspace: Workspace, backup: IO[bytes]) -> None:
    """Put the backup in the place of all that the workspace holds, once it has proved to open."""
    folder = workspace.folder
    try:
        with TemporaryDirectory(dir=folder) as scratch:
            _unpack(backup, Path(scratch))
            with workspace.lock:
                with workspace.store.db.closed():
                    for part in _PARTS:
                        if (folder / part).is_dir():
                            shutil.rmtree(folder / part)
                        if Path(scratch, part).exists():
                            Path(scratch, part).replace(folder / part)
                        else:
                            (folder / part).unlink(missing_ok=True)
                workspace.blocklist.read_key()
                workspace.read_policy()
                workspace.invalidate()
    except OSError as error:
        raise WorkspaceError(
            Phrase("{folder}: {why}; make room, or use another --workspace.", folder=folder, why=error.strerror)
        ) from None


def _unpack(backup: IO[bytes], folder: Path) -> None:
    try:
        with ZipFile(backup) as archive:
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise BadZipFile
            archive.extractall(folder)
        open_workspace(folder).close()
    except (BadZipFile, EOFError, WorkspaceError):
        raise InputError("That is not a whole backup that this version can open; nothing was changed.") from None


@needs("configure")
def restore_backup(session: Session, files: list[tuple[str, bytes]]) -> None:
    """On a running server, whose background work starts afresh."""
    if len(files) != 1:
        raise InputError("Choose one backup file.")
    session.runtime.stop()
    try:
        restore(session.workspace, BytesIO(files[0][1]))
    finally:
        session.runtime.start()
