"""Masking one text of a request. JSON stays JSON, and the finding is kept apart, so that it is done only once."""

import json
import re
from bisect import bisect_right
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace

from inspector.core.conversation import LabelSet, Message, Range, Span
from inspector.core.in_force import uncovered
from inspector.core.taxonomy import Level, Policy
from inspector.core.text import is_word
from inspector.masking.known import KnownValues
from inspector.masking.mask import Masked, Mode, Swap, issued, outermost, to_hide, with_literals
from inspector.masking.placeholders import BLANK, LITERAL, Placeholder
from inspector.masking.vault import Entry, Vault
from inspector.masking.wire.texts import JSON_STRING, parsed_json

Value = tuple[str, str, Level]
"""With its type and level."""
RESTORED = "restored"
_REASON = "This value was restored in a reply."
_SCALAR = re.compile(rf"{JSON_STRING}(?P<is_key>\s*:)?|(?P<number>-?[0-9][0-9.eE+-]*)")
_IN_A_NUMBER = re.compile(r"(?<=\d[-/.:])\d|(?<=\d)[-/.:]\d")


@dataclass(frozen=True)
class Draft:
    """`values` are what will be swapped, in order, and `numbers` the starts of those that are numbers in JSON.

    The placeholders that are `kept` go as they came. `clear` are the private spans that the policy lets through.
    """

    message: Message
    values: list[tuple[str, Span]]
    numbers: set[int]
    kept: list[Placeholder]
    clear: list[Span]

    def issue(self, vault: Vault, mode: Mode) -> list[Entry]:
        return [] if mode is Mode.IRREVERSIBLE else issued(self.values, vault, mode)

    def masked(self, vault: Vault, mode: Mode) -> tuple[Masked, list[Entry]]:
        if not self.values:
            return Masked(self.message, [], []), []
        entries = self.issue(vault, mode)
        texts = [str(entry.placeholder) for entry in entries] or [BLANK] * len(self.values)
        spans = [span for _, span in self.values]
        swaps = [
            Swap(s, f'"{text}"' if s.start in self.numbers else text) for s, text in zip(spans, texts, strict=True)
        ]
        return Masked(self.message, spans, swaps), entries


def draft(
    message: Message, known: KnownValues, vault: Vault, policy: Policy, keep: bool, restored: Iterable[Span] = ()
) -> Draft:
    """With `keep`, placeholders in the text stand for their values. Otherwise they are literals.

    `restored` are hidden like labels, unless a person has decided on that range.
    """
    content, settled = message.content, message.settled
    spans = [*known.spans(message), *(span for span in restored if (span.start, span.end) not in settled)]
    seen = [each for each in vault.scanner.find(content) if not each.doubtful] if keep else []
    spans = _outside(content, spans, [each[:2] for each in seen])
    hidden, numbers = to_hide(content, spans, policy), set[int]()
    covered = {span.start: span for span in hidden}
    clear = [s for s in outermost(s for s in spans if s.level > Level.PL1) if not policy.hides(s.type, s.level)]
    if is_json := bool(hidden) and parsed_json(content) is not None:
        hidden, numbers = _in_scalars(content, hidden)
    if keep:
        vault.reserve(content)
    swapped = hidden if keep else with_literals(content, hidden, vault)
    values = [(_unescaped(s.text(content)) if is_json else s.text(content), s) for s in swapped]
    clear = [span for span in clear if span.start not in covered or covered[span.start].end < span.end]
    return Draft(message, values, numbers, [each.placeholder for each in seen], clear)


def labelled_values(message: Message, policy: Policy) -> Iterator[tuple[str, Span]]:
    """The values of the labels that the policy hides: as they stand and, in JSON, as a draft takes them."""
    content, spans = message.content, [span for span in message.in_force or () if policy.hides(span.type, span.level)]
    yield from ((span.text(content), span) for span in spans)
    if spans and parsed_json(content) is not None:
        fitted, _ = _in_scalars(content, to_hide(content, spans, policy))
        yield from ((_unescaped(span.text(content)), span) for span in fitted)


def beside_placeholders(content: str, found: LabelSet, vault: Vault) -> LabelSet:
    """A detector may take a placeholder for a value, as in "the password is <Password_1>"."""
    placeholders = [seen[:2] for seen in vault.scanner.find(content) if not seen.doubtful]
    return replace(found, spans=tuple(_outside(content, found.spans, placeholders)))


def _outside(content: str, spans: Iterable[Span], ranges: list[Range]) -> list[Span]:
    """What is left of the spans beside these ranges, which are in order. A scrap without a letter goes."""
    left: list[Span] = []
    for span in spans:
        start, at = span.start, bisect_right(ranges, span.start, key=lambda each: each[1])
        while at < len(ranges) and ranges[at][0] < span.end:
            left += [span.moved(start, ranges[at][0])] * any(map(str.isalnum, content[start : ranges[at][0]]))
            start, at = ranges[at][1], at + 1
        if start == span.start or any(map(str.isalnum, content[start : span.end])):
            left.append(span.moved(start, span.end))
    return left


def _in_scalars(content: str, hidden: list[Span]) -> tuple[list[Span], set[int]]:
    """The spans cut to the insides of JSON strings and widened to whole numbers, and where those numbers start.

    A key is hidden only by a span of its own, not by one that runs over it.
    """
    fitted, numbers, at = [], set(), 0
    for scalar in _SCALAR.finditer(content):
        start, end = scalar.span("number" if scalar["number"] else "string")
        while at < len(hidden) and hidden[at].end <= start:
            at += 1
        for span in (hidden[each] for each in range(at, len(hidden))):
            if span.start >= end or start == end:
                break
            if scalar["number"]:
                fitted.append(span.moved(start, end))
                numbers.add(start)
                break
            if not scalar["is_key"] or (start - 1 <= span.start and span.end <= end + 1):
                fitted.append(span.moved(max(span.start, start), min(span.end, end)))
    return fitted, numbers


def _unescaped(value: str) -> str:
    parsed = parsed_json(f'["{value}"]')
    return str(parsed[0]) if isinstance(parsed, list) else value


def restored_span(start: int, end: int, type: str, level: Level) -> Span:
    return Span(start, end, type, level, 1.0, RESTORED, _REASON)


def beyond_echoes(content: str, restored: Sequence[Span], known: KnownValues) -> list[Span]:
    """Only these need a label of their own. The others then go in clear once their value's last label is removed."""
    return uncovered(restored, known.spans(Message("assistant", content))) if restored else []


def known_entries(known: KnownValues, vault: Vault) -> list[Value]:
    """All that may have been restored, and is still to be hidden."""
    return [(each.value, each.type, each.level) for each in vault.entries() if each.value and known.knows(each.value)]


def returning(content: str, values: Iterable[Value]) -> Iterator[Span]:
    """Where restored values stand as they were written, however short they are."""
    for value, type, level in values:
        escaped = json.dumps(value, ensure_ascii=False)[1:-1] if "\\" in content else value
        for written in {value, escaped} if type != LITERAL else ():
            end = 0
            while written and (start := content.find(written, end)) >= 0:
                end = start + len(written)
                if is_word(content, start, end) and not any(_IN_A_NUMBER.match(content, at) for at in (start, end)):
                    yield restored_span(start, end, type, level)
