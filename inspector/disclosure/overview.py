"""Who can learn what: counts by topic, and the memory graph as one person may see it."""

from collections import Counter, defaultdict
from collections.abc import Iterable

import networkx as nx

from inspector.core.taxonomy import LOGISTICS, Level
from inspector.disclosure.visibility import Decision
from inspector.memory.graph import FACTS_DRAWN, KINDS, SOURCES_DRAWN, Link, Node, episode

_ENTITIES_DRAWN = 9


def by_topic(decisions: Iterable[Decision]) -> dict[str, tuple[int, int]]:
    """For each topic, how many of the assistant's sentences may be heard, and how many it has."""
    heard, total = Counter[str](), Counter[str]()
    for decision in decisions:
        if decision.reason != "unheard":
            total.update(decision.sentence.topics)
            heard.update(topic for topic in decision.sentence.topics if tells(decision, topic))
    return {topic: (heard[topic], count) for topic, count in total.items()}


def tells(decision: Decision, topic: str) -> bool:
    return decision.whole or (topic == LOGISTICS and bool(decision.shown))


def graph_as_seen(links: Iterable[Link], decisions: Iterable[Decision]) -> "nx.DiGraph[str]":
    """The best-supported facts among those that may be heard. Texts and counts come from permitted words alone."""
    seen = defaultdict(list)
    for decision in decisions:
        if decision.shown:
            seen[decision.sentence.message.id].append(decision)

    def text(link: Link) -> str:
        for decision in seen[link.message_id]:
            start, end = link.start - decision.sentence.start, link.end - decision.sentence.start
            if any(first <= start and end <= last for first, last in decision.shown):
                return decision.sentence.text[start:end]
        return ""

    into: defaultdict[str, dict[str, Link]] = defaultdict(dict)
    for link in links:
        if text(link):
            into[link.node].setdefault(link.source, link)
    first = {id: next(iter(sources.values())) for id, sources in into.items()}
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
            level = max((each.sentence.level for each in said if each.whole), default=Level.PL1)
            node = Node(episode(source.message_id), "episode", " ".join(each.text for each in said), "", level)
            graph.add_node(node.id, node=node)
        graph.add_edges_from((source, id) for source in into[id] if source in graph)
    return graph
