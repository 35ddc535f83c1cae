"""One owner's table of placeholders and the values behind them."""

from collections import Counter, defaultdict
from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass, replace
from string import ascii_lowercase

from inspector.core.repeats import NAMES
from inspector.core.taxonomy import TYPES, Level
from inspector.masking.placeholders import LITERAL, UNTYPED, Key, Placeholder, Scanner, scanner, stem_of
from inspector.masking.spellings import Spellings, name

_STEMS = frozenset({UNTYPED, LITERAL, *map(stem_of, TYPES)})
_LETTERS = ascii_lowercase[1:]


@dataclass(frozen=True, slots=True)
class Entry:
    """A used number. It has no value if a text already held that placeholder, or if the value was forgotten."""

    placeholder: Placeholder
    value: str | None = None
    type: str = ""
    level: Level = Level.PL2
    typed: bool = True


class Vault:
    """Issues placeholders and never reuses a number. Of a value's entries, the latest is the one that masking uses.

    A new spelling of a value shares its number, with a letter: `<Real_Name_1>`, then `<Real_Name_1b>`.
    """

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.unsaved: list[Entry] = []
        self._by_key: dict[Key, Entry] = {}
        self._by_value: dict[tuple[str, bool], Entry] = {}
        self._by_type: dict[tuple[str, str], Entry] = {}
        self._counted: Counter[str] = Counter()
        self._spellings = {True: Spellings(), False: Spellings()}
        self._names: defaultdict[tuple[str, bool], list[str]] = defaultdict(list)
        self._stems = _STEMS
        for entry in entries:
            self._add(entry)
        self.unsaved.clear()

    @property
    def scanner(self) -> Scanner:
        return scanner(self._stems)

    def settled(self, text: str, start: int) -> int:
        """How much of a growing reply restores the same whatever comes next."""
        return self.scanner.settled(text, start)

    def entries(self) -> list[Entry]:
        return list(self._by_key.values())

    def lookup(self, placeholder: Placeholder) -> Entry | None:
        """The entry that restores this placeholder, if there is one."""
        entry = self._by_key.get(placeholder.key)
        return entry if entry and entry.value is not None else None

    def expect(self, types: Iterable[str]) -> None:
        """Recognise these types' placeholders from now on, so that `reserve` sees them before any is issued."""
        if new := set(map(stem_of, types)) - self._stems:
            self._stems |= new

    def reserve(self, text: str) -> None:
        """Never issue a placeholder that this text already holds."""
        for seen in self.scanner.find(text):
            if not seen.doubtful and seen.placeholder.key not in self._by_key:
                self._add(Entry(Placeholder(*seen.placeholder.key)))

    def issue(self, value: str, type: str, level: Level, *, typed: bool = True) -> Entry:
        """The value's entry, made on first sight."""
        if (value, typed) not in self._by_value:
            self._add(self._new(value, type, level, typed, NAMES if type in NAMES else {type}))
            for short in self._spellings[typed].shared_by_two(value, type):
                self._set_apart(short, typed)
        return self._by_value[value, typed]

    def retype(self, value: str, type: str, level: Level) -> None:
        """Mask the value as this type from now on. Its earlier placeholders still restore."""
        if self.issue(value, type, level).type != type:
            self._add(self._by_type.get((value, type)) or self._new(value, type, level, True, {type}))

    def extend(self, entries: Sequence[Entry]) -> bool:
        """Take in the entries of a saved vault, unless one of its placeholders stands for something else here."""
        agree = all(self._by_key.get(each.placeholder.key, each).value == each.value for each in entries)
        for entry in entries if agree else ():
            if entry.placeholder.key not in self._by_key:
                self._add(entry)
        return agree

    def _set_apart(self, short: str, typed: bool) -> None:
        """Give a short name that two people have a number of its own. Its earlier placeholder still restores."""
        for value in list(self._names[short, typed]):
            entry = self._by_value[value, typed]
            if self._spellings[typed].head(value, entry.type, entry.level) != replace(entry.placeholder, letter=""):
                self._add(self._new(value, entry.type, entry.level, typed, NAMES))

    def _new(self, value: str, type: str, level: Level, typed: bool, types: Container[str]) -> Entry:
        """It takes the number and the type of another spelling, if that has one of the `types`."""
        head = self._spellings[typed].head(value, type, level)
        if head and (first := self.lookup(head)) and first.type in types:
            lettered = (replace(head, letter=letter) for letter in _LETTERS)
            if free := next((each for each in lettered if each.key not in self._by_key), None):
                return Entry(free, value, first.type, level, typed)
        stem = stem_of(type) if typed else UNTYPED
        counted, *_ = Placeholder(stem, 0).key
        self._counted[counted] += 1
        while (counted, self._counted[counted], "") in self._by_key:
            self._counted[counted] += 1
        return Entry(Placeholder(stem, self._counted[counted]), value, type, level, typed)

    def _add(self, entry: Entry) -> Entry:
        self._by_key[entry.placeholder.key] = entry
        if entry.type:
            self.expect([entry.type])
        if entry.value is not None:
            if entry.type in NAMES and (entry.value, entry.typed) not in self._by_value:
                self._names[name(entry.value), entry.typed].append(entry.value)
            head = replace(entry.placeholder, letter="")
            self._spellings[entry.typed].add(entry.value, entry.type, entry.level, head)
            self._by_value[entry.value, entry.typed] = entry
            if entry.typed:
                self._by_type[entry.value, entry.type] = entry
        self.unsaved.append(entry)
        return entry
