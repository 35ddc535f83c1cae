"""What was forgotten, as keyed hashes, and the search for it in text that comes in."""

import secrets
from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import replace
from functools import lru_cache
from hashlib import blake2b
from itertools import accumulate
from typing import NamedTuple, cast, get_args

from inspector.core.conversation import Message, Range
from inspector.core.cutting import MARK, Cut, outside_marks
from inspector.core.matcher import OPENING, Key, KeyKind, blocking_keys, is_everyday, keys, scan
from inspector.core.numbers import number_keys
from inspector.core.text import Folded, fold
from inspector.core.traces import SHORTEST_TRACE, crude_words
from inspector.memory.about import statements_about
from inspector.memory.names import ShortForm, is_in_another_name
from inspector.store import Store
from inspector.store.blocks import Block, Meaning

_TRACE, _NUMBER_TRACE = "trace", "number trace"


class _Scope(NamedTuple):
    """Where a block holds, as `Block` explains."""

    owner_id: int = 0
    within: str = ""


class _Hashes:
    """The blocks of one scope, as the matcher's `KeyIndex`. A key's entries are the blocks that have it.

    A key is tried only where the text's next characters hash to the same one of 256 buckets as its first ones.
    """

    def __init__(self, blocklist: "Blocklist", scope: _Scope) -> None:
        self._blocklist, self._scope, self._bucket = blocklist, scope, lru_cache(2**16)(blocklist.bucket)
        self.openings: dict[KeyKind, set[int]] = {}
        self.kinds: set[str] = set()
        self.blocks: dict[str, set[Block]] = {}
        self._lengths: dict[tuple[str, int, int], set[int]] = {}

    def add(self, block: Block) -> None:
        opening = min(block.length, OPENING)
        self.kinds.add(block.kind)
        self.blocks.setdefault(block.digest, set()).add(block)
        self._lengths.setdefault((block.kind, opening, block.bucket), set()).add(block.length)
        if block.kind in get_args(KeyKind):
            self.openings.setdefault(cast("KeyKind", block.kind), set()).add(opening)

    def lengths(self, kind: str, opening: str) -> Iterable[int]:
        return self._lengths.get((kind, len(opening), self._bucket(opening)), ())

    def entries(self, key: tuple[str, str]) -> Iterable[Block]:
        return self.blocks.get(self._blocklist.block_digest(key, self._scope), ())


class _Loaded(NamedTuple):
    """The blocks by scope, and whether any holds only for one owner, or only within one text."""

    scopes: dict[_Scope, _Hashes]
    by_owner: bool
    by_text: bool


