"""Commands that take conversations in and give them out."""

import sys
from pathlib import Path
from typing import Annotated

import typer

from inspector.cli import common
from inspector.cli.relay import relayed
from inspector.core.errors import InputError
from inspector.core.words import Language
from inspector.masking.mask import Mode

app = typer.Typer()

LabelOption = Annotated[
    list[str] | None,
    typer.Option(metavar="NAME=TYPE", help='What a file\'s label means: "PER=Real Name", "PET=Pet (PL3)" or "MISC=-".'),
]
_FORMATS = "bench|cloud|label-studio|doccano|spacy|parquet|access"


@app.command("import")
@relayed
def import_(
    files: Annotated[list[Path], typer.Argument(metavar="FILE...")],
    detector: common.DetectorOption = "default",
    model: common.ModelOption = None,
    label_map: common.LabelMapOption = None,
    endpoint: common.EndpointOption = "",
    allow_remote: common.AllowRemoteOption = False,
    owner: common.OwnerOption = "",
    label: LabelOption = None,
    dates: common.DatesOption = "",
    unhide: Annotated[bool, typer.Option("--unhide", help="Let the files remove labels from stored messages.")] = False,
    workspace: common.WorkspaceOption = None,
) -> None:
    """Store files in the workspace, then detect, mask and remember them."""
    from inspector.detect.languages import language_notices
    from inspector.formats import Choices
    from inspector.service.analysis import analyse, read_imported, waiting
    from inspector.service.ingest import store

    with common.opened(workspace, create=True) as opened:
        conversations = common.read_all(
            files, owner, Choices.parse(label or (), dates, opened.policy.types), opened.policy.types
        )
        find = common.chosen_detector(detector, model, label_map, endpoint, allow_remote, opened)
        with common.progress(sum(len(each.messages) for each in conversations), "Storing") as bar:
            imported = store(opened, conversations, common.user_name(), unhide=unhide, advance=bar.update)
        unread = waiting(opened, find.name)
        batches = [unread[id] for id in dict.fromkeys(imported.ids) if id in unread]
        with common.progress(sum(map(len, batches)), "Detecting") as bar:
            failed = sum(analyse(opened, find, ids, bar.update) for ids in batches)
        if detector == "default" and not model:
            with common.reporting("Reading instructions") as report:
                read_imported(opened, imported.ids, report)
    print(*imported.sentences(), sep="\n")
    for notice in language_notices(conversations):
        common.say(notice)
    if imported.held_back:
        common.say("To take those labels too, and send that text to the cloud in clear, run this again with --unhide.")
    common.refuse_unanalysed(failed, find)


@app.command()
@relayed
def export(
    format: Annotated[str, typer.Option("--format", metavar=_FORMATS, help="What to write.")] = "bench",
    out: common.OutOption = None,
    level: common.LevelOption = None,
    mode: common.ModeOption = "typed",
    workspace: common.WorkspaceOption = None,
    owner: Annotated[str | None, typer.Option("--owner", metavar="NAME", help="Only this owner's memory.")] = None,
) -> None:
    """Write the workspace's conversations with their labels or as the cloud gets them, or all on one owner.

    The format access is JSON, or a readable page if --out ends in .html.
    """
    from inspector.service import access, export
    from inspector.service.owners import owner_named

    if format not in (*export.EXPORT_FORMATS, access.ACCESS):
        raise InputError(f"The format is not known; use one of {_FORMATS.replace('|', ', ')}.")
    if format == access.ACCESS and owner is None:
        raise InputError("An access request is about one person; name them with --owner.")
    if format in ("spacy", "parquet") and out is None and sys.stdout.isatty():
        raise InputError("That format is not text; name a file with --out.")
    with common.opened(workspace, or_empty=True) as opened:
        owner_id = 0 if owner is None else owner_named(opened, owner)
        if format == access.ACCESS:
            data = access.access_file(opened, owner_id, as_page=bool(out and out.suffix.lower() in (".html", ".htm")))
        else:
            data = export.export(opened, format, opened.policy.at(level), Mode.parse(mode), owner_id)
    common.write(data, out)
    if not data and owner_id:
        common.say("That owner has no conversations outside the samples; --format access gives all that is held.")
    elif not data:
        common.say("The workspace holds no conversations of yours; add some with `inspector import`.")


@app.command()
@relayed
def report(
    out: common.OutOption = None,
    with_values: Annotated[bool, typer.Option("--with-values", help="Include names and private values.")] = False,
    level: common.LevelOption = None,
    mode: common.ModeOption = "typed",
    workspace: common.WorkspaceOption = None,
    language: Annotated[Language, typer.Option(help="English or Chinese.")] = "en",
) -> None:
    """Write one HTML file on exposure, the detector's misses, forgetting and disclosure."""
    from inspector.service.report import report

    with common.opened(workspace, or_empty=True) as opened:
        page = report(opened, opened.policy.at(level), Mode.parse(mode), values=with_values, language=language)
    common.write(page, out)
