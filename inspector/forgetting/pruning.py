"""Carrying a plan out in the store: the removing and rebuilding."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping

from inspector.core.conversation import Range
from inspector.core.cutting import Cut
from inspector.core.matcher import is_everyday
from inspector.core.text import finder
from inspector.core.titles import retitled
from inspector.forgetting.kept_rules import keeping_rules
from inspector.forgetting.plan import Plan
from inspector.forgetting.redaction import Redaction
from inspector.workspace import Workspace

# Shorter texts, such as "ok" or an age, would match words that have nothing to do with them.
_TELLING = 4


@keeping_rules
def prune(workspace: Workspace, plan: Plan) -> None:
    store, scope = workspace.store, plan.request.owner_id
    survivors = [message for message in plan.after.values() if message]
    store.erasure.delete_messages([id for id, message in plan.after.items() if message is None])
    store.erasure.rewrite_messages(survivors)
    cuts = {id: Cut(plan.before[id].content, ranges) for id, ranges in plan.cuts.items()}
    store.labels.move({id: cuts[id].versions(events) for id, events in store.labels.history(cuts).items()})
    store.labels.combine(survivors)
    store.links.replace(plan.before, plan.links)
    family = {value: workspace.blocklist.family(value, scope) for value in plan.values}
    store.blocks.keep(family.values(), {(m.quote.message_id, family[m.value]) for m in plan.left if m.value in family})

    mentions = {id: Redaction(workspace.blocklist, mentions=names) for id, names in plan.called.items()}
    gone = _empty_vaults(workspace, plan, mentions)
    gone += [plan.before[id].content for id, message in plan.after.items() if message is None]
    gone += [plan.before[id].content[start:end] for id, ranges in plan.cuts.items() for start, end in ranges]
    gone = [text for text in gone if not is_everyday(text)]
    touched = {info.id for info in plan.conversation_of.values()}
    gone += [text for id in touched for text in _drawn_from(workspace, id, gone)]
    find = finder(text for text in gone if len(text.encode()) > _TELLING)
    _retitle(workspace, plan)
    store.erasure.scrub(plan.redaction.cut, plan.redaction.rename, plan.redaction.fields, scope)
    for owner_id, redaction in mentions.items():
        store.erasure.scrub(redaction.cut, redaction.rename, redaction.fields, owner_id)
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


def _empty_vaults(workspace: Workspace, plan: Plan, mentions: Mapping[int, Redaction]) -> list[str]:
    """Take out the values that hold forgotten text, and those that no surviving message holds. Returns the latter.

    What an unticked match still holds keeps its placeholder.
    """
    store, stored, scope = workspace.store.erasure, workspace.store.conversations, plan.request.owner_id
    doomed = defaultdict(set)
    for owner_id, held in store.vault_values(plan.values, [scope] if scope else None):
        if plan.redaction.values_in(held):
            doomed[owner_id].add(held)
    for owner_id, redaction in mentions.items():
        named = store.vault_values(plan.called[owner_id], [owner_id])
        doomed[owner_id].update(held for _, held in named if redaction.mentions_in(held))
    conversation_of = stored.by_message(match.quote.message_id for match in plan.left if match.doubt != "inside")
    for message in stored.messages(conversation_of):
        owner_id = conversation_of[message.id].owner_id
        doomed[owner_id] = {held for held in doomed[owner_id] if held not in message.content}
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
