"""The checks that go on a receipt. They read the store afresh, and trust nothing that pruning did."""

from collections.abc import Iterable, Sequence
from mmap import ACCESS_READ, mmap

from inspector.core.cutting import occurrences
from inspector.core.text import fold
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check, counted_check
from inspector.forgetting.targets import is_very_short
from inspector.workspace import Workspace
from inspector.workspace.graph import describe
from inspector.workspace.models import models, trained_on_forgotten


def after_pruning(workspace: Workspace, plan: Plan) -> list[Check]:
    store = workspace.store
    now = {id: node.text for id, node in describe(store, [row.node for row in plan.rows]).items()}
    wrong = sum(now.get(row.node) != (None if row.fate == "deleted" else row.after) for row in plan.rows)
    checks = [
        counted_check("The memory is what the preview showed", wrong, "Nodes that differ"),
        counted_check("No row points to a deleted message", store.erasure.orphans(), "Rows that do"),
    ]
    if plan.owners:
        kept = len(store.erasure.vault_values(owner_ids=plan.owners))
        checks.append(counted_check("The vault of each forgotten owner is empty", kept, "Values left"))
    telling = [value for value in plan.values if not is_very_short(fold(value))]
    if telling:
        holders = {id for value in telling for id in store.conversations.holding(value)}
        texts = [message.content for message in store.conversations.messages(holders)]
        texts += [held for value in telling for _, held in store.erasure.vault_values(value)]
        left = sum(bool(occurrences(telling, text)) for text in (*texts, *store.erasure.free_text()))
        checks.append(counted_check("No table holds a forgotten value, in any spelling", left, "Texts that do"))
    if len(telling) < len(plan.values):
        checks.append(Check("No table holds the very short value", None, "Matches that were not ticked stay."))
    if plan.values:
        missed = sum(not workspace.blocklist.find(value) and bool(occurrences([value], value)) for value in plan.values)
        checks.append(counted_check("The blocklist catches each value in new text", missed, "Values that pass"))
    if models(workspace):
        stale = len(trained_on_forgotten(workspace))
        checks.append(
            counted_check("No trained detector learned from forgotten text", stale, "To retrain on the Detector tab")
        )
    return checks


def erase(workspace: Workspace, values: Sequence[str]) -> list[Check]:
    """Erase, and look for what is left."""
    spellings = {spelling.encode() for value in values for spelling in (value, value.lower(), fold(value))}
    found: list[bool] = []
    workspace.store.db.erase(lambda: found.append(_in_files(workspace, spellings)))
    checks = [Check("The database was rewritten, and has no free blocks or WAL", workspace.store.db.is_fresh())]
    if values:
        why = "Those letters occur, as they do inside a longer word, in a type's name or by chance in binary data."
        checks.append(Check("No file of the workspace holds a value's bytes", not any(found) or None, why * any(found)))
    return checks


def _in_files(workspace: Workspace, spellings: Iterable[bytes]) -> bool:
    for path in workspace.folder.rglob("*"):
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
                if any(content.find(spelling) >= 0 for spelling in spellings):
                    return True
    return False
