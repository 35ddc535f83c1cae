"""Answering by quotation. It reads the visible text and nothing else, so nothing else can shape a reply."""

import re
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, cached_property
from itertools import islice, zip_longest

from inspector.core.taxonomy import LOGISTICS
from inspector.core.text import language
from inspector.disclosure import describing, wording
from inspector.disclosure.hearing import Visible
from inspector.disclosure.news import NEWSWORTHY, Statement, bears_on, news, statements_of
from inspector.disclosure.people import Directory
from inspector.disclosure.questions import Question, parse, words_of
from inspector.disclosure.visibility import Decision
from inspector.disclosure.wording import either
from inspector.retrieval.corrections import sounds_like_correction
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Hit, Passage
from inspector.retrieval.terms import terms

LONGEST = 1500
_PART = re.compile(r"[,;:，；、？]|[.?] | (?:and|including|plus) |以及")
_CANDIDATES = 30
_LATEST = 1000
# How well a sentence has to fit, as a share of the question's words or as a cosine: for there to be an answer at all,
# and to be quoted beside the one that gives it.
_ANSWERS, _BELONGS = (0.35, 0.72), (0.2, 0.68)
_ANSWERS_DETAIL = 0.55, 0.76  # Of a few words, one in common is chance.
_NAMED = 0.1  # A vector holds its speaker's name, so a question that names them is nearer by about this much.
_FOR_WHOLE, _FOR_PART = 12, 6
_OF_BEST = 0.45
_LATER = 3.0
_CORRECTED_WITHIN = 3
_WORTH_QUOTING = 0.5
_REFERS = 0.12
_REPAIRS = either(
    r"^\W*(?:sorry|actually|wait|no|oops|correction)\W.*(?:\d|make that|i meant|not)|make that|i meant|scratch that",
    "说错|不对|改成|应该是",
)
_POINTS_BACK = either(r"that \w+|the \w+ (?:\w+ )?i|remember|you know|my", "那个|上次|之前说")
_BROAD = either(r"health|medical|medications?|doctor|diagnosis|finances|travel plans", "健康|身体|病情|看病|医生|财务")


@dataclass(frozen=True)
class Reply:
    """`lead` is a sentence of ours that goes before the `quotes`. A later quote corrects those at `outdated` places."""

    quotes: list[Decision] = field(default_factory=list)
    lead: str = ""
    outdated: frozenset[int] = frozenset()

    @property
    def text(self) -> str:
        """Empty when nothing fits."""
        return "\n".join(filter(None, [self.lead, *(quote.text for quote in self.quotes)]))


