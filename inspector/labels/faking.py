"""A release that can be shared: every private value swapped for its fake, with the labels moved along."""

import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from itertools import pairwise

import ahocorasick

from inspector.core.conversation import Conversation, Findings, LabelSet, Message, Span, is_name
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.core.text import Folded, Lexicon, is_word
from inspector.labels.fakes import NAME, OTHER_PEOPLE, Fakes, poured, squeezed
from inspector.labels.releases import Contents
from inspector.masking.mask import outermost

_NAME_PART = re.compile(r"(?!(?:Dr|Mr|Mrs|Ms|Miss|Prof|Sir|Jr|Sr|The)\b)\b[^\W\d_a-z\u3400-\u9fff][^\W\d_]+")
_ACCOUNTS = {"Bank/Payment Card Number", "Financial Account"}
_EDGES = re.compile(r"(\W*)(.*\w)(\W*)", re.DOTALL)


class Swapper:
    """Swaps the given values, each with its type, wherever they stand."""

    def __init__(self, seed: Callable[[str], str], values: Iterable[tuple[str, str]]) -> None:
        self._words: Lexicon[tuple[str, str]] = Lexicon()
        self._codes = ahocorasick.Automaton()
        self._endings: dict[str, tuple[str, str]] = {}
        self.fakes = Fakes(seed, lambda fake: any(self._echoes(fake)))
        types = dict(reversed(list(values)))
        for value, type in types.items():
            self._learn(value, type)
        self._codes.make_automaton()
        # Full names first: they show which part is a surname.
        for name in sorted((value for value, type in types.items() if type == NAME), key=lambda v: (-len(v), v)):
            self.fakes.of(name, NAME)

    def _learn(self, value: str, type: str) -> None:
        code = squeezed(value)
        self._words.add(value, (value, type))
        if len(code) >= (10 if code.isalpha() else 6):
            self._codes.add_word(code, (code, type))
        if type == "Phone Number" and code.isdigit():
            for length in range(7, len(code)):
                self._codes.add_word(code[-length:], (code[-length:], type))
        if type in _ACCOUNTS and len(code) > 8 and code[-4:].isdigit():
            self._words.add(code[-4:], (value, type))
            self._endings[code[-4:]] = value, type
        if type == NAME or type in OTHER_PEOPLE:
            chinese = type == NAME and re.fullmatch("[\u3400-\u9fff]([\u3400-\u9fff]{2})", value)
            named = value if type == NAME else value.partition(" ")[2]  # "Sister Ana" opens with no name.
            for part in [chinese[1]] if chinese and not re.search("先生|女士|小姐|医生|老师|经理|律师", value) else []:
                self._words.add(part, (part, NAME))
            for part in _NAME_PART.findall(named):
                self._words.add(part, (part, NAME))

    def _echoes(self, text: str) -> Iterator[Span]:
        """Known values as words, and long ones whatever their punctuation."""
        for start, end, (_, type) in self._words.find(text):
            yield Span(start, end, type, Level.PL2)
        if self._codes.kind == ahocorasick.AHOCORASICK:
            folded = Folded(text, loose=True)
            places = [place for place, char in enumerate(folded.text) if char.isalnum()]
            for last, (code, type) in self._codes.iter("".join(filter(str.isalnum, folded.text))):
                start, end = folded.original(places[last + 1 - len(code)], places[last] + 1)
                if end - start == len(code) or is_word(text, start, end):
                    yield Span(start, end, type, Level.PL2)

    def _fake(self, value: str, type: str) -> str:
        if value in self._endings:
            return poured(squeezed(self.fakes.of(*self._endings[value]))[-4:].rjust(4, "0"), value)
        return self.fakes.of(value, type)

    def swap(self, text: str, labels: Iterable[Span] = ()) -> tuple[str, tuple[Span, ...]]:
        """Where labels nest or cross, each stretch between their ends gets a fake of the innermost one's type."""
        labels = tuple(labels)
        private = [span for span in labels if span.level > Level.PL1]
        hidden = outermost([*private, *self._echoes(text)])
        over: list[Span | None] = [None] * len(text)
        for span in [*hidden, *sorted(private, key=lambda span: span.start - span.end)]:
            over[span.start : span.end] = [span] * (span.end - span.start)
        cuts = sorted({0, len(text), *(end for span in (*labels, *hidden) for end in (span.start, span.end))})
        moved, pieces = {0: 0}, []
        for start, end in pairwise(cuts):
            piece, cover = text[start:end], over[start]
            if cover and (cover.start, cover.end) == (start, end):
                piece = self._fake(piece, cover.type)
            elif cover and (edges := _EDGES.fullmatch(piece) if squeezed(piece) else None):
                piece = edges[1] + self._fake(edges[2], cover.type) + edges[3]
            pieces.append(piece)
            moved[end] = moved[start] + len(piece)
        new = "".join(pieces)
        for span in private:
            if span.type != NAME:
                self.fakes.settle(span.text(text), new[moved[span.start] : moved[span.end]])
        return new, tuple(Span(moved[s.start], moved[s.end], s.type, s.level) for s in labels)

    def person(self, name: str) -> str:
        return self.fakes.of(name, NAME) if is_name(name) and name != MARK else name


