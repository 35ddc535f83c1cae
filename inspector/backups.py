"""A workspace as one zip file, and back."""

import shutil
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from inspector.core.errors import InputError, WorkspaceError
from inspector.store.database import FILE_NAME as DATABASE
from inspector.workspace import POLICY_FILE, Workspace
from inspector.workspace.audit_log import FILE_NAME as LOG

# A workspace may share its folder with other things, such as the file of logins. Only these are its own.
_PARTS = [LOG, POLICY_FILE, "models", "assistant", "mem0", DATABASE]
_MOST_BYTES = 50 * 2**30


def back_up(workspace: Workspace, out: IO[bytes]) -> None:
    folder = workspace.folder
    with workspace.lock, TemporaryDirectory(dir=folder) as scratch, ZipFile(out, "w", ZIP_DEFLATED) as archive:
        if workspace.store.requests.unfinished():
            raise InputError("A forgetting request is still running; back up once it has finished.")
        workspace.store.db.copy_to(Path(scratch, DATABASE))
        archive.write(Path(scratch, DATABASE), DATABASE)
        for part in _PARTS[:-1]:
            for path in filter(Path.is_file, [folder / part, *(folder / part).rglob("*")]):
                archive.write(path, path.relative_to(folder))


def restore(backup: IO[bytes], folder: Path) -> None:
    """Put the backup in the place of the closed workspace in `folder`, once it has proved to open."""
    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        with TemporaryDirectory(dir=folder) as scratch, ZipFile(backup) as archive:
            archive.getinfo(DATABASE)
            if sum(member.file_size for member in archive.infolist()) > _MOST_BYTES:
                raise BadZipFile
            archive.extractall(scratch)
            with closing(Workspace(Path(scratch))):
                pass
            for part in _PARTS:
                if (folder / part).is_dir():
                    shutil.rmtree(folder / part)
                if Path(scratch, part).exists():
                    Path(scratch, part).replace(folder / part)
                else:
                    (folder / part).unlink(missing_ok=True)
    except (BadZipFile, KeyError, EOFError, WorkspaceError):
        raise InputError("That is not a whole backup that this version can open; nothing was changed.") from None
    except OSError as error:
        raise WorkspaceError(f"{folder}: {error.strerror}; make room, or use another --workspace.") from None
