"""Trying pending steps again, and bringing their receipts up to date."""

from collections.abc import Collection
from dataclasses import replace

from inspector.core.progress import Progress
from inspector.forgetting import execution, in_stores, store_steps
from inspector.forgetting.in_stores import Attempt
from inspector.forgetting.receipts import Check
from inspector.forgetting.store_steps import Step
from inspector.workspace import Workspace
from inspector.workspace.stores import ConnectedStore


def retry(
    workspace: Workspace, report: Progress, listed: Collection[str] = (), spared: Collection[str] = ()
) -> list[Attempt]:
    """Of the items that an earlier try showed, the `listed` may now be removed too, and the `spared` stay."""
    attempts = []
    with workspace.systems_lock:
        workspace.refuse_while_forgetting()
        for step in store_steps.waiting(workspace):
            take, leave = ({key for key in keys if key.startswith(f"{step.store}:")} for keys in (listed, spared))
            step.listed, step.spared = (step.listed | take) - leave, (step.spared | leave) - take
            attempts.append(tried := in_stores.attempt(workspace, step, report))
            _record(workspace, step, tried.checks, done=tried.done)
    return attempts


def abandon(store: ConnectedStore) -> None:
    """Close the steps that wait for a store which is being disconnected. Their receipts then show them as failed."""
    for step in store_steps.waiting(store.workspace):
        if step.store == store.name:
            check = in_stores.unfinished(store.title, False, "The store was disconnected while this step was pending.")
            _record(store.workspace, step, [check], done=True)


def _record(workspace: Workspace, step: Step, checks: list[Check], *, done: bool) -> None:
    """The new checks take the place of that store's earlier ones. The log notes a receipt that has changed."""
    with workspace.writing():
        store_steps.keep(workspace, step, done=done)
        old = execution.receipt(workspace, step.request)
        others = [check for check in old.checks if f" ({step.store})" not in check.what]
        new = replace(old, checks=others + checks, waiting=store_steps.stores_of(workspace, step.request))
        if (set(new.checks), new.waiting) != (set(old.checks), old.waiting):
            execution.seal(workspace, new)
