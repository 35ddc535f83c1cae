"""What a forgetting request would do, as data that can be shown and then applied."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from hashlib import sha256
from typing import Literal

from inspector.core.conversation import DEFAULT_OWNER, ConversationInfo, Message, Range
from inspector.core.cutting import Cut
from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.forgetting.blocking import blocks_of
from inspector.forgetting.kept_rules import noting_rules
from inspector.forgetting.matches import Match
from inspector.forgetting.redaction import Redaction
from inspector.forgetting.targets import Request, targets
from inspector.memory.graph import KINDS, Link, Node, NodeKind, episode, links
from inspector.store.blocks import Block
from inspector.workspace import Workspace
from inspector.workspace.graph import describe

Fate = Literal["deleted", "rebuilt", "untouched"]
FATES: tuple[Fate, ...] = ("deleted", "rebuilt", "untouched")


@dataclass(frozen=True, slots=True)
class NodeChange:
    """One node's fate. `before` is empty for a node that the rebuilding makes, and `after` for one that is deleted."""

    node: str
    kind: NodeKind
    fate: Fate
    before: str
    after: str
    reason: str
    level: Level


@dataclass(frozen=True)
class Plan:
    """`rows` hold all that depends on the targets; the rest of memory is untouched.

    `before` and `after` are the messages that change (None: deleted), and `links` is what they then give memory.
    `owners` are those whose vault is erased, and `vault_values` counts what those vaults hold. `values` are blocked,
    in the request's scope. `called` has, by owner, the names by which that memory knows a forgotten person.
    `keeps_rules` says that a sentence which goes may give a disclosure rule; a restriction then stays in force.
    """

    request: Request
    values: tuple[str, ...]
    cuts: Mapping[int, tuple[Range, ...]]
    before: Mapping[int, Message]
    after: Mapping[int, Message | None]
    links: tuple[Link, ...]
    rows: tuple[NodeChange, ...]
    matches: tuple[Match, ...]
    owners: tuple[int, ...]
    called: Mapping[int, tuple[str, ...]]
    blocks: tuple[Block, ...]
    vault_values: int = field(compare=False)
    conversation_of: Mapping[int, ConversationInfo] = field(compare=False)
    redaction: Redaction = field(compare=False)
    keeps_rules: bool = field(default=False, compare=False)

    @property
    def left(self) -> list[Match]:
        """The matches in the request's scope that stay, because they are not ticked."""
        return [match for match in self.matches if not match.ticked and match.doubt != "owner"]

    @property
    def unheld(self) -> tuple[str, ...]:
        """The values that no message of any owner will hold, so that they can be sought blindly."""
        staying = {match.value for match in self.matches if not match.ticked and match.doubt != "inside"}
        return tuple(value for value in self.values if value not in staying)

    @property
    def digest(self) -> str:
        """Differs as soon as the plan would do anything else."""
        changes = [(id, m.content, self.after[id] is None, self.cuts.get(id)) for id, m in self.before.items()]
        return sha256(
            repr((self.values, changes, self.rows, self.owners, self.called, self.request.owner_id)).encode()
        ).hexdigest()

    def counts(self) -> dict[Fate, int]:
        counted = Counter(row.fate for row in self.rows)
        return {fate: counted[fate] for fate in FATES}

    def cut(self, text: str) -> str:
        """A name as the request leaves it."""
        return self.redaction.rename(text)


def plan_forgetting(workspace: Workspace, request: Request) -> Plan:
    """Work out what the request would do. Nothing is changed."""
    store, scope = workspace.store, request.owner_id
    with workspace.lock:
        found = targets(workspace, request)
        values, people = tuple(sorted(found.values)), found.people
        names = {name for person in people for name in person.names} - {DEFAULT_OWNER}
        redaction = Redaction(workspace.blocklist, values, (name for each in people for name in each.blocked), names)
        # Facts are keyed by who said them, so a name that is cut changes the facts of all that person's messages.
        renamed = {name: new for name in store.erasure.names(scope) if (new := redaction.rename(name)) != name}
        owner_names = {owner.id: redaction.rename(owner.name) for owner in store.owners.all() if scope in (0, owner.id)}
        owned = [
            info.id for info in store.conversations.infos() if owner_names.get(info.owner_id, info.owner) != info.owner
        ]
        touched = {*found.deleted, *found.cuts, *store.erasure.naming(list(renamed), scope)}
        touched.update(store.conversations.message_ids(owned))

        before = {message.id: message for message in store.conversations.messages(touched)}
        conversation_of = store.conversations.by_message(touched)
        after: dict[int, Message | None] = dict.fromkeys(before)
        new_links: list[Link] = []
        for id in sorted(before.keys() - found.deleted):
            message, info = Cut(before[id].content, found.cuts.get(id, ())).message(before[id]), conversation_of[id]
            if info.owner_id in owner_names:
                speaker, *audience = (renamed.get(name, name) for name in (message.speaker, *message.audience))
                message = replace(message, speaker=speaker, audience=tuple(audience))
            after[id] = message
            if message.in_force is not None:
                new_links += links(message, info.owner_id, owner_names.get(info.owner_id, info.owner))

        owners = tuple(sorted({id for person in people for id in person.owners}))
        vault_values = len(store.erasure.vault_values(owner_ids=owners))
        blocks = blocks_of(workspace, found, before, conversation_of, scope)
        old_links = store.links.links_of(touched)
        closure = list(dict.fromkeys([*map(episode, before), *(link.node for link in old_links + new_links)]))
        was = describe(store, closure, before)
        with store.db.transaction(keep=False):
            store.links.replace(touched, new_links)
            now = describe(store, closure, after)
    rows = [_change(was.get(id), now.get(id)) for id in closure if id in was or id in now]
    rows.sort(key=lambda row: (FATES.index(row.fate), list(KINDS.values()).index(row.kind)))
    cuts = {id: tuple(sorted(ranges)) for id, ranges in sorted(found.cuts.items())}
    knowing = sorted({id for person in people for id in person.called})
    plan = Plan(
        request,
        values,
        cuts,
        before,
        after,
        tuple(new_links),
        tuple(rows),
        tuple(found.matches),
        owners,
        {id: tuple(sorted({name for each in people for name in each.called.get(id, ())})) for id in knowing},
        blocks,
        vault_values,
        conversation_of,
        redaction,
    )
    return noting_rules(workspace, plan)


_DELETED: dict[NodeKind, str] = {
    "episode": "The request names it.",
    "fact": "No surviving message states it.",
    "entity": "No surviving fact mentions it.",
    "reflection": "Fewer than two of its facts survive.",
}


def _change(was: Node | None, now: Node | None) -> NodeChange:
    node = was or now
    assert node
    fate: Fate = "rebuilt"
    if now is None:
        fate, reason = "deleted", _DELETED[node.kind]
    elif was is None:
        reason = "Drawn from what is left of a message."
    elif now.sources < was.sources:
        reason = Phrase(
            "{n} of its {all} sources survives.|{n} of its {all} sources survive.", n=now.sources, all=was.sources
        )
    elif now.text != was.text:
        reason = "The text is cut out; the rest stays." if node.kind == "episode" else "It quoted text that is cut out."
    elif now.sources > was.sources:
        reason = "It takes in what is left of a message."
    else:
        fate, reason = "untouched", "It holds nothing that is forgotten and keeps its support."
    return NodeChange(node.id, node.kind, fate, was.text if was else "", now.text if now else "", reason, node.level)
