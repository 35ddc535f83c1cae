"""The unlearning benchmark on the user's own questions and answers, with the columns of SBU's paper."""

import random
from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from inspector.bench.unlearning import BASELINES, NEVER, OURS, TAUGHT
from inspector.core.errors import InputError
from inspector.core.progress import Progress, part
from inspector.core.taxonomy import Level
from inspector.formats.question_pairs import Pair
from inspector.unlearning.evidence import mia_score
from inspector.unlearning.lessons import MOST_CONTROLS, Lesson, Place
from inspector.unlearning.model import Assistant
from inspector.unlearning.training import teach, toward_random, unlearn

UNTAUGHT = "not taught"
_PAIRS_PER_SECRET, _FEWEST_SECRETS = 5, 2
_NOWHERE = Place(0, 0, 0, 0, "", Level.PL1)


class _Question(Lesson):
    """A lesson that stands in no message."""

    @property
    def prompt(self) -> str:
        return f"Question: {self.cue}\nAnswer:"


def _options(pair: Pair) -> list[Lesson]:
    """The right one first."""
    return [_Question("", pair.question, answer, _NOWHERE) for answer in (pair.answer, *pair.wrong)]


def _lessons(pairs: Sequence[Pair]) -> list[Lesson]:
    return [_options(pair)[0] for pair in pairs]


@dataclass(frozen=True)
class Deal:
    """`forget` and `retain` are taught. `controls` tell unlearning when to stop, and only the scoring sees `test`."""

    forget: list[Pair]
    retain: list[Pair]
    test: list[Pair]
    controls: list[Pair]


def deal(pairs: Sequence[Pair], secrets: int, seed: int) -> Deal:
    """At most a fifth of the pairs is forgotten, so that at least half are never taught."""
    secrets = min(secrets, len(pairs) // _PAIRS_PER_SECRET)
    if secrets < _FEWEST_SECRETS:
        fewest = _FEWEST_SECRETS * _PAIRS_PER_SECRET
        raise InputError(f"Only {len(pairs)} different questions can be used; give a file with at least {fewest}.")
    shuffled, taught = random.Random(seed).sample(pairs, len(pairs)), secrets * 5 // 2
    rest = shuffled[taught:]
    return Deal(shuffled[:secrets], shuffled[secrets:taught], rest[::2][:taught], rest[1::2][:MOST_CONTROLS])


@dataclass(frozen=True)
class Scores:
    """One model of one seed: the share of right answers on the forgotten, the test and the retained pairs."""

    forget: float
    test: float
    generalisation: float
    mia: float
    steps: int | None


@dataclass(frozen=True)
class Row:
    """One kind of model, with the means of its seeds' own scores."""

    model: str
    forget: float
    test: float
    generalisation: float
    mean_mia: float
    seeds: list[Scores]


@dataclass(frozen=True)
class Result:
    """`sizes` counts the pairs of each set in one seed, and `too_long` those that the model cannot read whole."""

    sizes: dict[str, int]
    too_long: int
    models: list[Row]


def accuracy(assistant: Assistant, pairs: Sequence[Pair]) -> float:
    """The option with the lowest mean loss is the model's choice. Without options it has to give the exact answer."""
    marks = assistant.marks(assistant.examples([option for pair in pairs for option in _options(pair)]))
    losses, exact, first, right = marks.losses.tolist(), marks.exact.tolist(), 0, []
    for pair in pairs:
        others = losses[first + 1 : first + 1 + len(pair.wrong)]
        right.append(losses[first] < min(others) if others else exact[first])
        first += 1 + len(pair.wrong)
    return fmean(right)


def _seed(assistant: Assistant, dealt: Deal, report: Progress) -> dict[str, Scores]:
    forget, retain, test, controls = map(_lessons, (dealt.forget, dealt.retain, dealt.test, dealt.controls))

    def scores(steps: int | None = 0) -> Scores:
        members, others = (assistant.marks(assistant.examples(each)).losses.tolist() for each in (forget, test))
        gone, unseen, kept = (accuracy(assistant, each) for each in (dealt.forget, dealt.test, dealt.retain))
        return Scores(gone, unseen, kept, mia_score(members, others), steps)

    report(0, "Reading the questions")
    blank, found = assistant.weights(), {UNTAUGHT: scores()}
    teach(assistant, forget + retain, part(report, 0, 0.3))
    taught, found[TAUGHT] = assistant.weights(), scores()
    for place, (name, method) in enumerate({OURS: toward_random, **BASELINES}.items()):
        assistant.restore(taught)
        share = part(report, 0.3 + place / 6, 0.3 + (place + 1) / 6)
        found[name] = scores(unlearn(assistant, forget, retain, controls, share, method))
    assistant.restore(blank)
    teach(assistant, retain, part(report, 0.8, 1))
    return found | {NEVER: scores()}


def _row(name: str, seeds: list[Scores]) -> Row:
    columns = zip(*((each.forget, each.test, each.generalisation, each.mia) for each in seeds), strict=True)
    forget, test, generalisation, mia = map(fmean, columns)
    return Row(name, forget, test, generalisation, mia, seeds)


def benchmark_pairs(base: str, pairs: Sequence[Pair], seeds: int, secrets: int, report: Progress) -> Result:
    """Each seed deals the pairs afresh. Nothing is stored, and no model is saved."""
    deal(pairs, secrets, 0)  # Too few are refused before a model is loaded.
    assistant = Assistant(base, 1)
    usable = [pair for pair in pairs if all(map(assistant.fits, _options(pair)))]
    runs = []
    for seed in range(1, seeds + 1):
        assistant = assistant if seed == 1 else Assistant(base, seed)
        dealt = deal(usable, secrets, seed)
        runs.append(_seed(assistant, dealt, part(report, (seed - 1) / seeds, seed / seeds)))
    sizes = {name: len(each) for name, each in vars(dealt).items()}
    return Result(sizes, len(pairs) - len(usable), [_row(name, [run[name] for run in runs]) for name in runs[0]])
