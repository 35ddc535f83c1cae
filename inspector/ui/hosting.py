"""What only a hosted server needs in the page: erasing a visitor's workspace, and backups."""

from io import BytesIO

from inspector.backups import back_up
from inspector.core.errors import InputError
from inspector.ui.panel import Call, Json, download, needs
from inspector.ui.public import PublicSite


def erase(call: Call) -> None:
    if not isinstance(call.visit.site, PublicSite):
        raise InputError("Only a visitor's workspace is erased whole; forget a conversation or a person instead.")
    call.visit.site.erase(call.desk)


@needs("configure")
def backup(call: Call) -> Json:
    back_up(call.workspace, archive := BytesIO())
    return download("workspace.zip", archive.getvalue())


@needs("configure")
def restore_backup(call: Call, files: list[tuple[str, bytes]]) -> None:
    if len(files) != 1:
        raise InputError("Choose one backup file.")
    call.visit.site.restore(BytesIO(files[0][1]))
