"""How long a search takes in a large memory."""

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import cycle

import numpy as np

from inspector.bench.questions import cases
from inspector.bench.timing import Timing, milliseconds
from inspector.formats.samples import sample_conversations
from inspector.retrieval.encoder import WIDTH, load_encoder
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend, Passage

_A_DAY, _A_CONVERSATION = 50, 1000
_RUNS = 21


def search_timings(size: int) -> Iterator[Timing]:
    """The samples' messages over and over, with random vectors. A search includes encoding its question."""
    samples = sample_conversations()
    said = cycle(message for conversation in samples for message in conversation.messages)
    days = [str(date(2020, 1, 1) + timedelta(day)) for day in range(size // _A_DAY + 1)]
    passages = [
        Passage(id, f"{message.content} {id}", message.speaker, days[id // _A_DAY], id // _A_CONVERSATION, id)
        for id, message in zip(range(size), said, strict=False)
    ]
    vectors = np.random.default_rng(0).standard_normal((size, WIDTH), np.float32)
    vectors /= np.linalg.norm(vectors, axis=1, keepdims=True)
    index = Index(passages, load_encoder(), vectors.astype(np.float16))
    questions = [question.text for case in cases(samples) for question in case.questions]
    for backend in Backend.FUSION, Backend.BM25:
        yield Timing(f"search among {size:,} messages, {backend}", _time(index, questions, backend), 30)
    allowed = range(0, size, 2)
    narrowing = milliseconds(lambda: index.only(allowed).search(questions[0]), 3)
    yield Timing("narrowing them to an asker's half, with the first search", narrowing)


def _time(index: Index, questions: Sequence[str], backend: Backend) -> float:
    waiting = cycle(questions)
    return milliseconds(lambda: index.search(next(waiting), backend), _RUNS)
