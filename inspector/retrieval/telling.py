"""How much a turn has to tell. Of the turns on a topic, those with details answer more questions than small talk."""

import re
from collections.abc import Iterable, Set
from math import log1p

import numpy as np
from numpy.typing import NDArray

from inspector.retrieval.passage import Passage
from inspector.retrieval.terms import PLACEHOLDER, terms

_READ = 1000
_LENGTH, _LONG_ENOUGH = 2.5, 300  # Points for the logarithm of so many characters. An essay tells no more.
_NAME = 5.0
_TIME = 14.0

_PROPER = re.compile(f'(?<=[a-z,] )"?[A-Z][a-z]+|{PLACEHOLDER.pattern}|《[^》]+》')
_ASKS_WHEN = re.compile(
    r"^\W*(?:(?:since )?when|how long|(?:[io]n )?(?:what|which) (?:year|month|week|day|date))\b"
    r"|什么时候|何时|多久|哪一?[天年]|几[月号]",
    re.IGNORECASE,
)
_TELLS_WHEN = re.compile(
    r"\b(?:yesterday|today|tonight|tomorrow|ago|recently|since|the other day|(?:19|20)\d\d|(?:year|month|week)s?"
    r"|(?:last|next|this|past) (?:night|weekend|spring|summer|autumn|fall|winter|mon|tues?|wed|thu|thurs|fri|sat|sun)"
    r"|(?:mon|tues|wednes|thurs|fri|satur|sun)day)\b"
    r"|[前昨今明后去][天晚年]|[上下这本]个?(?:周|月|星期)|(?:周|星期)[一二三四五六日末]|[天周月年]前|最近|\d ?[年月]"
)


def telling(question: str, passages: Iterable[Passage], speakers: Set[str]) -> NDArray[np.float32]:
    """Points for length, for a name that is not among the terms of the `speakers`, and for a time if one is asked."""
    wants_time = bool(_ASKS_WHEN.search(question))

    def points(text: str) -> float:
        names = any(not speakers >= set(terms(found[0])) for found in _PROPER.finditer(text))
        dated = wants_time and bool(_TELLS_WHEN.search(text.lower()))
        return _LENGTH * log1p(min(len(text), _LONG_ENOUGH)) + _NAME * names + _TIME * dated

    return np.fromiter((points(passage.text[:_READ]) for passage in passages), np.float32)
