"""Unfamiliar words in the text that is not private.

The lines recur every epoch while their private values are new each time, so a network would learn that whatever it
has not seen before is private.
"""

import re
from dataclasses import replace
from random import Random

from inspector.detect.tagger.examples import Example
from inspector.detect.tagger.tags import OUTSIDE
from inspector.detect.tagger.tokens import FORMAT, load_tokenizer

_KINDS = (
    "▁[a-z]{5,}",
    "▁[а-я]{5,}",
    "▁[\u0621-\u064a]{5,}",
    "▁[\u0900-\u097f]{5,}",
    "▁[\uac00-\ud7af]{2,}",
    "[\u30a1-\u30fc]{3,}",
    "[\u4e00-\u9fff]{2,}",
)
_SHARE = 0.12


class Swaps:
    """Swaps some words outside the labels for others of the same script from the base's vocabulary."""

    def __init__(self, base: str, random: Random) -> None:
        self._random = random
        vocabulary = load_tokenizer(base, FORMAT).get_vocab()
        kinds = map(re.compile, _KINDS)
        groups = [sorted(number for word, number in vocabulary.items() if kind.fullmatch(word)) for kind in kinds]
        self._peers = {number: group for group in groups for number in group}

    def __call__(self, example: Example) -> Example:
        ids = example.tokens.ids.copy()
        share = self._random.uniform(0, 2 * _SHARE)
        for place, number in enumerate(ids.tolist()):
            if example.tags[place] == OUTSIDE and number in self._peers and self._random.random() < share:
                peers = self._peers[number]
                ids[place] = peers[int(len(peers) * self._random.random() ** 2)]  # Common words come first.
        return replace(example, tokens=replace(example.tokens, ids=ids))
