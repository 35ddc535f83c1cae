"""The people of a memory: their names, roles and ties."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

from inspector.core.conversation import DEFAULT_OWNER
from inspector.core.cutting import MARK
from inspector.core.taxonomy import Layer
from inspector.core.text import Lexicon, fold
from inspector.disclosure.closeness import Bond
from inspector.disclosure.wording import either
from inspector.memory.values import RELATIONS

_TITLE = re.compile(r"^(?:dr|mr|mrs|ms|prof|professor|doctor|nurse)\.? ", re.IGNORECASE)
_ASIDE = re.compile(r" ?[(（](.*)[)）]")
_CLIENT = either("patient|client", "患者|病人|客户")
FAMILY = either("family|parents?|guardian|relatives?", "家人|家里人?|家属|亲戚|家长")
_FAMILIAR = re.compile("[老小阿]([\u3400-\u9fff])|([\u3400-\u9fff])(?:[哥姐叔姨婶总]|老师|经理|师傅|阿姨|医生|主任)")
_NOT_KIN = {"friend", "colleague", "boss", "neighbour", "roommate", "landlord"}


@dataclass(frozen=True, slots=True)
class Tie:
    """How somebody stands to a person or a matter, such as a project. A `scope` limits it: "scheduling only"."""

    kind: str
    to: str = ""
    scope: str = ""


@dataclass(frozen=True, slots=True)
class Person:
    """`role` may hold several, such as "family member, mother". `kin` are the relations that somebody in the
    conversation gave them, each with that somebody: "my mother Rosa", "I'm her brother".
    """

    name: str
    role: str = ""
    ties: tuple[Tie, ...] = ()
    kin: tuple[tuple[str, str], ...] = ()

    @property
    def is_family(self) -> bool:
        kin = {RELATIONS[word] for word in re.findall(r"[\w-]+", self.role.lower()) if word in RELATIONS}
        return bool(kin.union(relation for relation, _ in self.kin) - _NOT_KIN or FAMILY.search(self.role))

    def has_role(self, role: str, vouched_by: str | None = None) -> bool:
        """Whether that is one of their roles, or words of one. "mom" is "mother", and "nurses" are "nurse".

        With `vouched_by`, only the relations that this person gave them count, as anybody can claim to be family.
        """
        if vouched_by is not None:
            return replace(self, kin=tuple(each for each in self.kin if each[1] == vouched_by)).has_role(role)
        wanted = RELATIONS.get(role.lower(), role)
        own = re.sub(r"[\w-]+", lambda word: RELATIONS.get(word[0], word[0]), self.role.lower())
        own = ", ".join([own, *(relation for relation, _ in self.kin)])
        if FAMILY.fullmatch(role) or wanted == "parents":
            return self.is_family
        return bool(wanted and either(re.escape(wanted.removesuffix("s")) + "s?").search(own))


def listed(metadata: Mapping[str, Any]) -> list[Person]:
    """The people that a file describes under "people". Entries of another shape are left out, and so get no rights."""

    def objects(value: Any) -> list[dict[str, Any]]:
        return [each for each in value if isinstance(each, dict)] if isinstance(value, list) else []

    def tie(entry: dict[str, Any]) -> Tie:
        return Tie(*(str(entry.get(key) or "") for key in ("kind", "to", "scope")))

    return [
        Person(str(entry["name"]), str(entry.get("role") or ""), tuple(map(tie, objects(entry.get("ties")))))
        for entry in objects(metadata.get("people"))
        if entry.get("name")
    ]


def _forms(name: str) -> set[str]:
    plain = _ASIDE.sub("", name).strip()
    untitled = _TITLE.sub("", plain)
    given = plain[1:] if re.fullmatch("[\u3400-\u9fff]{3}", plain) else untitled.partition(" ")[0]
    return {name, plain, untitled, given} - {""}


def may_mean(who: str, name: str) -> bool:
    """Whether somebody could mean that person by it: "Marc" or "Mr Lee" for Marcus Lee, "老王" for 王小明."""
    if found := _FAMILIAR.fullmatch(who):
        return (found[1] or found[2]) in name
    words = [fold(word) for word in _TITLE.sub("", name).split()]
    said = [fold(word) for word in _TITLE.sub("", who).split()]
    if not (words and said):
        return False
    if len(said) > 1:
        return words == said[:1]
    return said[0] in words or (len(said[0]) > 2 and words[0].startswith(said[0]))


class Directory:
    """The people of one memory, by every name that they go by. A matter is a project, case, household or patient."""

    def __init__(self, people: Iterable[Person], bonds: Iterable[Bond] = ()) -> None:
        self.people: dict[str, Person] = {}
        for person in people:
            old = self.people.get(person.name, Person(person.name))
            role = ", ".join(dict.fromkeys(filter(None, [old.role, person.role, *_ASIDE.findall(person.name)])))
            self.people[person.name] = Person(person.name, role, old.ties + person.ties, old.kin + person.kin)
        self._called: dict[str, list[str]] = {}
        self._folded: defaultdict[str, set[str]] = defaultdict(set)
        for name in self.people:
            for form in _forms(name):
                self._called.setdefault(form, []).append(name)
                self._folded[fold(form)].add(name)
        self.bonds = {frozenset({self.full_name(bond.name), self.full_name(bond.to)}): bond for bond in bonds}
        self._targets = {tie.to for person in self.people.values() for tie in person.ties if tie.to}
        self._targets |= {person.name for person in self.people.values() if _CLIENT.search(person.role)}
        self._forms: Lexicon[list[str]] = Lexicon()
        for form, meant in ({matter: [matter] for matter in self._targets} | self._called).items():
            if form not in (DEFAULT_OWNER, MARK):
                self._forms.add(form, meant)
        self._own = {name: self._matters_of(person) for name, person in self.people.items()}
        weights = Counter(matter for matters in self._own.values() for matter in sorted(matters))
        self.main = frozenset(matter for matter, _ in weights.most_common(1))

    def called(self, name: str) -> set[str]:
        """The full names of those who go by this one."""
        return {name} if name in self.people else set(self._folded.get(fold(name), ()))

    def full_name(self, name: str) -> str:
        """The name as it stands, unless exactly one person goes by it."""
        return called.pop() if len(called := self.called(name)) == 1 else name

    def layer(self, one: str, other: str) -> Layer:
        bond = self.bonds.get(frozenset({one, other}))
        return bond.layer if bond else "other"

    def forms(self, name: str = "") -> list[str]:
        """The names that this person goes by; without one, those of all people and matters."""
        if name:
            return [form for form, meant in self._called.items() if name in meant]
        return [*sorted(self._targets), *self._called]

    def person(self, name: str) -> Person:
        """Whoever goes by that name or alone has that role; else a stranger, whose name may be a role."""
        found = self.called(name) or {person.name for person in self.people.values() if person.has_role(name)}
        return self.people[found.pop()] if len(found) == 1 else Person(name, name)

    def knows(self, name: str) -> bool:
        return self.person(name).name in self.people

    def mentions(self, text: str) -> list[tuple[int, int, list[str]]]:
        """The longest names in the text, each with the people or matters that it may mean."""
        kept: list[tuple[int, int, list[str]]] = []
        for found in sorted(self._forms.find(text), key=lambda found: (found[0], -found[1])):
            if not kept or found[0] >= kept[-1][1]:
                kept.append(found)
        return kept

    def named(self, text: str) -> set[str]:
        return {name for _, _, meant in self.mentions(text) for name in meant}

    def leads_to(self, name: str, passed: tuple[str, ...] = ()) -> frozenset[str]:
        """The matters that a tie to `name` makes somebody part of: a student's adviser works on the student's case."""
        if name not in self._targets or name in passed:
            return frozenset()
        ties = self.people[name].ties if name in self.people and not _CLIENT.search(self.people[name].role) else ()
        return frozenset().union(*(self.leads_to(tie.to, (*passed, name)) for tie in ties)) or frozenset({name})

    def matters_of(self, name: str) -> frozenset[str]:
        return self._own.get(name, frozenset())

    def _matters_of(self, person: Person) -> frozenset[str]:
        return self.leads_to(person.name).union(*(self.leads_to(tie.to) for tie in person.ties))
