"""From a forgetting request to the messages that go and the ranges that are cut."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from itertools import groupby

from inspector.core.conversation import Message, Range
from inspector.core.cutting import Cut
from inspector.core.errors import InputError
from inspector.core.escapes import Unescaped
from inspector.core.matcher import is_everyday
from inspector.core.repeats import PEOPLE
from inspector.core.text import fold
from inspector.core.words import Phrase
from inspector.forgetting.matches import Match, distinct, find_matches, whole_message
from inspector.forgetting.people import Person, find_person
from inspector.memory.about import statements_about
from inspector.memory.graph import Quote, links
from inspector.store import Store
from inspector.workspace import Workspace

_DISTINCTIVE = 20  # Bytes, without spaces. Many people write a shorter message, word for word.


@dataclass(frozen=True)
class Request:
    """What to forget, in the memory of the owner with `owner_id`, or with 0 in all.

    The certain matches go unless they are `unticked`, and the doubtful ones if they are `ticked`. None ticks all of
    those, except in other owners' memories and in those that do not know the person.

    Messages that have merely `expired` take no copies with them, and may be said again.

    `listed` and `spared` are the same for the items of connected stores, by their keys. Once the request is applied,
    the `listed` ones are all that it may remove there.
    """

    values: tuple[str, ...] = ()
    messages: tuple[int, ...] = ()
    nodes: tuple[str, ...] = ()
    conversations: tuple[int, ...] = ()
    people: tuple[str, ...] = ()
    ticked: frozenset[Quote] | None = frozenset()
    unticked: frozenset[Quote] = frozenset()
    owner_id: int = 0
    expired: bool = False
    listed: frozenset[str] = frozenset()
    spared: frozenset[str] = frozenset()

    def ticks(self, match: Match) -> bool:
        if match.quote in self.unticked:
            return False
        return not match.doubt or (
            match.doubt not in ("owner", "stranger") if self.ticked is None else match.quote in self.ticked
        )


@dataclass
class Targets:
    """`values` are blocked from now on. `statements` are those of the `cuts` that are more than a value.

    `chosen` are the `deleted` messages that the request names one by one. What has `expired` is not blocked.
    """

    values: set[str] = field(default_factory=set)
    deleted: set[int] = field(default_factory=set)
    chosen: set[int] = field(default_factory=set)
    cuts: defaultdict[int, set[Range]] = field(default_factory=lambda: defaultdict(set))
    statements: defaultdict[int, set[Range]] = field(default_factory=lambda: defaultdict(set))
    matches: list[Match] = field(default_factory=list)
    people: list[Person] = field(default_factory=list)
    expired: bool = False


def is_distinctive(content: str, times: int = 1) -> bool:
    return len(fold(content).encode()) >= times * _DISTINCTIVE


def targets(workspace: Workspace, request: Request) -> Targets:
    store, found = workspace.store, Targets()
    if not all(map(fold, request.values + request.people)):
        raise InputError("A value or name to forget is empty; type the text to forget.")
    named = {value.strip() for value in request.values}
    entities = _name_parts(store, request, found)
    if request.expired:
        return replace(found, expired=True)
    found.people = [find_person(workspace, name.strip(), request.owner_id) for name in request.people]
    found.values = named | {value for value in entities if not is_everyday(value)}
    matches = [match for _, match in find_matches(store, named | entities, named)]
    matches += _copies(store, found.chosen)
    for person in found.people:
        found.values |= person.blocked
        found.deleted |= person.messages
        matches += person.matches
        if request.owner_id:
            matches += [replace(match, takes="statement") for _, match in find_matches(store, person.blocked)]
    # One message imported under two owners is still one message.
    twins = set(store.erasure.with_digests(store.conversations.digests(found.deleted).values())) - found.deleted
    matches += [whole_message(message, "") for message in store.conversations.messages(twins)]
    conversation_of = store.conversations.by_message(match.quote.message_id for match in matches)
    matches = [
        match
        if request.owner_id in (0, conversation_of[match.quote.message_id].owner_id)
        else replace(match, doubt="owner")
        for match in matches
    ]
    _take(store, [replace(match, ticked=request.ticks(match)) for match in distinct(matches)], found)
    return found


def _name_parts(store: Store, request: Request, found: Targets) -> set[str]:
    """Note the messages, conversations and nodes that the request names. Gives the spellings of its entities.

    An episode is its message, and a fact or a reflection the statements behind it.
    """
    stored = store.conversations
    episodes = {node for node in request.nodes if node[:1] == "m" and node[1:].isdecimal()}
    found.chosen = {*request.messages, *(int(node[1:]) for node in episodes)}
    if missing := found.chosen - stored.by_message(id for id in found.chosen if 0 < id < 2**62).keys():
        raise InputError(
            Phrase(
                "There is no message {id}; the page and `inspector export` show each message's id.",
                id=str(min(missing)),
            )
        )
    found.deleted = found.chosen.union(stored.message_ids(stored.info(id).id for id in request.conversations))
    nodes = set(request.nodes) - episodes
    sources = store.links.links_to(nodes)
    if len({link.node for link in sources}) < len(nodes):
        raise InputError("That node is not in the memory any more; choose another.")
    conversation_of = stored.by_message([*found.deleted, *(link.message_id for link in sources)])
    if request.owner_id and any(info.owner_id != request.owner_id for info in conversation_of.values()):
        raise InputError("That is in another owner's memory; name that owner, or none.")
    entities = set()
    for message in stored.messages({link.message_id for link in sources}):
        info = conversation_of[message.id]
        for link in links(message, info.owner_id, info.owner, repeats=True):
            if link.node in nodes and link.node[0] == "e":
                entities.add(message.content[link.start : link.end])
            elif link.node in nodes:
                found.statements[message.id].add((link.start, link.end))
    return entities


def _copies(store: Store, ids: set[int]) -> Iterator[Match]:
    texts = [message.content for message in store.conversations.messages(ids) if is_distinctive(message.content)]
    for message in store.conversations.messages(set(store.conversations.saying(texts)) - ids if texts else ()):
        yield whole_message(message, "copy")


def _take(store: Store, matches: list[Match], found: Targets) -> None:
    """Delete and cut what is ticked. A match that goes anyway, with its sentence or its message, shows as ticked."""
    found.deleted.update(match.quote.message_id for match in matches if match.ticked and match.takes == "message")
    by_message = {id: list(each) for id, each in groupby(matches, lambda match: match.quote.message_id)}
    for id in found.deleted:
        found.statements.pop(id, None)
        found.matches += [match for match in by_message.pop(id, ()) if match.ticked and match.takes == "message"]
    for message in store.conversations.messages({*by_message, *found.statements}):
        here = by_message.get(message.id, [])
        if named := [match.quote[1:] for match in here if match.ticked and match.takes == "statement"]:
            found.statements[message.id].update(statements_about(message.content, named, _others(message, named)))
        ranges = [*found.statements.get(message.id, ()), *(match.quote[1:] for match in here if match.ticked)]
        whole = Unescaped(message.content).whole
        cut = Cut(message.content, (whole(*each) for each in ranges))
        if cut.ranges:
            found.cuts[message.id].update(cut.ranges)
        for match in here:
            goes = match.takes != "message" and cut.range(*match.quote[1:]) is None
            if match.ticked or not (goes and match.doubt):
                found.matches.append(replace(match, ticked=match.ticked or goes))
    found.matches.sort(key=lambda match: match.quote)


def _others(message: Message, named: Iterable[Range]) -> list[Range]:
    """The labelled people who are not the one that is named."""
    people = (span for span in message.in_force or () if span.type in PEOPLE)
    return [(span.start, span.end) for span in people if not any(span.overlaps(*each) for each in named)]
