"""Reading the memory: nodes with their text, and the part of the graph around some of them."""

from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import replace
from functools import cache
from typing import TYPE_CHECKING

from inspector.core.conversation import Message
from inspector.core.taxonomy import Level, Policy
from inspector.core.text import fold
from inspector.masking.mask import Mode, mask
from inspector.memory.graph import FACTS_DRAWN, KINDS, SOURCES_DRAWN, Derived, Link, Node, Quote, episode, values
from inspector.store import Store
from inspector.workspace import Workspace

if TYPE_CHECKING:
    import networkx as nx

_OTHERS_DRAWN = {"m": 14, "e": 9, "r": 4}


def describe(
    store: Store,
    ids: Iterable[str],
    overlay: Mapping[int, Message | None] | None = None,
    quoter: Callable[[list[Message]], Callable[[Quote], str]] | None = None,
    *,
    with_values: bool = False,
) -> dict[str, Node]:
    """The nodes that exist, with their text. `overlay` replaces stored messages; `quoter` can mask what is quoted.

    `with_values` gives facts their `value`, for which their messages are read again.
    """
    ids, overlay = list(ids), overlay or {}
    derived = store.links.nodes(id for id in ids if id[0] != "m")
    subjects = store.links.nodes(node.about for node in derived.values() if node.id[0] == "r")
    episodes = [int(id[1:]) for id in ids if id[0] == "m"]
    wanted = {*episodes, *(quote.message_id for node in (derived | subjects).values() for quote in node.quotes)}
    messages = {message.id: message for message in store.conversations.messages(wanted - overlay.keys())}
    messages |= {id: message for id in wanted if (message := overlay.get(id))}
    quote = quoter(list(messages.values())) if quoter else lambda q: messages[q.message_id].content[q.start : q.end]
    nodes = {id: _derived(node, subjects.get(node.about), quote) for id, node in derived.items()}
    if with_values:
        quoted = {id: messages[node.quotes[0].message_id] for id, node in derived.items() if id[0] == "f"}
        nodes |= {id: replace(nodes[id], value=quote(value)) for id, value in _values(store, quoted).items()}
    for message in (messages[id] for id in episodes if id in messages):
        level = max((span.level for span in message.in_force or ()), default=Level.PL1)
        text = quote(Quote(message.id, 0, len(message.content)))
        nodes[episode(message.id)] = Node(episode(message.id), "episode", text, message.role, level)
    return nodes


def _values(store: Store, quoted: Mapping[str, Message]) -> dict[str, Quote]:
    """Where each fact's value stands in the message that it quotes."""
    messages = {message.id: message for message in quoted.values()}
    infos = store.conversations.by_message(messages)
    found = {id: values(message, infos[id].owner_id, infos[id].owner) for id, message in messages.items()}
    return {fact: found[message.id][fact] for fact, message in quoted.items() if fact in found[message.id]}


def _derived(node: Derived, subject: Derived | None, quote: Callable[[Quote], str]) -> Node:
    text = " · ".join(dict.fromkeys(map(quote, node.quotes)))
    if KINDS[node.id[0]] == "reflection":
        title = quote(subject.quotes[0]) if subject else node.about.capitalize()
        text = f"{title} ({node.sources} facts): {text}"
    about = "people" if subject else node.about
    return Node(node.id, KINDS[node.id[0]], text, about, Level(node.level), node.sources, node.links)


def as_cloud_sees(workspace: Workspace, ids: Iterable[str], policy: Policy, mode: Mode) -> dict[str, Node]:
    def quoter(messages: list[Message]) -> Callable[[Quote], str]:
        conversation_of = workspace.store.conversations.by_message(message.id for message in messages)
        masked = {m.id: workspace.mask(conversation_of[m.id].owner_id, [m], policy, mode)[0] for m in messages}
        return lambda quote: masked[quote.message_id].text(quote.start, quote.end)

    with workspace.lock:
        return describe(workspace.store, ids, quoter=quoter, with_values=True)


def as_cloud_would_see(
    workspace: Workspace,
    ids: Iterable[str],
    changed: Mapping[int, Message | None],
    links: Sequence[Link],
    policy: Policy,
    mode: Mode,
) -> dict[str, Node]:
    """As it would be with these messages `changed` (None: deleted) and giving memory these `links`."""
    store = workspace.store
    vault_of = cache(store.vaults.read)  # Copies: what is left of a cut label must not get into a vault.

    def quoter(messages: list[Message]) -> Callable[[Quote], str]:
        conversation_of, masked = store.conversations.by_message(message.id for message in messages), {}
        for message in map(workspace.pins.until_analysed, messages):
            owner_id = conversation_of[message.id].owner_id
            masked[message.id] = mask(message, workspace.known(owner_id), vault_of(owner_id), policy, mode)
        return lambda quote: masked[quote.message_id].text(quote.start, quote.end)

    with store.db.transaction(keep=False):
        store.links.replace(changed, links)
        return describe(store, ids, changed, quoter)


def neighbourhood(store: Store, focus: Sequence[str]) -> list[str]:
    """The facts at or beside the focus, with some of their sources and of what is built on them."""
    touching = [end for edge in store.links.edges(focus, FACTS_DRAWN) for end in edge]
    facts = _first([*focus, *touching], "f", FACTS_DRAWN)
    # Every fact gets its first source before any gets its second.
    edges = [edge for most in range(1, SOURCES_DRAWN + 1) for edge in store.links.edges(facts, most)]
    around = [*focus, *(end for edge in edges for end in edge)]
    return facts + [id for letter, most in _OTHERS_DRAWN.items() for id in _first(around, letter, most)]


def _first(ids: Iterable[str], letter: str, most: int) -> list[str]:
    return [id for id in dict.fromkeys(ids) if id[0] == letter][:most]


def graph_of(store: Store, nodes: Mapping[str, Node]) -> "nx.DiGraph[str]":
    """The nodes, each under the attribute "node", with an edge from every source to what rests on it."""
    import networkx as nx

    graph: nx.DiGraph[str] = nx.DiGraph()
    graph.add_nodes_from((id, {"node": node}) for id, node in nodes.items())
    graph.add_edges_from(store.links.edges_among(nodes))
    return graph


def search(store: Store, conversation_ids: Iterable[int], text: str) -> list[str]:
    """The facts that quote the text, best supported first; failing those, the episodes that hold it."""
    messages = {
        m.id: m for m in store.conversations.messages(store.conversations.holding(text, conversation_ids)[:500])
    }
    hits = [
        link.node
        for link in store.links.links_of(messages)
        if link.node[0] == "f" and fold(text) in fold(messages[link.message_id].content[link.start : link.end])
    ]
    return [id for id, _ in Counter(hits).most_common()] or [episode(id) for id in messages]
