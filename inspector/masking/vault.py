"""One owner's table of placeholders and the values behind them."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass

from inspector.core.taxonomy import TYPES, Level
from inspector.masking.placeholders import LITERAL, UNTYPED, Key, Placeholder, Scanner, scanner, stem_of

_STEMS = frozenset({UNTYPED, LITERAL, *map(stem_of, TYPES)})


@dataclass(frozen=True, slots=True)
class Entry:
    """A used number. It has no value if a text already held that placeholder, or if the value was forgotten."""

    placeholder: Placeholder
    value: str | None = None
    type: str = ""
    level: Level = Level.PL2
    typed: bool = True


class Vault:
    """Issues placeholders and never reuses a number. Of a value's entries, the latest is the one that masking uses."""

    def __init__(self, entries: Iterable[Entry] = ()) -> None:
        self.unsaved: list[Entry] = []
        self._by_key: dict[Key, Entry] = {}
        self._by_value: dict[tuple[str, bool], Entry] = {}
        self._by_type: dict[tuple[str, str], Entry] = {}
        self._counted: Counter[str] = Counter()
        self._stems = _STEMS
        for entry in entries:
            self._add(entry)
        self.unsaved.clear()

    @property
    def scanner(self) -> Scanner:
        return scanner(self._stems)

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
            if seen.placeholder.key not in self._by_key:
                self._add(Entry(Placeholder(*seen.placeholder.key)))

    def issue(self, value: str, type: str, level: Level, *, typed: bool = True) -> Entry:
        """The value's entry, made on first sight."""
        return self._by_value.get((value, typed)) or self._add(self._new(value, type, level, typed))

    def retype(self, value: str, type: str, level: Level) -> None:
        """Mask the value as this type from now on. Its earlier placeholders still restore."""
        if self.issue(value, type, level).type != type:
            self._add(self._by_type.get((value, type)) or self._new(value, type, level, typed=True))

    def extend(self, entries: Sequence[Entry]) -> bool:
        """Take in the entries of a saved vault, unless one of its placeholders stands for something else here."""
        agree = all(self._by_key.get(each.placeholder.key, each).value == each.value for each in entries)
        for entry in entries if agree else ():
            if entry.placeholder.key not in self._by_key:
                self._add(entry)
        return agree

    def _new(self, value: str, type: str, level: Level, typed: bool) -> Entry:
        stem = stem_of(type) if typed else UNTYPED
        name, _ = Placeholder(stem, 0).key
        self._counted[name] += 1
        while (name, self._counted[name]) in self._by_key:
            self._counted[name] += 1
        return Entry(Placeholder(stem, self._counted[name]), value, type, level, typed)

    def _add(self, entry: Entry) -> Entry:
        self._by_key[entry.placeholder.key] = entry
        if entry.type:
            self.expect([entry.type])
        if entry.value is not None:
            self._by_value[entry.value, entry.typed] = entry
            if entry.typed:
                self._by_type[entry.value, entry.type] = entry
        self.unsaved.append(entry)
        return entry
