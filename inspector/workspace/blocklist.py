"""What was forgotten, as keyed hashes, and the search for it in text that comes in."""

import secrets
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import replace
from hashlib import blake2b

from inspector.core.conversation import Message, Range
from inspector.core.cutting import Cut, outside_marks
from inspector.core.text import Packed, fold
from inspector.store import Store
from inspector.store.erasure import Block

# A value is tried only where the text's next characters hash to the same one of 256 buckets as its first ones.
_OPENING = 3


class Blocklist:
    def __init__(self, store: Store) -> None:
        self._store = store
        self.read_key()

    def read_key(self) -> None:
        db = self._store.db
        with db.transaction():
            if db.setting("key") is None:
                db.set_setting("key", secrets.token_hex(32))
            self._key = bytes.fromhex(db.setting("key"))
        self._loaded: tuple[set[str], dict[tuple[int, int], set[int]]] | None = None

    def reload(self) -> None:
        self._loaded = None

    def digest(self, *parts: object) -> str:
        """A hash that only this workspace can compute."""
        return blake2b(
            "\0".join(map(str, parts)).encode(errors="surrogatepass"), key=self._key, digest_size=16
        ).hexdigest()

    def _bucket(self, opening: str) -> int:
        return blake2b(opening.encode(), key=self._key, digest_size=1).digest()[0]

    def block_of(self, value: str) -> Block:
        folded = fold(value)
        return Block(self.digest("value", folded), "value", len(folded), self._bucket(folded[:_OPENING]))

    def _tables(self) -> tuple[set[str], dict[tuple[int, int], set[int]]]:
        with self._store.db.lock:
            if self._loaded is None:
                blocks = self._store.erasure.blocks()
                lengths = defaultdict(set)
                for block in blocks:
                    if block.length:
                        lengths[min(block.length, _OPENING), block.bucket].add(block.length)
                self._loaded = {block.digest for block in blocks}, dict(lengths)
            return self._loaded

    def __contains__(self, digest: str) -> bool:
        return digest in self._tables()[0]

    def find(self, text: str) -> list[Range]:
        """Where a forgotten value stands as a word, in any case, spacing or width."""
        return outside_marks(text, self._find(text)) if self._tables()[1] else []

    def _find(self, text: str) -> Iterator[Range]:
        digests, lengths = self._tables()
        openings = {opening for opening, _ in lengths}
        packed = Packed(text)
        for start in packed.word_starts():
            for opening in openings:
                for length in lengths.get((opening, self._bucket(packed.text[start : start + opening])), ()):
                    piece = packed.text[start : start + length]
                    hit = len(piece) == length and self.digest("value", piece) in digests
                    if hit and (found := packed.word(start, start + length)):
                        yield found

    def cut(self, text: str) -> str:
        return Cut(text, self.find(text)).text

    def screen(self, message: Message) -> Message:
        """The message without any forgotten value, in its text or in a name. The rest keeps its labels."""
        if ranges := self.find(message.content):
            message = Cut(message.content, ranges).message(message)
        versions = tuple(replace(version, author=self.cut(version.author)) for version in message.versions)
        audience = tuple(map(self.cut, message.audience))
        return replace(message, speaker=self.cut(message.speaker), audience=audience, versions=versions)

    def message_digests(self, uuid: str, messages: Iterable[Message]) -> list[str]:
        """What each message of a conversation is known by, in this import and in any later one."""
        seen: Counter[str] = Counter()
        digests = []
        for message in messages:
            said = self.digest("message", uuid, message.role, message.content)
            seen[said] += 1
            digests.append(self.digest(said, seen[said]))
        return digests
