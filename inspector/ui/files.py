"""The Files tab: loading conversations by upload, paste or sample, and exporting them."""

import json
from base64 import b64encode
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from secrets import token_hex

import gradio as gr

from inspector import exporting
from inspector.conversation import Kind, Message, current
from inspector.errors import InputError
from inspector.formats import Choices, Loaded, read_file, read_text
from inspector.importing import store
from inspector.ui.panel import Call, Handler, Json, Panel, answer, needs
from inspector.ui.site import Site


def download(name: str, data: bytes) -> Json:
    """A file for `save` in assets/js/dom.js. It travels in the answer, so no copy waits on the server."""
    return {"name": name, "data": b64encode(data).decode()}


def _signed(message: Message, name: str) -> Message:
    """The message with its people's labels as those of one annotator."""
    latest = current(message.versions)
    if latest is None or latest.kind == "detector":
        return message
    kind: Kind = "imported" if latest.kind == "imported" else "person"
    return message.with_versions([replace(latest, kind=kind, author=name)])


def _keep(call: Call, files: list[Loaded]) -> Json:
    conversations, name = [each for file in files for each in file.conversations], call.annotator.name
    if "manage" not in call.visit.rights:  # Only an admin may bring in labels under other people's names.
        conversations = [replace(c, messages=tuple(_signed(m, name) for m in c.messages)) for c in conversations]
    most = call.visit.site.most_messages
    too_many = InputError(f"This server keeps up to {most or 0:,} messages for you; load fewer, or forget some.")
    if most and sum(len(each.messages) for each in conversations) > most:
        raise too_many
    with call.workspace.writing():
        imported = store(call.workspace, conversations, name)
        if most and sum(heading.size for heading in call.store.conversations.headings() if not heading.sample) > most:
            raise too_many
    call.desk.analyser.first = next(iter(imported.ids), 0)
    call.desk.analyser.wake()
    unknown = {name for file in files for name in file.unknown} - call.workspace.policy.types.keys()
    notes = [note for file in files for note in file.notes]
    return {"ids": imported.ids, "said": imported.sentences(), "notes": notes, "unknown": sorted(unknown)}


def _choices(call: Call, labels: str, dates: str) -> Choices:
    return Choices.parse(labels.splitlines(), dates, call.workspace.policy.types)


def _upload(call: Call, paths: list[str], owner: str, labels: str, dates: str) -> Json:
    limit, choices = call.visit.site.most_file_bytes, _choices(call, labels, dates)
    return _keep(call, [read_file(p, owner, name=p.name, limit=limit, choices=choices) for p in map(Path, paths)])


def _paste(call: Call, text: str, owner: str, labels: str, dates: str) -> Json:
    return _keep(call, [read_text(text, "Pasted text", owner, choices=_choices(call, labels, dates))])


def formats(call: Call) -> Json:
    return {name: format.title for name, format in exporting.FORMATS.items()}


@needs("manage")
def export(call: Call, format: str) -> Json:
    data = exporting.export(call.workspace, format, call.policy, call.view.mode)
    if not data:
        raise InputError("There is nothing of yours to export; load a conversation, or correct a label in a sample.")
    return download(exporting.FORMATS[format].file_name, data)


def _outcome(site: Site, request: gr.Request, handler: Handler, options: Iterable[str | None], **what: object) -> Json:
    """The token makes the page see a change when the same thing happens twice."""
    chosen = dict(zip(("owner", "labels", "dates"), (option or "" for option in options), strict=True))
    return answer(site, request, handler, {}, what | chosen) | {"token": token_hex(4)}


def build(site: Site) -> None:
    def uploaded(request: gr.Request, paths: list[str] | None, *options: str | None) -> tuple[str, None]:
        try:
            return json.dumps(_outcome(site, request, _upload, options, paths=paths or [])), None
        finally:
            for path in paths or ():
                Path(path).unlink(missing_ok=True)

    def pasted(request: gr.Request, text: str | None, *options: str | None) -> tuple[str, str]:
        outcome = _outcome(site, request, _paste, options, text=text or "")
        return json.dumps(outcome), text or "" if "error" in outcome else ""

    result = Panel(site, "loaded")
    owner = gr.Textbox(label="Owner, if the file names none", placeholder="me", max_length=200, max_lines=1)
    with gr.Accordion("Import options", open=False, elem_id="import-options"), gr.Row():
        meanings = "PER = Real Name\nPET = Pet (PL3)\nMISC = -"
        labels = gr.Textbox(label="What a file's label names mean, one a line", placeholder=meanings, lines=3)
        orders = [("As the file shows", ""), ("1 February", "day-first"), ("January 2", "month-first")]
        dates = gr.Radio(orders, value="", label="How to read the date 01/02/2026")
    with gr.Row(equal_height=True):
        file = gr.File(label="Upload conversations", file_count="multiple", elem_id="upload")
        with gr.Column():
            example = "Ana: My new number is 608-555-0142.\nAssistant: Noted."
            text = gr.Textbox(label="Or paste one", placeholder=example, lines=6, max_lines=12, elem_id="paste")
            load = gr.Button("Load pasted text", variant="primary", size="md")
    file.upload(uploaded, [file, owner, labels, dates], [result, file], api_visibility="private", concurrency_limit=4)
    load.click(pasted, [text, owner, labels, dates], [result, text], api_visibility="private", concurrency_limit=4)
    Panel(site, "files", [formats, export])
