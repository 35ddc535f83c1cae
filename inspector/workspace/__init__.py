"""A workspace: the store, and everything that has to stay in step with its labels."""

import threading
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Self, TypeVar

from inspector.core.conversation import ConversationInfo, LabelSet, Message, Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level, Policy, policy_in
from inspector.core.text import well_formed
from inspector.core.words import Phrase
from inspector.detect.pins import Pins
from inspector.masking.known import KnownValues
from inspector.masking.mask import Masked, Mode, mask
from inspector.masking.vault import Vault
from inspector.memory.graph import links
from inspector.store import Store
from inspector.unlearning.adapter_files import AdapterFolder
from inspector.workspace.audit_log import AuditLog
from inspector.workspace.blocklist import Blocklist
from inspector.workspace.cache import Cache

T = TypeVar("T")

_open: dict[Path, "Workspace"] = {}
_opening = threading.RLock()


class Workspace:
    """A process has one for each folder, which threads share. Whoever reads or writes in several steps holds `lock`.

    Get one from `service.workspaces.open_workspace`.
    """

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.read_policy()
        self.store = Store(folder)
        self.lock = self.store.db.lock
        self.systems_lock = threading.RLock()
        self.blocklist = Blocklist(self.store)
        self.log = AuditLog(self.store.db, self.blocklist.digest)
        self.adapter = AdapterFolder(folder / "assistant")
        self.cache = Cache()
        self._written = Cache()  # What changes together with the store, and so is dropped by a rollback too.
        self._holders = 0

    @classmethod
    def open(cls, folder: Path, recover: Callable[["Workspace"], None]) -> "Workspace":
        """The folder's workspace, to be closed once for each call. `recover` runs if it was not open already."""
        folder = folder.resolve()
        with _opening, ExitStack() as on_failure:
            if workspace := _open.get(folder):
                workspace.read_policy()
            else:
                workspace = cls(folder)
                on_failure.callback(workspace.store.db.close)
                recover(workspace)
                on_failure.pop_all()
            _open[folder] = workspace
            workspace._holders += 1
        return workspace

    def close(self) -> None:
        with _opening:
            self._holders -= 1
            if not self._holders:
                del _open[self.folder]
                self.store.db.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def read_policy(self) -> None:
        self.policy = policy_in(self.folder)

    @property
    def revision(self) -> Hashable:
        """Changes whenever a label does or something is forgotten."""
        return self.cache.generation, self.store.labels.last_event()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, committed at its end."""
        with self.lock:
            try:
                with self.store.db.transaction():
                    yield
            except BaseException:
                self._written.clear()
                self.blocklist.reload()
                raise

    def invalidate(self) -> None:
        """Drop all that was worked out from the store. Forgetting calls this, and no cache is out of its reach."""
        with self.lock:
            self.cache.clear()
            self._written.clear()
            self.blocklist.reload()

    def read_consistently(self, read: Callable[[], T]) -> T:
        """For a long read that lets go of the lock: it starts again if something is forgotten meanwhile."""
        while True:
            generation = self.cache.generation
            try:
                result = read()
                if generation == self.cache.generation:
                    return result
            except InputError:
                if generation == self.cache.generation:
                    raise

    def watch_forgetting(self, remedy: str) -> Callable[[], None]:
        """A check that fails once something has been forgotten from now on."""
        generation = self.cache.generation

        def check() -> None:
            if generation != self.cache.generation:
                raise InputError(Phrase("Something was forgotten meanwhile; {what}.", what=Phrase(remedy)))

        return check

    @property
    def forgettings(self) -> int:
        """Grows whenever something is forgotten while the workspace is open. Reading it takes no lock."""
        return self.cache.generation

    @property
    def is_forgetting(self) -> bool:
        return bool(self.store.requests.unfinished())

    def refuse_while_forgetting(self) -> None:
        """Until a request has reached them, the taught model and connected systems still hold what is blocked."""
        if self.is_forgetting:
            raise InputError("A forgetting request is still running; wait for it, or cancel its last steps.")

    def owner_id(self, name: str, apart: str = "") -> int:
        """The id of the owner of that name, made on first use. Owners whose name is lost are told `apart`."""
        digest = self.blocklist.digest("owner", name + apart)
        with self.lock:
            return self._written.get(
                digest,
                lambda: self.store.owners.claim(
                    digest, self.blocklist.cut_name(well_formed(name), self.blocklist.scope_of(name))
                ),
            )

    @property
    def pins(self) -> Pins:
        with self.lock:
            return self._written.get("pins", lambda: Pins(self.store.detection.pins(), self.policy), self.policy)

    def pins_changed(self) -> None:
        self._written.drop("pins")

    def vault(self, owner_id: int) -> Vault:
        with self.lock:
            return self._written.get(("vault", owner_id), lambda: self.store.vaults.read(owner_id))

    def known(self, owner_id: int) -> KnownValues:
        def read() -> KnownValues:
            known = KnownValues()
            for label in self.store.labels.values(owner_id):
                known.count(*label)
            for found in self.store.vaults.detected(owner_id):
                known.detect(*found)
            return known

        with self.lock:
            return self._written.get(("known", owner_id), read)

    def record(self, info: ConversationInfo, changes: Sequence[tuple[Message, Sequence[LabelSet]]]) -> None:
        """Add label sets to messages of one conversation."""
        with self.writing():
            self.store.labels.add([(message.id, version) for message, versions in changes for version in versions])
            self.follow(info, [(message, message.with_added(versions)) for message, versions in changes])

    def follow(self, info: ConversationInfo, pairs: Sequence[tuple[Message, Message]]) -> None:
        """Bring the vault and the memory up to date with messages of one conversation, given before and after."""
        self.store.labels.combine([new for old, new in pairs if any(m.in_force != m.labels for m in (old, new))])
        pairs = [(old, new) for old, new in pairs if old.in_force != new.in_force]
        self._recount(info.owner_id, pairs)
        self.issue(info.owner_id, [new for _, new in pairs])
        self.remember(info, [new for _, new in pairs])

    def _recount(self, owner_id: int, pairs: Sequence[tuple[Message, Message]]) -> None:
        """A value whose last label somebody removes is no longer known, even if a Shield once found it too."""
        if known := self._written.peek(("known", owner_id)):
            for old, new in pairs:
                for message, change in (new, 1), (old, -1):
                    for span in message.in_force or ():
                        known.count(span.text(message.content), span.type, span.level, change)
        decided: set[str] = set()
        for old, new in pairs:
            settled = new.settled
            decided.update(s.text(old.content) for s in old.in_force or () if (s.start, s.end) in settled)
        if released := [value for value in decided if self.known(owner_id).release(value)]:
            self.store.vaults.set_detected(owner_id, released, None)

    def issue(self, owner_id: int, messages: Sequence[Message]) -> None:
        """Give every label its placeholders now, so that no level or mode changes their numbers."""
        vault = self.vault(owner_id)
        vault.expect(span.type for message in messages for span in message.in_force or ())
        for message in messages:
            vault.reserve(message.content)
        for message in messages:
            for span in sorted(message.in_force or (), key=lambda span: (span.start, -span.end)):
                for typed in (True, False) if span.level > Level.PL1 else ():
                    vault.issue(span.text(message.content), span.type, span.level, typed=typed)
        self._save(owner_id)

    def retype(self, owner_id: int, message: Message, spans: Iterable[Span]) -> None:
        """Show a person's choice of type in each value's placeholder. The next `follow` saves it."""
        vault = self.vault(owner_id)
        for span in spans:
            if span.level > Level.PL1:
                vault.reserve(message.content)
                vault.retype(span.text(message.content), span.type, span.level)

    def remember(self, info: ConversationInfo, messages: Sequence[Message]) -> None:
        if messages:
            rows = [link for m in messages if m.in_force is not None for link in links(m, info.owner_id, info.owner)]
            self.store.links.replace((message.id for message in messages), rows)

    def mask(self, owner_id: int, messages: Iterable[Message], policy: Policy, mode: Mode) -> list[Masked]:
        """What the cloud gets of an owner's messages. Every placeholder in it has been saved."""
        with self.lock:
            vault, known = self.vault(owner_id), self.known(owner_id)
            masked = [mask(self.pins.until_analysed(message), known, vault, policy, mode) for message in messages]
            self._save(owner_id)
        return masked

    @contextmanager
    def issuing(self, owner_id: int) -> Iterator[Callable[[Iterable[tuple[str, Span]]], None]]:
        """For masking text that is not stored. It gives a function that makes values known, as their spans say.

        At its end, they and every new placeholder are saved. If that fails, none of it has happened.
        """
        new: dict[str, Level] = {}

        def learn(found: Iterable[tuple[str, Span]]) -> None:
            known = self.known(owner_id)
            new.update((value, span.level) for value, span in found if known.detect(value, span.type, span.level))

        with self.lock:
            try:
                yield learn
            except BaseException:
                self._written.clear()
                raise
            if new or self.vault(owner_id).unsaved:
                with self.writing():
                    self.store.vaults.save(owner_id, self.vault(owner_id), new)

    def _save(self, owner_id: int) -> None:
        if (vault := self.vault(owner_id)).unsaved:
            with self.writing():
                self.store.vaults.save(owner_id, vault)
