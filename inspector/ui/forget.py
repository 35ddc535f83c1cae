"""The Forget tab: the receipts and the audit, then the model, then connected memory systems."""

import json
from dataclasses import asdict

import gradio as gr

from inspector.core.words import reread
from inspector.forgetting import execution
from inspector.forgetting.receipts import Check
from inspector.service.deployment import Deployment
from inspector.service.forget import AUDIT, is_stale, lift_block, start_audit
from inspector.service.session import Session
from inspector.ui import systems, unlearning
from inspector.ui.panel import Json, Panel, download


def receipts(session: Session) -> list[Json]:
    return [
        asdict(each) | {"author": author, "checks": [_reread(check) for check in each.checks]}
        for author, each in reversed(execution.receipts(session.workspace))
    ]


def _reread(check: Check) -> Check:
    return Check(reread(check.what), check.passed, reread(check.detail))


def receipt_file(session: Session, request: int) -> Json:
    receipt = execution.receipt(session.workspace, request)
    return download(f"receipt-{request}.json", json.dumps(receipt.record(), indent=1).encode())


def audit_result(session: Session) -> Json | None:
    job = session.jobs[AUDIT]
    if not job.ended:
        return None
    if not (run := job.result):
        return {"checks": [], "error": job.error}
    return {"checks": run.checks, "error": job.error, "time": run.time, "stale": is_stale(session.workspace, run)}


def build(deployment: Deployment) -> None:
    with gr.Tabs(elem_classes="inner-tabs"):
        with gr.Tab("Receipts and audit", id="receipts"):
            Panel(deployment, "receipts", [receipts, receipt_file, start_audit, audit_result, lift_block])
        with gr.Tab("In the model", id="unlearning"):
            unlearning.build(deployment)
        with gr.Tab("In Mem0", id="systems"):
            systems.build(deployment)
