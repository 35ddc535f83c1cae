"""Text as the network reads it: sub-word tokens with their offsets and shapes, in overlapping windows."""

import re
import unicodedata
from dataclasses import dataclass
from functools import cache
from math import ceil

import numpy as np
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, pre_tokenizers

from inspector.core.text import Folded, is_word
from inspector.detect.tagger.base import POSITIONS, base_tokenizer

FORMAT = 2
"""A model reads text as the format that it was trained in. Format 1 knows neither vowel signs nor `_PARTICLES`."""

WINDOW = POSITIONS - 2
MARGIN = 12
"""Tokens at an inner edge of a window that only give context: the neighbouring window tags them."""

# The vocabulary glues these to their neighbours ("40)", "岁的"), which would put the end of a span inside a token.
_APART = '▁?[(),.:;?!+"“”。、《》「」]|(?<![我你您他她们目真▁])的(?!确)'
_PARTICLES = "|(?<=さん)[のにがはともを]|(?<=님)[이의께은을]|(?<=씨)[가는를]"
_SURROGATE = re.compile("[\ud800-\udfff]")
_VALUE = re.compile(r"[\w#$@+](?:[!#-&*+\--/:=?-Z^_a-z~]*[\w!%*^&#$@])?", re.ASCII)
_SHAPES = (
    r"[a-z]+",
    r"[A-Z][a-z]+",
    r"[A-Z]+",
    r"[A-Za-z]+",
    r"\d{1,3}",
    r"\d{4}",
    r"\d{5,8}",
    r"\d+",
    r"[A-Za-z./:!?-]+",
    r"[\d.:/+$%-]+",
    r"[A-Z\d#-]+",
    r"[a-z\d._-]+",
    r"[a-z\d._+-]+@[a-z\d.-]+",
    r"[A-Za-z\d_-]+",
    r"[!-~]+",
    r"[\u3400-\u9fff]+",
    r"(?s:.*)",
)
_SHAPE = re.compile("|".join(f"({shape})" for shape in _SHAPES))
_GAPS = 4
FEATURES = _GAPS + 2 * len(_SHAPES)


@dataclass(frozen=True)
class Tokens:
    """`features` holds three numbers a token: what precedes it, its shape, and the shape of the value around it.

    `glued` marks the tokens that continue a word, where no span may start or end.
    """

    ids: NDArray[np.int64]
    features: NDArray[np.int64]
    starts: list[int]
    ends: list[int]
    glued: list[bool]

    def __len__(self) -> int:
        return len(self.starts)

    def __getitem__(self, part: slice) -> "Tokens":
        return Tokens(self.ids[part], self.features[part], self.starts[part], self.ends[part], self.glued[part])


def tokenise(base: str, content: str, format: int = FORMAT) -> Tokens:
    folded = Folded(_SURROGATE.sub("\ufffd", content))
    text = folded.text
    around = bytearray([len(_SHAPES) - 1]) * len(text)
    for value in _VALUE.finditer(text):
        around[value.start() : value.end()] = bytes([_shape(value[0])]) * len(value[0])

    tokenizer = load_tokenizer(base, format)
    space = tokenizer.token_to_id("▁")
    encoding = tokenizer.encode(text, add_special_tokens=False)
    ids, features, starts, ends, glued = [], [], [], [], []
    previous = 0
    for number, (start, end) in zip(encoding.ids, encoding.offsets, strict=True):
        if number == space or start >= end:
            continue
        inside = bool(previous) and start == previous and _inside_word(text, start, format)
        skipped = text[previous:start]
        gap = 3 if "\n" in skipped or not previous else 2 if skipped else 0 if inside else 1
        ids.append(number)
        features.append((gap, _GAPS + _shape(text[start:end]), _GAPS + len(_SHAPES) + around[start]))
        first, last = folded.original(start, end)
        starts.append(first)
        ends.append(last)
        glued.append(inside)
        previous = end
    return Tokens(np.array(ids, np.int64), np.array(features, np.int64).reshape(-1, 3), starts, ends, glued)


def windows(length: int) -> list[tuple[slice, slice]]:
    """Even windows over `length` tokens: the tokens that each reads, and those among them that it tags."""
    count = ceil(length / (WINDOW - 2 * MARGIN)) if length > WINDOW else min(length, 1)
    cuts = [(length * number // count, length * (number + 1) // count) for number in range(count)]
    return [(slice(max(first - MARGIN, 0), min(last + MARGIN, length)), slice(first, last)) for first, last in cuts]


def _inside_word(text: str, place: int, format: int) -> bool:
    """Vowel signs, as in Hindi and Arabic, are not letters, but belong to the word of the letter before them."""
    if format > 1 and (_is_vowel_sign(text[place]) or (_is_vowel_sign(text[place - 1]) and text[place].isalpha())):
        return True
    return not is_word(text, place, place)


def _is_vowel_sign(char: str) -> bool:
    return "\u0600" <= char < "\u0e00" and unicodedata.category(char).startswith("M")


def _shape(text: str) -> int:
    match = _SHAPE.fullmatch(text)
    return ((match and match.lastindex) or len(_SHAPES)) - 1


@cache
def load_tokenizer(base: str, format: int) -> Tokenizer:
    apart = Regex(_APART + _PARTICLES if format > 1 else _APART)
    tokenizer = base_tokenizer(base)
    tokenizer.pre_tokenizer = pre_tokenizers.Sequence(
        [pre_tokenizers.WhitespaceSplit(), pre_tokenizers.Metaspace(), pre_tokenizers.Split(apart, "isolated")]
    )
    return tokenizer
