"""Carrying out a forgetting request: block, prune, unlearn, erase.

Every step is logged before it is taken and can be taken again, so `resume` can finish a request after a crash.
"""

from collections import Counter
from dataclasses import dataclass, replace
from typing import Any

from pydantic import TypeAdapter

from inspector.core.errors import InputError, InspectorError, StalePlanError, sentence_of, unexpected
from inspector.core.progress import Progress, silent
from inspector.core.words import Phrase
from inspector.forgetting import blocking, proof, store_steps
from inspector.forgetting.external import EXTERNAL_STORES
from inspector.forgetting.plan import FATES, Plan, plan_forgetting
from inspector.forgetting.pruning import prune
from inspector.forgetting.receipts import Check, Receipt
from inspector.forgetting.targets import Request
from inspector.store.database import now
from inspector.workspace import Workspace


@dataclass
class _Pending:
    """All that the later steps need. It is the one place where the forgotten text outlives pruning."""

    request: Request
    values: tuple[str, ...]
    prepared: dict[str, Any]


_PENDING, _RECEIPT = TypeAdapter(_Pending), TypeAdapter(Receipt)


def forget(
    workspace: Workspace, request: Request, previewed: str, author: str = "", report: Progress = silent
) -> Receipt:
    """Do what the plan with the digest `previewed` showed, or nothing."""
    begin(workspace, request, previewed, author)
    return finish(workspace, report)


def begin(workspace: Workspace, request: Request, previewed: str, author: str) -> bool:
    """Block and prune. Says whether `finish` has to reach beyond the store, which can take minutes."""
    store = workspace.store
    with workspace.lock:
        workspace.refuse_while_forgetting()
        plan = plan_forgetting(workspace, request)
        if plan.digest != previewed:
            raise StalePlanError("The workspace changed after the preview, so nothing was forgotten; check it again.")
        prepared = {
            name: work
            for name, place in EXTERNAL_STORES.items()
            if (work := place.prepare(workspace, plan)) is not None
        }
        [id], blocked = store.db.ids("request"), set(store.blocks.all())
        blocks = [block for block in plan.blocks if block not in blocked]
        receipt = _draft(id, plan, len({block.family for block in blocks}))
        digests, families = [block.digest for block in blocks], [block.family for block in blocks]
        workspace.log.append(id, "block", asked=receipt.asked, blocks=digests, families=families)
        with workspace.writing():
            store.blocks.add(blocks, id)
            store.requests.add(id, author, _PENDING.dump_json(_Pending(request, plan.unheld, prepared)).decode())
            _save(workspace, receipt)
        _prune(workspace, receipt, plan)
    return bool(prepared)


def _draft(id: int, plan: Plan, blocked: int) -> Receipt:
    kinds = "values", "messages", "nodes", "conversations", "people"
    asked = {kind: len(named) for kind in kinds if (named := getattr(plan.request, kind))}
    nodes: dict[str, dict[str, int]] = {f: Counter(row.kind for row in plan.rows if row.fate == f) for f in FATES}
    deleted = [id for id, message in plan.after.items() if message is None]
    receipt = Receipt(
        id, now(), "blocked", asked, {f: dict(n) for f, n in nodes.items()}, deleted, list(plan.cuts), blocked
    )
    scope = plan.request.owner_id
    owners = {scope, *plan.owners, *(info.owner_id for info in plan.conversation_of.values())} - {0}
    return replace(receipt, unticked=len(plan.left), one_owner=bool(scope), owner_ids=sorted(owners))


def _save(workspace: Workspace, receipt: Receipt) -> None:
    workspace.store.requests.update(receipt.request, receipt.state, _RECEIPT.dump_json(receipt).decode())


def _prune(workspace: Workspace, receipt: Receipt, plan: Plan) -> None:
    try:
        workspace.log.append(receipt.request, "prune", deleted=receipt.deleted_messages, cut=receipt.cut_messages)
        with workspace.writing():
            prune(workspace, plan)
            _save(workspace, replace(receipt, state="pruned", checks=proof.after_pruning(workspace, plan)))
    except Exception:
        # Left blocked, a request that cannot be pruned would fail again at every start.
        with workspace.writing():
            workspace.store.requests.withdraw(receipt.request)
        workspace.invalidate()
        workspace.log.append(receipt.request, "abandoned")
        raise


def finish(workspace: Workspace, report: Progress | None) -> Receipt:
    """Unlearn and erase. If `report` is None, or raises to cancel, the slow steps are cut short."""
    store = workspace.store
    done = receipt(workspace, store.requests.unfinished() or 0)
    values: tuple[str, ...] = ()
    if work := store.requests.pending():
        pending = _PENDING.validate_json(work)
        values = pending.values
        for name, prepared in pending.prepared.items():
            workspace.log.append(done.request, name)
            done.checks += _forget_in(workspace, name, prepared, report)
        done.state, done.waiting = "erasing", store_steps.stores_of(workspace, done.request)
        with workspace.writing():
            store.requests.drop_pending()
            _save(workspace, done)
    with workspace.lock:
        workspace.log.append(done.request, "erase")
        done = replace(done, state="done", pending="", checks=done.checks + proof.erase(workspace, values))
        seal(workspace, done)
    return done


def seal(workspace: Workspace, receipt: Receipt) -> None:
    """Log a finished request's receipt, and save it with the log's new head."""
    receipt.chain_head = workspace.log.append(receipt.request, "done", receipt=receipt_digest(workspace, receipt))
    _save(workspace, receipt)


def _forget_in(workspace: Workspace, name: str, prepared: Any, report: Progress | None) -> list[Check]:
    try:
        if report:
            return EXTERNAL_STORES[name].forget(workspace, prepared, report)
    except (InspectorError, KeyboardInterrupt):
        pass
    except Exception as error:
        unexpected(error)
    try:
        return EXTERNAL_STORES[name].purge(workspace, prepared)
    except Exception as error:  # Whatever failed there, the workspace still has to be erased.
        return [Check(Phrase("The request reached the {what}", what=Phrase(name)), False, sentence_of(error))]


def resume(workspace: Workspace) -> None:
    """Finish the request that a crash interrupted, or note in the log that it never began."""
    requests, last = workspace.store.requests, workspace.log.recover()
    if id := requests.unfinished():
        if (stopped := receipt(workspace, id)).state == "blocked":
            pending = _PENDING.validate_json(requests.pending() or "")
            _prune(workspace, stopped, plan_forgetting(workspace, pending.request))
        finish(workspace, None)
    elif last and last["step"] == blocking.LIFT:
        blocking.remove(workspace, last["families"])
    elif last and last["step"] in ("block", "prune"):
        workspace.log.append(last["request"], "abandoned")


def receipt_digest(workspace: Workspace, receipt: Receipt) -> str:
    """What the log holds of a receipt. The chain's head comes after it."""
    return workspace.blocklist.digest(replace(receipt, chain_head="").record())


def receipts(workspace: Workspace) -> list[tuple[str, Receipt]]:
    """Every request's author and receipt, oldest first."""
    return [(author, _RECEIPT.validate_json(text)) for _, author, text in workspace.store.requests.all()]


def receipt(workspace: Workspace, id: int) -> Receipt:
    for _, each in receipts(workspace):
        if each.request == id:
            return each
    raise InputError(Phrase("There is no forgetting request {id}; `inspector audit` lists them.", id=str(id)))
