"""Searching an owner's facts: by the topics and types that a question names, by its words, and by its meaning."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from inspector.memory.topics import named
from inspector.retrieval.encoder import WIDTH, Embed
from inspector.retrieval.facts import FactWords, asked_terms, similar
from inspector.workspace import Workspace
from inspector.workspace.indexes import loaded_encoder

FoundBy = Literal["words", "topic", "meaning"]

_OF_TOPIC = 0.75  # Less than all of the question's words, and more than half of them.
_MOST_ENCODED = 200


@dataclass(frozen=True)
class _Wordings:
    """`first` has each fact's first wording, with its message."""

    words: FactWords
    first: dict[str, tuple[int, str]]


def search_facts(workspace: Workspace, owner_id: int, question: str, among: list[str]) -> dict[str, FoundBy]:
    """Those of the facts `among` that match, the best first and equal ones in the order given.

    It lets go of the lock, so call it through `read_consistently`.
    """
    meant, wordings = named(question), _wordings(workspace, owner_id)
    links = workspace.store.links
    of_topic = {fact for about in meant.topics | meant.types for fact in links.facts_about(owner_id, about)}
    shares = wordings.words.search(question)
    if not (shares or meant.topics or meant.types):
        shares = dict.fromkeys(wordings.words.containing(question), 1.0)
    scores = {id: shares.get(id, 0) + _OF_TOPIC * (id in of_topic) for id in among if id in shares or id in of_topic}
    found: dict[str, FoundBy] = {
        id: "words" if id in shares else "topic" for id in sorted(scores, key=lambda id: -scores[id])
    }
    # A question that only names a topic has its whole answer; the encoder would add "quite healthy" to "health".
    if (embed := loaded_encoder(workspace)) and asked_terms(meant.rest):
        candidates = {id: wordings.first[id] for id in among if id in wordings.first}
        for id in similar(question, _shortlist(workspace, question, candidates, embed), embed):
            found.setdefault(id, "meaning")
    return found


def _wordings(workspace: Workspace, owner_id: int) -> _Wordings:
    def read() -> _Wordings:
        rows = workspace.store.facts.wordings(owner_id)
        first = {fact: (message_id, wording) for fact, message_id, wording in reversed(rows)}
        return _Wordings(FactWords((fact, wording) for fact, _, wording in rows), first)

    return workspace.cache.get(("wordings", owner_id), read, workspace.revision)


def _shortlist(workspace: Workspace, question: str, facts: dict[str, tuple[int, str]], embed: Embed) -> dict[str, str]:
    """The wordings to encode. Of too many facts, those whose messages' stored vectors are nearest the question."""
    ids = list(facts)
    if len(ids) > _MOST_ENCODED:
        stored = workspace.store.vectors.of(message_id for message_id, _ in facts.values())
        packed = b"".join(stored.get(message_id, bytes(2 * WIDTH)) for message_id, _ in facts.values())
        cosines = np.frombuffer(packed, "<f2").reshape(-1, WIDTH) @ embed([question])[0].astype(np.float32)
        ids = [ids[place] for place in np.argsort(-cosines, kind="stable")[:_MOST_ENCODED]]
    return {id: facts[id][1] for id in ids}
