"""Where a request's values stand, and which of those places are certain."""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

from inspector.core.conversation import Message
from inspector.core.cutting import outside_marks
from inspector.core.matcher import Key, Matcher, is_everyday, is_very_short, key_of, matcher_of
from inspector.core.numbers import number_keys
from inspector.core.text import fold
from inspector.core.traces import SHORTEST_TRACE
from inspector.memory.graph import Quote
from inspector.store import Store

Doubt = Literal["", "word", "short", "shared", "stranger", "inside", "copy", "owner"]
DOUBTS: dict[Doubt, str] = {
    "word": "It is an ordinary word too.",
    "short": "It is very short.",
    "shared": "It may be somebody else of that name.",
    "stranger": "This memory does not know the full name.",
    "inside": "It is inside a longer word, broken up, or only the number's end.",
    "copy": "It says the same as a message that goes.",
    "owner": "It is in another owner's memory.",
}
_LOCAL = 7  # The digits of a phone number without its area code.
Extent = Literal["value", "statement", "message"]


@dataclass(frozen=True, slots=True)
class Match:
    """A place that a request may mean. It is certain if it has no `doubt`. `takes` is what goes if it is ticked."""

    quote: Quote
    value: str
    doubt: Doubt = ""
    takes: Extent = "value"
    ticked: bool = False

    @property
    def place(self) -> str:
        """What the command line calls it: its message and its offset."""
        return f"{self.quote.message_id}:{self.quote.start}"


def whole_message(message: Message, doubt: Doubt) -> Match:
    return Match(Quote(message.id, 0, len(message.content)), "", doubt, "message")


def near_matcher(values: Iterable[str]) -> tuple[Matcher[str], list[str]]:
    """It finds the values inside longer words, and phone numbers without their area code, which it gives too."""
    near, local = Matcher[str](), []
    for value in values:
        number = min(number_keys(fold(value)), key=len, default="")
        key = key_of(number or value, "letters")
        ends = [number[-_LOCAL:]] if number.isdigit() and len(number) == _LOCAL + 3 else []
        local += ends
        if len(key.text.encode()) >= SHORTEST_TRACE and not is_everyday(value):
            near.add(value, value, [key, *(Key("number", end) for end in ends)])
    return near, local


def find_matches(
    store: Store, values: Collection[str], named: Collection[str] = (), conversation_ids: Iterable[int] | None = None
) -> Iterator[tuple[Message, Match]]:
    """Every form of the values, and what comes close to one. The exact text of a `named` value is certain."""
    exact, (near, local), by_fold = matcher_of(values), near_matcher(values), {fold(value): value for value in values}
    for message in store.conversations.messages(store.conversations.may_hold([*values, *local], conversation_ids)):
        text, spans = message.content, (span for version in message.versions for span in version.spans)
        # A label on exactly this value counts even inside a word.
        labels = ((span.start, span.end, by_fold.get(fold(span.text(text)))) for span in spans)
        found = [
            Match(Quote(message.id, start, end), value, _doubt(message, start, end, value, value in named))
            for start, end, value in dict.fromkeys([*exact.find(text), *labels])
            if value is not None
        ]
        found += [Match(Quote(message.id, start, end), value, "inside") for start, end, value in near.find(text)]
        outside = set(outside_marks(text, (match.quote[1:] for match in found)))
        yield from ((message, match) for match in found if match.quote[1:] in outside)


def _doubt(message: Message, start: int, end: int, value: str, named: bool) -> Doubt:
    short, written = is_very_short(value), message.content[start:end]
    if not short and (not is_everyday(value) or (named and written == value)):
        return ""
    labels = [span for version in message.versions for span in version.spans if span.overlaps(start, end)]
    # A long label such as "I will fly to Porto" says nothing about a word in it.
    if any(short or not written.islower() or (span.start, span.end) == (start, end) for span in labels):
        return ""
    return "short" if short else "word"


def distinct(matches: Sequence[Match]) -> list[Match]:
    """In order, without those inside a match that is at least as certain: "Sarah" in "Sarah Jenkins"."""

    def weakness(match: Match) -> int:
        return {"": 0, "inside": 2}.get(match.doubt, 1)

    kept: list[Match] = []
    reached: defaultdict[tuple[int, int], int] = defaultdict(int)
    for match in sorted(matches, key=lambda m: (m.quote[:2], -m.quote.end, weakness(m), m.takes == "value")):
        id, _, end = match.quote
        is_new = not kept or kept[-1].quote != match.quote
        if is_new and all(reached[id, rank] < end for rank in range(weakness(match) + 1)):
            kept.append(match)
            reached[id, weakness(match)] = end if match.takes != "message" else 0
    return kept
