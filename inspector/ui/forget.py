"""The Forget tab: the receipts and the audit, then the model, then memory systems and connected stores."""

import json
from dataclasses import asdict

import gradio as gr

from inspector.core.words import reread
from inspector.forgetting import execution, store_steps
from inspector.forgetting.receipts import Check
from inspector.service import pending
from inspector.service.deployment import Action, Deployment
from inspector.service.forget import AUDIT, is_stale, lift_block, start_audit
from inspector.service.session import Session, needs
from inspector.ui import stores, systems, unlearning
from inspector.ui.listings import drawn_listings
from inspector.ui.panel import Json, Panel, download, job_state

_LISTED = 500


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


@needs("manage")
def retry(session: Session, listed: frozenset[str] = frozenset(), spared: frozenset[str] = frozenset()) -> None:
    session.start(pending.JOB, pending.TITLE, session.runtime.retrier.work(listed, spared))


@needs("manage")
def pending_steps(session: Session) -> Json:
    """What the last try found, of the steps that still wait."""
    attempts = pending.last_attempts(session.workspace)
    systems = drawn_listings([each.listing for each in attempts], _LISTED)["systems"]
    found = {"systems": systems, "requests": [each.step.request for each in attempts]}
    return job_state(session.jobs[pending.JOB]) | found | {"count": len(store_steps.waiting(session.workspace))}


def build(deployment: Deployment) -> None:
    with gr.Tabs(elem_classes="inner-tabs"):
        with gr.Tab("Receipts and audit", id="receipts"):
            of_steps: list[Action] = [retry, pending_steps]
            Panel(deployment, "receipts", [receipts, receipt_file, start_audit, audit_result, lift_block, *of_steps])
        with gr.Tab("In the model", id="unlearning"):
            unlearning.build(deployment)
        with gr.Tab("Your stores", id="stores"):
            stores.build(deployment)
        with gr.Tab("Send a masked copy", id="systems"):
            systems.build(deployment)
