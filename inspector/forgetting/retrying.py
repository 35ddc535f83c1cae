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
    """Put a try's checks on the receipt. The log notes a receipt that has changed."""
    with workspace.writing():
        store_steps.keep(workspace, step, done=done)
        old = execution.receipt(workspace, step.request)
        waiting = store_steps.stores_of(workspace, step.request)
        new = replace(old, checks=_updated(old.checks, checks, step.store), waiting=waiting)
        if (set(new.checks), new.waiting) != (set(old.checks), old.waiting):
            execution.seal(workspace, new)


def _updated(old: list[Check], new: list[Check], store: str) -> list[Check]:
    """A check takes the place of its earlier outcome, and the one that said "pending" goes.

    A search of the files covers only what that try removed, so there the worse outcome stays.
    """
    pending = in_stores.unfinished("", None, "").what
    kept = [each for each in old if not (each.what.startswith(pending) and each.what.endswith(f" ({store})"))]
    for check in new:
        earlier = [each for each in kept if each.what == check.what]
        rivals = earlier if check.what.startswith("No file of ") else []
        outcome = min([check, *rivals], key=lambda each: [False, None, True].index(each.passed))
        kept = [*(each for each in kept if each not in earlier), outcome]
    return kept
