"""The people around the open memory, how close they are, and where a confided fact has got to."""

from dataclasses import dataclass
from typing import NamedTuple

import networkx as nx

from inspector.core.conversation import ConversationInfo
from inspector.core.cutting import MARK
from inspector.core.errors import InputError
from inspector.core.taxonomy import Layer
from inspector.disclosure.closeness import EDITED, Bond, bonds_of, edited_bonds
from inspector.disclosure.coverage import Instruction
from inspector.disclosure.history import History
from inspector.disclosure.sentences import Sentence
from inspector.disclosure.visibility import Decision, Judge
from inspector.formats.samples import sample_world
from inspector.service.ask import Name, history_of
from inspector.service.ingest import store
from inspector.service.session import Session
from inspector.workspace import Workspace
from inspector.workspace.history import history_changed


class Confidence(NamedTuple):
    """Something that was said, with the instructions on who may hear it."""

    sentences: list[Sentence]
    instructions: list[Instruction]


@dataclass(frozen=True)
class Spread:
    """For each person, what a memory's assistant tells them of a confidence; and the memories that hold its words.

    `messages` are the ids of all its copies.
    """

    decisions: dict[str, list[Decision]]
    holders: list[ConversationInfo]
    messages: list[int]


def social_graph(workspace: Workspace, info: ConversationInfo) -> "nx.Graph[str]":
    """That memory's people, and all whom a chain of bonds joins to them. Edges have a `layer`."""
    directory, stored = history_of(workspace, info).directory, workspace.store.conversations
    extras = stored.extras((each.id for each in _beside(workspace, info)), '"closeness')
    graph: nx.Graph[str] = nx.empty_graph(directory.people)
    for name, to, layer in bonds_of(extras.values(), workspace.policy):
        graph.add_edge(directory.full_name(name), directory.full_name(to), layer=layer)
    graph.remove_nodes_from([MARK])
    apart = [name for group in nx.connected_components(graph) if group.isdisjoint(directory.people) for name in group]
    graph.remove_nodes_from(apart)
    return graph


def memory_of(workspace: Workspace, info: ConversationInfo, name: str) -> list[ConversationInfo]:
    """That person's conversations; none if they only take part in other people's."""
    return [each for each in _beside(workspace, info) if each.owner == name]


def confidences(history: History) -> list[Confidence]:
    """In order of time. Deleted words are none, and neither is a rule about a whole topic or a doubtful one alone."""
    found, of_place = list[Confidence](), dict[int, Confidence]()
    deleted = {place for each in history.instructions if each.rule.kind == "delete" for place in each.places}
    for instruction in (each for each in history.instructions if each.rule.kind != "delete" and not each.kept):
        places = [place for place in _meant(instruction, history) if place not in deleted]
        if earlier := next((of_place[place] for place in places if place in of_place), None):
            earlier.instructions.append(instruction)
        elif places and not instruction.proposed:
            found.append(Confidence([history.sentences[place] for place in places], [instruction]))
            of_place |= dict.fromkeys(places, found[-1])
    return found


def _meant(instruction: Instruction, history: History) -> list[int]:
    """The places of what it is most plainly about, where a restriction may reach much further."""
    finding, source, sentences = instruction.finding, instruction.source, history.sentences
    if finding and finding.covers and instruction.rule.extent == "this":
        return sentences.places_in(finding.covers)
    near = (sentences[place] for place in sorted({*instruction.places, *instruction.ranges} - {source.place}))
    return [each.place for each in near if each.speaker == source.speaker and each.turn <= source.turn][-3:]


def spread(workspace: Workspace, info: ConversationInfo, confidence: Confidence, people: list[str]) -> Spread:
    """In the memory that `info` is a conversation of."""
    history, stored = history_of(workspace, info), workspace.store.conversations
    judges = {
        name: Judge(history, history.directory.person(name), info.owner, len(history.sentences.turns))
        for name in people
    }
    with workspace.lock:
        digests = stored.digests(sentence.message.id for sentence in confidence.sentences)
        copies = stored.by_message(workspace.store.erasure.with_digests(digests.values()))
    holders = sorted({each.owner_id: each for each in copies.values()}.values(), key=lambda each: each.owner)
    return Spread(
        {name: list(map(judge, confidence.sentences)) for name, judge in judges.items()}, holders, sorted(copies)
    )


def set_closeness(session: Session, name: Name, to: Name, layer: Layer) -> None:
    """It outranks the files and the policy, in the memory of everybody around the open one."""
    session.refuse_blind()
    workspace, info, stored = session.workspace, session.conversation, session.workspace.store.conversations
    people, bond = social_graph(workspace, info), Bond(name, to, layer)
    if name == to or name not in people or to not in people:
        raise InputError("Those are not two people of this world; reload the page.")
    with workspace.writing():
        theirs = {each.id for each in stored.by_message(workspace.store.erasure.naming([name, to])).values()}
        around = [each for each in _beside(workspace, info) if each.owner in people]
        theirs.update([info.id, *(each.id for each in around if each.owner in (name, to))])
        for id, extra in stored.extras(each.id for each in around).items():
            others = [each for each in edited_bonds(extra) if {each.name, each.to} != {name, to}]
            if id in theirs or len(others) < len(edited_bonds(extra)):
                stored.set_extra(id, extra | {EDITED: [each._asdict() for each in (*others, bond)]})
        history_changed(workspace)


def load_sample(session: Session) -> list[int]:
    """The sample world's conversations, which join the other samples."""
    ids = store(session.workspace, sample_world(), "model", sample=True).ids
    session.runtime.first = next(iter(ids), 0)
    session.runtime.wake()
    return ids


def _beside(workspace: Workspace, info: ConversationInfo) -> list[ConversationInfo]:
    """Samples never mix with the user's own conversations."""
    return [each for each in workspace.store.conversations.infos() if each.sample == info.sample]
