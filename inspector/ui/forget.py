"""The Forget tab: the receipts and the audit, then the model, then connected memory systems."""

import json
from dataclasses import asdict

import gradio as gr

from inspector.forgetting import audit, execution
from inspector.forgetting.receipts import Check
from inspector.ui import systems, unlearning
from inspector.ui.panel import Call, Json, Panel, download
from inspector.ui.site import Site


def receipts(call: Call) -> list[Json]:
    return [asdict(each) | {"author": author} for author, each in reversed(execution.receipts(call.workspace))]


def receipt_file(call: Call, request: int) -> Json:
    receipt = execution.receipt(call.workspace, request)
    return download(f"receipt-{request}.json", json.dumps(asdict(receipt), indent=1).encode())


def start_audit(call: Call) -> None:
    call.desk.jobs.start("audit", "Audit", lambda report: audit.audit(call.workspace, report))


def audit_result(call: Call) -> dict[str, list[Check] | str] | None:
    job = call.desk.jobs.latest.get("audit")
    return None if job is None or job.running else {"checks": job.result or [], "error": job.error}


def build(site: Site) -> None:
    with gr.Tabs(elem_classes="inner-tabs"):
        with gr.Tab("Receipts and audit", id="receipts"):
            Panel(site, "receipts", [receipts, receipt_file, start_audit, audit_result])
        with gr.Tab("In the model", id="unlearning"):
            unlearning.build(site)
        with gr.Tab("In Mem0", id="systems"):
            systems.build(site)
