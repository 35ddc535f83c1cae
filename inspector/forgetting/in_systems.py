"""Forgetting in our own copies of memory systems, which are folders of the workspace: an `ExternalStore`."""

import shutil
from collections.abc import Callable
from pathlib import Path
from typing import TypedDict

from inspector.core.errors import InspectorError
from inspector.core.progress import Progress
from inspector.core.words import Phrase, joined
from inspector.forgetting import system_checks
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check
from inspector.systems.adapter import Connection, StoredMemory, to_erase
from inspector.systems.model import configured_model
from inspector.systems.registry import MEM0, PLUGINS_FOLDER, SYSTEMS
from inspector.workspace import Workspace
from inspector.workspace.mirror import Ledger, Mirror, Withdrawal
from inspector.workspace.stores import connected_stores


class Work(TypedDict):
    """`messages` are those that are deleted or cut, and `conversations` are theirs."""

    messages: list[int]
    conversations: list[int]
    values: list[str]


def folders(workspace: Workspace) -> list[Path]:
    """Those of our copies, a plugin that has been uninstalled since among them. Each has its system's name."""
    others = sorted((workspace.folder / PLUGINS_FOLDER).glob("*"))
    return list(filter(Path.is_dir, [workspace.folder / MEM0.folder, *others]))


def work_of(plan: Plan) -> Work:
    changed = [id for id, message in plan.after.items() if message is None or id in plan.cuts]
    return Work(
        messages=changed, conversations=sorted({plan.conversation_of[id].id for id in changed}), values=[*plan.unheld]
    )


def prepare(workspace: Workspace, plan: Plan) -> Work | None:
    return work_of(plan) if folders(workspace) else None


def forget(workspace: Workspace, prepared: Work, report: Progress) -> list[Check]:
    mirrors = [Mirror(workspace, SYSTEMS[folder.name]) for folder in folders(workspace)]
    return [check for mirror in mirrors for check in _forget(mirror, prepared, report)]


def purge(workspace: Workspace, prepared: Work) -> list[Check]:
    """Everything that we wrote there can be sent again, so the quick and sure way is to delete it all."""
    with workspace.systems_lock:
        for folder in folders(workspace):
            shutil.rmtree(folder)
    what = (
        "The workspace's own copies of memory systems were emptied altogether"
        if connected_stores(workspace)
        else "The connected memory systems were emptied altogether"
    )
    detail = "The step was cancelled or interrupted, or a system could not be opened; send again what it should hold."
    return [
        Check(what, not folders(workspace), detail),
        Check("No language model's endpoint, and no other program that used them, keeps a copy", None),
    ]


def going(
    mirror: Mirror, items: list[StoredMemory], ledger: Ledger, work: Work, holds: Callable[[str], bool]
) -> tuple[Withdrawal, list[StoredMemory]]:
    """What the request takes of what is ours, traces included. It is struck from the `ledger`, which is not saved."""
    struck = mirror.withdraw(items, ledger, work["messages"], work["conversations"], holds)
    traces = to_erase(items, [each.id for each in struck.memories], struck.conversations, holds)
    return struck, list(dict.fromkeys([*struck.memories, *traces]))


def _forget(mirror: Mirror, work: Work, report: Progress) -> list[Check]:
    holds = system_checks.holder(work["values"])
    report(0, Phrase("Forgetting in {title}", title=mirror.title))
    with mirror.opened() as (connection, ledger):
        struck = mirror.withdraw(connection.held(), ledger, work["messages"], work["conversations"], holds)
        before = {id: sent for id, sent in mirror.ledger().items() if id in struck.touched}
        saved = mirror.shown_to_model(connection.traces(), before)
        connection.erase([each.id for each in struck.memories], struck.conversations, holds)
        rewritten = rewrite(mirror, connection, ledger, struck, report)
    disclosed = any(sent.disclosed for sent in struck.touched.values())
    return [*system_checks.checks(mirror, struck.memories, saved, work["values"], disclosed=disclosed), *rewritten]


def rewrite(
    mirror: Mirror, connection: Connection, ledger: Ledger, struck: Withdrawal, report: Progress
) -> list[Check]:
    """Write what survives of the messages that it had, masked as before. Stopping here brings nothing back."""
    mirror.save(ledger)
    title, touched, done, why = mirror.title, struck.touched, 0, ""
    due = [
        entry
        for id, sent in touched.items()
        for entry in mirror.entries(id, sent)[0]
        if entry.message in struck.had and entry.message not in sent.digests
    ]
    inferring = {id for id, sent in touched.items() if sent.inferred and mirror.system.model == "ours"}
    try:
        model = configured_model() if any(entry.conversation in inferring for entry in due) else None
        for entry in due:
            report(done / len(due), Phrase("Rewriting in {title}", title=title))
            sent = touched[entry.conversation]
            if entry.conversation in inferring and not model:
                sent.inferred, why = False, Phrase("No language model is set now, so they are there verbatim.")
            mirror.write(connection, entry, sent, model if entry.conversation in inferring else None)
            done += 1
    except InspectorError as error:
        why = joined(" ", [error.sentence, Phrase("Then send the rest again.")])
    finally:
        mirror.save(ledger)
    if done:
        connection.flush()
    detail = joined(" ", [Phrase("Messages written again: {n} of {all}.", n=done, all=len(due)), why])
    return (
        [Check(Phrase("{title} has what survives of the messages", title=title), done == len(due) or None, detail)]
        if due
        else []
    )
