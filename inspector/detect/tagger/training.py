"""Continuing a model's training on labelled conversations."""

import json
import shutil
import tempfile
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from math import ceil, inf
from pathlib import Path
from random import Random
from typing import NamedTuple

import torch

from inspector.core.conversation import Conversation, Message
from inspector.core.errors import InputError
from inspector.core.progress import Progress, counting, part, silent
from inspector.core.scores import figures
from inspector.core.text import language
from inspector.core.words import Phrase
from inspector.detect.default import DefaultDetector
from inspector.detect.tagger.everyday import CHECKS, REHEARSAL, read_messages
from inspector.detect.tagger.examples import Batch, Example, epoch, examples
from inspector.detect.tagger.fitting import Stage, fit
from inspector.detect.tagger.grpo import grpo_loss
from inspector.detect.tagger.stored import SETTINGS, SHIPPED, WEIGHTS
from inspector.detect.tagger.tags import SpanClass
from inspector.detect.tagger.weights import load_network, save_network

MINUTES = 14.0
GRPO_MINUTES = 0.0
LEARNED = "learned.json"

_EPOCHS = 3
_FEWEST_STEPS = 100
_RATE = 2e-4
# A few messages must not overwrite what the model knows: the rate reaches _RATE only with this many batches.
_FULL_RATE_BATCHES = 100
# Nor must many: over a thousand steps at that rate, it forgot how to find other people's names.
_LONG_RUN_RATE = 8e-5
_GRPO_RATE = 3e-5
_REHEARSED = 0.5
"""Tokens of the shipped tagger's own text that are mixed in for each token of the team's."""
_FEWEST_REHEARSED = 100
"""So many in each pass at least: with a few corrections alone, the rest would wear away."""
_CHANCE = 1.0
"""The points by which two equally good models may differ."""


@dataclass(frozen=True)
class Report:
    """The figures on the `held_out` conversations (empty if none could be spared), and how many messages taught it.

    `hides_less` says that the new model leaves more in clear than its starting point, there or in everyday text.
    """

    before: dict[str, float]
    after: dict[str, float]
    held_out: list[int]
    messages: int
    hides_less: bool = False


class _Scores(NamedTuple):
    held_out: dict[str, float]
    everyday: dict[str, float]


def train(
    conversations: Sequence[Conversation],
    out: Path,
    *,
    start: Path | None = None,
    minutes: float = MINUTES,
    grpo_minutes: float = GRPO_MINUTES,
    progress: Progress = silent,
    seed: int = 0,
) -> Report:
    """Continue from `start`, or from the shipped weights, and write the model to `out`.

    `minutes` and `grpo_minutes` cap the two stages; 0 skips one. `progress` gets the share that is done and the name
    of the step. If it raises, `out` stays as it was.
    """
    if not (minutes >= 0 and grpo_minutes >= 0 and minutes + grpo_minutes > 0):
        raise InputError("There is no time to train in; give a positive number of minutes.")
    held_out = hold_out(conversations, seed)
    tests = [conversations[index] for index in held_out]
    lessons = [each for index, each in enumerate(conversations) if index not in held_out]
    messages = [message for conversation in lessons for _, message in _labelled(conversation)]
    if not messages:
        raise InputError("No message has labels to learn from; review some messages, or give a labelled file.")

    def between(first: float, last: float, step: str) -> Callable[[float], object]:
        return lambda share: progress(first + (last - first) * share, step)

    with _staged(out) as folder:
        progress(0, "Loading the model")
        network = load_network(start or SHIPPED)
        before = _score(start, tests, part(progress, 0, 0.05), "Scoring the model as it is")

        random = Random(seed)
        torch.manual_seed(seed)
        known = read_messages(SHIPPED / REHEARSAL)
        network.add_kinds([SpanClass(span.type, span.level) for each in messages + known for span in each.labels or ()])
        pool, rehearsal = examples(network, messages), examples(network, known)
        middle = 0.05 + 0.9 * (1 if minutes == inf else minutes / (minutes + grpo_minutes))
        if minutes:
            batches = _epochs(pool, rehearsal, _EPOCHS, random)
            size = len(batches) / _FULL_RATE_BATCHES
            rate = _RATE * size**0.5 if size <= 1 else max(_RATE / size**0.5, _LONG_RUN_RATE)
            fit(network, Stage(batches, rate, minutes), between(0.05, middle, "Learning from the labels"))
        if grpo_minutes:
            batches = _epochs(pool, rehearsal, 1, random)
            stage = Stage(batches, _GRPO_RATE, grpo_minutes, partial(grpo_loss, network.settings.kinds), False)
            fit(network, stage, between(middle, 0.95, "Learning from its own taggings (GRPO)"))

        save_network(network, folder)
        _record(folder, start, lessons)
        del network
        after = _score(folder, tests, part(progress, 0.95, 1), "Scoring the new model")
        progress(1, "Saving the model")
    hides_less = any(map(_hides_less, before, after))
    return Report(before.held_out, after.held_out, held_out, len(messages), hides_less)


