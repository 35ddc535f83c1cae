"""Whether the audit log and the store agree."""

from collections import Counter
from collections.abc import Mapping, Sequence

from inspector.core.conversation import ConversationInfo, Message
from inspector.core.progress import Progress, silent
from inspector.core.words import Phrase, tally
from inspector.forgetting import store_steps
from inspector.forgetting.blocking import LIFT
from inspector.forgetting.execution import receipt_digest, receipts
from inspector.forgetting.leftovers import Leftovers
from inspector.forgetting.receipts import Check, counted_check
from inspector.forgetting.repair import repair_checks
from inspector.memory.graph import links
from inspector.workspace import Workspace
from inspector.workspace.audit_log import LogEntry

_BATCH = 500


def audit(workspace: Workspace, report: Progress = silent) -> list[Check]:
    store = workspace.store
    with workspace.lock:
        entries, whole = workspace.log.entries()
        detail = (
            Phrase("Entry {number} was edited, moved or removed.", number=str(len(entries) + 1)) if not whole else ""
        )
        checks = [
            Check("The log's chain holds, up to the head in the store", whole, detail),
            *_requests(workspace, entries),
            *repair_checks(workspace),
        ]
        ids = store.conversations.message_ids(None)
        search, orphans = Leftovers(workspace), store.erasure.orphans()
        outside = search.outside_messages()
    miscounted = 0
    for owner_id, text in outside:
        search.read_other(owner_id, text)
    for first in range(0, len(ids), _BATCH):
        report(first / len(ids), "Rebuilding the memory and comparing")
        with workspace.lock:
            messages = store.conversations.messages(ids[first : first + _BATCH])
            conversation_of = store.conversations.by_message(message.id for message in messages)
            digests = store.conversations.digests(conversation_of)
            miscounted += _miscounted(workspace, messages, conversation_of)
        for message in messages:
            search.read(message, conversation_of[message.id].owner_id, digests[message.id])
    return [
        *checks,
        counted_check(
            "Every node has the references that rebuilding gives it", miscounted + orphans, "Wrong references"
        ),
        *search.checks(),
    ]


def _requests(workspace: Workspace, entries: Sequence[LogEntry]) -> list[Check]:
    abandoned = {entry["request"] for entry in entries if entry["step"] == "abandoned"}
    begun = [entry for entry in entries if entry["step"] == "block" and entry["request"] not in abandoned]
    sealed = [(entry["request"], (entry["receipt"], entry["hash"])) for entry in entries if entry["step"] == "done"]
    stored = {r.request: (receipt_digest(workspace, r), r.chain_head) for _, r in receipts(workspace)}
    # A crash while a pending step is recorded leaves the log one receipt ahead, until the step is tried again.
    waiting = {r.request: r.waiting for _, r in receipts(workspace) if r.waiting}
    logged = dict(sealed) | {id: each for id, each in sealed if id in waiting and each == stored[id]}
    differing = sum(
        id not in logged or logged[id] != stored.get(id) for id in {*stored, *(e["request"] for e in begun)}
    )
    blocks = _logged_blocks([entry for entry in entries if entry["request"] not in abandoned])
    return [
        counted_check(
            "Every request is finished and has the receipt that was logged", differing, "Requests that differ"
        ),
        counted_check(
            "The blocklist is the one that was logged",
            len(blocks ^ {(block.digest, block.family) for block in workspace.store.blocks.all()}),
            "Items that differ",
        ),
        *_pending_steps(workspace, waiting),
    ]


def _pending_steps(workspace: Workspace, on_receipts: Mapping[int, list[str]]) -> list[Check]:
    """Unverified while steps are pending, and failed if one that a receipt shows has been lost."""
    shown = {(id, store) for id, stores in on_receipts.items() for store in stores}
    lost = shown - {(step.request, step.store) for step in store_steps.waiting(workspace)}
    detail = tally("Steps that were lost", len(lost)) if lost else tally("Steps that are pending", len(shown))
    return [Check("No request waits for a connected store", False if lost else None, detail)] if shown else []


def _logged_blocks(entries: Sequence[LogEntry]) -> set[tuple[str, str]]:
    """The digest and the family of each block that was added, and not lifted since. Format 1 logged no families."""
    blocks: set[tuple[str, str]] = set()
    for entry in entries:
        if entry["step"] == "block":
            blocks.update(zip(entry["blocks"], entry.get("families") or entry["blocks"], strict=True))
        elif entry["step"] == LIFT:
            blocks = {block for block in blocks if block[1] not in entry["families"]}
    return blocks


def _miscounted(
    workspace: Workspace, messages: Sequence[Message], conversation_of: Mapping[int, ConversationInfo]
) -> int:
    labelled = (message for message in messages if message.in_force is not None)
    balance = Counter(
        link for m in labelled for link in links(m, conversation_of[m.id].owner_id, conversation_of[m.id].owner)
    )
    balance.subtract(workspace.store.links.links_of(conversation_of))
    return sum(map(abs, balance.values()))
