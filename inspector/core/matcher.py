"""The one matcher: a value is the same value in every form. Masking, forgetting, the blocklist and the audit use it.

A value has a few `keys`. A text is read through its escapes, cut into tokens in the way of each kind of key, and a
match is a run of whole tokens that spells a key. The blocklist finds its hashes of keys in the same way.
"""

import re
from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator, Mapping
from functools import cached_property
from itertools import accumulate
from typing import Generic, Literal, NamedTuple, Protocol, TypeVar

from inspector.core.escapes import COLOUR, Unescaped, unescape
from inspector.core.numbers import GROUP, HAS_NUMBER, LONGEST_PREFIX, number_keys
from inspector.core.progress import batched
from inspector.core.text import EVERYDAY, LETTER, TOKEN, Folded, fold

T = TypeVar("T")
T_co = TypeVar("T_co", covariant=True)

KeyKind = Literal["words", "number", "value", "cased", "letters"]
"""How a text is read for a key. Case and width never count, except for "cased".

words    without accents, spaces, `_`, `+`, or a dot or hyphen that joins two words
number   without separators and prefixes
value    without spaces: the only kind that format 1 stored
cased    as it is written
letters  letters and digits alone, inside longer words too
"""

OPENING = 3
_SPACED = 9  # Below this many letters, the spaces count too: "a good man" is not "Goodman".
_SIEVED = 16  # More characters or more alternatives would outgrow RE2's fast automaton.
_GAP = re.compile(r"[\s_+.-]+")
_NO_LETTER = re.compile(r"[\W_]+")
_JOINED = re.compile("[a-z0-9][+]")
_TOKENS: dict[KeyKind, re.Pattern[str]] = {
    "words": re.compile(rf"{LETTER}+|[^\s{COLOUR}_+.-]|(?<![^\W_])[.-]|[.-](?![^\W_])|(?<=\d)[.-](?=\d)"),
    "number": GROUP,
    "value": TOKEN,
    "cased": TOKEN,
    "letters": re.compile(r"[^\W_]"),
}


class Key(NamedTuple):
    kind: KeyKind
    text: str

    @property
    def packed(self) -> str:
        return self.text.replace(" ", "")


class KeyIndex(Protocol[T_co]):
    """Keys to look for. `openings` has, for each kind of key in use, the lengths of their openings."""

    @property
    def openings(self) -> Mapping[KeyKind, Collection[int]]: ...

    def lengths(self, kind: KeyKind, opening: str) -> Iterable[int]:
        """The packed lengths of the keys that may open with these characters."""

    def entries(self, key: Key) -> Iterable[T_co]:
        """What the key stands for; nothing if it is not one of them."""


class _Tokens:
    """A text as one kind of key reads it. `packed` is its tokens with nothing between them."""

    def __init__(self, text: str, kind: KeyKind) -> None:
        self.kind = kind
        self._folded = Folded(text, loose=kind == "value", bare=kind not in ("value", "cased"))
        skipped = kind == "number" and not HAS_NUMBER.search(self._folded.text)
        tokens = [] if skipped else _TOKENS[kind].findall(self._folded.text)
        self.packed = "".join(tokens)
        self.starts = list(accumulate(map(len, tokens), initial=0))

    @cached_property
    def _places(self) -> tuple[dict[int, int], dict[int, int]]:
        """Where each token starts and ends in the folded text, by where it does in `packed`."""
        tokens = list(_TOKENS[self.kind].finditer(self._folded.text))
        starts, ends = (token.start() for token in tokens), (token.end() for token in tokens)
        return dict(zip(self.starts, starts, strict=False)), dict(zip(self.starts[1:], ends, strict=True))

    def key(self, start: int, end: int) -> Key:
        text = self.packed[start:end]
        if self.kind == "words" and len(text) < _SPACED and text.isascii() and text.isalpha():
            starts, ends = self._places
            text = _GAP.sub(" ", self._folded.text[starts[start] : ends[end]].replace(COLOUR, ""))
        return Key(self.kind, text)

    def find(self, index: KeyIndex[T]) -> Iterator[tuple[int, int, T]]:
        packed, kind, bounds = self.packed, self.kind, set(self.starts)
        for start, at in self._beginnings():
            for opening in index.openings[kind]:
                for length in index.lengths(kind, packed[at : at + opening]):
                    if at + length in bounds and (entries := index.entries(key := self.key(at, at + length))):
                        first, last = self._range(start, at + length)
                        written = self._folded.text[first:last]
                        # After a comma, the digits before it are another cell of a table, and no prefix.
                        if at == start or ("," not in written and key.text in number_keys(written)):
                            yield from ((*self._folded.original(first, last), entry) for entry in entries)

    def _beginnings(self) -> Iterator[tuple[int, int]]:
        """Where a match may start, and where its key then does: a number's may follow a prefix."""
        for start in self.starts:
            yield start, start
            if self.kind == "number" and self.packed[start : start + LONGEST_PREFIX + 1].isdigit():
                yield from ((start, start + prefix) for prefix in range(1, LONGEST_PREFIX + 1))

    def _range(self, start: int, end: int) -> tuple[int, int]:
        """In the folded text. A number takes its plus sign and its opening bracket along."""
        (starts, ends), text = self._places, self._folded.text
        first, last = starts[start], ends[end]
        if self.kind == "number":
            first -= text.endswith("+", 0, first) and not _JOINED.search(text, max(first - 2, 0), first)
            first -= text.endswith("(", 0, first) and text.count(")", first, last) > text.count("(", first, last)
        return first, last


def key_of(text: str, kind: KeyKind) -> Key:
    tokens = _Tokens(text, kind)
    return tokens.key(0, len(tokens.packed)) if tokens.packed else Key(kind, "")


