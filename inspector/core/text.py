"""Finding values in text whatever their width, case or invisible characters, with offsets into the original."""

import json
import re
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterable, Iterator
from itertools import accumulate
from typing import Generic, TypeVar

import ahocorasick

T = TypeVar("T")

# Scripts written without spaces (Thai, kana, Han) or with attached particles (Hangul): a value may start anywhere.
UNSPACED = "\u0e00-\u0e7f\u1100-\u11ff\u3040-\u30ff\u3400-\u9fff\uac00-\ud7af\uf900-\ufaff\U00020000-\U0003ffff"
LETTER = f"(?:[^\\W_{UNSPACED}]|[\u0300-\u036f])"
TOKEN = re.compile(f"{LETTER}+|\\S")
_ACCENTS = re.compile("[\u0300-\u036f]+")
_STROKES = str.maketrans("øłđħı", "oldhi")
_INSIDE_WORD = re.compile(f"(?<={LETTER}){LETTER}")
HAN_CHARACTER = re.compile("[\u3400-\u9fff]")
_SURROGATE = re.compile("[\ud800-\udfff]")
_LATIN_WORD = re.compile("[A-Za-z]+")


def well_formed(text: str) -> str:
    """The text with U+FFFD for each lone surrogate (half an emoji), which UTF-8 cannot hold. Offsets stay."""
    return text if text.isascii() else _SURROGATE.sub("\ufffd", text)


def json_bytes(value: object) -> bytes:
    """In UTF-8, with half an emoji as an escape."""
    return json.dumps(value, ensure_ascii=False).encode(errors="backslashreplace")


class _Table(dict[int, str]):
    """A `str.translate` table that fills itself."""

    def __init__(self, loose: bool, bare: bool = False) -> None:
        self.loose, self.bare = loose, bare

    def __missing__(self, code: int) -> str:
        char = well_formed(chr(code))
        if unicodedata.category(char) == "Cf":
            plain = ""
        elif self.loose:
            plain = " " if char.isspace() else unicodedata.normalize("NFKD", char).casefold()
        else:
            plain = unicodedata.normalize("NFKC", char)
        if self.bare:
            plain = str(int(char)) if char.isdecimal() else _ACCENTS.sub("", plain).translate(_STROKES)
        self[code] = plain = re.sub("[\u2010-\u2013\u2212]", "-", plain).replace("\u2019", "'")
        return plain


_PLAIN, _LOOSE, _BARE = _Table(loose=False), _Table(loose=True), _Table(loose=True, bare=True)


class Folded:
    """Text with ordinary widths and no invisible characters; if `loose`, also in one case and one accent form.

    `bare` goes further: no accents, and every script's digits as 0 to 9.
    """

    def __init__(self, original: str, *, loose: bool = False, bare: bool = False) -> None:
        self._table = _BARE if bare else _LOOSE if loose else _PLAIN
        self._original = original
        self._ends: list[int] = []
        self.text = original.translate(self._table)

    def original(self, start: int, end: int) -> tuple[int, int]:
        """Where `text[start:end]` stands in the original."""
        if self._original.isascii():
            return start, end
        if not self._ends:
            self._ends = list(accumulate(map(len, map(self._table.__getitem__, map(ord, self._original)))))
        start, end = bisect_right(self._ends, start), bisect_left(self._ends, end) + 1
        accents = self._table.bare and _ACCENTS.match(self._original, end)
        return start, accents.end() if accents else end


def fold(value: str) -> str:
    """The form that all spellings of a value share."""
    return "".join(value.translate(_LOOSE).split())


def is_word(text: str, start: int, end: int) -> bool:
    """Whether the range cuts no word: "Lan" is not a word in "plan", but is one in "叫Lan的"."""
    return not (_INSIDE_WORD.match(text, start) or _INSIDE_WORD.match(text, end))


def language(text: str) -> str:
    """ "zh" where Chinese characters outnumber Latin words, else "en"."""
    return "zh" if len(HAN_CHARACTER.findall(text)) > len(_LATIN_WORD.findall(text)) else "en"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun}{'' if count == 1 else 's'}"


