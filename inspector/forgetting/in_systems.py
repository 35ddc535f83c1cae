"""Forgetting in the connected memory systems: an `ExternalStore`."""

import shutil
from collections.abc import Collection
from pathlib import Path
from typing import TypedDict

from inspector.core.errors import InspectorError
from inspector.core.progress import Progress
from inspector.core.words import Phrase, joined
from inspector.forgetting import system_checks
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check
from inspector.systems.adapter import Connection
from inspector.systems.model import configured_model
from inspector.systems.registry import MEM0, PLUGINS_FOLDER, SYSTEMS
from inspector.workspace import Workspace
from inspector.workspace.mirror import Mirror, Sent, withdrawn


class _Work(TypedDict):
    """`messages` are those that are deleted or cut, and `conversations` are theirs."""

    messages: list[int]
    conversations: list[int]
    values: list[str]


def _folders(workspace: Workspace) -> list[Path]:
    """Those of the connected systems, a plugin that has been uninstalled since among them."""
    return list(
        filter(Path.is_dir, [workspace.folder / MEM0.folder, *sorted((workspace.folder / PLUGINS_FOLDER).glob("*"))])
    )


def prepare(workspace: Workspace, plan: Plan) -> _Work | None:
    if not _folders(workspace):
        return None
    changed = [id for id, message in plan.after.items() if message is None or id in plan.cuts]
    return _Work(
        messages=changed, conversations=sorted({plan.conversation_of[id].id for id in changed}), values=[*plan.unheld]
    )


def forget(workspace: Workspace, prepared: _Work, report: Progress) -> list[Check]:
    mirrors = [Mirror(workspace, SYSTEMS[folder.name]) for folder in _folders(workspace)]
    return [check for mirror in mirrors for check in _forget(mirror, prepared, report)]


def purge(workspace: Workspace, prepared: _Work) -> list[Check]:
    """Everything that we wrote there can be sent again, so the quick and sure way is to delete it all."""
    with workspace.systems_lock:
        for folder in _folders(workspace):
            shutil.rmtree(folder)
    detail = "The step was cancelled or interrupted, or a system could not be opened; send again what it should hold."
    return [
        Check("The connected memory systems were emptied altogether", not _folders(workspace), detail),
        Check("No language model's endpoint, and no other program that used them, keeps a copy", None),
    ]


def _forget(mirror: Mirror, work: _Work, report: Progress) -> list[Check]:
    holds = system_checks.holder(work["values"])
    report(0, Phrase("Forgetting in {title}", title=mirror.system.title))
    with mirror.opened() as (connection, ledger):
        held = connection.held()
        naming = [each for each in held if holds(f"{each.text}\n{each.notes}")]
        messages = {*work["messages"], *(id for each in naming for id in each.sources)}
        conversations = {*work["conversations"], *(each.conversation for each in naming)}
        touched = {id: sent for id, sent in ledger.items() if id in conversations}
        had = {message for sent in touched.values() for message in sent.digests}
        saved = mirror.shown_to_model(connection.traces(), touched)
        for sent in touched.values():
            sent.withdraw(messages, everything=sent.inferred)
        removed = {*naming, *withdrawn(held, ledger)}
        connection.erase([each.id for each in removed], conversations, holds)
        mirror.save(ledger)
        rewritten = _rewrite(mirror, connection, touched, had, report)
        mirror.save(ledger)
    disclosed = any(sent.disclosed for sent in touched.values())
    return [*system_checks.checks(mirror, removed, saved, work["values"], disclosed=disclosed), *rewritten]


def _rewrite(
    mirror: Mirror, connection: Connection, touched: dict[int, Sent], had: Collection[int], report: Progress
) -> list[Check]:
    """Write what survives of the messages that it `had`, masked as before. Stopping here brings nothing back."""
    title, done, why = mirror.system.title, 0, ""
    due = [
        entry
        for id, sent in touched.items()
        for entry in mirror.entries(id, sent)[0]
        if entry.message in had and entry.message not in sent.digests
    ]
    try:
        model = configured_model() if any(touched[entry.conversation].inferred for entry in due) else None
        for entry in due:
            report(done / len(due), Phrase("Rewriting in {title}", title=title))
            sent = touched[entry.conversation]
            if sent.inferred and not model:
                sent.inferred, why = False, Phrase("No language model is set now, so they are there verbatim.")
            mirror.write(connection, entry, sent, model if sent.inferred else None)
            done += 1
    except InspectorError as error:
        why = joined(" ", [error.sentence, Phrase("Then send the rest again.")])
    detail = joined(" ", [Phrase("Messages written again: {n} of {all}.", n=done, all=len(due)), why])
    return (
        [Check(Phrase("{title} has what survives of the messages", title=title), done == len(due) or None, detail)]
        if due
        else []
    )
