"""Whether the audit log and the store agree."""

from collections import Counter
from collections.abc import Sequence

from inspector.core.conversation import Message
from inspector.core.progress import Progress, silent
from inspector.core.text import fold
from inspector.forgetting.execution import receipt_digest, receipts
from inspector.forgetting.receipts import Check, counted_check
from inspector.forgetting.repair import repair_checks
from inspector.forgetting.targets import is_very_short
from inspector.memory.graph import links
from inspector.workspace import Workspace
from inspector.workspace.audit_log import LogEntry

_BATCH = 500


def audit(workspace: Workspace, report: Progress = silent) -> list[Check]:
    store = workspace.store
    with workspace.lock:
        entries, whole = workspace.log.entries()
        detail = f"Entry {len(entries) + 1} was edited, moved or removed." if not whole else ""
        checks = [
            Check("The log's chain holds, up to the head in the store", whole, detail),
            *_requests(workspace, entries),
            *repair_checks(workspace),
        ]
        ids = store.conversations.message_ids(None)
        outside = [*store.erasure.free_text(), *(value for _, value in store.erasure.vault_values())]
        back = len(store.erasure.with_digests(block.digest for block in store.erasure.blocks()))
        orphans = store.erasure.orphans()
    held, miscounted = sum(_holds_blocked(workspace, text) for text in outside), 0
    for first in range(0, len(ids), _BATCH):
        report(first / len(ids), "Rebuilding the memory and comparing")
        with workspace.lock:
            messages = store.conversations.messages(ids[first : first + _BATCH])
            miscounted += _miscounted(workspace, messages)
        held += sum(_holds_blocked(workspace, message.content) for message in messages)
    return [
        *checks,
        counted_check(
            "Every node has the references that rebuilding gives it", miscounted + orphans, "Wrong references"
        ),
        counted_check("No blocked message is stored", back, "Messages that are"),
        counted_check("No blocked value is stored", held, "Texts that hold one"),
    ]


def _requests(workspace: Workspace, entries: Sequence[LogEntry]) -> list[Check]:
    abandoned = {entry["request"] for entry in entries if entry["step"] == "abandoned"}
    begun = [entry for entry in entries if entry["step"] == "block" and entry["request"] not in abandoned]
    logged = {entry["request"]: (entry["receipt"], entry["hash"]) for entry in entries if entry["step"] == "done"}
    stored = {r.request: (receipt_digest(workspace, r), r.chain_head) for _, r in receipts(workspace)}
    differing = sum(
        id not in logged or logged[id] != stored.get(id) for id in {*stored, *(e["request"] for e in begun)}
    )
    blocks = {digest for entry in begun for digest in entry["blocks"]}
    return [
        counted_check(
            "Every request is finished and has the receipt that was logged", differing, "Requests that differ"
        ),
        counted_check(
            "The blocklist is the one that was logged",
            len(blocks ^ {block.digest for block in workspace.store.erasure.blocks()}),
            "Items that differ",
        ),
    ]


def _holds_blocked(workspace: Workspace, text: str) -> bool:
    """Matches of a very short value do not count: its request may have left them unticked."""
    return any(not is_very_short(fold(text[start:end])) for start, end in workspace.blocklist.find(text))


def _miscounted(workspace: Workspace, messages: Sequence[Message]) -> int:
    conversation_of = workspace.store.conversations.by_message(message.id for message in messages)
    labelled = (message for message in messages if message.in_force is not None)
    balance = Counter(
        link for m in labelled for link in links(m, conversation_of[m.id].owner_id, conversation_of[m.id].owner)
    )
    balance.subtract(workspace.store.links.links_of(conversation_of))
    return sum(map(abs, balance.values()))
