"""What masking costs: MemPrivacy's experiment. Memory and question are masked, and the result is restored."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from dataclasses import dataclass, replace
from functools import partial
from itertools import product
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from scipy.stats import t as student

from inspector.bench.answers import Ask, correct, held, prompt_for
from inspector.bench.questions import Case, Measure, Question
from inspector.bench.systems import Rival, Search
from inspector.core.conversation import Conversation, Message, is_name, name_span
from inspector.core.errors import ModelError
from inspector.core.progress import Advance, Progress
from inspector.core.taxonomy import Level, Policy
from inspector.detect import Detector
from inspector.masking.known import KnownValues
from inspector.masking.mask import Mode, mask
from inspector.masking.restore import restore
from inspector.masking.vault import Vault
from inspector.retrieval.encoder import Embed, Remembering
from inspector.retrieval.index import Index
from inspector.retrieval.passage import Passage
from inspector.service.search import masked_query

Spans = Literal["gold", "detected"]

LEVELS = Level.PL2, Level.PL3, Level.PL4


class Condition(NamedTuple):
    spans: Spans
    level: Level
    mode: Mode


class Design(NamedTuple):
    """Who searches, if not our index, and for how many `memories`.

    As in the `paper`, all levels are hidden at once, by gold spans if there are any, and a question gets nothing added.
    """

    rival: Rival | None = None
    memories: int = 10
    paper: bool = False


_USUAL = Design()


@dataclass(frozen=True)
class Measurement:
    """Figures in percent. `condition` is None without masking; `change` is from that, give or take `margin` (95%).

    The other two modes also have their change from typed placeholders, with its margin.
    """

    measure: Measure
    generated: bool
    questions: int
    condition: Condition | None
    score: float
    change: float
    margin: float | None
    from_typed: float | None = None
    from_typed_margin: float | None = None


class _Labelled:
    """A case's texts with their spans from one source. A known value is hidden wherever it stands."""

    def __init__(self, case: Case, detector: Detector | None, advance: Advance) -> None:
        def labelled(conversation: Conversation) -> list[Message]:
            messages = conversation.messages
            found = detector(conversation, advance) if detector else [each.labels or () for each in messages]
            if None in found:
                raise ModelError("The detector could not analyse every message; run the experiment again.")
            return [Message(m.role, m.content, labels=spans) for m, spans in zip(messages, found, strict=True)]

        said = [message for conversation in case.conversations for message in labelled(conversation)]
        people = dict.fromkeys(message.speaker for each in case.conversations for message in each.messages)
        said += [Message("user", name, labels=(name_span(name),)) for name in people if is_name(name)]
        texts = dict.fromkeys(text for question in case.questions for text in (question.text, *question.options))
        asked = labelled(Conversation(tuple(Message("user", text) for text in texts), case.conversations[0].owner))
        self._known, self._messages = KnownValues(), dict[str, Message]()
        for message in said:
            for span in message.labels or ():
                self._known.count(span.text(message.content), span.type, span.level)
        for message in (*said, *asked):
            self._messages.setdefault(message.content, message)

    def masked(self, policy: Policy, mode: Mode, vault: Vault) -> dict[str, str]:
        for text in self._messages:
            vault.reserve(text)
        return {text: mask(each, self._known, vault, policy, mode).text() for text, each in self._messages.items()}


def experiment(
    cases: Sequence[Case],
    detector: Detector,
    embed: Embed | None,
    ask: Ask | None,
    report: Progress,
    design: Design = _USUAL,
) -> list[Measurement]:
    """Every condition on every question that can be scored. Gold spans take part if every case has labels."""
    embed = embed and Remembering(embed)
    cases = [replace(case, questions=[q for q in case.questions if q.measures(bool(ask))]) for case in cases]
    cases = [case for case in cases if case.questions]
    sources: dict[Spans, Detector | None] = {"gold": None, "detected": detector}
    if not all(any(map(_is_gold, (m for each in case.conversations for m in each.messages))) for case in cases):
        del sources["gold"]
    elif design.paper:
        del sources["detected"]
    conditions = [None, *(Condition(*each) for each in product(sources, LEVELS[:1] if design.paper else LEVELS, Mode))]
    scores: defaultdict[tuple[Measure, bool], defaultdict[Condition | None, list[float]]]
    scores = defaultdict(lambda: defaultdict(list))
    for done, (case, condition) in enumerate(product(cases, conditions)):
        share, vault, cloud = done / len(cases) / len(conditions), Vault(), {}
        if condition is None:
            advance = partial(_detecting, report, share)
            labelled = {spans: _Labelled(case, finder, advance) for spans, finder in sources.items()}
        else:
            cloud = labelled[condition.spans].masked(Policy(condition.level), condition.mode, vault)
        step = partial(report, share, "Asking")
        step()
        mode = condition.mode if condition and not design.paper else None
        with _memory(case, cloud, embed, design.rival, step) as search:
            for question in case.questions:
                sent = [cloud.get(text, text) for text in (question.text, *question.options)]
                query = masked_query(question.text, sent[0], vault, mode) if mode else sent[0]
                for measure, score in _scores(case, question, sent, search(query, design.memories), vault, ask):
                    scores[measure, question.generated][condition].append(100 * score)
                step()
    return [_row(*key, each, scores[key]) for key in sorted(scores) for each in conditions]


def _detecting(report: Progress, share: float, _: int) -> None:
    report(share, "Detecting")


def _is_gold(message: Message) -> bool:
    return bool(message.labels) and (not message.versions or any(v.kind != "detector" for v in message.versions))


def _memory(
    case: Case, cloud: dict[str, str], embed: Embed | None, rival: Rival | None, step: Callable[[], object]
) -> AbstractContextManager[Search]:
    """`cloud` maps each text to its masked form; the memory sees nothing else."""
    turns = [
        replace(each, text=cloud.get(each.text, each.text), speaker=cloud.get(each.speaker, each.speaker))
        for each in case.turns
    ]
    if rival:
        return rival.holding(turns, step)
    index = Index(turns, embed)
    return nullcontext(lambda query, most: [hit.passage for hit in index.search(query, most=most)])


def _scores(
    case: Case, question: Question, sent: list[str], found: list[Passage], vault: Vault, ask: Ask | None
) -> Iterator[tuple[Measure, float]]:
    """`sent` are the question and its options as the model gets them."""
    for measure in question.measures(bool(ask)):
        if measure == "evidence":
            yield measure, held(question, case.turns, {each.id: restore(each.text, vault) for each in found})
        elif ask:
            yield measure, correct(question, restore(ask(prompt_for(found, sent, quote=question.generated)), vault))


def _row(
    measure: Measure, generated: bool, condition: Condition | None, scores: Mapping[Condition | None, list[float]]
) -> Measurement:
    own = scores[condition]
    row = Measurement(measure, generated, len(own), condition, fmean(own), *_paired(own, scores[None]))
    if not condition or condition.mode is Mode.TYPED:
        return row
    change, margin = _paired(own, scores[condition._replace(mode=Mode.TYPED)])
    return replace(row, from_typed=change, from_typed_margin=margin)


def _paired(own: list[float], other: list[float]) -> tuple[float, float | None]:
    """The mean difference, and half the width of its 95% interval."""
    changes, count = [one - two for one, two in zip(own, other, strict=True)], len(own)
    return fmean(changes), float(student.ppf(0.975, count - 1) * stdev(changes) / count**0.5) if count > 1 else None
