"""What a connected store holds of one user. It is only read, and none of it is kept in the workspace's files."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import PurePath

import networkx as nx

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.cutting import outside_marks
from inspector.core.progress import Progress, batched, counting
from inspector.core.taxonomy import Level, Policy
from inspector.core.text import fold, well_formed
from inspector.detect import Detector, label_sets
from inspector.forgetting.system_checks import without_placeholders
from inspector.masking.mask import outermost
from inspector.memory.graph import Node, NodeKind
from inspector.service.stores import INSPECTION, shown_name, user_named
from inspector.systems.adapter import StoredMemory
from inspector.workspace import Workspace
from inspector.workspace.stores import ConnectedStore

_AT_ONCE = 100


@dataclass(frozen=True)
class Scanned:
    """`text` is all that an item says, but for what is `forgotten` here. `spans` is None if it was not analysed."""

    item: StoredMemory
    text: str
    spans: tuple[Span, ...] | None
    forgotten: bool

    @property
    def level(self) -> Level:
        return max((span.level for span in self.spans or ()), default=Level.PL1)


@dataclass(frozen=True)
class InClear:
    """A private value that the store can read, and in how many items."""

    level: Level
    type: str
    text: str
    count: int


@dataclass
class Inspection:
    """`scanned` has the memories before the traces, and the most private first. `unchecked` could not be read."""

    title: str
    user: str
    scanned: list[Scanned]
    unchecked: tuple[str, ...]
    groups: dict[str, str]

    @property
    def places(self) -> Counter[str]:
        """How many items each place has. The memories' is ""."""
        return Counter(each.item.place for each in self.scanned)

    @property
    def forgotten(self) -> int:
        return sum(each.forgotten for each in self.scanned)

    @property
    def unanalysed(self) -> int:
        return sum(each.spans is None for each in self.scanned)

    @property
    def levels(self) -> list[tuple[Level, int, int]]:
        """From the highest down, with the spans in memories and those in traces."""
        counts = Counter((span.level, bool(each.item.place)) for each in self.scanned for span in each.spans or ())
        return [(level, counts[level, False], counts[level, True]) for level in reversed(Level)]

    def in_clear(self, policy: Policy) -> list[InClear]:
        """What the policy would have hidden, the most private and then the most frequent first."""
        found: Counter[tuple[Level, str, str]] = Counter()
        for each in self.scanned:
            spans = outermost(span for span in each.spans or () if policy.hides(span.type, span.level))
            found.update(dict.fromkeys(((span.level, span.type, span.text(each.text)) for span in spans), 1))
        values = [InClear(*value, count) for value, count in found.items()]
        return sorted(values, key=lambda value: (value.level, value.count), reverse=True)

    @cached_property
    def graph(self) -> "nx.DiGraph[str]":
        """From where or when the store filed its memories, through them, to entities, as `systems.dumps` has it.

        A link to a private value is inferred, unless the store has that entity itself.
        """
        graph: nx.DiGraph[str] = nx.DiGraph(forgotten=0, unanalysed=self.unanalysed)
        ids: dict[tuple[NodeKind, object], str] = {}

        def node(kind: NodeKind, key: object, text: str, level: Level) -> str:
            id = ids.setdefault((kind, key), f"{'m' if kind == 'episode' else kind[0]}-{len(ids)}")
            old = graph.nodes[id]["node"] if id in graph else Node(id, kind, text, "", level)
            graph.add_node(id, node=Node(id, kind, old.text, "", max(level, old.level)), message=0)
            return id

        facts = {}
        for each in (each for each in self.scanned if not each.item.place):
            fact = facts[each.item.id] = node("fact", (each.item.at, each.item.id), each.text, each.level)
            if at := each.item.at or each.item.time[:10]:
                graph.add_edge(node("episode", at, self.groups.get(at, at), each.level), fact, inferred=False)
            for span in outermost(span for span in each.spans or () if span.level > Level.PL1):
                value = span.text(each.text)
                graph.add_edge(fact, node("entity", fold(value), value, span.level), inferred=True)
        for each in (each for each in self.scanned if each.item.place == "entities"):
            entity = node("entity", fold(each.text), each.text, each.level)
            graph.add_edges_from(((facts[id], entity) for id in each.item.links if id in facts), inferred=False)
        return graph


def inspect(workspace: Workspace, name: str, user: str, detector: Detector, report: Progress) -> Inspection:
    """`user` is a name or a key."""
    store = ConnectedStore(workspace, name)
    report(0, "Opening")
    return inspect_user(store, user_named(store, user), detector, report)


def inspect_and_keep(workspace: Workspace, name: str, user: str, detector: Detector, report: Progress) -> None:
    """For `kept`. Only the latest one is kept, in memory, and forgetting drops it."""
    workspace.cache.drop(INSPECTION)
    workspace.cache.get(INSPECTION, lambda: {(name, user): inspect(workspace, name, user, detector, report)})


def kept(workspace: Workspace, name: str, user: str) -> Inspection | None:
    found: Inspection | None = (workspace.cache.peek(INSPECTION) or {}).get((name, user))
    return found


def inspect_user(store: ConnectedStore, user: str, detector: Detector, report: Progress) -> Inspection:
    workspace, owner = store.workspace, store.entry.users.get(store.user_key(user), 0)
    check = workspace.watch_forgetting("inspect the store again")
    workspace.refuse_while_forgetting()
    with store.opened() as connection:
        items, unchecked = connection.items([user]), connection.verifiable().unchecked
    advance, scanned = counting(report, len(items), "Looking for private text"), []
    for some in batched(items, _AT_ONCE):
        scanned += _scan(workspace, some, owner, detector)
        advance(len(some))
    scanned.sort(key=lambda each: (not each.item.place, each.forgotten, each.level), reverse=True)
    groups = {each.at: workspace.blocklist.cut(_short(each.at), owner) for each in items}
    check()
    return Inspection(store.title, shown_name(workspace, user), scanned, unchecked, groups)


def _short(at: str) -> str:
    return well_formed(PurePath(at).name if PurePath(at).is_absolute() else at)


def _scan(workspace: Workspace, items: Sequence[StoredMemory], owner: int, detector: Detector) -> list[Scanned]:
    """With the team's lists and, for a user who is tied to an owner, the values that are labelled in that memory."""
    words = [well_formed(each.words) for each in items]
    texts = [workspace.blocklist.cut(text, owner) for text in words]
    found = label_sets(detector, Conversation(tuple(Message("user", text) for text in texts)))
    scanned = []
    for item, said, text, labels in zip(items, words, texts, found, strict=True):
        spans = None
        if labels is not None:
            with workspace.lock:
                message = Message("user", text).with_added([workspace.pins.over(text, labels)])
                every = workspace.known(owner).spans(message) if owner else message.in_force or ()
            spans = tuple(span for span in every if _is_readable(text, span))
        scanned.append(Scanned(item, text, spans, text != said))
    return scanned


def _is_readable(text: str, span: Span) -> bool:
    """A placeholder is not private, and neither is the mark of something forgotten."""
    rest = without_placeholders(text)[span.start : span.end]
    return any(map(str.isalnum, rest)) and bool(outside_marks(text, [(span.start, span.end)]))