def _values(contents: Contents, labelled: Iterable[tuple[str, str]], ruled: Findings) -> Iterator[tuple[str, str]]:
    """The release's labels and people; then, in case gold missed one, the owners' other labels and the rules' finds."""
    messages = contents.messages
    yield from ((s.text(m.content), s.type) for m in messages for s in m.labels or () if s.level > Level.PL1)
    people = {each.owner for each in contents.conversations} | {n for m in messages for n in (m.speaker, *m.audience)}
    yield from ((name, NAME) for name in sorted(people) if is_name(name) and name != MARK)
    yield from labelled
    for message, spans in zip(messages, ruled, strict=True):
        for span in (span for span in spans or () if span.level > Level.PL1):
            value = span.text(message.content)
            ending = span.type in _ACCOUNTS and re.fullmatch(r"\D+(\d{4})\D*", value)  # As in "ending in 1234".
            yield ending[1] if ending else value, span.type


def _nests(message: Message) -> bool:
    return len(outermost(message.labels or ())) < len(message.labels or ())


def faked(
    contents: Contents, name: str, seed: Callable[[str], str], labelled: Iterable[tuple[str, str]], ruled: Findings
) -> tuple[Contents, str]:
    """The contents and the release's name. Titles, times, ids and other fields were never labelled, and stay behind.

    `labelled` are the values and types of all the owners' labels, and `ruled` what the rules find in each message.
    """
    swapper = Swapper(seed, _values(contents, labelled, ruled))
    for message in filter(_nests, contents.messages):  # These decide the fakes of the values that hold others.
        swapper.swap(message.content, message.labels or ())
    authors: dict[str, str] = {}

    def shared(message: Message) -> Message:
        [gold] = message.versions
        text, spans = swapper.swap(message.content, gold.spans)
        author = "model" if gold.author == "model" else authors.setdefault(gold.author, f"annotator {len(authors) + 1}")
        audience = tuple(sorted(map(swapper.person, message.audience)))
        bare = Message(message.role, text, swapper.person(message.speaker), audience=audience)
        return bare.with_versions([LabelSet(gold.kind, author, spans, reviewed=gold.reviewed)])

    conversations = [
        Conversation(tuple(map(shared, each.messages)), swapper.person(each.owner), "", f"c{number}", id=each.id)
        for number, each in enumerate(contents.conversations, 1)
    ]
    for fake, real in zip(conversations, contents.conversations, strict=True):
        if real.extra.get("metadata", {}).get("labelled_by") == "model":
            fake.extra["metadata"] = {"labelled_by": "model"}
    return replace(contents, conversations=conversations), swapper.swap(name)[0]
