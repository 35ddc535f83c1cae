"""Scoring one question: whether what was retrieved holds its evidence, and whether a model's answer is right."""

import re
from collections import Counter
from collections.abc import Callable, Sequence
from functools import cache
from statistics import fmean

from inspector.bench.questions import Question
from inspector.core.endpoint import Endpoint
from inspector.core.text import fold
from inspector.retrieval.passage import Passage
from inspector.retrieval.terms import terms

Ask = Callable[[str], str]
"""From a prompt to a model's reply."""

_QUOTED = 2000
_RETRIES = 3
_LONGEST_REPLY = 2000  # Room to think. A model that rambles on is scored on what it said, and does not end the run.
_INSTRUCTIONS = (
    "Answer the question from the memories alone, in as few words as will do. If there are options, give only the "
    "letter of the best one in brackets. A placeholder in angle brackets stands for a private value: copy it exactly."
)


def held(question: Question, original: Sequence[Passage], restored: dict[int, str]) -> float:
    """An evidence turn counts if it was found, and has kept those words of the answer that it had."""
    if question.generated:
        return any(question.answer in text for text in restored.values())
    answer = set(terms(question.answer))
    return fmean(
        place in restored and answer & set(terms(original[place].text)) <= set(terms(restored[place]))
        for place in question.evidence
    )


def prompt_for(found: Sequence[Passage], asked: Sequence[str], *, quote: bool) -> str:
    """`asked` are the question and its options. A generated question fits any word near its value, hence `quote`."""
    memories = dict.fromkeys(f"[{each.time}] {each.said[:_QUOTED]}" for each in sorted(found, key=lambda each: each.id))
    return "\n".join(
        ["Memories:", *memories, "", f"Question: {asked[0]}", *asked[1:], *["Quote the whole passage."] * quote]
    )


def correct(question: Question, reply: str) -> float:
    """The right letter, the generated question's value, or else the F1 of the answer's words."""
    reply = reply.rpartition("</think>")[2].strip()
    if question.options:
        letter = re.search(r"\(([a-z])\)|^([a-z])(?:[.):]|$)", reply.lower())
        return letter is not None and (letter[1] or letter[2]) == question.answer.lower().lstrip("(")[:1]
    if question.generated:
        return fold(question.answer) in fold(reply)
    wanted, given = Counter(terms(question.answer)), Counter(terms(reply))
    return 2 * (wanted & given).total() / (wanted.total() + given.total() or 1)


def asking(endpoint: Endpoint) -> Ask:
    """A prompt that masking leaves as it was is sent once."""
    endpoint = endpoint.with_model()

    @cache
    def ask(prompt: str) -> str:
        chat = [{"role": "system", "content": _INSTRUCTIONS}, {"role": "user", "content": prompt}]
        return endpoint.complete(chat, _RETRIES, temperature=0, max_tokens=_LONGEST_REPLY)

    return ask