class Packed:
    """`text` is `fold` of a whole text, in which a search finds its words whatever their spacing."""

    def __init__(self, original: str) -> None:
        self._folded = Folded(original, loose=True)
        self._places = [place for place, char in enumerate(self._folded.text) if not char.isspace()]
        self.text = "".join(self._folded.text.split())

    def find(self, value: str) -> Iterator[tuple[int, int]]:
        """Where the value stands in the original, inside words too."""
        for match in re.finditer(re.escape(fold(value)), self.text):
            yield self._folded.original(self._places[match.start()], self._places[match.end() - 1] + 1)


# Names that are also everyday words: knowing "Will" must not hide "will".
EVERYDAY = frozenset(
    "amber april art august autumn baker bell best bill bin bishop black bob brook brown can carol case chance chase "
    "church cook cross daisy dawn day dean del della den der des don dos drew earl early east faith field fisher ford "
    "fox frank gene glass gold good grace grant gray green grey guy hall hill holly hope house hunter iris ivy jack "
    "jade joy july june king knight lane law lily little long love major man march mark mason max may miles moon "
    "nick north olive page park pat pearl penny price ray reed rice rich river rob robin rose ruby sandy sky small "
    "snow son song south spring star stone strong sue summer sun van violet von ward wells west white will winter "
    "wolf wood young "
    "angel bank banks basil berry blue bond bud buck butler candy cash charity cherry clay cliff "
    "crystal dale destiny dick dot duke fern flint forest frost ginger guard harmony hazel heath heather honey "
    "hunt kit lake lamb lance lucky marine marsh melody mercy misty monk nice patience pierce porter "
    "prince rain read ring rock rod royal rush rusty sage scout sharp short skip smart sterling storm summers sunny "
    "swift trust wade wall ware waters wise woods "
    "高兴 文明 文化 成功 光明 国家 建设 和平 安全 健康 美丽 希望 明天 未来 平安 阳光 智慧 胜利 方便 学习".split()
)


class Lexicon(Generic[T]):
    """Names and phrases to find wherever they stand as words. For private values, see `core.matcher`.

    Case and width are ignored, except that a short or everyday word must be spelled as it was added or in capitals.
    A value of one character is never found: it would be everywhere.
    """

    def __init__(self) -> None:
        self._entries: dict[str, dict[str, T]] = {}
        self._lengths: dict[str, set[int]] = {}

    def add(self, value: str, entry: T) -> None:
        key = value.translate(_LOOSE).strip()
        if len(value.strip()) > 1 and (first := TOKEN.match(key)):
            self._entries.setdefault(key, {})[value] = entry
            self._lengths.setdefault(first[0], set()).add(len(key))

    def find(self, text: str) -> Iterator[tuple[int, int, T]]:
        """Every occurrence with its entry, by start; occurrences may overlap."""
        if not self._entries:
            return
        folded = Folded(text, loose=True)
        for token in TOKEN.finditer(folded.text):
            for length in self._lengths.get(token[0], ()):
                start = token.start()
                key = folded.text[start : start + length]
                if len(key) == length and key in self._entries and is_word(folded.text, start, start + length):
                    first, last = folded.original(start, start + length)
                    strict = key.isascii() and key.isalpha() and (length <= 3 or key in EVERYDAY)
                    for value, entry in self._entries[key].items():
                        if not strict or text[first:last] in (value.strip(), value.strip().upper()):
                            yield first, last, entry


def finder(values: Iterable[str], *, words: bool = True) -> Callable[[str], list[tuple[int, int]]]:
    """A search for many exact texts at once, in time that does not depend on how many."""
    automaton = ahocorasick.Automaton(ahocorasick.STORE_LENGTH)
    for value in values:
        automaton.add_word(value)
    if not len(automaton):
        return lambda text: []
    automaton.make_automaton()

    def find(text: str) -> list[tuple[int, int]]:
        ranges = ((last + 1 - length, last + 1) for last, length in automaton.iter(text))
        return [each for each in ranges if not words or is_word(text, *each)]

    return find
