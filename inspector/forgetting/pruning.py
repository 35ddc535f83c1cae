"""Carrying a plan out in the store: what to block, and the removing and rebuilding."""

from collections import defaultdict
from collections.abc import Callable, Iterable

from inspector.core.conversation import Range
from inspector.core.cutting import Cut, occurrences
from inspector.core.text import finder, fold
from inspector.core.titles import retitled
from inspector.forgetting.plan import Plan
from inspector.store.erasure import Block
from inspector.workspace import Workspace

# Shorter texts, such as "ok" or an age, would match words that have nothing to do with them.
_TELLING = 4


def blocks_of(workspace: Workspace, plan: Plan) -> list[Block]:
    """What the plan adds to the blocklist."""
    stored = workspace.store.conversations
    deleted = {id for id, message in plan.after.items() if message is None}
    digests = set(stored.digests(deleted).values()) | stored.other_digests(deleted)
    # An export made since an earlier cut holds the same message in other words.
    for conversation_id in {plan.conversation_of[id].id for id in deleted}:
        conversation = stored.read(conversation_id)
        as_exported = workspace.blocklist.message_digests(conversation.uuid, conversation.messages)
        digests.update(digest for m, digest in zip(conversation.messages, as_exported, strict=True) if m.id in deleted)
    blocks = [
        *map(workspace.blocklist.block_of, plan.values),
        *(Block(digest, "message") for digest in sorted(digests)),
    ]
    return [each for each in dict.fromkeys(blocks) if each.digest not in workspace.blocklist]


def prune(workspace: Workspace, plan: Plan) -> None:
    store = workspace.store
    survivors = [message for message in plan.after.values() if message]
    store.erasure.delete_messages([id for id, message in plan.after.items() if message is None])
    store.erasure.rewrite_messages(survivors)
    cuts = {id: Cut(plan.before[id].content, ranges) for id, ranges in plan.cuts.items()}
    store.labels.move({id: cuts[id].versions(events) for id, events in store.labels.history(cuts).items()})
    store.labels.combine(survivors)
    store.links.replace(plan.before, plan.links)

    gone = _empty_vaults(workspace, plan)
    gone += [plan.before[id].content for id, message in plan.after.items() if message is None]
    gone += [plan.before[id].content[start:end] for id, ranges in plan.cuts.items() for start, end in ranges]
    touched = {info.id for info in plan.conversation_of.values()}
    gone += [text for id in touched for text in _drawn_from(workspace, id, gone)]
    find = finder(text for text in gone if len(text.encode()) > _TELLING)
    store.labels.rename_authors(plan.cut)
    _retitle(workspace, plan)
    store.erasure.scrub(plan.cut)
    store.erasure.scrub_around(touched, lambda text: Cut(text, find(text)).text)
    owners = {info.owner_id for info in plan.conversation_of.values()}
    store.erasure.erase_owners(plan.owners, owners)

    workspace.invalidate()
    for owner_id in owners:
        workspace.issue(
            owner_id, [message for message in survivors if plan.conversation_of[message.id].owner_id == owner_id]
        )


def _retitle(workspace: Workspace, plan: Plan) -> None:
    """A title made of a message's first words may end in the middle of a value, where no search would find it."""
    for id, after in plan.after.items():
        info = plan.conversation_of[id]
        title = retitled(info.title, plan.before[id].content, after.content if after else "")
        if title != info.title:
            workspace.store.erasure.retitle(info.id, title)


def _drawn_from(workspace: Workspace, conversation_id: int, gone: list[str]) -> set[str]:
    """The texts in a conversation's other fields, such as a dump's entity names, that only what is gone held."""
    stored = workspace.store.conversations
    find = finder(workspace.store.erasure.extra_texts(conversation_id))
    drawn = _found(find, gone)
    survivors = stored.messages_of([conversation_id]) if drawn else []
    return drawn - _found(find, (message.content for message in survivors))


def _found(find: Callable[[str], list[Range]], texts: Iterable[str]) -> set[str]:
    return {text[start:end] for text in texts for start, end in find(text)}


def _empty_vaults(workspace: Workspace, plan: Plan) -> list[str]:
    """Take out the values that hold forgotten text, and those that no surviving message holds. Returns the latter."""
    store = workspace.store.erasure
    doomed = defaultdict(set)
    for value in plan.values:
        for owner_id, held in store.vault_values(value):
            if fold(held) == fold(value) or occurrences([value], held):
                doomed[owner_id].add(held)
    changed = defaultdict(list)
    for id, message in plan.before.items():
        changed[plan.conversation_of[id].owner_id].append(message.content)
    orphans: list[str] = []
    for owner_id, texts in changed.items():
        find = finder((value for _, value in store.vault_values(owner_ids=[owner_id])), words=False)
        suspects = _found(find, texts) - doomed[owner_id]
        if suspects:
            suspects -= _found(finder(suspects), store.contents(owner_id))
        doomed[owner_id] |= suspects
        orphans += suspects
    for owner_id, values in doomed.items():
        store.empty_vault(owner_id, values)
    return orphans
