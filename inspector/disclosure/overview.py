"""Who can learn what: counts by topic, and the memory graph as one person may see it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import networkx as nx

from inspector.disclosure.visibility import Sight
from inspector.memory.graph import FACTS_DRAWN, SOURCES_DRAWN, Node
from inspector.memory.links import KINDS, episode
from inspector.store import Store
from inspector.store.memory import Link
from inspector.taxonomy import LOGISTICS, Level

_ENTITIES_DRAWN = 9


def by_topic(sights: Iterable[Sight]) -> dict[str, tuple[int, int]]:
    """For each topic, how many of the assistant's sentences may be heard, and how many it has."""
    heard, total = Counter[str](), Counter[str]()
    for sight in sights:
        if sight.reason != "unheard":
            total.update(sight.memory.topics)
            heard.update(topic for topic in sight.memory.topics if tells(sight, topic))
    return {topic: (heard[topic], count) for topic, count in total.items()}


def tells(sight: Sight, topic: str) -> bool:
    return sight.whole or (topic == LOGISTICS and bool(sight.shown))


def graph_as_seen(store: Store, sights: Iterable[Sight]) -> "nx.DiGraph[str]":
    """The best-supported facts among those that may be heard. Texts and counts come from permitted words alone."""
    seen = defaultdict(list)
    for sight in sights:
        if sight.shown:
            seen[sight.memory.message.id].append(sight)

    def text(link: Link) -> str:
        for sight in seen[link.message_id]:
            start, end = link.start - sight.memory.start, link.end - sight.memory.start
            if any(first <= start and end <= last for first, last in sight.shown):
                return sight.memory.text[start:end]
        return ""

    into: defaultdict[str, dict[str, Link]] = defaultdict(dict)
    for link in store.memory.links_of(list(seen)):
        if text(link):
            into[link.node].setdefault(link.source, link)
    first = {id: next(iter(links.values())) for id, links in into.items()}
    ranked = sorted(into, key=lambda id: (len(into[id]), first[id].level), reverse=True)
    facts = [id for id in ranked if id[0] == "f"][:FACTS_DRAWN]
    built = [id for id in ranked if into[id].keys() & facts]
    entities = [id for id in built if id[0] == "e"][:_ENTITIES_DRAWN]
    reflections = [id for id in built if id[0] == "r" and len(into[id]) > 1 and first[id].about not in into][:4]
    graph: nx.DiGraph[str] = nx.DiGraph()
    for id in [*facts, *entities, *reflections]:
        link, sources = first[id], list(into[id].values())
        words = text(link)
        if id[0] == "r":
            words = f"{link.about.capitalize()} ({len(sources)} facts): {' · '.join(map(text, sources[:3]))}"
        level = Level(max(each.level for each in sources))
        graph.add_node(id, node=Node(id, KINDS[id[0]], words, link.about, level, len(sources)))
        for source in sources[:SOURCES_DRAWN] if id[0] == "f" else ():
            said = seen[source.message_id]
            level = max((each.memory.level for each in said if each.whole), default=Level.PL1)
            node = Node(episode(source.message_id), "episode", " ".join(each.text for each in said), "", level)
            graph.add_node(node.id, node=node)
        graph.add_edges_from((source, id) for source in into[id] if source in graph)
    return graph
