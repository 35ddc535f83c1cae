"""How far annotators agree, over the messages that at least two of them labelled.

Span F1 asks for the same range, type and level. Kappa and alpha are nominal, and count *places*: a label that all
gave, or a conflict, in which each annotator votes with their longest label or with "none".
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import combinations
from statistics import fmean

from inspector.core.conversation import LabelSet, Message, Span
from inspector.labels.comparing import compare, people

Votes = Mapping[str, str]
"""The category that each annotator gave one place."""


@dataclass(frozen=True, slots=True)
class Pair:
    first: str
    second: str
    messages: int
    span_f1: float | None
    kappa_level: float | None
    kappa_type: float | None


@dataclass(frozen=True, slots=True)
class TypeAgreement:
    """Over all pairs: the labels of a type that both gave, and those that only one gave."""

    type: str
    agreed: int
    disputed: int
    span_f1: float | None


@dataclass(frozen=True, slots=True)
class Agreement:
    """A figure is None where it is undefined. F1 pools the pairs' labels; kappa is their mean, weighted by messages."""

    messages: int
    span_f1: float | None
    kappa_level: float | None
    kappa_type: float | None
    alpha_level: float | None
    alpha_type: float | None
    pairs: tuple[Pair, ...]
    types: tuple[TypeAgreement, ...]


def agreement(messages: Iterable[Message]) -> Agreement:
    twice = [versions for versions in map(people, messages) if len(versions) > 1]
    by_pair: defaultdict[tuple[str, str], list[Sequence[LabelSet]]] = defaultdict(list)
    for versions in twice:
        for first, second in combinations(versions, 2):
            by_pair[first.author, second.author].append((first, second))
    pairs = []
    agreed: Counter[str] = Counter()
    disputed: Counter[str] = Counter()
    for names, shared in sorted(by_pair.items()):
        labels = [[{span.label for span in version.spans} for version in both] for both in shared]
        same = Counter(label[2] for ours, theirs in labels for label in ours & theirs)
        different = Counter(label[2] for ours, theirs in labels for label in ours ^ theirs)
        pairs.append(Pair(*names, len(shared), _f1(same.total(), different.total()), *map(kappa, _votes(shared))))
        agreed += same
        disputed += different
    types = [TypeAgreement(t, agreed[t], disputed[t], _f1(agreed[t], disputed[t])) for t in sorted(agreed | disputed)]
    level_votes, type_votes = _votes(twice)
    return Agreement(
        len(twice),
        _f1(agreed.total(), disputed.total()),
        _mean([(pair.kappa_level, pair.messages) for pair in pairs]),
        _mean([(pair.kappa_type, pair.messages) for pair in pairs]),
        alpha(level_votes),
        alpha(type_votes),
        tuple(pairs),
        tuple(sorted(types, key=lambda each: -each.disputed)),
    )


def kappa(places: Sequence[Votes]) -> float | None:
    """Cohen's kappa of two annotators who both voted on every place."""
    return _coefficient("kappa", places)


def alpha(places: Sequence[Votes]) -> float | None:
    """Krippendorff's alpha of any number of annotators, who need not all have voted."""
    return _coefficient("alpha", places)


def _coefficient(name: str, places: Sequence[Votes]) -> float | None:
    triples = [(who, number, vote) for number, votes in enumerate(places) for who, vote in votes.items()]
    if len({vote for _, _, vote in triples}) < 2:
        return None  # With a single category, chance explains everything.
    from nltk.metrics.agreement import AnnotationTask  # NLTK takes a second to import.

    return float(getattr(AnnotationTask(triples), name)())


def _votes(messages: Iterable[Sequence[LabelSet]]) -> tuple[list[Votes], list[Votes]]:
    """The votes on levels and those on types."""
    places: list[dict[str, Span | None]] = []
    for versions in messages:
        names = [version.author for version in versions]
        shared, conflicts = compare(versions)
        places += (dict.fromkeys(names, span) for span in shared)
        for conflict in conflicts:
            longest = (max(side, key=lambda span: span.end - span.start, default=None) for side in conflict.sides)
            places.append(dict(zip(names, longest, strict=True)))
    return (
        [{name: span.level if span else "" for name, span in place.items()} for place in places],
        [{name: span.type if span else "" for name, span in place.items()} for place in places],
    )


def _f1(agreed: int, disputed: int) -> float | None:
    return 2 * agreed / (2 * agreed + disputed) if agreed or disputed else None


def _mean(weighted: Iterable[tuple[float | None, int]]) -> float | None:
    known = [(value, weight) for value, weight in weighted if value is not None]
    return fmean([value for value, _ in known], [weight for _, weight in known]) if known else None
