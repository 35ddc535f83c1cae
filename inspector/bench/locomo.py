"""LoCoMo: how many of a question's evidence turns are among the ten that are retrieved."""

import re
from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from math import log1p
from pathlib import Path
from statistics import fmean
from typing import Any

from pydantic import BaseModel, TypeAdapter, ValidationError

from inspector.bench.questions import Case, Question, passages
from inspector.bench.systems import Rival
from inspector.core.conversation import Conversation, Message
from inspector.core.errors import InputError
from inspector.core.progress import Advance, silent
from inspector.formats.dates import Dates
from inspector.retrieval.encoder import Embed, Remembering
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Backend
from inspector.retrieval.reranker import Rerank

MOST = 10
BASELINE = "plain BM25 (baseline)"
RERANKED = "fusion, reranked"
_UNANSWERABLE = 5

Rankings = dict[str, list[list[int]]]
"""By backend, for each question, the places of the best turns."""


class _Turn(BaseModel, coerce_numbers_to_str=True):
    speaker: str = ""
    dia_id: str
    text: str
    blip_caption: str | None = None


class _Asked(BaseModel, coerce_numbers_to_str=True):
    question: str
    answer: str | None = None
    evidence: list[str] | None = None
    category: int | None = None


class _Sample(BaseModel):
    conversation: dict[str, Any]
    qa: list[_Asked]


@dataclass(frozen=True)
class Sample:
    """`turns` are the ids of the case's messages. Its questions are all of the file's, scored or not."""

    case: Case
    turns: list[str]


def is_locomo(path: Path) -> bool:
    return path.is_file() and b'"dia_id"' in path.read_bytes()


def read(path: Path) -> list[Sample]:
    place = ""
    try:
        samples = []
        for number, sample in enumerate(TypeAdapter(list[_Sample]).validate_json(path.read_text("utf-8-sig")), 1):
            place = f", conversation {number}"
            samples.append(_sample(sample))
        return samples
    except OSError as error:
        raise InputError(f"{path}: {str(error.strerror).lower()}; name a LoCoMo file.") from None
    except UnicodeError:
        raise InputError(f"{path} is not in UTF-8; save it in that encoding.") from None
    except ValidationError as error:
        fault = error.errors()[0]
        place += "".join(f", {part + 1 if isinstance(part, int) else part}" for part in fault["loc"])
        raise InputError(
            f'{path}{place}: {fault["msg"]}; give a LoCoMo file, a list of objects with "conversation" and "qa".'
        ) from None
    except ValueError as error:
        raise InputError(f"{path}{place}: {error}; write dates as 1:56 pm on 8 May, 2023.") from None


def _sample(sample: _Sample) -> Sample:
    given = sample.conversation
    sessions = sorted((key for key in given if re.fullmatch("session_[0-9]+", key)), key=lambda key: int(key[8:]))
    written = {key: str(given.get(f"{key}_date_time") or "") for key in sessions}
    dates, messages, turns = Dates(written.values()), [], []
    for key, session in TypeAdapter(dict[str, list[_Turn]]).validate_python({k: given[k] for k in sessions}).items():
        for turn in session:
            text = f"{turn.text} [{turn.blip_caption}]" if turn.blip_caption else turn.text
            messages.append(Message("user", text, turn.speaker, dates.iso(written[key])))
            turns.append(turn.dia_id)
    places = {id: place for place, id in enumerate(turns)}
    questions = []
    for asked in sample.qa:
        scored = asked.category != _UNANSWERABLE
        # As the benchmark is scored, an id that names no turn is evidence that cannot be found.
        evidence = tuple(places.get(id, -1) for id in dict.fromkeys(asked.evidence or ())) if scored else ()
        questions.append(Question(asked.question, (asked.answer or "") if scored else "", evidence))
    conversation = Conversation(tuple(messages), messages[0].speaker if messages else "")
    return Sample(Case([conversation], questions), turns)


def rankings(case: Case, embed: Embed | None, advance: Advance = silent, rerank: Rerank | None = None) -> Rankings:
    """Only Oracle reads more of a question than its text. Without `embed` there is no dense backend."""
    if embed:
        embed = Remembering(embed)
        embed([question.text for question in case.questions])
    index = Index(passages(case.conversations, reflect=True), embed)
    latest = [passage.id for passage in index.passages[: -MOST - 1 : -1]]
    plain = _plain_bm25([passage.said for passage in index.passages])
    backends = [backend for backend in reversed(Backend) if embed or backend != Backend.DENSE]
    found: Rankings = {name: [] for name in (BASELINE, *backends, *[RERANKED] * bool(rerank), "oracle")}
    for question in case.questions:
        found[BASELINE].append(plain(question.text))
        for backend in backends:
            best = [hit.passage.id for hit in index.search(question.text, backend, MOST)]
            found[backend].append(best if backend == Backend.PROFILE else list(dict.fromkeys(best + latest))[:MOST])
        if rerank:
            best = [hit.passage.id for hit in index.search(question.text, Backend.FUSION, MOST, rerank)]
            found[RERANKED].append(list(dict.fromkeys(best + latest))[:MOST])
        found["oracle"].append([place for place in question.evidence if place >= 0][:MOST])
        advance(1)
    return found


def ranking_by(rival: Rival, case: Case, advance: Advance = silent) -> list[list[int]]:
    """For each question, the places of the turns behind that system's results."""
    found = []
    with rival.holding(case.turns) as search:
        for question in case.questions:
            found.append([turn.id for turn in search(question.text, MOST)])
            advance(1)
    return found


def recalls(questions: Sequence[Question], ranked: Sequence[Sequence[int]]) -> Iterator[float]:
    """For each question that has evidence."""
    for question, places in zip(questions, ranked, strict=True):
        if question.evidence:
            yield fmean(place in places for place in question.evidence)


def _plain_bm25(texts: Sequence[str]) -> Callable[[str], list[int]]:
    """The textbook ranking of single turns: no stems, stop words, neighbours or dates."""
    counts = [Counter(re.findall(r"\w+", text.lower())) for text in texts]
    mean = sum(map(Counter.total, counts)) / (len(counts) or 1)
    postings: dict[str, dict[int, float]] = {}
    for place, held in enumerate(counts):
        damping = 1.5 * (0.25 + 0.75 * held.total() / (mean or 1))
        for word, count in held.items():
            postings.setdefault(word, {})[place] = count / (count + damping)

    def search(question: str) -> list[int]:
        scores = [0.0] * len(texts)
        for word in re.findall(r"\w+", question.lower()):
            weights: Mapping[int, float] = postings.get(word, {})
            rarity = log1p((len(texts) - len(weights) + 0.5) / (len(weights) + 0.5))
            for place, weight in weights.items():
                scores[place] += rarity * weight
        return sorted(range(len(texts)), key=lambda place: -scores[place])[:MOST]

    return search
