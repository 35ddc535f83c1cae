"""Whom a name means, and the places that speak of them."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from inspector.core.conversation import DEFAULT_OWNER, Message
from inspector.core.cutting import MARK
from inspector.core.errors import InputError
from inspector.core.matcher import is_everyday, is_very_short, spellings
from inspector.core.repeats import PEOPLE
from inspector.core.text import fold
from inspector.forgetting.matches import Match, find_matches, whole_message
from inspector.memory import names
from inspector.memory.names import ShortForm
from inspector.workspace import Workspace

_Found = list[tuple[Message, Match]]


@dataclass
class Person:
    """`names` are what they are called as a speaker or an owner, and `messages` are their own.

    `blocked` are the spellings that can mean nobody else. `called` has, by owner, those that mean them in that memory.
    `short_forms` are the parts of their name among those that are no ordinary words, each with the owner.
    """

    names: set[str] = field(default_factory=set)
    owners: set[int] = field(default_factory=set)
    messages: set[int] = field(default_factory=set)
    blocked: set[str] = field(default_factory=set)
    called: defaultdict[int, set[str]] = field(default_factory=lambda: defaultdict(set))
    short_forms: list[tuple[int, ShortForm]] = field(default_factory=list)
    matches: list[Match] = field(default_factory=list)


def find_person(workspace: Workspace, name: str, owner_id: int) -> Person:
    """As the memory of that owner knows them, or with 0 as all do."""
    return _Search(workspace, owner_id).person(name)


class _Search:
    def __init__(self, workspace: Workspace, scope: int) -> None:
        self._workspace, self._store, self._scope = workspace, workspace.store, scope
        self._infos = [info for info in self._store.conversations.infos() if scope in (0, info.owner_id)]
        self._known: dict[int, list[list[str]]] = {}
        self._person = Person()

    def person(self, typed: str) -> Person:
        person, present = self._person, self._take_part(typed)
        if not (full := person.names - {DEFAULT_OWNER} if person.names else {typed}):
            return person
        found = self._by_owner(full)
        if not person.names and (longer := self._only_full_name(typed, found)):
            full, found = {longer}, self._by_owner([longer])
        name = min(full)
        for owner_id, pairs in found.items():
            self._add_full(owner_id, name, pairs)
        knowing = {*person.called, *present, *self._in_vaults(full)}
        for owner_id in knowing:
            person.called[owner_id] |= full
            self._add_short_forms(owner_id, name, found.get(owner_id, []))
        family = [form.text for form in names.short_forms(name) if form.is_family and form.text == form.stem]
        for owner_id, pairs in self._by_owner(family).items() if family else ():
            sure = (match for _, match in pairs if not match.doubt and owner_id not in knowing)
            person.matches += [replace(match, doubt="stranger") for match in sure]
        if fold(typed) != fold(name):
            others = (pairs for owner_id, pairs in self._by_owner([typed]).items() if owner_id not in knowing)
            person.matches += [replace(match, doubt="shared") for pairs in others for _, match in pairs]
        is_shared = any(match.doubt == "shared" and match.value in full for match in person.matches)
        person.blocked = {each for each in full if not is_shared and not is_everyday(each)}
        person.matches = [replace(m, takes="statement") if m.takes == "value" else m for m in person.matches]
        return person

    def _take_part(self, name: str) -> set[int]:
        """Note their vault, conversations and messages. Gives the owners in whose memories they are present."""
        store, person = self._store, self._person
        digest = self._workspace.blocklist.digest("owner", name)
        owners = [owner for owner in store.owners.all() if self._scope in (0, owner.id)]
        everybody = {owner.name for owner in owners}.union(store.erasure.names(self._scope)) - {MARK, ""}
        person.names = {each for each in everybody if fold(each) == fold(name)}
        if not person.names and not any(owner.digest == digest for owner in owners):
            person.names = {each for each in everybody if fold(name) in map(fold, each.split())}
        if len(set(map(fold, person.names))) > 1:
            raise InputError("Several people have that name; give the full name.")
        # An earlier request may have cut an owner's name, so they are sought by its hash too.
        person.owners = {owner.id for owner in owners if owner.name in person.names or owner.digest == digest}
        person.messages.update(
            store.conversations.message_ids(i.id for i in self._infos if i.owner_id in person.owners)
        )
        present = store.conversations.messages(store.erasure.naming(sorted(person.names), self._scope))
        person.messages.update(message.id for message in present if message.speaker in person.names)
        return {info.owner_id for info in store.conversations.by_message(m.id for m in present).values()}

    def _by_owner(self, values: Iterable[str], owner_id: int = 0) -> dict[int, _Found]:
        owner_id = owner_id or self._scope
        among = [info.id for info in self._infos if info.owner_id == owner_id] if owner_id else None
        pairs = list(find_matches(self._store, set(values), conversation_ids=among))
        conversation_of, found = self._store.conversations.by_message(m.id for m, _ in pairs), defaultdict(list)
        for message, match in pairs:
            found[conversation_of[message.id].owner_id].append((message, match))
        return found

    def _in_vaults(self, full: set[str]) -> set[int]:
        held = self._store.erasure.vault_values(full, [self._scope] if self._scope else None)
        return {id for id, value in held if any(not is_everyday(name) and spellings(name, value) for name in full)}

    def _people_of(self, owner_id: int) -> list[list[str]]:
        """The words of each name in an owner's memory: their own, the speakers' and the labelled ones."""
        if owner_id not in self._known:
            labelled = (text for text, type, *_ in self._store.labels.values(owner_id) if type in PEOPLE)
            owners = {info.owner for info in self._infos if info.owner_id == owner_id}
            texts = {*labelled, *owners, *self._store.erasure.names(owner_id)}
            self._known[owner_id] = [words for text in sorted(texts) for words in names.names_in(text)]
        return self._known[owner_id]

    def _namesakes(self, owner_id: int, form: ShortForm, own: list[str]) -> list[list[str]]:
        mine = set(own)
        others = (each for each in self._people_of(owner_id) if not mine >= set(each))
        return [
            each
            for each in others
            if names.has_form(each, form) and (form.stem == "".join(own) or not mine <= set(each))
        ]

    def _only_full_name(self, typed: str, found: dict[int, _Found]) -> str:
        """If every memory that surely has the name knows it as a part of one and the same longer name."""
        form = _as_given_name(typed)
        sure = [id for id, pairs in found.items() if form and any(not match.doubt for _, match in pairs)]
        longer = [{tuple(each) for each in self._namesakes(id, form, names.name_words(typed))} for id in sure if form]
        if not longer or not all(longer) or len(every := set().union(*longer)) > 1:
            return ""
        words = every.pop()
        return "".join(words) if len(words[0]) == 1 and not words[0].isascii() else " ".join(words).title()

    def _add_full(self, owner_id: int, name: str, pairs: _Found) -> None:
        """A name of one word may be part of somebody else's, even though it is all that this person is called."""
        form = _as_given_name(name)
        if form and self._is_shared(owner_id, form, names.name_words(name), pairs, set()):
            self._person.matches += [replace(match, doubt="shared") for _, match in pairs]
            return
        self._person.matches += [match for _, match in pairs]
        if any(not match.doubt for _, match in pairs):
            self._person.called[owner_id].add(name)

    def _add_short_forms(self, owner_id: int, name: str, full: _Found) -> None:
        own, forms = names.name_words(name), names.short_forms(name)
        found = self._by_owner((form.text for form in forms), owner_id).get(owner_id, []) if forms else []
        relations = _relations(full)
        taking_part = [*self._store.erasure.names(owner_id), *(i.owner for i in self._infos if i.owner_id == owner_id)]
        for form in forms:
            pairs = [(message, match) for message, match in found if match.value == form.text]
            speakers = sorted({each for each in taking_part if fold(each) == fold(form.text)})
            if speakers or self._is_shared(owner_id, form, own, pairs, relations):
                self._person.matches += [replace(match, doubt=match.doubt or "shared") for _, match in pairs]
                spoken = self._store.conversations.messages(self._store.erasure.naming(speakers, owner_id))
                self._person.matches += [whole_message(m, "shared") for m in spoken if m.speaker in speakers]
            else:
                self._person.matches += [match for _, match in pairs]
                self._person.called[owner_id].add(form.text.title())
                if not is_everyday(form.text) and not is_very_short(form.text):
                    self._person.short_forms.append((owner_id, form))

    def _is_shared(self, owner_id: int, form: ShortForm, own: list[str], pairs: _Found, relations: set[str]) -> bool:
        """`relations` are what the full name is said to be to the speaker: a niece is not the colleague."""
        sure = [(message, match) for message, match in pairs if not match.doubt]
        return bool(
            self._namesakes(owner_id, form, own)
            or (relations and _relations(sure) - relations)
            or any(names.is_in_another_name(m.content, *match.quote[1:], form, own) for m, match in sure)
        )


def _as_given_name(name: str) -> ShortForm | None:
    words = names.name_words(name)
    joined = "".join(words)
    is_single = len(words) == 1 or (len(joined) == 2 and not joined.isascii())
    return ShortForm(joined, joined, False) if is_single and fold(joined) == fold(name) else None


def _relations(pairs: Sequence[tuple[Message, Match]]) -> set[str]:
    return {names.relation_before(message.content, match.quote.start) for message, match in pairs} - {""}