class Quoter:
    """Finds the sentences that answer a question among those that are `visible` to the `asker`.

    `index` holds the memory's messages. It is narrowed to what may be heard before any question is read.
    """

    def __init__(
        self, visible: Visible, index: Index, directory: Directory, asker: str = "", backend: Backend = Backend.FUSION
    ) -> None:
        self._ids, self._of = visible.ids, cache(visible.of)
        self._directory, self._asker, self._backend = directory, asker, backend
        self._index = index.only(visible.ids, visible.parts)

    def reply(self, asked: str) -> Reply:
        question = parse(
            asked, [each for each in self._directory.mentions(asked) if each[2][0] in self._directory.people]
        )
        if not all(map(self._is_known, question.premises)):
            return Reply()
        # Where nobody knows who was present, people speak for whole teams, and who spoke says little.
        is_personal = question.is_brief and any(each.sentence.present for id in self._ids[:1] for each in self._of(id))
        found = self._about_person(question) if is_personal else Reply()
        found = found if found.quotes else self._by_words(question, is_personal)
        if question.field and found.quotes:
            lead = describing.about_message(found.quotes[0].sentence, question.field, self._asker, language(asked))
            return Reply(found.quotes[:_FOR_PART], lead, found.outdated)
        return found

    def search(self, asked: str, most: int) -> list[Sequence[Decision]]:
        """What is heard of the best messages, however poorly they fit, for a language model to judge."""
        return [self._of(hit.passage.id) for hit in self._index.candidates(asked, self._backend, most)]

    def _is_known(self, name: str) -> bool:
        return not terms(name) or any(map(self._index.holds, terms(name))) or bool(self._directory.named(name))

    @cached_property
    def _rank(self) -> dict[int, int]:
        return {id: rank for rank, id in enumerate(self._ids)}

    def _beside(self, id: int, step: int) -> Sequence[Decision]:
        """What is heard of the message so many visible ones away, if it was said at the same sitting."""
        rank = self._rank[id] + step
        heard = self._of(self._ids[rank]) if 0 <= rank < len(self._ids) else ()
        return heard if heard and self._of(id) and heard[0].sentence.sitting == self._of(id)[0].sentence.sitting else ()

    def _prompt(self, id: int) -> str:
        """A question answers nothing, but says what its reply is about."""
        return "".join(each.text for each in self._beside(id, -1)[-1:] if each.sentence.asks)

    def _searched(self, texts: Iterable[str]) -> list[int]:
        hits = (hit for text in texts for hit in self._index.candidates(text, self._backend, _CANDIDATES))
        return list(dict.fromkeys(hit.passage.id for hit in hits))

    def _latest(self) -> Iterator[Decision]:
        """Backwards. Only fusion looks at these beside what it finds, so that the other backends can be compared."""
        ids = self._ids[: -_LATEST - 1 : -1] if self._backend == Backend.FUSION else ()
        return (each for id in ids for each in reversed(self._of(id)))

    def _about_person(self, question: Question) -> Reply:
        names = " ".join(sorted(question.people))
        ids = self._searched(
            [question.text, *([f"{names} {words_of(question.subjects)}"] if question.subjects else [])]
        )
        theirs = (each.sentence.message.id for each in self._latest() if each.sentence.speaker in question.people)
        ids = list(dict.fromkeys([*ids, *islice(theirs, _CANDIDATES * (not question.is_pointed))]))
        statements = [each for id in ids for each in statements_of(question, self._of(id), self._prompt(id))]
        found, sure = news(question, statements, None if self._backend == Backend.BM25 else self._index.embed)
        if not found:
            return Reply()
        first, *others = found
        found = [first, *(self._continuing(first, question) if question.is_open else ()), *others]
        found += self._referred_to(first, question) if len(found) == 1 and _POINTS_BACK.search(first.text) else []
        later = next((each for each in first.sentences if sounds_like_correction(each.text)), None)
        earlier = (s for each in others if each.place < first.place for s in each.sentences)
        corrections = {
            each.sentence.place: later for each in earlier if later and each.sentence.speaker == later.sentence.speaker
        }
        lead = "" if sure else describing.NEAREST[language(question.text)]
        return self._packed([sentence for each in found for sentence in each.sentences], corrections, lead)

    def _continuing(self, statement: Statement, question: Question) -> list[Statement]:
        """News often comes in two or three messages in a row."""
        id = statement.sentences[0].sentence.message.id
        around = (each for step in (-2, -1, 1, 2) for each in statements_of(question, self._beside(id, step)))
        return [each for each in around if each.weight >= NEWSWORTHY]

    def _referred_to(self, statement: Statement, question: Question) -> list[Statement]:
        """ "That class I mentioned meets on Fridays" leads back to where its speaker said which class."""
        asked = f"{statement.sentences[0].sentence.speaker} {_without_words(statement.text, question.words)}"
        hits = (hit for hit in self._index.candidates(asked, self._backend, _FOR_WHOLE) if hit.coverage >= _REFERS)
        found = (each for hit in hits for each in statements_of(question, self._of(hit.passage.id)))
        return list(
            islice((each for each in found if each.place < statement.place and each.weight >= _WORTH_QUOTING), 1)
        )

    def _by_words(self, question: Question, is_personal: bool) -> Reply:
        """The best sentences for the whole question and for each of its parts in turn."""
        text = question.text
        parts = [part for part in _PART.split(text) if terms(part)]
        subject = " ".join(dict.fromkeys(wording.names(text)))
        asked = [text, *(f"{subject} {part}".strip() for part in parts if len(parts) > 1)]
        candidates = self._candidates(self._searched(asked), wording.topics_named(text))
        candidates = {place: each for place, each in candidates.items() if not is_personal or bears_on(question, each)}
        sentences = self._index.for_reranking(self._passage(each) for each in candidates.values())
        found = [sentences.candidates(_with_topics(each), _within(self._backend), _CANDIDATES) for each in asked]
        broad, wanted = wording.topics_named(" ".join(_BROAD.findall(text))), set(terms(text))

        def fitting(hits: Sequence[Hit], words: float, cosine: float) -> list[Hit]:
            return [
                hit
                for hit in hits
                if hit.coverage >= words
                or hit.similarity >= cosine + _NAMED * bool(wanted.intersection(terms(hit.passage.speaker)))
                or broad & _topics(candidates[hit.passage.id])
            ]

        if not fitting(found[0], *(_ANSWERS_DETAIL if is_personal else _ANSWERS)):
            return Reply()
        order = _best_first if question.field else _latest_first
        rankings = [order(fitting(hits, *_BELONGS))[: _FOR_PART if n else _FOR_WHOLE] for n, hits in enumerate(found)]
        hits = [hit for row in zip_longest(*rankings) for hit in row if hit]
        quotes = [candidates[hit.passage.id] for hit in hits]
        corrections = {hit.passage.id: candidates[hit.corrected_by] for hit in hits if hit.corrected_by in candidates}
        return self._packed(quotes, {} if question.field else corrections)

    def _candidates(self, ids: Iterable[int], topics: set[str]) -> dict[int, Decision]:
        """By place, these messages' sentences and the latest on these topics. Of repeats, the latest is enough."""
        topical = islice((each for each in self._latest() if topics & _topics(each)), _CANDIDATES) if topics else ()
        heard = sorted([*topical, *(each for id in ids for each in self._of(id))], key=lambda each: each.sentence.place)
        return {e.sentence.place: e for e in {each.text: each for each in heard if not each.sentence.asks}.values()}

    def _passage(self, decision: Decision) -> Passage:
        sentence = decision.sentence
        prompt = self._prompt(sentence.message.id) if self._of(sentence.message.id)[0] == decision else ""
        text = " ".join(filter(None, [prompt, decision.text, *sorted(_topics(decision))]))
        return Passage(sentence.place, text, sentence.speaker, sentence.message.time, sentence.conversation)

    def _second_thought(self, decision: Decision) -> Decision | None:
        """ "Sorry, make that Friday" shares no word with what it corrects, but its speaker says it soon after."""
        said = decision.sentence
        later = (each for step in range(_CORRECTED_WITHIN + 1) for each in self._beside(said.message.id, step))
        own = [each for each in later if each.sentence.speaker == said.speaker and each.sentence.place > said.place][:2]
        return next((each for each in own if not each.sentence.asks and _REPAIRS.search(each.text)), None)

    def _packed(self, quotes: Sequence[Decision], corrections: dict[int, Decision], lead: str = "") -> Reply:
        """As many as fit, without repetition, and each after its correction."""
        thoughts = {each.sentence.place: self._second_thought(each) for each in quotes[:_CORRECTED_WITHIN]}
        corrections = {place: later for place, later in thoughts.items() if later} | corrections
        quotes = [each for quote in quotes for each in (corrections.get(quote.sentence.place), quote) if each]
        chosen: list[Decision] = []
        said: list[set[str]] = []
        room = LONGEST + 1 - len(lead)
        for decision in quotes:
            words = set(terms(decision.text))
            if len(decision.text) < room and all(words - other for other in said):
                chosen.append(decision)
                said.append(words)
                room -= len(decision.text) + 1
        return Reply(chosen, lead, frozenset(place for place, later in corrections.items() if later in chosen))