def hold_out(conversations: Sequence[Conversation], seed: int = 0) -> list[int]:
    """The indexes of a fifth of each language's labelled conversations, leaving that language some to learn from."""
    groups: dict[str, list[int]] = {}
    for index, conversation in enumerate(conversations):
        if text := " ".join(message.content for _, message in _labelled(conversation)):
            groups.setdefault(language(text), []).append(index)
    divisible = [group for group in groups.values() if len(group) > 1]
    if not divisible and len(groups) > 1:
        divisible = [[index for group in groups.values() for index in group]]
    random = Random(seed)
    return sorted(index for group in divisible for index in random.sample(group, max(1, len(group) // 5)))


def _labelled(conversation: Conversation) -> list[tuple[int, Message]]:
    numbered = enumerate(conversation.messages)
    return [(place, message) for place, message in numbered if message.labels is not None and message.content.strip()]


def _epochs(pool: Sequence[Example], rehearsal: Sequence[Example], count: int, random: Random) -> list[Batch]:
    """`count` passes over the pool, or more if it is too small to be learned in so few steps."""
    batches = epoch(_mixed(pool, rehearsal, random), random)
    for _ in range(max(count, ceil(_FEWEST_STEPS / max(len(batches), 1))) - 1):
        batches += epoch(_mixed(pool, rehearsal, random), random)
    return batches


def _mixed(pool: Sequence[Example], rehearsal: Sequence[Example], random: Random) -> list[Example]:
    mixed, room = list(pool), max(_REHEARSED * sum(len(example.tokens) for example in pool), _FEWEST_REHEARSED)
    for example in random.sample(rehearsal, len(rehearsal)):
        if len(example.tokens) <= room:
            mixed.append(example)
            room -= len(example.tokens)
    return mixed


def _score(model: Path | None, tests: Sequence[Conversation], progress: Progress, step: str) -> _Scores:
    checks = [Conversation((message,)) for message in read_messages(SHIPPED / CHECKS)]
    detector = DefaultDetector(model)
    advance = counting(progress, sum(len(each.messages) for each in (*tests, *checks)), step)

    def scored(conversations: Sequence[Conversation]) -> dict[str, float]:
        return figures((each, detector(each, advance)) for each in conversations) if conversations else {}

    return _Scores(scored(tests), scored(checks))


def _hides_less(before: dict[str, float], after: dict[str, float]) -> bool:
    return any(after[name] < before[name] - _CHANCE for name in before.keys() & {"hidden", "pl4_hidden"})


def _record(folder: Path, start: Path | None, lessons: Sequence[Conversation]) -> None:
    """List the messages that the model learned from, with those that its starting point did."""
    rows = [
        {"conversation": conversation.uuid, "position": position, "id": message.id}
        for conversation in lessons
        for position, message in _labelled(conversation)
    ]
    if start and (start / LEARNED).is_file():
        rows = json.loads((start / LEARNED).read_text(encoding="utf-8")) + rows
    distinct = ",\n".join(dict.fromkeys(map(json.dumps, rows)))
    (folder / LEARNED).write_text(f"[\n{distinct}\n]\n", encoding="utf-8")


@contextmanager
def _staged(out: Path) -> Iterator[Path]:
    """A folder beside `out`, whose files move there only if the work succeeds."""
    try:
        if out.exists() and not (out / SETTINGS).is_file() and any(out.iterdir()):
            raise InputError(Phrase("{folder} holds other files; name a new or empty folder.", folder=out))
        out.resolve().parent.mkdir(parents=True, exist_ok=True)
        folder = Path(tempfile.mkdtemp(prefix=".training-", dir=out.resolve().parent))
    except OSError as error:
        raise InputError(
            Phrase(
                "{folder} cannot be written ({why}); name a folder that you may write to.",
                folder=out,
                why=error.strerror,
            )
        ) from None
    try:
        yield folder
        out.mkdir(mode=0o700, exist_ok=True)
        for name in (LEARNED, WEIGHTS, SETTINGS):
            (folder / name).replace(out / name)
    finally:
        shutil.rmtree(folder, ignore_errors=True)
