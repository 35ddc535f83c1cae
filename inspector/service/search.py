"""Finding messages: by their exact words, by their labels, or by what a question is about."""

from dataclasses import dataclass
from typing import Annotated, NamedTuple

from pydantic import Field

from inspector.core.conversation import Message
from inspector.core.matcher import spellings
from inspector.core.text import Packed, fold
from inspector.retrieval.passage import Hit
from inspector.service.session import Session
from inspector.store.search import search
from inspector.workspace.indexes import index_of

Text = Annotated[str, Field(max_length=20_000)]
_MOST_MATCHES, _MOST_RESULTS = 2000, 100


@dataclass(frozen=True)
class Match:
    message: int
    start: int
    end: int


class SearchResult(NamedTuple):
    """The range is that of a label of that `level`, or without a level that of the words."""

    message: Message
    start: int
    end: int
    level: str
    title: str


def find(session: Session, text: str) -> list[tuple[int, int, int]]:
    """The message and the range of each match in the open conversation, in any case, spacing or width."""
    stored = session.workspace.store.conversations
    ids = stored.holding(text, [session.conversation.id])[:_MOST_MATCHES] if fold(text) else []
    return [(m.id, *found) for m in stored.messages(ids) for found in Packed(m.content).find(text)][:_MOST_MATCHES]


def locate(session: Session, words: Text) -> Match | None:
    """Where the words first stand: in the open conversation, else anywhere."""
    stored = session.workspace.store.conversations
    messages = (
        m for among in ([session.view.conversation], None) for m in stored.messages(stored.holding(words, among)[:50])
    )
    return next((Match(m.id, *place) for m in messages for place in spellings(words, m.content)), None)


def search_workspace(session: Session, text: str, type: str, level: str) -> tuple[int, list[SearchResult]]:
    """How many messages hold the text and a label of that type and level, and the first of them."""
    if type or level:
        session.refuse_blind()
    store, results = session.workspace.store, []
    with session.workspace.lock:
        count, found = search(store.db, text, type, level, _MOST_RESULTS)
        ids = [id for id, *_ in found]
        messages, conversation_of = store.conversations.messages(ids), store.conversations.by_message(ids)
    for message, (id, start, end, label_level) in zip(messages, found, strict=True):
        if not label_level and fold(text):
            start, end = next(Packed(message.content).find(text), (0, 0))
        results.append(SearchResult(message, start, end, label_level, conversation_of[id].title))
    return count, results


def retrieve(session: Session, question: str) -> list[Hit]:
    """What retrieval finds in the memory of the open conversation's owner."""
    hits = index_of(session.workspace, session.conversation.owner_id).search(question)
    return [hit for hit in hits if hit.coverage or hit.similarity]
