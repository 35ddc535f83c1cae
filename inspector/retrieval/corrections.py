"""Putting a later correction ahead of what it corrects."""

import re
from collections.abc import Callable, Sequence
from dataclasses import replace

from inspector.retrieval.passage import Hit, Passage

_CUE = re.compile(
    r"\b(?:correction|scratch that|my mistake|i meant|i misspoke|typo|no longer|not any ?more|instead of|from now on"
    r"|(?:changed|moved|switched|updated|corrected|pushed|postponed|raised|lowered|increased|reduced) (?:\w+ ){0,3}to"
    r"|rescheduled|cancell?ed|supersedes?|replaces|(?:is|are) now|has changed)\b"
    r"|(?:^|[.!?] )(?:actually|sorry|update|wait)[,:]|\b(?:make that|change of plans?|changed my mind)\b"
    r"|更正|纠正|[说记写打发弄搞]错|改[成为到在了]|[换变][成为]|换了|搬到|推迟到|提前到|调整[为到]|不再|取消了|作废",
    re.IGNORECASE,
)
_SHARED = 0.3


def when(passage: Passage) -> tuple[str, int, int, int]:
    return passage.time, passage.conversation, passage.order, passage.id


def sounds_like_correction(text: str) -> bool:
    return bool(_CUE.search(text))


def corrected(hits: Sequence[Hit], overlap: Callable[[Passage, Passage], float]) -> list[Hit]:
    """The hits, best first. A correction sounds like one, comes later, and shares rare words with what it corrects."""
    hits = list(hits)
    for at in sorted(range(len(hits)), key=lambda at: when(hits[at].passage)):
        later = hits[at].passage
        if not sounds_like_correction(later.text):
            continue
        for other, hit in enumerate(hits):
            if when(hit.passage) < when(later) and overlap(hit.passage, later) >= _SHARED:
                hits[other] = replace(hit, corrected_by=later.id)
                hits[at] = replace(hits[at], score=max(hits[at].score, hit.score + 1e-3))
    return sorted(hits, key=lambda hit: -hit.score)
