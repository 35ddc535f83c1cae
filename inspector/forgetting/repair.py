"""Undoing what format 1 did to owners whose name it had cut.

It left a forgotten owner's vault filled unless they had conversations, and it took all owners whose names were cut down
to the same text for one. Nothing records whose value is whose, so a vault that may be affected is erased.
"""

import logging
from collections import Counter, defaultdict
from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from inspector.core.conversation import ConversationInfo, Span
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Policy
from inspector.core.words import joined, tally
from inspector.forgetting.execution import receipts
from inspector.forgetting.receipts import Check
from inspector.masking.known import ECHO
from inspector.masking.mask import Mode
from inspector.store.owners import Owner
from inspector.workspace import Workspace

_STATE, _COUNTS = "owner repair", "repaired owners"
_REPAIRED = "Forgotten owners that an earlier version had left in the vault, or merged, were repaired"


def repair_owners(workspace: Workspace) -> None:
    """Runs once, after migration 8 has asked for it. A crash leaves it to be finished at the next start."""
    db = workspace.store.db
    if db.setting(_STATE) == "due":
        with workspace.writing():
            db.set_setting(_COUNTS, _repair(workspace))
            db.set_setting(_STATE, "erasing")
        workspace.invalidate()
    if db.setting(_STATE) == "erasing":
        db.erase()
        db.set_setting(_STATE, "done")
        for check in repair_checks(workspace):
            logging.getLogger("inspector").warning("%s: %s. %s", workspace.folder, check.what, check.detail)


def repair_checks(workspace: Workspace) -> list[Check]:
    """What the audit says of the repair, if there was anything to repair."""
    erased, moved = workspace.store.db.setting(_COUNTS) or (0, 0)
    detail = joined(" ", [tally("Values erased", erased), tally("Conversations given an owner of their own", moved)])
    return [Check(_REPAIRED, True, detail)] if erased or moved else []


def _repair(workspace: Workspace) -> tuple[int, int]:
    store, done = workspace.store, [receipt for _, receipt in receipts(workspace)]
    cut = [owner for owner in store.owners.all() if owner.digest is None]
    namesakes = Counter(owner.name for owner in cut)
    person_forgotten = any("people" in receipt.asked for receipt in done)
    several_blocked = sum(block.kind == "value" for block in store.blocks.all()) > 1
    erased = moved = 0
    for owner in cut:
        infos, before = store.conversations.of_owner(owner.id), _values(workspace, [owner.id])
        affected = namesakes[owner.name] > 1 or (person_forgotten and (owner.name == MARK or not infos))
        # What was imported once two names were blocked may be either person's.
        late = store.owners.imported_since(owner.id, done[0].time) if owner.name == MARK and several_blocked else []
        if affected or late:
            shielded = set() if affected else {value for value, _, _ in store.vaults.detected(owner.id)}
            erased += len(before - _values(workspace, _separate(workspace, owner, infos, late, shielded)))
            moved += len(late)
        if affected:
            store.owners.update(owner._replace(digest=""))
    return erased, moved


def _values(workspace: Workspace, owner_ids: Iterable[int]) -> set[str]:
    return {value for _, value in workspace.store.erasure.vault_values(owner_ids=owner_ids)}


def _separate(
    workspace: Workspace, owner: Owner, infos: Sequence[ConversationInfo], late: Collection[int], spared: set[str]
) -> list[int]:
    """Give each `late` conversation an owner of its own, and leave in each vault only what its messages hide.

    Placeholders keep their numbers, and what was hidden because another conversation labels it stays hidden. The old
    owner keeps the `spared` values too. Returns the ids of the old owner and the new ones.
    """
    store, hidden = workspace.store, defaultdict[int, list[tuple[str, Span]]](list)
    for info in infos:
        masked = workspace.mask(owner.id, store.conversations.messages_of([info.id]), Policy(), Mode.TYPED)
        hidden[info.id] = [(swap.span.text(each.message.content), swap.span) for each in masked for swap in each.swaps]
    groups = {owner.id: [info for info in infos if info.id not in late]}
    for info in (info for info in infos if info.id in late):
        new, vault = store.owners.add(MARK, ""), store.vaults.read(owner.id)
        vault.unsaved = vault.entries()
        store.vaults.save(new, vault)
        store.owners.give(info.id, new)
        labelled = [message for message in store.conversations.messages_of([info.id]) if message.in_force is not None]
        workspace.remember(replace(info, owner_id=new), labelled)
        groups[new] = [info]
    for owner_id, theirs in groups.items():
        text = "\0".join(store.erasure.contents(owner_id))
        unused = {value for value in _values(workspace, [owner_id]) if value not in text}
        store.erasure.empty_vault(owner_id, unused - spared if owner_id == owner.id else unused)
        for value, level in {(v, span.level) for info in theirs for v, span in hidden[info.id] if span.source == ECHO}:
            store.vaults.set_detected(owner_id, [value], level)
    return list(groups)
