"""The Files tab: loading conversations by upload, paste or sample, and exporting them."""

import json
from base64 import b64encode
from pathlib import Path
from secrets import token_hex

import gradio as gr

from inspector import exporting
from inspector.errors import InputError
from inspector.formats import Loaded, read_file, read_text
from inspector.importing import store
from inspector.ui.panel import Call, Handler, Json, Panel, answer, needs
from inspector.ui.site import Site


def download(name: str, data: bytes) -> Json:
    """A file for `save` in assets/js/dom.js. It travels in the answer, so no copy waits on the server."""
    return {"name": name, "data": b64encode(data).decode()}


def _keep(call: Call, files: list[Loaded]) -> Json:
    imported = store(call.workspace, (each for file in files for each in file.conversations), call.annotator.name)
    call.desk.analyser.first = next(iter(imported.ids), 0)
    call.desk.analyser.wake()
    return {"ids": imported.ids, "said": imported.sentences(), "notes": [note for file in files for note in file.notes]}


def _upload(call: Call, paths: list[str], owner: str) -> Json:
    return _keep(call, [read_file(Path(path), owner, name=Path(path).name) for path in paths])


def _paste(call: Call, text: str, owner: str) -> Json:
    return _keep(call, [read_text(text, "Pasted text", owner)])


def formats(call: Call) -> Json:
    return {name: format.title for name, format in exporting.FORMATS.items()}


@needs("manage")
def export(call: Call, format: str) -> Json:
    data = exporting.export(call.workspace, format, call.policy, call.view.mode)
    if not data:
        raise InputError("There is nothing of yours to export; load a conversation, or correct a label in a sample.")
    return download(exporting.FORMATS[format].file_name, data)


def _outcome(site: Site, request: gr.Request, handler: Handler, **arguments: object) -> Json:
    """The token makes the page see a change when the same thing happens twice."""
    return answer(site, request, handler, {}, arguments) | {"token": token_hex(4)}


def build(site: Site) -> None:
    def uploaded(paths: list[str] | None, owner: str | None, request: gr.Request) -> tuple[str, None]:
        try:
            return json.dumps(_outcome(site, request, _upload, paths=paths or [], owner=owner or "")), None
        finally:
            for path in paths or ():
                Path(path).unlink(missing_ok=True)

    def pasted(text: str | None, owner: str | None, request: gr.Request) -> tuple[str, str]:
        outcome = _outcome(site, request, _paste, text=text or "", owner=owner or "")
        return json.dumps(outcome), text or "" if "error" in outcome else ""

    result = Panel(site, "loaded")
    owner = gr.Textbox(label="Owner, if the file names none", placeholder="me", max_length=200, max_lines=1)
    with gr.Row(equal_height=True):
        file = gr.File(label="Upload conversations", file_count="multiple", elem_id="upload")
        with gr.Column():
            example = "Ana: My new number is 608-555-0142.\nAssistant: Noted."
            text = gr.Textbox(label="Or paste one", placeholder=example, lines=6, max_lines=12, elem_id="paste")
            load = gr.Button("Load pasted text", variant="primary", size="md")
    file.upload(uploaded, [file, owner], [result, file], api_visibility="private", concurrency_limit=4)
    load.click(pasted, [text, owner], [result, text], api_visibility="private", concurrency_limit=4)
    Panel(site, "files", [formats, export])