def _without_words(text: str, words: frozenset[str]) -> str:
    return " ".join(word for word in text.split() if words.isdisjoint(terms(word)))


def _within(backend: Backend) -> Backend:
    """The latest messages and the profile only choose what is looked at. Within that, sentences rank as usual."""
    return Backend.FUSION if backend in (Backend.VANILLA, Backend.PROFILE) else backend


def _best_first(hits: Sequence[Hit]) -> list[Hit]:
    return sorted(hits, key=lambda hit: (-round(hit.coverage, 1), -hit.score))


def _latest_first(hits: Sequence[Hit]) -> list[Hit]:
    """Of sentences that fit about as well, a later one is likelier to hold now."""
    hits = [hit for hit in hits if hit.score >= _OF_BEST * hits[0].score]
    order = sorted(hit.passage.id for hit in hits)
    return sorted(hits, key=lambda hit: -hit.score * (1 + _LATER * order.index(hit.passage.id) / len(order)))


def _with_topics(question: str) -> str:
    """The word "health" on both sides lets a question about a doctor's visit find a sentence about palpitations."""
    return " ".join([question, *sorted(wording.topics_named(question))])


def _topics(decision: Decision) -> set[str]:
    """The topics to search a sentence by. If it is heard only in part, its own would give the rest away."""
    if decision.whole:
        return wording.TOPIC_WORDS.keys() & decision.sentence.topics
    return {LOGISTICS} if wording.TIME.search(decision.text) else set()
