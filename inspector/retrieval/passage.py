"""What is searched, and what is found."""

from dataclasses import dataclass
from enum import StrEnum

from inspector.retrieval.terms import PLACEHOLDER


class Backend(StrEnum):
    FUSION = "fusion"
    BM25 = "bm25"
    DENSE = "dense"
    VANILLA = "vanilla"
    PROFILE = "profile"


@dataclass(frozen=True, slots=True)
class Passage:
    """One turn. In a workspace, `id` is its message's.

    `time` is ISO 8601 or empty. Passages of one `conversation` are neighbours by `order`, then by id.
    `reflections` name those that rest on it.
    """

    id: int
    text: str
    speaker: str = ""
    time: str = ""
    conversation: int = 0
    order: int = 0
    reflections: tuple[str, ...] = ()

    @property
    def said(self) -> str:
        return f"{self.speaker}: {self.text}" if self.speaker else self.text

    @property
    def meant(self) -> str:
        """The text that its vector is made of."""
        return for_encoder(self.said)


def for_encoder(text: str) -> str:
    """Without placeholders. To the encoder their long names make all masked texts alike; words match them instead."""
    bare, found = PLACEHOLDER.subn("", text)
    return " ".join(bare.split()).lstrip(": ") if found else text


@dataclass(frozen=True, slots=True)
class Hit:
    """`score` only orders the hits of one search. To judge whether one fits at all, there are two measures.

    `coverage` is the share of the question's words that the passage holds, weighted by rarity, without the names of
    speakers. `similarity` is the cosine of their vectors, or 0 without vectors: unrelated texts reach about 0.55.
    `corrected_by` is the id of a later passage that seems to correct this one, and that then ranks above it.
    """

    passage: Passage
    score: float
    coverage: float = 0.0
    similarity: float = 0.0
    corrected_by: int | None = None
