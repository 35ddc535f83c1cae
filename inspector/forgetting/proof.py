"""The checks that go on a receipt. They read the store afresh, and trust nothing that pruning did."""

from collections.abc import Iterable, Sequence
from mmap import ACCESS_READ, mmap

from inspector.core.cutting import occurrences
from inspector.core.matcher import is_very_short
from inspector.core.text import fold
from inspector.core.words import tally
from inspector.forgetting.kept_rules import kept_rule_checks
from inspector.forgetting.plan import Plan
from inspector.forgetting.receipts import Check, counted_check
from inspector.forgetting.redaction import Redaction
from inspector.workspace import Workspace
from inspector.workspace.graph import describe
from inspector.workspace.models import models, trained_on_forgotten

_NOWHERE = "No table holds a forgotten value, in any case, spacing, escape or number format"
_NOT_IN_SCOPE = "No table of this owner's holds a forgotten value, in any case, spacing, escape or number format"


def after_pruning(workspace: Workspace, plan: Plan) -> list[Check]:
    store, scope = workspace.store, plan.request.owner_id
    now = {id: node.text for id, node in describe(store, [row.node for row in plan.rows]).items()}
    wrong = sum(now.get(row.node) != (None if row.fate == "deleted" else row.after) for row in plan.rows)
    checks = [
        counted_check("The memory is what the preview showed", wrong, "Nodes that differ"),
        counted_check("No row points to a deleted message", store.erasure.orphans(), "Rows that do"),
        *kept_rule_checks(workspace),
    ]
    if plan.owners:
        kept = len(store.erasure.vault_values(owner_ids=plan.owners))
        detail = tally("Values left", kept) if kept else tally("Values erased", plan.vault_values)
        checks.append(Check("The vault of each forgotten owner is empty", not kept, detail))
    if telling := [value for value in plan.values if not is_very_short(value)]:
        checks.append(
            counted_check(_NOT_IN_SCOPE if scope else _NOWHERE, _holders(workspace, plan, telling), "Texts that do")
        )
    if plan.left:
        checks.append(
            Check("Nothing else of it is left", None, tally("Matches that were not ticked, and stay", len(plan.left)))
        )
    if plan.values:
        missed = sum(
            not workspace.blocklist.find(value, scope) and bool(occurrences([value], value)) for value in plan.values
        )
        checks.append(counted_check("The blocklist catches each value in new text", missed, "Values that pass"))
    if models(workspace):
        stale = len(trained_on_forgotten(workspace))
        checks.append(
            counted_check("No trained detector learned from forgotten text", stale, "To retrain on the Detector tab")
        )
    return checks


def _holders(workspace: Workspace, plan: Plan, values: Sequence[str]) -> int:
    """How many texts in the request's scope hold one of the values, apart from the matches that it left."""
    store, scope = workspace.store, plan.request.owner_id
    theirs = [info.id for info in store.conversations.of_owner(scope)] if scope else None
    left = {match.quote.message_id for match in plan.left if match.doubt != "inside"}
    messages = store.conversations.messages({*store.conversations.may_hold(values, theirs), *left})
    spared = "\0".join(message.content for message in messages if message.id in left)
    vault = [held for _, held in store.erasure.vault_values(values, [scope] if scope else None) if held not in spared]
    texts = [
        *(message.content for message in messages if message.id not in left),
        *vault,
        *store.erasure.free_text(scope),
    ]
    return sum(map(bool, map(Redaction(workspace.blocklist, values).values_in, texts)))


def erase(workspace: Workspace, values: Sequence[str]) -> list[Check]:
    """Erase, and look for what is left."""
    spellings = {spelling.encode() for value in values for spelling in (value, value.lower(), fold(value))}
    found: list[bool] = []
    workspace.store.db.erase(lambda: found.append(_in_files(workspace, spellings)))
    checks = [Check("The database was rewritten, and has no free blocks or WAL", workspace.store.db.is_fresh())]
    if values:
        why = (
            "Those letters occur, perhaps inside a longer word, in another owner's vault, or by chance in binary data."
        )
        checks.append(Check("No file of the workspace holds a value's bytes", not any(found) or None, why * any(found)))
    return checks


def _in_files(workspace: Workspace, spellings: Iterable[bytes]) -> bool:
    for path in workspace.folder.rglob("*"):
        if path.is_file() and path.stat().st_size:
            with path.open("rb") as file, mmap(file.fileno(), 0, access=ACCESS_READ) as content:
                if any(content.find(spelling) >= 0 for spelling in spellings):
                    return True
    return False
