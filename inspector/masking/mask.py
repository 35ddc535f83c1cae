"""From a message and its labels to the text that the cloud gets."""

from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from inspector.core.conversation import Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level, Policy
from inspector.core.text import Lexicon
from inspector.masking.placeholders import BLANK, LITERAL
from inspector.masking.vault import Vault

Known = Lexicon[tuple[str, Level]]
"""An owner's private values, each with its type and level."""

ECHO = "echo"


class Mode(StrEnum):
    TYPED = "typed"
    UNTYPED = "untyped"
    IRREVERSIBLE = "irreversible"

    @classmethod
    def parse(cls, name: object) -> "Mode":
        try:
            return cls(str(name).lower())
        except ValueError:
            raise InputError("the mode is not known; use typed, untyped or irreversible") from None


@dataclass(frozen=True, slots=True)
class Swap:
    """A span of the original, and what the cloud gets in its place."""

    span: Span
    text: str


def echoes(content: str, spans: Sequence[Span], known: Known, settled: Collection[tuple[int, int]] = ()) -> list[Span]:
    """Occurrences of known values that no label of the same level or above marks.

    `settled` are ranges whose label a person removed or changed: there, their decision stands.
    """
    labelled: dict[tuple[int, int], Level] = {}
    for span in spans:
        labelled[span.start, span.end] = max(span.level, labelled.get((span.start, span.end), Level.PL1))
    found: dict[tuple[int, int], Span] = {}
    for start, end, (type, level) in known.find(content):
        if level > labelled.get((start, end), Level.PL1) and (start, end) not in settled:
            labelled[start, end] = level
            found[start, end] = Span(start, end, type, level, 1.0, ECHO, "The same value is labelled elsewhere.")
    return list(found.values())


def outermost(spans: Iterable[Span]) -> list[Span]:
    """Spans that cover the same text without overlapping: inner ones go, and a crossing one keeps its tail."""
    kept: list[Span] = []
    reach = 0
    by_level = sorted(spans, key=lambda span: span.level, reverse=True)
    for span in sorted(by_level, key=lambda span: (span.start, -span.end)):
        if span.end > reach:
            kept.append(span if span.start >= reach else replace(span, start=reach))
            reach = span.end
    return kept


def mask(content: str, spans: Iterable[Span], vault: Vault, policy: Policy, mode: Mode) -> list[Swap]:
    """The swaps, in order, that hide what the policy asks and any text that would restore as something else."""
    hidden = outermost(span for span in spans if policy.hides(span.type, span.level))
    if mode is Mode.IRREVERSIBLE:
        return [Swap(span, BLANK) for span in hidden]
    vault.expect(span.type for span in hidden)
    gaps = list(zip([0, *(span.end for span in hidden)], [*(span.start for span in hidden), len(content)], strict=True))
    literals = [literal for start, end in gaps for literal in _literals(content, start, end, vault)]
    swaps = []
    for span in sorted(hidden + literals, key=lambda span: span.start):
        entry = vault.issue(span.text(content), span.type, span.level, typed=mode is Mode.TYPED)
        swaps.append(Swap(span, str(entry.placeholder)))
    return swaps


def _literals(content: str, start: int, end: int, vault: Vault) -> Iterator[Span]:
    """Issued placeholders that the user typed. What lies between is read again, as masking exposes its ends."""
    gap = content[start:end]
    vault.reserve(gap)
    done = start
    for seen in vault.scanner.find(gap):
        if vault.lookup(seen.placeholder):
            yield from _literals(content, done, start + seen.start, vault)
            done = start + seen.end
            yield Span(
                start + seen.start, done, LITERAL, Level.PL2, 1.0, "literal", "It reads as a placeholder in use."
            )
    if done > start:
        yield from _literals(content, done, end, vault)


def masked_text(content: str, swaps: Iterable[Swap], start: int = 0, end: int | None = None) -> str:
    """The cloud's text for a range of the message, the whole of it by default."""
    end = len(content) if end is None else end
    parts, done = [], start
    for swap in swaps:
        if swap.span.overlaps(start, end):
            parts += [content[done : swap.span.start], swap.text]
            done = swap.span.end
    return "".join([*parts, content[done:end]])
