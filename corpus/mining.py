"""Hard negatives: passages of Python's standard library in which the network sees something private."""

import re
import sysconfig
from collections.abc import Sequence
from itertools import islice
from pathlib import Path
from random import Random

import torch

from inspector.core.conversation import Message
from inspector.detect.tagger.cpu import has_bfloat16
from inspector.detect.tagger.examples import Example, epoch, examples
from inspector.detect.tagger.network import Network
from inspector.detect.tagger.tags import OUTSIDE

_SKIPPED = {"test", "tests", "idle_test", "site-packages", "dist-packages", "encodings", "lib2to3"}
# The library credits real people, and its examples hold addresses and passwords. None may be taught as harmless.
_MAYBE_PRIVATE = re.compile(
    r"(?i:author|copyright|\(c\)|credit|thank|contribut|maintain|courtesy|written|due to|passw|secret)"
    r"|\w@\w|\d+\.\d+\.\d+\.\d+|[\da-f]:[\da-f]*:[\da-f]|\b(?:[Bb]y|from|and|per)\s+[A-Z]"
    r"|[A-Z][a-z]+(?:\s+(?:[A-Z]\.|van|von|de))*\s+[A-Z][a-z]|[A-Z]\.\s*[A-Z]|[A-Z][a-z]+'s|Guido|GvR|\bTim\b|Barry|[^\0-~]"
)
_LENGTHS = range(30, 300)


def passages(count: int, random: Random) -> list[str]:
    """A sample of the library's short paragraphs of code and comments."""
    root = Path(sysconfig.get_path("stdlib"))
    paths = [path for path in sorted(root.rglob("*.py")) if _SKIPPED.isdisjoint(path.relative_to(root).parts)]
    paragraphs = (each for path in paths for each in path.read_text("utf-8", "replace").split("\n\n"))
    short = list(dict.fromkeys(each.strip() for each in paragraphs if len(each.strip()) in _LENGTHS))
    return list(islice(filter(is_harmless, random.sample(short, len(short))), count))


def is_harmless(passage: str) -> bool:
    return not _MAYBE_PRIVATE.search(passage)


def hardest(network: Network, texts: Sequence[str], count: int, random: Random) -> list[Example]:
    """The windows of these harmless texts whose most suspect token looks most private."""
    scored: list[tuple[float, Example]] = []
    for batch in epoch(examples(network, (Message("user", text) for text in texts)), random):
        with torch.no_grad(), torch.autocast("cpu", torch.bfloat16, enabled=has_bfloat16()):
            outside = network([example.tokens for example in batch]).tags.softmax(-1)[..., OUTSIDE]
        scored += [(float(row[: len(each.tokens)].min()), each) for row, each in zip(outside, batch, strict=True)]
    return [example for _, example in sorted(scored, key=lambda pair: pair[0])[:count]]
