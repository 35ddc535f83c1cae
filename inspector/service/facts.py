"""Reading an owner's memory as a list: its topics and people, their facts, and each fact's sources."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Annotated

from pydantic import Field

from inspector.core.taxonomy import TYPES
from inspector.memory.graph import Node, speaker_entity, topic_reflection
from inspector.memory.statements import PEOPLE
from inspector.service.session import Session
from inspector.store import Store
from inspector.workspace import graph
from inspector.workspace.fact_search import FoundBy, search_facts
from inspector.workspace.indexes import loaded_encoder

PAGE = 20
Place = Annotated[int, Field(ge=0)]


@dataclass(frozen=True)
class Topic:
    name: str
    facts: int
    levels: dict[str, int]


@dataclass(frozen=True)
class Person:
    """`facts` counts those that name them or that they stated. A speaker has no `name` in the cloud's view."""

    id: str
    name: str
    facts: int


@dataclass(frozen=True)
class Overview:
    """Those with the most facts come first. `types` counts the facts that mention a value of each."""

    topics: list[Topic]
    people: list[Person]
    types: dict[str, int]


@dataclass(frozen=True)
class Filter:
    """A fact has to pass every part that is given. `person` is a `Person.id`."""

    topic: str = ""
    level: str = ""
    type: str = ""
    person: str = ""
    search: Annotated[str, Field(max_length=300)] = ""


@dataclass(frozen=True)
class Fact:
    """`first` and `last` are the days on which it was said, or empty where no source has a date."""

    node: Node
    first: str
    last: str
    found_by: FoundBy | None


@dataclass(frozen=True)
class FactPage:
    """`reflections` sum up the chosen topic and person. `by_meaning` says whether a search could use the encoder."""

    facts: list[Fact]
    start: int
    total: int
    size: int
    reflections: list[Node]
    by_meaning: bool


@dataclass(frozen=True)
class Source:
    """A message that states a fact, and the words in which it does. The cloud's view has no `speaker` or `title`."""

    message: int
    text: str
    role: str
    day: str
    speaker: str
    title: str


def overview(session: Session, cloud: bool) -> Overview:
    store = session.workspace.store
    with session.workspace.lock:
        owner_id = session.conversation.owner_id
        levels: defaultdict[str, dict[str, int]] = defaultdict(dict)
        for topic, level, facts in store.facts.by_topic(owner_id):
            levels[topic][level] = facts
        facts_of, speakers = _people(store, owner_id)
        names = {} if cloud else speakers
        names |= {id: node.text for id, node in _nodes(session, facts_of.keys() - names.keys(), cloud).items()}
        types = store.facts.by_type(owner_id)
    topics = [Topic(name, sum(counts.values()), counts) for name, counts in levels.items()]
    people = [Person(id, names.get(id, ""), len(facts)) for id, facts in facts_of.items()]
    return Overview(sorted(topics, key=lambda each: -each.facts), sorted(people, key=lambda each: -each.facts), types)


def facts(session: Session, filter: Filter, cloud: bool, start: Place = 0) -> FactPage:
    """One page of the facts that pass the filter; the last page, if fewer than `start` are left."""
    workspace, store = session.workspace, session.workspace.store

    def read() -> FactPage:
        owner_id = session.conversation.owner_id
        ids = store.facts.ids(owner_id, filter.topic, filter.level, filter.type)
        if filter.person:
            theirs = _people(store, owner_id)[0].get(filter.person, set())
            ids = [id for id in ids if id in theirs]
        found_by: dict[str, FoundBy] = {}
        if filter.search.strip():
            found_by = search_facts(workspace, owner_id, filter.search, ids)
            ids = list(found_by)
        first = min(start, max(len(ids) - 1, 0) // PAGE * PAGE)
        page = ids[first : first + PAGE]
        with workspace.lock:
            on_person = store.links.reflection_on(filter.person)
            summing = [topic_reflection(owner_id, filter.topic), *([on_person] if on_person else [])]
            nodes, dates = _nodes(session, page + summing, cloud), store.facts.dates(page)
        listed = [Fact(nodes[id], *dates.get(id, ("", "")), found_by.get(id)) for id in page if id in nodes]
        reflections = [nodes[id] for id in summing if id in nodes]
        return FactPage(listed, first, len(ids), PAGE, reflections, loaded_encoder(workspace) is not None)

    return workspace.read_consistently(read)


def sources(session: Session, fact: str, cloud: bool, start: Place = 0) -> list[Source]:
    """One page of the messages that state a fact, in the order in which they were stored."""
    workspace, stored = session.workspace, session.workspace.store.conversations
    with workspace.lock:
        links = workspace.store.links.links_to([fact])[start : start + PAGE]
        messages = {message.id: message for message in stored.messages(link.message_id for link in links)}
        infos, found = stored.by_message(messages), []
        for link in links:
            message = messages[link.message_id]
            text, speaker, title = message.content[link.start : link.end], message.speaker, infos[message.id].title
            if cloud:
                [masked] = workspace.mask(link.owner_id, [message], session.policy, session.view.mode)
                text, speaker, title = masked.text(link.start, link.end), "", ""
            found.append(Source(message.id, text, message.role, message.time[:10], speaker, title))
    return found


def _nodes(session: Session, ids: Iterable[str], cloud: bool) -> dict[str, Node]:
    if cloud:
        return graph.as_cloud_sees(session.workspace, ids, session.policy, session.view.mode)
    return graph.describe(session.workspace.store, ids, with_values=True)


def _people(store: Store, owner_id: int) -> tuple[dict[str, set[str]], dict[str, str]]:
    """By entity: the facts that name a person or that they stated, and the names of those who speak.

    Other entities of the topic, such as a child's school, count once they have a reflection, so that it can be reached.
    """
    facts_of: defaultdict[str, set[str]] = defaultdict(set)
    persons, speakers = set(), {}
    for entity, type, theirs in store.facts.by_entity(owner_id, (n for n, t in TYPES.items() if t.topic == "people")):
        facts_of[entity].update(theirs)
        if type in PEOPLE:
            persons.add(entity)
    for speaker, theirs in store.facts.by_speaker(owner_id).items():
        entity = speaker_entity(owner_id, speaker)
        facts_of[entity].update(theirs)
        persons.add(entity)
        speakers[entity] = speaker
    return {id: theirs for id, theirs in facts_of.items() if id in persons or len(theirs) > 1}, speakers
