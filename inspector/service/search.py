"""Finding messages: by their exact words, by their labels, or by what a question is about."""

import os
from dataclasses import dataclass
from itertools import islice
from typing import Annotated, NamedTuple

from pydantic import Field

from inspector.core.conversation import Message
from inspector.core.matcher import spellings
from inspector.core.repeats import NAMES
from inspector.core.taxonomy import Level
from inspector.core.text import Packed, fold
from inspector.masking.mask import Mode
from inspector.masking.vault import Vault
from inspector.retrieval.passage import Hit
from inspector.retrieval.placeholders import with_placeholders
from inspector.retrieval.reranker import load_reranker
from inspector.service.session import Session
from inspector.store.search import search
from inspector.workspace.indexes import index_of, loaded_encoder

Text = Annotated[str, Field(max_length=20_000)]
PAGE_SIZE = 100
_MOST_MATCHES = 2000


@dataclass(frozen=True)
class Match:
    message: int
    start: int
    end: int


class SearchResult(NamedTuple):
    """The range is that of a label of that `level`, else that of the words; empty if only a name or title has them."""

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


def search_workspace(
    session: Session, text: str, type: str, level: str, page: int = 0
) -> tuple[int, int, list[SearchResult]]:
    """How many labels of that type and level, or else matches of the text, in how many messages; and one page."""
    if type or level:
        session.refuse_blind()
    elif not fold(text):
        return 0, 0, []
    store, results = session.workspace.store, []
    with session.workspace.lock:
        count, holding, found = search(store.db, text, type, level, range(page * PAGE_SIZE, (page + 1) * PAGE_SIZE))
        ids = {each.message_id for each in found}
        messages, conversation_of = store.conversations.messages(ids), store.conversations.by_message(ids)
    for message in messages:
        here = [each for each in found if each.message_id == message.id]
        matches = iter(()) if type or level else islice(Packed(message.content).find(text), here[0].occurrence, None)
        for each in here:
            start, end = next(matches, (each.start, each.end))
            results.append(SearchResult(message, start, end, each.level, conversation_of[message.id].title))
    return count, holding, results


def retrieve(session: Session, question: str) -> list[Hit]:
    """What retrieval finds in the memory of the open conversation's owner."""
    wanted = os.environ.get("INSPECTOR_RERANK", "").lower() in ("1", "true", "yes")
    rerank = load_reranker() if wanted and loaded_encoder(session.workspace) else None
    hits = index_of(session.workspace, session.conversation.owner_id).search(question, rerank=rerank)
    return [hit for hit in hits if hit.coverage or hit.similarity]


def masked_query(question: str, masked: str, vault: Vault, mode: Mode) -> str:
    """What to search a masked store for: the `masked` question, with the placeholders that the question is about.

    The store learns that those placeholders have to do with the question's other words. So a PL4 value is never added.
    """
    if mode is Mode.IRREVERSIBLE:
        return masked
    entries = [each for each in vault.entries() if each.typed == (mode is Mode.TYPED) and each.level < Level.PL4]
    values = {str(each.placeholder): each.value for each in entries if each.value}
    names = frozenset(str(each.placeholder) for each in entries if each.value and each.type in NAMES)
    return with_placeholders(question, masked, values, names)