def keys(value: str) -> set[Key]:
    """A text holds the value wherever it spells one of these."""
    found: set[Key] = set()
    for text in {value.strip(), unescape(value).strip()}:
        bare = Folded(text, bare=True).text
        if bare == bare.strip("_+"):  # Else "C++" would be "C".
            words = key_of(text, "words")
            found |= {words, Key("words", words.packed)}
        if not set(bare).isdisjoint("_+.-"):  # Whether these join words depends on what stands around them.
            found.add(Key("value", fold(text)))
        found.update(Key("number", key) for key in number_keys(bare))
    return {key for key in found if key.text}


def scan(text: str, index: KeyIndex[T]) -> Iterator[tuple[int, int, T]]:
    """Every match of the index's keys, with its entry. Matches may overlap and repeat, and split no escape."""
    if not index.openings:
        return
    unescaped = Unescaped(text)
    for depth, reading in enumerate(unescaped.readings):
        for kind in index.openings:
            for start, end, entry in _Tokens(reading, kind).find(index):
                if not unescaped.is_inside_escape(start, end, depth):
                    yield *unescaped.original(start, end, depth), entry


def searchable(text: str) -> str:
    """What the store keeps beside a text: `fold` of it, and then whatever else a match could be spelled from."""
    others = ("".join(Folded(reading, bare=True).text.split()) for reading in Unescaped(text).readings)
    return " ".join(dict.fromkeys([fold(text), *others]))


def letters(text: str) -> str:
    """A text holds a value only if its letters hold one of the value's `telltales`, which is quick to test."""
    return _NO_LETTER.sub("", searchable(text))


def telltales(value: str) -> set[str]:
    return {_NO_LETTER.sub("", fold(key.text)) for key in keys(value)}


def sieves(values: Iterable[str]) -> Iterator[str]:
    """RE2 patterns, one of which matches the `searchable` form of any text that holds one of the values."""
    wanted = {"".join(filter(str.isalnum, key.text)) or key.packed for value in values for key in keys(value)}
    for some in batched(sorted({each[:_SIEVED] for each in wanted}), _SIEVED):
        yield "|".join("[^a-z0-9]*".join(rf"\x{{{ord(char):x}}}" for char in each) for each in some)


def is_everyday(value: str) -> bool:
    """Whether a value is an ordinary word too, as the name Will is."""
    return fold(value) in EVERYDAY


def is_very_short(value: str) -> bool:
    folded = fold(value)
    return len(folded) <= (2 if folded.isascii() else 1)


class Matcher(Generic[T]):
    """Values to find in any form, each with an entry. Adding or removing one takes constant time."""

    def __init__(self, values: Iterable[tuple[str, T]] = ()) -> None:
        self.openings: dict[KeyKind, set[int]] = {}
        self._lengths: dict[tuple[KeyKind, str], set[int]] = {}
        self._values: defaultdict[Key, dict[str, None]] = defaultdict(dict)
        self._entries: dict[str, T] = {}
        for value, entry in values:
            self.add(value, entry)

    def add(self, value: str, entry: T, known_by: Iterable[Key] | None = None) -> None:
        """It is `known_by` its `keys`, unless others are given."""
        if value not in self._entries:
            for key in keys(value) if known_by is None else known_by:
                opening = key.packed[:OPENING]
                self.openings.setdefault(key.kind, set()).add(len(opening))
                self._lengths.setdefault((key.kind, opening), set()).add(len(key.packed))
                self._values[key][value] = None
        self._entries[value] = entry

    def remove(self, value: str) -> None:
        self._entries.pop(value, None)

    def lengths(self, kind: KeyKind, opening: str) -> Iterable[int]:
        return self._lengths.get((kind, opening), ())

    def entries(self, key: Key) -> list[str]:
        return [value for value in self._values.get(key, ()) if value in self._entries]

    def find(self, text: str) -> list[tuple[int, int, T]]:
        """Every match with its entry, by start. Those of different values may overlap."""
        return [(start, end, self._entries[value]) for start, end, value in self._longest(text)]

    def find_certain(self, text: str) -> list[tuple[int, int, T]]:
        """The same, but a short or everyday word only as it was added or in capitals, and one character never."""
        return [
            (start, end, self._entries[value])
            for start, end, value in self._longest(text)
            if _is_certain(value.strip(), text[start:end])
        ]

    def _longest(self, text: str) -> Iterator[tuple[int, int, str]]:
        """A number with its prefix, say, and not also without."""
        reached: dict[str, int] = {}
        for start, end, value in sorted(set(scan(text, self)), key=lambda each: (each[0], -each[1], each[2])):
            if end > reached.get(value, 0):
                reached[value] = end
                yield start, end, value


def _is_certain(value: str, written: str) -> bool:
    bare = Folded(value, bare=True).text
    if bare.isascii() and bare.isalpha() and (len(bare) <= 3 or bare in EVERYDAY):
        return len(value) > 1 and not {written, unescape(written)}.isdisjoint([value, value.upper()])
    return len(value) > 1


def matcher_of(values: Iterable[str]) -> Matcher[str]:
    """One in which each value is its own entry."""
    return Matcher((value, value) for value in values)


def spellings(value: str, text: str) -> list[tuple[int, int]]:
    """Where one value stands in one text, in any form."""
    return [(start, end) for start, end, _ in matcher_of([value]).find(text)]


def blocking_keys(value: str) -> set[Key]:
    """What a forgotten value is cut by where nobody has ticked it. An ordinary word goes only as it was written."""
    return {key_of(value, "cased")} if is_everyday(value) else keys(value)
