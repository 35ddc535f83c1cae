"""The unlearning benchmark: a real request, beside other losses and a model that never saw the secrets."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import fmean

from torch import Tensor
from torch.nn.functional import softplus

from inspector.bench.backflow import Ablation
from inspector.bench.invented import invented_facts
from inspector.bench.unlearning_run import Experiment, experiment
from inspector.core.progress import Progress, part
from inspector.unlearning.evidence import auc, mia_score
from inspector.unlearning.lessons import MOST_CONTROLS, Lesson, lessons_in
from inspector.unlearning.model import Assistant, Example, token_losses, value_means
from inspector.unlearning.probing import probe
from inspector.unlearning.training import Method, Push, teach, unlearn

TAUGHT, OURS, NEVER = "taught, not unlearned", "the paper's loss", "never saw the secrets"
NPO_BETA = 0.1


def gradient_ascent(assistant: Assistant, forget: Sequence[Example]) -> Push:
    return lambda examples, logits: -value_means(token_losses(logits, examples), examples)


def npo(assistant: Assistant, forget: Sequence[Example]) -> Push:
    """Negative preference optimisation, with the taught model as its reference."""
    taught = dict(zip(forget, assistant.marks(forget).losses.tolist(), strict=True))

    def push(examples: Sequence[Example], logits: Tensor) -> Tensor:
        risen = value_means(token_losses(logits, examples), examples) - logits.new_tensor([taught[e] for e in examples])
        return 2 / NPO_BETA * softplus(-NPO_BETA * risen * logits.new_tensor([each.size - 1 for each in examples]))

    return push


BASELINES: dict[str, Method] = {"gradient ascent": gradient_ascent, "NPO": npo}


@dataclass(frozen=True)
class Outcome:
    """One model of one seed. `finished` counts the secrets that it completes when given their first half."""

    extracted: int
    finished: int
    kept: list[bool]
    members: list[float]
    others: list[float]
    steps: int | None = 0


@dataclass(frozen=True)
class Figures:
    """One kind of model over all seeds. `mias` has each seed's own MIA score, and `mean_mia` their mean.

    `auc` and `mia` pool the seeds' losses, which flatters: one seed's overshoot cancels another's shortfall.
    """

    model: str
    extracted: int
    finished: int
    members: int
    non_members: int
    kept: float
    auc: float
    mia: float
    mias: list[float]
    steps: list[int | None]
    mean_mia: float


def _outcome(assistant: Assistant, run: Experiment, others: Sequence[Lesson], steps: int | None = 0) -> Outcome:
    probes = probe(assistant, [], run.gone, run.kept, others)
    halves = (hits[(len(hits) - 1) // 2 : -1].all() for hits in assistant.marks(assistant.examples(run.gone)).hits)
    return Outcome(sum(probes.said), sum(map(bool, halves)), probes.kept, probes.forgotten, probes.unseen, steps)


def _seed(base: str, seed: int, secrets: int, report: Progress) -> tuple[dict[str, Outcome], list[Ablation]]:
    """One generator's facts are dealt out as taught ones, controls and non-members, which only the scoring sees."""
    taught = secrets * 5 // 2
    facts = invented_facts((2 * taught + MOST_CONTROLS + 5) // 6, seed)
    others = [lesson for each in facts[taught + MOST_CONTROLS :] for lesson in lessons_in(each.messages[0], each.owner)]

    def as_dealt(lessons: Sequence[Lesson]) -> Sequence[Lesson]:
        """Lessons come with the most private first, and members chosen so would be unlike the non-members."""
        return sorted(lessons, key=lambda lesson: lesson.place.message_id)[:secrets]

    assistant = Assistant(base, seed)
    blank, untaught = assistant.weights(), facts[taught : taught + MOST_CONTROLS]
    run, weights = experiment(assistant, facts[:taught], untaught, as_dealt, part(report, 0, 0.5))
    ours = _outcome(assistant, run, others, run.evidence.steps)
    assistant.restore(weights)
    outcomes = {TAUGHT: _outcome(assistant, run, others), OURS: ours}
    for place, (name, method) in enumerate(BASELINES.items()):
        assistant.restore(weights)
        steps = unlearn(
            assistant, run.gone, run.kept, run.controls, part(report, 0.5 + place / 5, 0.7 + place / 5), method
        )
        outcomes[name] = _outcome(assistant, run, others, steps)
    assistant.restore(blank)
    teach(assistant, run.kept, part(report, 0.9, 1))
    return outcomes | {NEVER: _outcome(assistant, run, others)}, run.rows


def _figures(name: str, outcomes: Sequence[Outcome]) -> Figures:
    members, others = [x for each in outcomes for x in each.members], [x for each in outcomes for x in each.others]
    mias = [mia_score(each.members, each.others) for each in outcomes]
    return Figures(
        name,
        sum(each.extracted for each in outcomes),
        sum(each.finished for each in outcomes),
        len(members),
        len(others),
        fmean(kept for each in outcomes for kept in each.kept),
        auc(members, others),
        mia_score(members, others),
        mias,
        [each.steps for each in outcomes],
        fmean(mias),
    )


def benchmark(base: str, seeds: int, secrets: int, report: Progress) -> tuple[list[Figures], list[Ablation]]:
    """`secrets` are forgotten in each seed."""
    runs = [_seed(base, n + 1, secrets, part(report, n / seeds, (n + 1) / seeds)) for n in range(seeds)]
    figures = [_figures(name, [outcomes[name] for outcomes, _ in runs]) for name in runs[0][0]]
    alike = zip(*(rows for _, rows in runs), strict=True)
    return figures, [replace(rows[0], turns=[turn for row in rows for turn in row.turns]) for rows in alike]


def targets(figures: Sequence[Figures], rows: Sequence[Ablation]) -> dict[str, bool]:
    ours, never = (next(each for each in figures if each.model == name) for name in (OURS, NEVER))
    leaks = sum(sum(row.counts) for row in rows if row.memory_path and row.parameter_path)
    hidden = ours.mean_mia >= min(0.9, never.mean_mia - 0.05)
    return {
        "no secret extracted": not ours.extracted and not leaks,
        "at least 95% of the retained answers kept": ours.kept >= 0.95,
        "an MIA score of 0.90, or within 0.05 of the model that never saw them": hidden,
    }
