"""From a message and its labels to the text that the cloud gets."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from enum import StrEnum

from inspector.core.conversation import Message, Span
from inspector.core.errors import InputError
from inspector.core.escapes import Unescaped
from inspector.core.taxonomy import Level, Policy
from inspector.masking.known import KnownValues
from inspector.masking.placeholders import BLANK, LITERAL
from inspector.masking.vault import Entry, Vault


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


@dataclass(frozen=True, slots=True)
class Masked:
    """A message with its labels and echoes, and the swaps that make the cloud's text of it."""

    message: Message
    spans: list[Span]
    swaps: list[Swap]

    def text(self, start: int = 0, end: int | None = None) -> str:
        """The cloud's text for a range of the message, the whole of it by default."""
        content, parts, done = self.message.content, [], start
        for swap in self.swaps:
            if swap.span.overlaps(start, len(content) if end is None else end):
                parts += [content[done : swap.span.start], swap.text]
                done = swap.span.end
        return "".join([*parts, content[done:end]])


def mask(message: Message, known: KnownValues, vault: Vault, policy: Policy, mode: Mode) -> Masked:
    """Hide a message's labels and the known values in it, as far as the policy asks."""
    spans = known.spans(message)
    return Masked(message, spans, _swaps(message.content, to_hide(message.content, spans, policy), vault, mode))


def outermost(spans: Iterable[Span]) -> list[Span]:
    """Spans that cover the same text without overlapping: inner ones go, and a crossing one keeps its tail."""
    kept: list[Span] = []
    furthest = 0
    by_level = sorted(spans, key=lambda span: span.level, reverse=True)
    for span in sorted(by_level, key=lambda span: (span.start, -span.end)):
        if span.end > furthest:
            kept.append(span if span.start >= furthest else replace(span, start=furthest))
            furthest = span.end
    return kept


def to_hide(content: str, spans: Iterable[Span], policy: Policy) -> list[Span]:
    """The ranges that the policy hides, in order and without overlaps."""
    return outermost(_whole(content, [span for span in spans if policy.hides(span.type, span.level)]))


def with_literals(content: str, hidden: list[Span], vault: Vault) -> list[Span]:
    """The hidden ranges and, between them, any text that would restore as something else."""
    vault.expect(span.type for span in hidden)
    gaps = list(zip([0, *(span.end for span in hidden)], [*(span.start for span in hidden), len(content)], strict=True))
    literals = [literal for start, end in gaps for literal in _literals(content, start, end, vault)]
    return sorted(hidden + literals, key=lambda span: span.start)


def issued(values: Sequence[tuple[str, Span]], vault: Vault, mode: Mode) -> list[Entry]:
    """The entry of each value, as the type and level of its span."""

    def issue() -> list[Entry]:
        return [vault.issue(value, span.type, span.level, typed=mode is Mode.TYPED) for value, span in values]

    before, entries = len(vault.unsaved), issue()
    # A new full name may have made an earlier short one ambiguous, which then has another placeholder.
    return entries if len(vault.unsaved) == before else issue()


def _swaps(content: str, hidden: list[Span], vault: Vault, mode: Mode) -> list[Swap]:
    if mode is Mode.IRREVERSIBLE:
        return [Swap(span, BLANK) for span in hidden]
    spans = with_literals(content, hidden, vault)
    entries = issued([(span.text(content), span) for span in spans], vault, mode)
    return [Swap(span, str(entry.placeholder)) for span, entry in zip(spans, entries, strict=True)]


def _whole(content: str, spans: list[Span]) -> Iterator[Span]:
    """A placeholder that split an escape would break the JSON or the address around it."""
    unescaped = Unescaped(content if spans else "")
    return (span.moved(*unescaped.whole(span.start, span.end)) for span in spans)


def _literals(content: str, start: int, end: int, vault: Vault) -> Iterator[Span]:
    """Issued placeholders that the user typed. What lies between is read again, as masking exposes its ends."""
    gap = content[start:end]
    vault.reserve(gap)
    done = start
    for seen in vault.scanner.find(gap):
        if not seen.doubtful and vault.lookup(seen.placeholder):
            yield from _literals(content, done, start + seen.start, vault)
            done = start + seen.end
            yield Span(
                start + seen.start, done, LITERAL, Level.PL2, 1.0, "literal", "It reads as a placeholder in use."
            )
    if done > start:
        yield from _literals(content, done, end, vault)
