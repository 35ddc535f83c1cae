"""Count the training text: `python -m corpus.census`."""

import re
from collections.abc import Iterable

from corpus.lines import LANGUAGES, SLOT, Line, read_lines

_SENTENCE_END = re.compile(r"[.?!]\s|[。？！؟।\n]")


def sentences(lines: Iterable[Line]) -> set[str]:
    """The distinct sentences, without their slots, labelled values, digits, case, spacing and punctuation."""
    texts = (SLOT.sub("", "".join(text for text, type in line.pieces if not type)) for line in lines)
    return {re.sub(r"[\W\d_]", "", each.casefold()) for text in texts for each in _SENTENCE_END.split(text)} - {""}


def table() -> str:
    texts = {language: read_lines(language) + read_lines(language, hard=True) for language in LANGUAGES}
    texts["All"] = [line for lines in texts.values() for line in lines]
    rows = ["| Language | Lines | Distinct sentences | Lines without a label |", "| --- | --- | --- | --- |"]
    for name, lines in texts.items():
        harmless = sum(line.harmless for line in lines) / len(lines)
        rows.append(f"| {name} | {len(lines):,} | {len(sentences(lines)):,} | {harmless:.0%} |")
    return "\n".join(rows)


if __name__ == "__main__":
    print(table())
