"""The Files tab: loading conversations by upload, paste or sample, and exporting them."""

from dataclasses import replace
from typing import Annotated

from pydantic import Field

from inspector import exporting
from inspector.core.conversation import LabelKind, Message, current
from inspector.core.errors import InputError
from inspector.formats import Choices, Loaded, read_text, read_upload
from inspector.importing import store
from inspector.report import report as review_report
from inspector.ui import hosting
from inspector.ui.panel import Call, Json, Panel, download, needs
from inspector.ui.site import Site

Owner = Annotated[str, Field(max_length=200)]
_CHARACTERS_A_MESSAGE = 1000


def _signed(message: Message, name: str) -> Message:
    """The message with its people's labels as those of one annotator."""
    latest = current(message.versions)
    if latest is None or latest.kind == "detector":
        return message
    kind: LabelKind = "imported" if latest.kind == "imported" else "person"
    return message.with_versions([replace(latest, kind=kind, author=name)])


def _keep(call: Call, files: list[Loaded]) -> Json:
    conversations, name = [each for file in files for each in file.conversations], call.annotator.name
    if "manage" not in call.visit.rights:  # Only an admin may bring in labels under other people's names.
        conversations = [replace(c, messages=tuple(_signed(m, name) for m in c.messages)) for c in conversations]
    most = call.visit.site.most_messages
    too_much = InputError(f"This server keeps up to {most or 0:,} average messages for you; load less, or forget some.")
    if most and sum(len(each.messages) for each in conversations) > most:
        raise too_much
    with call.workspace.writing():
        imported = store(call.workspace, conversations, name)
        if most:
            messages, characters = call.store.conversations.totals()
            if messages > most or characters > most * _CHARACTERS_A_MESSAGE:
                raise too_much
    call.desk.analyser.first = next(iter(imported.ids), 0)
    call.desk.analyser.wake()
    unknown = {name for file in files for name in file.unknown} - call.workspace.policy.types.keys()
    notes = [note for file in files for note in file.notes]
    return {"ids": imported.ids, "said": imported.sentences(), "notes": notes, "unknown": sorted(unknown)}


def _choices(call: Call, labels: str, dates: str) -> Choices:
    return Choices.parse(labels.splitlines(), dates, call.workspace.policy.types)


def upload(call: Call, files: list[tuple[str, bytes]], owner: Owner = "", labels: str = "", dates: str = "") -> Json:
    limit, choices = call.visit.site.most_file_bytes, _choices(call, labels, dates)
    return _keep(
        call, [read_upload(data, name, owner, limit=limit // len(files), choices=choices) for name, data in files]
    )


def paste(call: Call, text: str, owner: Owner = "", labels: str = "", dates: str = "") -> Json:
    return _keep(call, [read_text(text, "Pasted text", owner, choices=_choices(call, labels, dates))])


def formats(call: Call) -> Json:
    return {name: format.title for name, format in exporting.FORMATS.items()}


@needs("manage")
def export(call: Call, format: str) -> Json:
    data = exporting.export(call.workspace, format, call.policy, call.view.mode)
    if not data:
        raise InputError("There is nothing of yours to export; load a conversation, or correct a label in a sample.")
    return download(exporting.FORMATS[format].file_name, data)


@needs("manage")
def report(call: Call, values: bool) -> Json:
    return download("privacy-review.html", review_report(call.workspace, call.policy, call.view.mode, values=values))


def build(site: Site) -> None:
    Panel(site, "files", [upload, paste, formats, export, report, hosting.backup, hosting.restore_backup])
