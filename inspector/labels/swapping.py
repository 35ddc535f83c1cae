"""Swapping known values and their cores for fakes in a text, with its labels moved along."""

import re
import unicodedata
from collections.abc import Callable, Iterable, Iterator
from itertools import pairwise

import ahocorasick

from inspector.core.conversation import Span, is_name
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Level
from inspector.core.text import Folded, Lexicon, is_word
from inspector.labels.cores import (
    CODE,
    COMMON_WORDS,
    CONDITION,
    DRUG,
    FIGURE,
    NAME,
    OTHER_PEOPLE,
    PLACE,
    PROPER,
    Core,
    Cores,
    is_plain,
)
from inspector.labels.fakes import TITLES, Fakes, squeezed
from inspector.labels.figures import MONEY, Figure, figures, only_figure
from inspector.labels.people import type_of_person
from inspector.masking.mask import outermost

_WORDS = re.compile("[a-z]{2}|[\u3400-\u9fff]|^[A-Z]{2,}:? ")
_ACCENT = re.compile("[\u0300-\u036f]")
_EDGES = re.compile(r"(\W*)(.*\w)(\W*)", re.DOTALL)


class Swapper:
    """Swaps the given values, each with its type, and their cores, wherever they stand.

    `real` has every text that should be gone afterwards, with the type of its label.
    """

    def __init__(self, seed: Callable[[str], str], values: Iterable[tuple[str, str]], cores: Cores) -> None:
        self._cores = cores
        self._words: Lexicon[tuple[str, str]] = Lexicon()
        self._codes = ahocorasick.Automaton()
        self._figures: dict[tuple[str, str | None], str] = {}
        self._nested: dict[str, str] = {}
        self.real: dict[str, str] = {}
        self.fakes = Fakes(seed, lambda fake: any(self._echoes(fake)))
        types: dict[str, str] = {}
        for value, type in values:
            if squeezed(value) not in TITLES:
                types.setdefault(value, type)
        for value, type in types.items():
            self._learn(value, type, type)
        for value, type in types.items():
            for start, end, kind in cores.of(value, type):
                self._learn(value[start:end], kind, type)
        self._codes.make_automaton()
        # Full names first: they show which part is a surname.
        for kinds in {NAME}, OTHER_PEOPLE:
            for name in sorted((value for value in types if types[value] in kinds), key=lambda v: (-len(v), v)):
                self.fakes.of(name, types[name])
        for value, type in types.items():
            self._settle_digits(value, type)

    def _learn(self, value: str, kind: str, type: str) -> None:
        if figure := only_figure(value):
            self._learn_figure(figure, type, is_label=kind != FIGURE)
        elif value not in self.real:
            self.real[value] = type
            for spelling in dict.fromkeys([value, _ACCENT.sub("", unicodedata.normalize("NFD", value))]):
                self._words.add(spelling, (value, kind))
            code = squeezed(value)
            if len(code) >= (10 if code.isalpha() else 6):
                self._codes.add_word(code, (code, kind))
            if kind == "Phone Number" and code.isdigit():
                for length in range(7, len(code)):
                    self._codes.add_word(code[-length:], (code[-length:], kind))

    def _learn_figure(self, figure: Figure, type: str, *, is_label: bool) -> None:
        """A number is known with its unit, or under None with any: "$45" must not take every 45 with it."""
        value, written = figure.value, figure.match[0]
        is_telling = len(value) > 1 and (type == "Specific Age" or (is_label and not figure.unit))
        if is_telling or (figure.is_distinctive and not figure.is_year):
            self._figures.setdefault((value, None), type)
            self.real.setdefault(value, type)
        if figure.unit or len(value) > 2:
            self._figures.setdefault((value, figure.unit), type)
            self.real.setdefault(written, type)

    def _settle_digits(self, value: str, type: str) -> None:
        """Digits that are quoted from a code, such as a card's last four, go with the code's fake."""
        if only_figure(value) or re.search("[a-z]{3}|[\u3400-\u9fff]", value):
            return
        runs = [core for core in self._cores.of(value, type) if core.kind == FIGURE]
        if runs and len(fake := self._fake(value, type)) == len(value):
            for start, end, _ in reversed(runs):
                if (value[start:end] + fake[start:end]).isdecimal():
                    self.fakes.settle(value[start:end], fake[start:end])

    def _echoes(self, text: str) -> Iterator[Span]:
        """Known values as words, numbers by their value, and long values whatever their punctuation."""
        for start, end, (value, kind) in self._words.find(text):
            # The card "Discover" is not the verb.
            if not (kind in (PROPER, PLACE) and value.lower() in COMMON_WORDS and text[start].islower()):
                yield Span(start, end, kind, Level.PL2)
        for each in figures(text):
            if type := self._figures.get((each.value, each.unit)) or self._figures.get((each.value, None)):
                yield Span(*each.match.span(), type, Level.PL2)
        if self._codes.kind == ahocorasick.AHOCORASICK:
            folded = Folded(text, loose=True)
            places = [place for place, char in enumerate(folded.text) if char.isalnum()]
            for last, (code, type) in self._codes.iter("".join(filter(str.isalnum, folded.text))):
                start, end = folded.original(places[last + 1 - len(code)], places[last] + 1)
                if end - start == len(code) or is_word(text, start, end):
                    yield Span(start, end, type, Level.PL2)

    def _fake(self, value: str, type: str) -> str:
        if figure := only_figure(value):
            is_phone = type == "Phone Number" and len(value) >= 7
            return self.fakes.of(value, type) if is_phone else self.fakes.figure(figure, type)
        if squeezed(value) in self._nested:
            return self._nested[squeezed(value)]
        cores = self._cores.of(value, type) if type not in (NAME, PROPER, PLACE, CONDITION, DRUG) else []
        return self._reworded(value, type, cores) or self.fakes.of(value, type)

    def _reworded(self, value: str, type: str, cores: list[Core]) -> str | None:
        """The value with fakes for its cores, if its other words give nothing away: "a net worth of $…"."""
        spans = outermost(Span(start, end, type if kind == FIGURE else kind, Level.PL2) for start, end, kind in cores)
        ends = [0, *(end for span in spans for end in (span.start, span.end)), len(value)]
        between = [value[start:end] for start, end in zip(ends[::2], ends[1::2], strict=True)]
        is_code = any(between) and not _WORDS.search(value)
        if not spans or is_code or (spans[0].text(value) == value and spans[0].type == type):
            return None
        fakes = [self._core(span.text(value), span.type) for span in spans]
        if all(map(self._may_stay, between)):
            return "".join(words + fake for words, fake in zip(between, [*fakes, ""], strict=True))
        # The other words must go. An amount gets new ones; a diagnosis, a code or a reading can stand alone.
        if any(each.unit == MONEY for each in figures(value)):
            return None
        alone = (fake for span, fake in zip(spans, fakes, strict=True) if _stands_alone(span.text(value), span.type))
        return next(alone, None)

    def _core(self, core: str, kind: str) -> str:
        figure = only_figure(core)
        return self.fakes.figure(figure, kind) if figure else self.fakes.of(core, kind)

    def _may_stay(self, words: str) -> bool:
        return is_plain(words) and not any(self._echoes(words))

    def swap(self, text: str, labels: Iterable[Span] = (), others: Iterable[Span] = ()) -> tuple[str, tuple[Span, ...]]:
        """The new text, and the labels moved onto it. `others` are swapped too.

        Where labels nest or cross, each stretch between their ends gets a fake of the innermost one's type.
        """
        labels = tuple(labels)
        private = [span for span in labels if span.level > Level.PL1]
        hidden = outermost([*private, *self._echoes(text), *others])
        over: list[Span | None] = [None] * len(text)
        for span in [*hidden, *sorted(private, key=lambda span: span.start - span.end)]:
            over[span.start : span.end] = [span] * (span.end - span.start)
        cuts = sorted({0, len(text), *(end for span in (*labels, *hidden) for end in (span.start, span.end))})
        moved, pieces = {0: 0}, []
        for start, end in pairwise(cuts):
            piece, cover = text[start:end], over[start]
            if cover and (cover.start, cover.end) == (start, end):
                piece = self._fake(piece, cover.type)
            elif cover and not self._may_stay(piece) and (edges := _EDGES.fullmatch(piece)):
                piece = edges[1] + self._fake(edges[2], cover.type) + edges[3]
            pieces.append(piece)
            moved[end] = moved[start] + len(piece)
        new = "".join(pieces)
        for span in private:
            if span.type != NAME and any(span.start < cut < span.end for cut in cuts):
                self._nested.setdefault(squeezed(span.text(text)), new[moved[span.start] : moved[span.end]])
        return new, tuple(Span(moved[s.start], moved[s.end], s.type, s.level) for s in labels)

    def person(self, name: str) -> str:
        return self.fakes.of(name, type_of_person(name)) if is_name(name) and name != MARK else name


def _stands_alone(core: str, kind: str) -> bool:
    figure = only_figure(core)
    return bool(figure.unit or kind == "Credit Score") if figure else kind in (CONDITION, DRUG, CODE)
