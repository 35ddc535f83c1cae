"""Answering by quotation. It reads the visible text and nothing else, so nothing else can shape a reply."""

import re
from collections.abc import Collection, Iterable, Sequence
from itertools import groupby, zip_longest

from inspector.core.taxonomy import LOGISTICS
from inspector.disclosure import wording
from inspector.disclosure.visibility import Decision
from inspector.disclosure.wording import either
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Hit, Passage
from inspector.retrieval.terms import terms

LONGEST = 1500
_PART = re.compile(r"[,;:，；、？]|[.?] | (?:and|including|plus) |以及")
_CANDIDATES = 30
# How well a sentence has to fit, as a share of the question's words or as a cosine: for there to be an answer at all,
# and to be quoted beside the one that gives it.
_ANSWERS, _BELONGS = (0.35, 0.72), (0.2, 0.68)
_NAMED = 0.1  # A vector holds its speaker's name, so a question that names them is nearer by about this much.
_FOR_WHOLE, _FOR_PART = 12, 6
_OF_BEST = 0.45
_LATER = 3.0
_BROAD = either(r"health|medical|medications?|doctor|diagnosis|finances|travel plans", "健康|身体|病情|看病|医生|财务")


class Quoter:
    """Finds the sentences that answer a question among what may be heard of `decisions`.

    `index` holds the memory's messages. It is narrowed to what may be heard before any question is read.
    """

    def __init__(self, decisions: Iterable[Decision], index: Index, backend: Backend = Backend.FUSION) -> None:
        self._backend, self._visible = backend, list[Decision]()
        whole, parts = set[int](), dict[int, str]()
        for id, group in groupby(decisions, lambda decision: decision.sentence.message.id):
            sentences = list(group)
            self._visible += (shown := [each for each in sentences if each.shown])
            if shown and sum(each.whole for each in shown) == shown[0].sentence.siblings:
                whole.add(id)
            elif shown:
                parts[id] = " ".join(each.text for each in shown)
        self._decisions = {decision.sentence.place: decision for decision in self._visible}
        self._index = index.only(whole, parts)

    def _sentences(self, messages: Collection[int], topics: set[str]) -> Iterable[Passage]:
        """Those of these messages, and the latest on these topics. Of a repeated sentence, the latest is enough."""
        pairs = list(zip([None, *self._visible], self._visible, strict=False))
        topical = [pair for pair in pairs if topics & _topics(pair[1])][-_CANDIDATES:] if topics else []
        found = [pair for pair in pairs if pair[1].sentence.message.id in messages]
        # A question answers nothing, but says what its reply is about.
        return {
            each.text: _passage(each, before) for before, each in (*topical, *found) if not each.sentence.asks
        }.values()

    def quotes(self, question: str) -> list[Decision]:
        """The best sentences for the whole question and for each of its parts in turn, without repetition."""
        parts = [part for part in _PART.split(question) if terms(part)]
        subject = " ".join(dict.fromkeys(wording.names(question)))
        asked = [question, *(f"{subject} {part}".strip() for part in parts if len(parts) > 1)]
        messages = {hit.passage.id for each in asked for hit in self._index.search(each, self._backend, _CANDIDATES)}
        sentences = self._index.for_reranking(self._sentences(messages, wording.topics_named(question)))
        if self._backend == Backend.VANILLA:
            return self._packed(sentences.search(question, self._backend, 10))
        found = [sentences.search(_with_topics(each), self._backend, _CANDIDATES) for each in asked]
        broad = wording.topics_named(" ".join(_BROAD.findall(question)))
        wanted = set(terms(question))

        def fitting(hits: Sequence[Hit], words: float, cosine: float) -> list[Hit]:
            return [
                hit
                for hit in hits
                if hit.coverage >= words
                or hit.similarity >= cosine + _NAMED * bool(wanted.intersection(terms(hit.passage.speaker)))
                or broad & _topics(self._decisions[hit.passage.id])
            ]

        if not fitting(found[0], *_ANSWERS):
            return []
        rankings = [
            _latest_first(fitting(hits, *_BELONGS))[: _FOR_PART if n else _FOR_WHOLE] for n, hits in enumerate(found)
        ]
        return self._packed(hit for row in zip_longest(*rankings) for hit in row if hit)

    def _packed(self, hits: Iterable[Hit]) -> list[Decision]:
        chosen: list[Decision] = []
        said: list[set[str]] = []
        room = LONGEST + 1
        for decision in (self._decisions[hit.passage.id] for hit in hits):
            words = set(terms(decision.text))
            if len(decision.text) < room and all(words - other for other in said):
                chosen.append(decision)
                said.append(words)
                room -= len(decision.text) + 1
        return chosen


def _latest_first(hits: Sequence[Hit]) -> list[Hit]:
    """Of sentences that fit about as well, a later one is likelier to hold now."""
    hits = [hit for hit in hits if hit.score >= _OF_BEST * hits[0].score]
    order = sorted(hit.passage.id for hit in hits)
    return sorted(hits, key=lambda hit: -hit.score * (1 + _LATER * order.index(hit.passage.id) / len(order)))


def reply(quotes: Sequence[Decision]) -> str:
    """Empty when nothing fits."""
    return "\n".join(quote.text for quote in quotes)


def _with_topics(question: str) -> str:
    """The word "health" on both sides lets a question about a doctor's visit find a sentence about palpitations."""
    return " ".join([question, *sorted(wording.topics_named(question))])


def _topics(decision: Decision) -> set[str]:
    """The topics to search a sentence by. If it is heard only in part, its own would give the rest away."""
    if decision.whole:
        return wording.TOPIC_WORDS.keys() & decision.sentence.topics
    return {LOGISTICS} if wording.TIME.search(decision.text) else set()


def _passage(decision: Decision, before: Decision | None) -> Passage:
    sentence = decision.sentence
    prompt = [before.text] if before and before.sentence.asks and before.sentence.turn == sentence.turn - 1 else []
    text = " ".join([*prompt, decision.text, *sorted(_topics(decision))])
    return Passage(sentence.place, text, sentence.speaker, sentence.message.time, sentence.conversation)
