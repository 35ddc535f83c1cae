"""From a forgetting request to the messages that go and the ranges that are cut."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

from inspector.core.conversation import Message, Range
from inspector.core.cutting import MARK, occurrences, outside_marks
from inspector.core.errors import InputError
from inspector.core.text import fold
from inspector.memory.graph import Quote
from inspector.store import Store
from inspector.workspace import Workspace


@dataclass(frozen=True)
class Request:
    """What to forget. Of a very short value only labelled matches go, and those `ticked`; None ticks them all."""

    values: tuple[str, ...] = ()
    messages: tuple[int, ...] = ()
    nodes: tuple[str, ...] = ()
    conversations: tuple[int, ...] = ()
    people: tuple[str, ...] = ()
    ticked: frozenset[Quote] | None = frozenset()


@dataclass
class Targets:
    """`values` are blocked everywhere from now on. `doubtful` are the unlabelled matches of very short ones.

    `owners` are the ids of the forgotten people who have a memory or a vault of their own.
    """

    values: set[str] = field(default_factory=set)
    deleted: set[int] = field(default_factory=set)
    cuts: defaultdict[int, set[Range]] = field(default_factory=lambda: defaultdict(set))
    doubtful: list[Quote] = field(default_factory=list)
    owners: set[int] = field(default_factory=set)


def is_very_short(folded: str) -> bool:
    return len(folded) <= (2 if folded.isascii() else 1)


def targets(workspace: Workspace, request: Request) -> Targets:
    store, found = workspace.store, Targets()
    if not all(map(fold, request.values + request.people)):
        raise InputError("A value or name to forget is empty; type the text to forget.")
    _messages(store, request.messages, found)
    for id in request.conversations:
        found.deleted.update(store.conversations.message_ids([store.conversations.info(id).id]))
    for node in request.nodes:
        _node(store, node, found)
    for name in request.people:
        _person(workspace, name.strip(), found)
    found.values.update(value.strip() for value in request.values)
    for value in sorted(found.values):
        _value(store, value, request.ticked, found)
    # One message imported under two owners is still one message.
    found.deleted.update(store.erasure.with_digests(store.conversations.digests(found.deleted).values()))
    for id in found.deleted:
        found.cuts.pop(id, None)
    return found


def _messages(store: Store, ids: Iterable[int], found: Targets) -> None:
    ids = set(ids)
    if missing := ids - store.conversations.by_message(id for id in ids if 0 < id < 2**62).keys():
        raise InputError(f"There is no message {min(missing)}; the page and `inspector export` show each message's id.")
    found.deleted |= ids


def _node(store: Store, node: str, found: Targets) -> None:
    """An episode is its message, an entity its spellings, and a fact or a reflection the statements behind it."""
    if node[:1] == "m" and node[1:].isdecimal():
        return _messages(store, [int(node[1:])], found)
    links = store.links.links_to([node])
    if not links:
        raise InputError("That node is not in the memory any more; choose another.")
    messages = {message.id: message for message in store.conversations.messages(link.message_id for link in links)}
    for link in links:
        if node[0] == "e":
            found.values.add(messages[link.message_id].content[link.start : link.end])
        else:
            found.cuts[link.message_id].add((link.start, link.end))
    return None


def _value(store: Store, value: str, ticked: frozenset[Quote] | None, found: Targets) -> None:
    folded = fold(value)
    for message in store.conversations.messages(store.conversations.holding(value)):
        spans = [span for version in message.versions for span in version.spans]
        # A label on exactly this value counts even inside a word.
        exact = ((span.start, span.end) for span in spans if fold(span.text(message.content)) == folded)
        ranges = set(outside_marks(message.content, exact))
        for start, end in occurrences([value], message.content):
            if is_very_short(folded) and not any(s.overlaps(start, end) for s in spans):
                found.doubtful.append(Quote(message.id, start, end))
                if ticked is not None and found.doubtful[-1] not in ticked:
                    continue
            ranges.add((start, end))
        if ranges:
            found.cuts[message.id] |= ranges


def _person(workspace: Workspace, name: str, found: Targets) -> None:
    """Their vault, conversations and messages go, their name is cut, and so is every statement that names them."""
    store, digest = workspace.store, workspace.blocklist.digest("owner", name)
    infos, owners = store.conversations.infos(), store.owners.all()
    everybody = {info.owner for info in infos} | {owner.name for owner in owners if owner.name != MARK}
    everybody |= set(filter(None, store.erasure.names()))
    matches = {each for each in everybody if fold(each) == fold(name)}
    if not matches and not any(owner.digest == digest for owner in owners):
        matches = {each for each in everybody if fold(name) in map(fold, each.split())}
    if len(set(map(fold, matches))) > 1:
        raise InputError("Several people have that name; give the full name.")
    # An earlier request may have cut an owner's name, so they are sought by its hash too.
    found.owners.update(owner.id for owner in owners if owner.name in matches or owner.digest == digest)
    found.deleted.update(store.conversations.message_ids(info.id for info in infos if info.owner_id in found.owners))
    present = store.conversations.messages(store.erasure.naming(sorted(matches)))
    found.deleted.update(message.id for message in present if message.speaker in matches)
    names = (matches or {name}) - {"me"}
    found.values |= names
    for each in names:
        _statements(store, each, store.conversations.messages(store.conversations.holding(each)), found)
    # A given or family name alone is theirs only where they took part, and only if nobody else there has it.
    taken = {fold(part) for other in everybody - matches for part in other.split()}
    attended = {info.id for info in store.conversations.by_message(message.id for message in present).values()}
    for part in {part for each in matches for part in each.split() if len(part) > 2 and fold(part) not in taken}:
        _statements(store, part, store.conversations.messages(store.conversations.holding(part, attended)), found)


def _statements(store: Store, name: str, messages: list[Message], found: Targets) -> None:
    named = {message.id: ranges for message in messages if (ranges := occurrences([name], message.content))}
    for id, ranges in named.items():
        found.cuts[id].update(ranges)
    for link in store.links.links_of(named):
        if link.node[0] == "f" and any(link.start < end and start < link.end for start, end in named[link.message_id]):
            found.cuts[link.message_id].add((link.start, link.end))
