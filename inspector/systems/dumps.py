"""The graph that came with a Mem0 or Graphiti dump, as far as its messages survive."""

from collections import Counter
from collections.abc import Sequence
from itertools import chain
from typing import Literal

import networkx as nx
from pydantic import BaseModel, ValidationError

from inspector.core.conversation import Conversation, Message
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.core.text import fold
from inspector.memory.graph import Node

_LETTERS = {"episode": "m", "fact": "f", "entity": "e"}
_DRAWN = {"episode": 10, "fact": 10, "entity": 10}


class _Node(BaseModel):
    id: str
    kind: Literal["episode", "fact", "entity"]
    text: str
    message: int | str | None = None  # Forgetting a number turns it into the mark.


class _Link(BaseModel):
    source: str
    target: str
    inferred: bool | str = False


class _Graph(BaseModel):
    nodes: list[_Node]
    links: list[_Link]


def _places(nodes: Sequence[_Node], messages: Sequence[Message]) -> dict[int | str, Message]:
    """The surviving message at each position of the dump, which forgetting may since have closed up."""
    texts = {node.message: node.text for node in nodes if isinstance(node.message, int)}
    if sorted(texts) == list(range(len(messages))):
        return dict(enumerate(messages))
    repeats = Counter(texts.values())
    by_text = {message.content: message for message in messages if repeats[message.content] == 1}
    known = {place: by_text[text] for place, text in texts.items() if text in by_text}
    # Ids were given in a row, so the messages that are known by their text place the others.
    taken = {message.id for message in known.values()}
    rest = {message.id: message for message in messages if message.id not in taken}
    for shift, _ in Counter(message.id - place for place, message in known.items()).most_common(1):
        known = {place: rest[place + shift] for place in texts if place + shift in rest} | known
    return dict(known.items())


def read(conversation: Conversation) -> "nx.DiGraph[str] | None":
    """Nodes have a "node" and a "message" id, or 0. Links run from episodes through facts to entities."""
    try:
        dump = _Graph.model_validate(conversation.extra.get("graph"))
    except ValidationError:  # Any file may have a field of that name.
        return None
    places = _places(dump.nodes, conversation.messages)
    gone = {node.id for node in dump.nodes if node.message is not None and node.message not in places}
    around = nx.Graph((link.source, link.target) for link in dump.links)
    # A node without a message stands only for what it is linked to.
    gone |= {
        node.id
        for node in dump.nodes
        if node.message is None and (node.text == MARK or (node.id in around and gone.issuperset(around[node.id])))
    }
    labels = {(fold(s.text(m.content)), s.level) for m in conversation.messages for s in m.in_force or ()}
    levels = dict(sorted(labels, key=lambda label: label[1]))
    unanalysed = sum(message.in_force is None for message in places.values())
    graph: nx.DiGraph[str] = nx.DiGraph(forgotten=len(gone), unanalysed=unanalysed)
    ids = {}
    for number, node in enumerate(dump.nodes):
        if node.id not in gone:
            message = None if node.message is None else places[node.message]
            found = (
                [span.level for span in message.in_force or ()] if message else [levels.get(fold(node.text), Level.PL1)]
            )
            id = ids[node.id] = f"{_LETTERS[node.kind]}-{number}"
            text = message.content if message and node.kind != "entity" else node.text or "(not in the dump)"
            drawn = Node(id, node.kind, text, "", max(found, default=Level.PL1))
            graph.add_node(id, node=drawn, message=message.id if message else 0)
    for link in dump.links:
        if link.source in ids and link.target in ids and link.source != link.target:
            ends = sorted((ids[link.source], ids[link.target]), key=lambda id: "mfe".index(id[0]))
            graph.add_edge(*ends, inferred=bool(link.inferred))
    return graph


def neighbourhood(graph: "nx.DiGraph[str]", focus: str = "", search: str = "") -> "nx.DiGraph[str]":
    """As much as a picture holds: all if it fits, else what is nearest the focus or the most private matches."""
    nodes: dict[str, Node] = nx.get_node_attributes(graph, "node")
    seeds = [id for id, node in nodes.items() if fold(search) in fold(node.text)]
    seeds.sort(key=lambda id: (nodes[id].level, nodes[id].kind == "fact"), reverse=True)
    around = graph.to_undirected(as_view=True)
    fits = all(count <= _DRAWN[kind] for kind, count in Counter(node.kind for node in nodes.values()).items())
    if focus in nodes and (not fits or focus not in seeds):
        order = list(nx.single_source_shortest_path_length(around, focus, 3))
    else:
        order = list(chain.from_iterable([id, *around[id]] for id in seeds[: sum(_DRAWN.values())]))
    room, kept = Counter(_DRAWN), set()
    for id in dict.fromkeys(order):
        if room[nodes[id].kind] > 0:
            room[nodes[id].kind] -= 1
            kept.add(id)
    part = graph.copy()
    part.remove_nodes_from(nodes.keys() - kept)
    return part
