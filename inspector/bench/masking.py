"""What masking costs: MemPrivacy's experiment. Memory and question are masked, and the result is restored."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, partial
from itertools import product
from statistics import fmean, stdev
from typing import Literal, NamedTuple

from scipy.stats import t as student

from inspector.bench.answers import Ask, correct, held, prompt_for
from inspector.bench.questions import Case, Measure, Question, passages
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

Spans = Literal["gold", "detected"]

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
    cases: Sequence[Case], detector: Detector, embed: Embed | None, ask: Ask | None, report: Progress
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


def _detecting(report: Progress, share: float, _: int) -> None:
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
