"""A workspace: the store, and everything that has to stay in step with its labels."""

import os
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from platformdirs import user_data_path

from inspector.core.conversation import LabelSet, Message, Span, current
from inspector.core.taxonomy import Level, Policy, read_policy
from inspector.masking.mask import Known, Mode, Swap, echoes, mask, masked_text
from inspector.masking.vault import Vault
from inspector.memory.graph import links
from inspector.store import Store
from inspector.store.conversations import ConversationInfo
from inspector.workspace.audit_log import AuditLog
from inspector.workspace.blocklist import Blocklist

POLICY_FILE = "policy.toml"


def default_folder() -> Path:
    return Path(os.environ.get("INSPECTOR_HOME") or user_data_path("memory-privacy-inspector", appauthor=False))


@dataclass(frozen=True, slots=True)
class Masked:
    """A message with its labels and echoes, and the swaps that make the cloud's text of it."""

    message: Message
    spans: list[Span]
    swaps: list[Swap]

    def text(self, start: int = 0, end: int | None = None) -> str:
        return masked_text(self.message.content, self.swaps, start, end)


class _Values:
    """The values that an owner's current labels mark, each known at the highest level that any label gives it."""

    def __init__(self) -> None:
        self.known = Known()
        self._labels: defaultdict[str, Counter[tuple[str, Level]]] = defaultdict(Counter)

    def count(self, value: str, type: str, level: Level, change: int) -> None:
        labels = self._labels[value]
        labels[type, level] += change
        if alive := +labels:
            self.known.add(value, max(alive, key=lambda label: label[1]))
        else:
            self.known.remove(value)


class Workspace:
    """Threads share one. Whoever reads or writes in several steps holds `lock`."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.policy = read_policy(folder / POLICY_FILE) if (folder / POLICY_FILE).exists() else Policy()
        self.store = Store(folder)
        self.lock = self.store.db.lock
        self.blocklist = Blocklist(self.store)
        self._vaults: dict[int, Vault] = {}
        self._values: dict[int, _Values] = {}
        self._reloads = 0
        self.log = AuditLog(self.store.db, self.blocklist.digest)
        if self.store.db.setting("last request"):
            from inspector.forgetting.execution import resume  # It builds on this class.

            try:
                resume(self)
            except BaseException:
                self.close()
                raise

    @property
    def revision(self) -> tuple[int, int]:
        """Changes whenever a label does or something is forgotten."""
        return self._reloads, self.store.labels.last_event()

    def close(self) -> None:
        self.store.close()

    @contextmanager
    def writing(self) -> Iterator[None]:
        """One transaction, committed at its end."""
        with self.lock:
            try:
                with self.store.db.transaction():
                    yield
            except BaseException:
                self.reload()
                raise

    def reload(self) -> None:
        """Drop all that was worked out from the store."""
        self._reloads += 1
        self._vaults.clear()
        self._values.clear()
        self.blocklist.reload()

    def vault(self, owner_id: int) -> Vault:
        with self.lock:
            if owner_id not in self._vaults:
                self._vaults[owner_id] = self.store.vaults.read(owner_id)
            return self._vaults[owner_id]

    def known(self, owner_id: int) -> Known:
        with self.lock:
            if owner_id not in self._values:
                values = _Values()
                for row in self.store.labels.values(owner_id):
                    values.count(*row)
                self._values[owner_id] = values
            return self._values[owner_id].known

    def record(self, info: ConversationInfo, changes: Sequence[tuple[Message, Sequence[LabelSet]]]) -> list[Message]:
        """Add label sets to messages of one conversation, and bring the vault and the memory up to date."""
        with self.writing():
            self.store.labels.add([(message.id, version) for message, versions in changes for version in versions])
            updated = [message.with_versions([*message.versions, *versions]) for message, versions in changes]
            pairs = [(old, new) for (old, _), new in zip(changes, updated, strict=True) if old.labels != new.labels]
            self._recount(info.owner_id, pairs)
            self.issue(info.owner_id, [new for _, new in pairs])
            self.remember(info, [new for _, new in pairs])
        return updated

    def _recount(self, owner_id: int, pairs: Iterable[tuple[Message, Message]]) -> None:
        if values := self._values.get(owner_id):
            for old, new in pairs:
                for message, change in (new, 1), (old, -1):
                    for span in message.labels or ():
                        values.count(span.text(message.content), span.type, span.level, change)

    def issue(self, owner_id: int, messages: Sequence[Message]) -> None:
        """Give every label its placeholders now, so that no level or mode changes their numbers."""
        vault = self.vault(owner_id)
        vault.expect(span.type for message in messages for span in message.labels or ())
        for message in messages:
            vault.reserve(message.content)
        for message in messages:
            for span in sorted(message.labels or (), key=lambda span: (span.start, -span.end)):
                for typed in (True, False) if span.level > Level.PL1 else ():
                    vault.issue(span.text(message.content), span.type, span.level, typed=typed)
        self.store.vaults.save(owner_id, vault)

    def remember(self, info: ConversationInfo, messages: Sequence[Message]) -> None:
        if messages:
            rows = [link for message in messages for link in links(message, info.owner_id, info.owner)]
            self.store.links.replace((message.id for message in messages), rows)

    def mask(self, owner_id: int, messages: Iterable[Message], policy: Policy, mode: Mode) -> list[Masked]:
        """What the cloud gets of an owner's messages."""
        with self.lock:
            vault, known = self.vault(owner_id), self.known(owner_id)
            result = []
            for message in messages:
                version = current(message.versions)
                labels = message.labels or ()
                spans = [*labels, *echoes(message.content, labels, known, set(version.settled) if version else ())]
                result.append(Masked(message, spans, mask(message.content, spans, vault, policy, mode)))
            self.store.vaults.save(owner_id, vault)
        return result