class Blocklist:
    """As an `owner_id`, 0 means the blocks that hold for everybody, and any other adds that owner's."""

    def __init__(self, store: Store) -> None:
        self._store = store
        self.read_key()

    def read_key(self) -> None:
        db = self._store.db
        with db.transaction():
            if db.setting("key") is None:
                db.set_setting("key", secrets.token_hex(32))
            self._key = bytes.fromhex(db.setting("key"))
        self._blocks: _Loaded | None = None

    def reload(self) -> None:
        self._blocks = None

    def digest(self, *parts: object) -> str:
        """A hash that only this workspace can compute."""
        return blake2b(
            "\0".join(map(str, parts)).encode(errors="surrogatepass"), key=self._key, digest_size=16
        ).hexdigest()

    def bucket(self, opening: str) -> int:
        return blake2b(opening.encode(), key=self._key, digest_size=1).digest()[0]

    def block_digest(self, key: tuple[str, str], scope: _Scope) -> str:
        return self.digest(*key, *(scope if any(scope) else ()))

    def _block(self, key: tuple[str, str], family: str, scope: _Scope) -> Block:
        kind, packed = key[0], key[1].replace(" ", "")
        return Block(self.block_digest(key, scope), kind, len(packed), self.bucket(packed[:OPENING]), family, *scope)

    def family(self, value: str, owner_id: int) -> str:
        return self.digest("family", value if is_everyday(value) else fold(value), owner_id)

    def value_blocks(self, value: str, owner_id: int) -> list[Block]:
        """One for each of its keys, and one for the audit's own search."""
        number = min(number_keys(Folded(value, bare=True).text), key=len, default="")
        trace = (_NUMBER_TRACE, number) if number else (_TRACE, "".join(crude_words(value)))
        traces = [trace] if len(trace[1].encode()) >= SHORTEST_TRACE and not is_everyday(value) else []
        family = self.family(value, owner_id)
        return [self._block(key, family, _Scope(owner_id)) for key in (*sorted(blocking_keys(value)), *traces)]

    def short_form_blocks(self, form: ShortForm, family: str, owner_id: int) -> list[Block]:
        """They hold in one memory that knew the person, and are lifted with the `family` of the full name."""
        means: Meaning = "family name" if form.is_family else "given name"
        return [self._block(key, family, _Scope(owner_id))._replace(means=means) for key in sorted(keys(form.text))]

    def message_block(self, digest: str, owner_id: int) -> Block:
        """For one of `message_digests`, or a `content_digest`."""
        digest = self.digest(digest, owner_id) if owner_id else digest
        return Block(digest, "message", family=digest, owner_id=owner_id)

    def statement_block(self, statement: str, content: str, owner_id: int) -> Block:
        """It holds only inside a message of that content: somebody else may well say the same few words."""
        scope, key = _Scope(owner_id, self.content_digest(content)), Key("value", fold(statement))
        return self._block(key, self.block_digest(key, scope), scope)

    def families_of(self, value: str, owner_id: int | None) -> set[str]:
        """The blocks that this value, in any form, has for that owner alone, or with None for anybody."""
        wanted = {*keys(value), *blocking_keys(value), Key("value", fold(value))}
        scopes = [
            each for scope, each in self._loaded().scopes.items() if not scope.within and owner_id in (None, scope[0])
        ]
        return {block.family for hashes in scopes for key in wanted for block in hashes.entries(key)}

    def _loaded(self) -> _Loaded:
        with self._store.db.lock:
            if self._blocks is None:
                scopes: dict[_Scope, _Hashes] = {}
                for block in self._store.blocks.all():
                    if (scope := _Scope(block.owner_id, block.within)) not in scopes:
                        scopes[scope] = _Hashes(self, scope)
                    scopes[scope].add(block)
                self._blocks = _Loaded(scopes, any(s.owner_id for s in scopes), any(s.within for s in scopes))
            return self._blocks

    def _for(self, owner_id: int, content: str = "") -> list[_Hashes]:
        scopes, _, by_text = self._loaded()
        texts = ["", self.content_digest(content)] if content and by_text else [""]
        return [scopes[scope] for id in {0, owner_id} for text in texts if (scope := _Scope(id, text)) in scopes]

    def scope_of(self, owner: str) -> int:
        """The `owner_id` to use for an owner who may be new."""
        return (self._loaded().by_owner and self._store.owners.find(self.digest("owner", owner), owner)) or 0

    def has_message(self, digest: str, owner_id: int = 0) -> bool:
        scopes = self._loaded().scopes
        theirs = (id for id in {0, owner_id} if _Scope(id) in scopes)
        return any(self.message_block(digest, id).digest in scopes[_Scope(id)].blocks for id in theirs)

    def refuses(self, digests: Iterable[str], texts: Iterable[str], owner_id: int) -> bool:
        """Whether a message was forgotten: by one of its digests, or by what it says, before or after cutting."""
        known_by = (*digests, *map(self.content_digest, set(texts))) if self._loaded().scopes else ()
        return any(self.has_message(digest, owner_id) for digest in known_by)

    def find(self, text: str, owner_id: int = 0, *, names_alone: bool = False) -> list[Range]:
        """Where a forgotten value stands in any form, and each statement that was forgotten, or whose person was.

        With `names_alone`, what is said of a forgotten person stays.
        """
        found = [each for hashes in self._for(owner_id, text) for each in scan(text, hashes)]
        if not found:
            return []
        names = {(start, end) for start, end, block in found if block.means and not _is_other(text, start, end, block)}
        ranges = {(start, end) for start, end, block in found if not block.means}
        named = outside_marks(text, names)
        return outside_marks(
            text, sorted(ranges.union(statements_about(text, named) if named and not names_alone else named))
        )

    def _values(self, text: str, owner_id: int) -> Iterator[tuple[int, int, Block]]:
        """The forgotten values and full names. A part of a name proves nothing: it may be somebody else's."""
        for hashes in self._for(owner_id):
            for start, end, block in scan(text, hashes):
                if block.means in ("", "full name") and outside_marks(text, [(start, end)]):
                    yield start, end, block

    def values_in(self, text: str, owner_id: int = 0) -> Iterator[tuple[str, str]]:
        """The family of each forgotten value in the text, and how it is written there."""
        return ((block.family, text[start:end]) for start, end, block in self._values(text, owner_id))

    def traces_in(self, text: str, owner_id: int = 0) -> Iterator[tuple[str, bool]]:
        """The families that the crude search finds, each with whether it is sure: a whole number is no chance."""
        scopes = self._for(owner_id)
        words = crude_words(text.replace(MARK, " cut ")) if scopes else []
        packed, bounds = "".join(words), set(accumulate(map(len, words), initial=0))
        for hashes, kind in ((hashes, kind) for hashes in scopes for kind in (_TRACE, _NUMBER_TRACE)):
            for start in range(len(packed)) if kind in hashes.kinds else ():
                for length in hashes.lengths(kind, packed[start : start + OPENING]):
                    sure = kind == _NUMBER_TRACE and bounds >= {start, start + length}
                    yield from (
                        (block.family, sure) for block in hashes.entries((kind, packed[start : start + length]))
                    )

    def cut(self, text: str, owner_id: int = 0) -> str:
        return Cut(text, self.find(text, owner_id)).text

    def cut_name(self, name: str, owner_id: int = 0) -> str:
        return self.renamed(name, ((start, end) for start, end, _ in self._values(name, owner_id)))

    def renamed(self, name: str, ranges: Iterable[Range]) -> str:
        """A name with those ranges cut. Each mark has a tag of what it replaces, so two people never become one."""
        for start, end in reversed(Cut(name, ranges).ranges):
            name = f"{name[:start]}{MARK}#{self.digest('name', fold(name[start:end]))[:6]}{name[end:]}"
        return name

    def screen(self, message: Message, owner_id: int = 0) -> Message:
        """The message without anything forgotten, in its text or in a name. The rest keeps its labels."""
        if not self._loaded().scopes:
            return message
        if ranges := self.find(message.content, owner_id):
            message = Cut(message.content, ranges).message(message)
        versions = tuple(replace(version, author=self.cut_name(version.author)) for version in message.versions)
        audience = tuple(self.cut_name(name, owner_id) for name in message.audience)
        return replace(message, speaker=self.cut_name(message.speaker, owner_id), audience=audience, versions=versions)

    def content_digest(self, content: str) -> str:
        """What a text is known by, whoever says it in whatever conversation."""
        return self.digest("content", fold(content))

    def message_digests(self, uuid: str, messages: Iterable[Message]) -> list[str]:
        """What each message of a conversation is known by, in this import and in any later one."""
        seen: Counter[str] = Counter()
        digests = []
        for message in messages:
            said = self.digest("message", uuid, message.role, message.content)
            seen[said] += 1
            digests.append(self.digest(said, seen[said]))
        return digests


def _is_other(text: str, start: int, end: int, block: Block) -> bool:
    """Whether a part of a forgotten person's name stands in another's: "Sarah" in "Sarah Connor"."""
    written = text[start:end]
    form = ShortForm(written, written, block.means == "family name")
    return block.means != "full name" and is_in_another_name(text, start, end, form, [])
