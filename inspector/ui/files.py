"""The Files tab: loading conversations by upload, paste or sample, and exporting them."""

from io import BytesIO

from inspector.core.errors import InputError
from inspector.core.words import Language
from inspector.service import plugins
from inspector.service.access import access_file, owner_names
from inspector.service.backups import back_up, restore_backup
from inspector.service.deployment import Deployment
from inspector.service.export import EXPORT_FORMATS
from inspector.service.export import export as export_workspace
from inspector.service.loading_work import with_saved_work
from inspector.service.report import report as review_report
from inspector.service.session import Session, needs
from inspector.service.uploads import adopt, paste, upload
from inspector.ui.panel import Json, Panel, download


def formats(session: Session) -> Json:
    return {name: format.title for name, format in EXPORT_FORMATS.items()}


@needs("manage")
def export(session: Session, format: str, owner: int = 0) -> Json:
    data = export_workspace(session.workspace, format, session.policy, session.view.mode, owner)
    if not data:
        raise InputError("There is nothing of yours to export; load a conversation, or adopt a sample.")
    return download(EXPORT_FORMATS[format].file_name, data)


@needs("manage")
def owners(session: Session) -> list[tuple[int, str]]:
    return list(owner_names(session.workspace).items())


@needs("manage")
def access(session: Session, owner: int, as_page: bool) -> Json:
    data = access_file(session.workspace, owner, as_page=as_page)
    return download(f"access-{owner}.{'html' if as_page else 'json'}", data)


@needs("manage")
def report(session: Session, values: bool, language: Language = "en") -> Json:
    workspace, policy, mode = session.workspace, session.policy, session.view.mode
    page = review_report(workspace, policy, mode, values=values, language=language, detector=session.detector)
    return download("privacy-review.html", page)


@needs("configure")
def backup(session: Session) -> Json:
    back_up(session.workspace, archive := BytesIO())
    return download("workspace.zip", archive.getvalue())


def installed(session: Session) -> list[plugins.Installed]:
    return plugins.installed()


def build(deployment: Deployment) -> None:
    loaders = with_saved_work(upload), with_saved_work(paste)
    Panel(deployment, "files", [*loaders, adopt, formats, export, owners, access, report, backup, restore_backup])
    Panel(deployment, "plugins", [installed])
