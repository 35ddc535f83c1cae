"""Keeping a memory system in step with the workspace's masked messages."""

import shutil
import sqlite3
from collections.abc import Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter, ValidationError

from inspector.core.errors import InputError, WorkspaceError
from inspector.core.progress import Progress
from inspector.core.taxonomy import Level
from inspector.core.words import Phrase
from inspector.masking.mask import Mode
from inspector.systems.adapter import Complete, Connection, OutgoingMessage, StoredMemory
from inspector.systems.registry import System
from inspector.workspace import Workspace


@dataclass
class Sent:
    """How a conversation is masked for the system, and a keyed hash of each message as it was written there.

    `inferred`: a language model draws its memories. `disclosed`: one has been shown it at some time.
    """

    level: Level
    mode: Mode
    inferred: bool
    disclosed: bool = False
    digests: dict[int, str] = field(default_factory=dict)

    def withdraw(self, messages: Collection[int], *, everything: bool) -> None:
        """A model also sees the rest of the conversation, so `everything` that it wrote may repeat them."""
        self.digests = {} if everything else {id: digest for id, digest in self.digests.items() if id not in messages}


@dataclass
class Outcome:
    """Counts of messages, but for `removed`, which counts memories."""

    written: int = 0
    unchanged: int = 0
    unanalysed: int = 0
    removed: int = 0


_LEDGER = TypeAdapter(dict[int, Sent])


class Mirror:
    """A system's folder in a workspace. It is connected for as long as the folder exists."""

    def __init__(self, workspace: Workspace, system: System) -> None:
        self.workspace, self.system = workspace, system
        self.folder = workspace.folder.resolve() / system.folder
        self._lock = workspace.systems_lock

    @property
    def connected(self) -> bool:
        return self.folder.is_dir()

    @contextmanager
    def opened(self) -> Iterator[tuple[Connection, dict[int, Sent]]]:
        """The system, for one thread at a time, and what was sent of each conversation."""
        if self.system.missing:
            raise InputError(self.system.missing)
        with self._lock:
            try:
                self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
                path = self.folder / "sent.json"
                ledger = _LEDGER.validate_json(path.read_bytes()) if path.exists() else {}
                with self.system.connect(self.folder) as connection:
                    yield connection, ledger
            except (OSError, RuntimeError, sqlite3.Error, ValidationError) as error:
                raise WorkspaceError(
                    Phrase(
                        "{folder} is open in another program, full or damaged ({error}); close that program, or "
                        "disconnect {title} and send again.",
                        folder=self.folder,
                        error=type(error).__name__,
                        title=self.system.title,
                    )
                ) from None

    def disconnect(self) -> None:
        """Delete all that the system holds. This needs none of its code."""
        with self._lock:
            if self.connected:
                shutil.rmtree(self.folder)

    def save(self, ledger: dict[int, Sent]) -> None:
        draft = self.folder / "sent.draft"
        draft.write_bytes(_LEDGER.dump_json(ledger))
        draft.replace(self.folder / "sent.json")

    def entries(self, conversation: int, sent: Sent) -> tuple[list[OutgoingMessage], int]:
        """What the system may have of a conversation, and how many messages stay behind as not analysed."""
        workspace, stored = self.workspace, self.workspace.store.conversations
        with workspace.lock:
            messages = stored.messages_of([conversation])
            if not messages:
                return [], 0
            owner = stored.info(conversation).owner_id
            worded = [message for message in messages if message.role != "system" and message.content.strip()]
            analysed = [message for message in worded if message.in_force is not None]
            masked = workspace.mask(owner, analysed, workspace.policy.at(sent.level), sent.mode)
        entries = [
            OutgoingMessage(owner, conversation, each.message.id, each.message.role, each.text()) for each in masked
        ]
        return entries, len(worded) - len(analysed)

    def _digest(self, text: str, inferred: bool) -> str:
        return self.workspace.blocklist.digest("sent", text, inferred)

    def shown_to_model(self, traces: dict[str, list[str]], ledger: dict[int, Sent]) -> set[str]:
        """The traces that are messages of the ledger, saved as the model was shown them."""
        digests = {digest for sent in ledger.values() for digest in sent.digests.values()}
        return {text for texts in traces.values() for text in texts if self._digest(text, True) in digests}

    def outdated(self, entries: Sequence[OutgoingMessage], sent: Sent) -> set[int]:
        """The messages that were written otherwise than they would be now."""
        now = {entry.message: self._digest(entry.text, sent.inferred) for entry in entries}
        return {id for id, digest in sent.digests.items() if now.get(id) != digest}

    def write(self, connection: Connection, entry: OutgoingMessage, sent: Sent, model: Complete | None) -> None:
        connection.add(entry, model)
        sent.digests[entry.message] = self._digest(entry.text, sent.inferred)

    def send(
        self, conversations: Collection[int], level: Level, mode: Mode, model: Complete | None, report: Progress
    ) -> Outcome:
        """Write what is new, and replace what is now masked otherwise, leaving no trace of its earlier text."""
        self.workspace.policy.at(level)  # Refuses PL1 before anything is made.
        report(0, "Opening")
        with self.opened() as (connection, ledger):
            self.workspace.refuse_while_forgetting()
            outcome, due, changed = Outcome(), [], set()
            for id in dict.fromkeys(conversations):
                before = ledger.get(id, Sent(level, mode, inferred=False))
                sent = ledger[id] = Sent(level, mode, bool(model), before.disclosed or bool(model), before.digests)
                entries, unanalysed = self.entries(id, sent)
                if outdated := self.outdated(entries, sent):
                    changed.add(id)
                    sent.withdraw(outdated, everything=before.inferred)
                due += [entry for entry in entries if entry.message not in sent.digests]
                outcome.unanalysed += unanalysed
                outcome.unchanged += len(sent.digests)
            removed = withdrawn(connection.held(), ledger)
            if changed := changed | {each.conversation for each in removed}:
                connection.erase([each.id for each in removed], changed, lambda text: False)
            self.save(ledger)
            try:
                for done, entry in enumerate(due):
                    self.workspace.refuse_while_forgetting()
                    report(done / len(due), "Writing masked messages")
                    self.write(connection, entry, ledger[entry.conversation], model)
            finally:
                self.save(ledger)
            connection.flush()
        return replace(outcome, written=len(due), removed=len(removed))


def withdrawn(held: Iterable[StoredMemory], ledger: dict[int, Sent]) -> list[StoredMemory]:
    """Our memories whose source the ledger does not list: it was withdrawn, or written just before a crash."""
    listed = {message for sent in ledger.values() for message in sent.digests}
    return [each for each in held if not listed.issuperset(each.sources)]
