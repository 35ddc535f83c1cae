"""Labelled messages as windows to learn from."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from random import Random

from inspector.core.conversation import Message
from inspector.detect.tagger.network import Network
from inspector.detect.tagger.tags import encode
from inspector.detect.tagger.tokens import Tokens, windows

_BATCH_TOKENS = 1024


@dataclass(frozen=True)
class Example:
    """One window of `content`, with each token's tag and kind."""

    content: str
    tokens: Tokens
    tags: list[int]
    kinds: list[int]


Batch = list[Example]


def examples(network: Network, messages: Iterable[Message]) -> list[Example]:
    found = []
    for message in messages:
        tokens = network.settings.tokenise(message.content)
        tags, kinds = encode(tokens, message.labels or (), network.settings.kinds)
        found += [Example(message.content, tokens[read], tags[read], kinds[read]) for read, _ in windows(len(tokens))]
    return found


def epoch(pool: Sequence[Example], random: Random) -> list[Batch]:
    """Every example once, in shuffled batches of like length."""
    pool = random.sample(pool, len(pool))
    groups = list(_groups([len(example.tokens) for example in pool]))
    random.shuffle(groups)
    return [[pool[index] for index in group] for group in groups]


def _groups(lengths: Sequence[int]) -> Iterator[list[int]]:
    """Indexes in groups of like length: an even number of windows, for two cores, that fill a batch once padded."""
    group: list[int] = []
    for index in sorted(range(len(lengths)), key=lengths.__getitem__):
        if group and len(group) % 2 == 0 and (len(group) + 2) * lengths[index] > _BATCH_TOKENS:
            yield group
            group = []
        group.append(index)
    if group:
        yield group
