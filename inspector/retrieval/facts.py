"""Finding facts by their words and by their meaning."""

import re
from collections import defaultdict
from collections.abc import Iterable, Mapping
from math import log1p

import numpy as np

from inspector.core.text import fold
from inspector.retrieval.encoder import Embed
from inspector.retrieval.terms import terms

_ASKING = re.compile(r"\b(?:knows?|remembers?|show|tell|facts?|information)\b|知道|记得|关于|哪些|信息|情况", re.I)
_ENOUGH = 0.5  # of the best fact's share of the words
# To the encoder a short text, such as "$450.00", is like any question. So what counts is its lead: how much higher its
# cosine is with the question than with these words.
_UNRELATED = "something weather table river music yellow 东西 天气 桌子 河流 音乐 黄色".split()
_CLOSE = 0.125
_NEAR_BEST = 0.75


def asked_terms(question: str) -> set[str]:
    """The terms of a question without those that only ask, as in "what do you know about"."""
    return set(terms(_ASKING.sub(" ", question)))


class FactWords:
    """The words of facts, given as pairs of a fact and one of its wordings."""

    def __init__(self, wordings: Iterable[tuple[str, str]]) -> None:
        self._folded: list[tuple[str, str]] = []
        self._holding: defaultdict[str, set[str]] = defaultdict(set)
        for fact, wording in wordings:
            self._folded.append((fact, fold(wording)))
            for term in terms(wording):
                self._holding[term].add(fact)

    def search(self, question: str) -> dict[str, float]:
        """The facts that hold enough of the question's words, each with its share of them. Rare words weigh more."""
        asked = asked_terms(question)
        # One Chinese character stands in too many words, so it counts only where the question has nothing longer.
        asked = {term for term in asked if len(term) > 1 or term.isascii()} or asked
        # A pair of Chinese characters that no fact holds is most likely the end of one word and the start of the next.
        asked = {term for term in asked if term in self._holding or term.isascii()}
        weights = {term: log1p(len(self._folded) / len(self._holding.get(term, "-"))) for term in sorted(asked)}
        shares: defaultdict[str, float] = defaultdict(float)
        for term, weight in weights.items():
            for fact in self._holding.get(term, ()):
                shares[fact] += weight / sum(weights.values())
        least = _ENOUGH * max(shares.values(), default=0)
        return {fact: share for fact, share in shares.items() if share > least}

    def containing(self, text: str) -> list[str]:
        """The facts that hold the text even inside a word, such as one that is only half typed."""
        wanted = fold(text)
        return [fact for fact, folded in self._folded if wanted and wanted in folded]


def similar(question: str, wordings: Mapping[str, str], embed: Embed) -> list[str]:
    """The facts whose wording is close to the question in meaning, the closest first."""
    asked, *unrelated = embed([question, *_UNRELATED]).astype(np.float32)
    leads = dict(zip(wordings, embed(list(wordings.values())) @ (asked - np.mean(unrelated, 0)), strict=True))
    least = max(_CLOSE, _NEAR_BEST * max(leads.values(), default=0))
    return sorted((fact for fact, lead in leads.items() if lead >= least), key=lambda fact: -leads[fact])
