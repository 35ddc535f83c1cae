"""Comments and flags on a message."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

NoteKind = Literal["comment", "flag", "unflag"]


@dataclass(frozen=True, slots=True)
class Note:
    kind: NoteKind
    author: str
    text: str = ""
    time: str = ""


def is_flagged(notes: Sequence[Note]) -> bool:
    return next((note.kind == "flag" for note in reversed(notes) if note.kind != "comment"), False)
