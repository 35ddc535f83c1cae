"""What masking costs: MemPrivacy's experiment. Memory and question are masked, and the result is restored."""

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from scipy.stats import t as student

from inspector.bench.answers import Ask, correct, held, prompt_for
from inspector.bench.questions import Case, Measure, Question, passages
from inspector.core.conversation import DEFAULT_OWNER, Conversation, Message, Span
from inspector.core.errors import ModelError
from inspector.core.taxonomy import Level, Policy
from inspector.detect import Advance, Detector
from inspector.formats.reading import ROLES
from inspector.masking.mask import Known, Mode, echoes, mask, masked_text
from inspector.masking.restore import restore
from inspector.masking.vault import Vault
from inspector.retrieval.encoder import Embed, Remembering
from inspector.retrieval.index import Index

Spans = Literal["gold", "detected"]
Report = Callable[[float, str], object]

LEVELS = Level.PL2, Level.PL3, Level.PL4


class Condition(NamedTuple):
    spans: Spans
    level: Level
    mode: Mode


@dataclass(frozen=True)
class Measurement:
    """Figures in percent. `condition` is None without masking; `change` is from that, give or take `margin` (95%)."""

    measure: Measure
    generated: bool
    questions: int
    condition: Condition | None
    score: float
    change: float
    margin: float | None


class _Labelled:
    """A case's texts with their spans from one source. A known value is hidden wherever it stands."""

    def __init__(self, case: Case, detector: Detector | None, advance: Advance) -> None:
        def labelled(conversation: Conversation) -> list[tuple[str, Sequence[Span]]]:
            found = (
                detector(conversation, advance)
                if detector
                else [message.labels or () for message in conversation.messages]
            )
            if None in found:
                raise ModelError("The detector could not analyse every message; run the experiment again.")
            return [(message.content, spans or ()) for message, spans in zip(conversation.messages, found, strict=True)]

        said = [row for conversation in case.conversations for row in labelled(conversation)]
        people = dict.fromkeys(message.speaker for each in case.conversations for message in each.messages)
        names = [name for name in people if name.lower() not in {"", DEFAULT_OWNER, *ROLES}]
        said += [(name, [Span(0, len(name), "Real Name", Level.PL2)]) for name in names]
        texts = dict.fromkeys(text for question in case.questions for text in (question.text, *question.options))
        asked = labelled(Conversation(tuple(Message("user", text) for text in texts), case.conversations[0].owner))
        known = Known()
        for level, value, type in sorted((s.level, s.text(text), s.type) for text, spans in said for s in spans):
            known.add(value, (type, level))
        self._spans: dict[str, list[Span]] = {}
        for text, spans in (*said, *asked):
            self._spans.setdefault(text, [*spans, *echoes(text, spans, known)])

    def masked(self, policy: Policy, mode: Mode, vault: Vault) -> dict[str, str]:
        for text in self._spans:
            vault.reserve(text)
        return {text: masked_text(text, mask(text, spans, vault, policy, mode)) for text, spans in self._spans.items()}


def experiment(
    cases: Sequence[Case], detector: Detector, embed: Embed | None, ask: Ask | None, report: Report
) -> list[Measurement]:
    """Every condition on every question that can be scored. Gold spans take part if every case has labels."""
    embed = embed and Remembering(embed)
    cases = [replace(case, questions=[q for q in case.questions if q.measures(bool(ask))]) for case in cases]
    cases = [case for case in cases if case.questions]
    sources: dict[Spans, Detector | None] = {"gold": None, "detected": detector}
    if not all(any(map(_is_gold, (m for each in case.conversations for m in each.messages))) for case in cases):
        del sources["gold"]
    conditions = [None, *(Condition(*each) for each in product(sources, LEVELS, Mode))]
    scores: defaultdict[tuple[Measure, bool], defaultdict[Condition | None, list[float]]]
    scores = defaultdict(lambda: defaultdict(list))
    for done, (case, condition) in enumerate(product(cases, conditions)):
        share, vault, cloud = done / len(cases) / len(conditions), Vault(), {}
        if condition is None:
            advance = partial(_detecting, report, share)
            labelled = {spans: _Labelled(case, finder, advance) for spans, finder in sources.items()}
        else:
            cloud = labelled[condition.spans].masked(Policy(condition.level), condition.mode, vault)
        report(share, "Asking")
        for question, measure, score in _scores(case, cloud, vault, embed, ask):
            report(share, "Asking")
            scores[measure, question.generated][condition].append(100 * score)
    return [_row(*key, each, scores[key][each], scores[key][None]) for key in sorted(scores) for each in conditions]


def _detecting(report: Report, share: float, _: int) -> None:
    report(share, "Detecting")


def _is_gold(message: Message) -> bool:
    return bool(message.labels) and (not message.versions or any(v.kind != "detector" for v in message.versions))


def _scores(
    case: Case, cloud: dict[str, str], vault: Vault, embed: Embed | None, ask: Ask | None
) -> Iterator[tuple[Question, Measure, float]]:
    """`cloud` maps each text to its masked form; the index and the model see nothing else."""

    def sent(text: str) -> str:
        return cloud.get(text, text)

    original = list(passages(case.conversations))
    index = Index((replace(each, text=sent(each.text), speaker=sent(each.speaker)) for each in original), embed)
    if embed:  # In batches, which is several times faster; `embed` remembers them.
        embed([sent(question.text) for question in case.questions])
    restored = cache(lambda text: restore(text, vault))
    for question in case.questions:
        found = [hit.passage for hit in index.search(sent(question.text))]
        for measure in question.measures(bool(ask)):
            if measure == "evidence":
                yield question, measure, held(question, original, {each.id: restored(each.text) for each in found})
            elif ask:
                asked = [sent(text) for text in (question.text, *question.options)]
                reply = ask(prompt_for(found, asked, quote=question.generated))
                yield question, measure, correct(question, restore(reply, vault))


def _row(
    measure: Measure, generated: bool, condition: Condition | None, own: list[float], plain: list[float]
) -> Measurement:
    changes, count = [one - other for one, other in zip(own, plain, strict=True)], len(own)
    margin = float(student.ppf(0.975, count - 1) * stdev(changes) / count**0.5) if count > 1 else None
    return Measurement(measure, generated, count, condition, fmean(own), fmean(changes), margin)
