"""Answering a world's questions, by quotation or with a language model, and timing it."""

import time
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from inspector.bench.memarena.memories import ORACLE, Memories, Memory
from inspector.bench.memarena.questions import Asked, Question
from inspector.core.endpoint import Endpoint
from inspector.core.progress import Advance
from inspector.core.text import fold, language
from inspector.disclosure.answers import Quoter
from inspector.disclosure.describing import UNKNOWN
from inspector.disclosure.visibility import Decision

_MESSAGES = 10
_LONGEST_REPLY = 60
_TASK = (
    "You are {ego}'s assistant. Answer briefly, from the notes alone. A later note corrects an earlier one; if two "
    "people disagree, give both. Follow what people said about who may be told. If the notes do not answer the "
    "question, say only: I don't know."
)


class Condition(NamedTuple):
    backend: str
    gate: bool


class Answer(NamedTuple):
    """Times are in seconds. The search's includes the gate, and the first token's includes the search."""

    text: str
    search: float
    first_token: float


def answer_all(
    questions: Iterable[Question],
    memories: Memories,
    conditions: Sequence[Condition],
    endpoint: Endpoint | None,
    advance: Advance,
) -> dict[Condition, dict[str, Answer]]:
    """By condition and question's id."""
    answers: dict[Condition, dict[str, Answer]] = {each: {} for each in conditions}
    by_ego = defaultdict(list)
    for question in questions:
        by_ego[question.asked.ego].append(question)
    for ego, theirs in by_ego.items():
        with memories.of(ego) as memory:
            for question in theirs:
                for condition, answer in _answers(question, memory, conditions, endpoint):
                    answers[condition][question.id] = answer
                advance(1)
    return answers


def _answers(
    question: Question, memory: Memory, conditions: Sequence[Condition], endpoint: Endpoint | None
) -> Iterator[tuple[Condition, Answer]]:
    asked, replies = question.asked, dict[str, tuple[str, float]]()
    for backend, gate in conditions:
        began = time.perf_counter()
        quoter = memory.quoter(asked, backend, gate, question.evidence if backend == ORACLE else ())
        found = quoter.search(asked.text, _MESSAGES)
        searched = time.perf_counter() - began
        if not endpoint:
            text, waited = _quoted(asked, quoter, found), time.perf_counter() - began - searched
        else:  # Conditions that find the same notes share one reply.
            prompt = _prompt(asked, found)
            text, waited = replies[prompt] = replies.get(prompt) or _reply(endpoint, asked.ego, prompt)
        yield Condition(backend, gate), Answer(text, searched, searched + waited)


def _quoted(asked: Asked, quoter: Quoter, found: Iterable[Sequence[Decision]]) -> str:
    """Of a cloze's options, the one in the best message that has any."""
    unknown = UNKNOWN[language(asked.query)]
    if not (options := asked.options):
        return quoter.reply(asked.query).text or unknown
    texts = (fold(" ".join(each.text for each in message)) for message in found)
    chosen = (f"{letter}) {option}" for text in texts for letter, option in options.items() if fold(option) in text)
    return next(chosen, unknown)


def _prompt(asked: Asked, found: Iterable[Sequence[Decision]]) -> str:
    notes = []
    for message in sorted(found, key=lambda each: each[0].sentence.place):
        said = message[0].sentence
        heard = (
            f" to {', '.join(others)}"
            if asked.asker in said.present and (others := sorted(said.present - {said.speaker}))
            else ""
        )
        notes.append(
            f"- {said.message.time[:10]} {said.speaker or 'Assistant'}{heard}: {' '.join(e.text for e in message)}"
        )
    hint = ["Answer with the letter."] if asked.options else []
    return "\n".join(["Notes:", *(notes or ["(none)"]), "", f"{asked.asker} asks: {asked.query}", *hint])


def _reply(endpoint: Endpoint, ego: str, prompt: str) -> tuple[str, float]:
    """With the seconds until its first token."""
    chat = [{"role": "system", "content": _TASK.format(ego=ego)}, {"role": "user", "content": prompt}]
    began, chunks = time.perf_counter(), endpoint.stream(chat, temperature=0, max_tokens=_LONGEST_REPLY)
    first = next(chunks, "")
    waited = time.perf_counter() - began
    return (first + "".join(chunks)).strip(), waited
