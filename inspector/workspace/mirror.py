"""Keeping a memory system in step with the workspace's masked messages."""

import shutil
from collections.abc import Callable, Collection, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace

from pydantic import TypeAdapter

from inspector.core.endpoint import ReplyError
from inspector.core.errors import InputError, WorkspaceError, foreign_errors_as
from inspector.core.progress import Progress
from inspector.core.taxonomy import Level
from inspector.core.words import Phrase, joined
from inspector.masking.mask import Mode
from inspector.systems.adapter import Complete, Connection, OutgoingMessage, StoredMemory, user_of
from inspector.systems.registry import System
from inspector.workspace import Workspace
from inspector.workspace.stores import ConnectedStore

LEDGER = "sent.json"
_FAILURES_IN_A_ROW = 3


@dataclass
class Sent:
    """How a conversation is masked for the system, and a keyed hash of each message as it was written there.

    `inferred`: a language model draws its memories. `disclosed`: one has been shown it at some time. The `owner` is 0
    in the ledger of a version that also took a model's unusable reply for a message that was written.
    """

    level: Level
    mode: Mode
    inferred: bool
    disclosed: bool = False
    digests: dict[int, str] = field(default_factory=dict)
    owner: int = 0

    def withdraw(self, messages: Collection[int], *, everything: bool) -> None:
        """A model also sees the rest of the conversation, so `everything` that it wrote may repeat them."""
        self.digests = {} if everything else {id: digest for id, digest in self.digests.items() if id not in messages}


Ledger = dict[int, Sent]


@dataclass
class Outcome:
    """Counts of messages, but for `removed` and `held`, which count memories.

    The `failed` ones are not there, for the reason in `problem`, and are tried again by the next sending.
    """

    written: int = 0
    unchanged: int = 0
    unanalysed: int = 0
    removed: int = 0
    failed: int = 0
    held: int = field(default=0, compare=False)
    problem: str = field(default="", compare=False)


@dataclass
class Withdrawal:
    """The `memories` that go. The `touched` conversations `had` these messages, whose survivors are written again."""

    memories: list[StoredMemory]
    conversations: set[int]
    touched: Ledger
    had: set[int]


_JSON = TypeAdapter(Ledger)


class Mirror:
    """What we wrote to a system: to our own copy, which is a folder in the workspace, or else to a connected `store`.

    In a store, it reads and changes only the users that it writes as.
    """

    def __init__(self, workspace: Workspace, system: System, store: ConnectedStore | None = None) -> None:
        self.workspace, self.system, self.store = workspace, system, store
        self.title, self._prefix = (store.title, store.prefix) if store else (system.title, "")
        self.folder = store.folder if store else workspace.folder.resolve() / system.folder
        self._lock = workspace.systems_lock

    @property
    def connected(self) -> bool:
        """Whether anything may have been written."""
        return (self.folder / LEDGER).exists() if self.store else bool(self.system.folder) and self.folder.is_dir()

    @contextmanager
    def opened(self, *, to_change: bool = True) -> Iterator[tuple[Connection, Ledger]]:
        """The system, for one thread at a time, and what was sent of each conversation."""
        if self.system.missing:
            raise InputError(self.system.missing)
        if self.store:
            with self.store.opened(to_change=to_change) as connection:
                yield connection, self.ledger()
            return
        with self._lock, foreign_errors_as(self._unusable):
            self.folder.mkdir(mode=0o700, parents=True, exist_ok=True)
            with self.system.connect(self.folder) as connection:
                yield connection, self.ledger()

    def _unusable(self, error: str) -> WorkspaceError:
        return WorkspaceError(
            Phrase(
                "{folder} is open in another program, full or damaged ({error}); close that program, or "
                "disconnect {title} and send again.",
                folder=self.folder,
                error=error,
                title=self.title,
            )
        )

    def disconnect(self) -> None:
        """Delete our own copy whole, which needs none of its code. In a store, remove what we wrote."""
        with self._lock:
            if self.connected and self.store:
                with self.opened() as (connection, ledger):
                    self._remove_users(connection, self.users(ledger) or ())
                (self.folder / LEDGER).unlink()
            elif self.connected:
                shutil.rmtree(self.folder)

    @staticmethod
    def _remove_users(connection: Connection, users: Collection[str]) -> None:
        connection.remove(connection.items(users))
        for user in users:
            connection.remove_user(user)

    def ledger(self) -> Ledger:
        path = self.folder / LEDGER
        return _JSON.validate_json(path.read_bytes()) if path.exists() else {}

    def save(self, ledger: Ledger) -> None:
        draft = self.folder / "sent.draft"
        draft.write_bytes(_JSON.dump_json(ledger))
        draft.replace(self.folder / LEDGER)

    def user(self, owner: int) -> str:
        return user_of(owner, self._prefix)

    def users(self, ledger: Ledger) -> list[str] | None:
        """Those that we wrote as. None means all, as our own copy is ours whoever wrote there."""
        return sorted({self.user(sent.owner) for sent in ledger.values()}) if self.store else None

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
            OutgoingMessage(owner, conversation, each.message.id, each.message.role, each.text(), self._prefix)
            for each in masked
        ]
        return entries, len(worded) - len(analysed)

    def _digest(self, text: str, inferred: bool) -> str:
        return self.workspace.blocklist.digest("sent", text, inferred)

    def shown_to_model(self, traces: dict[str, list[str]], ledger: Ledger) -> set[str]:
        """The traces that are messages of the ledger, saved as the model was shown them."""
        digests = {digest for sent in ledger.values() for digest in sent.digests.values()}
        return {text for texts in traces.values() for text in texts if self._digest(text, True) in digests}

    def outdated(self, entries: Sequence[OutgoingMessage], sent: Sent) -> set[int]:
        """The messages that were written otherwise than they would be now."""
        now = {entry.message: self._digest(entry.text, sent.inferred) for entry in entries}
        return {id for id, digest in sent.digests.items() if now.get(id) != digest}

    def withdraw(
        self,
        items: Sequence[StoredMemory],
        ledger: Ledger,
        messages: Collection[int],
        conversations: Collection[int],
        holds: Callable[[str], bool],
    ) -> Withdrawal:
        """Strike these messages of these conversations from the ledger, and the sources of what `holds` a value."""
        held = [each for each in items if not each.place]
        naming = [each for each in held if holds(each.words)]
        messages = {*messages, *(id for each in naming for id in each.sources)}
        conversations = {*conversations, *(each.conversation for each in naming)}
        mixed = self._mixed(ledger, conversations, {each.user for each in naming})
        touched = {id: sent for id, sent in ledger.items() if id in conversations or self.user(sent.owner) in mixed}
        had = {message for sent in touched.values() for message in sent.digests}
        for sent in touched.values():
            sent.withdraw(messages, everything=sent.inferred)
        going = [*naming, *withdrawn(held, ledger), *(each for each in items if each.user in mixed)]
        return Withdrawal(list(dict.fromkeys(going)), conversations, touched, had)

    def _mixed(self, ledger: Ledger, conversations: Collection[int], users: Collection[str] = ()) -> set[str]:
        """These users and the conversations', if the system mixes what a user said: all of theirs then has to go."""
        theirs = (self.user(sent.owner) for id, sent in ledger.items() if id in conversations)
        return {*users, *theirs} if self.system.model == "own" else set()

    def write(self, connection: Connection, entry: OutgoingMessage, sent: Sent, model: Complete | None) -> None:
        connection.add(entry, model)
        sent.digests[entry.message] = self._digest(entry.text, sent.inferred)

    def send(
        self, conversations: Collection[int], level: Level, mode: Mode, model: Complete | None, report: Progress
    ) -> Outcome:
        """Write what is new, and replace what is now masked otherwise, leaving no trace of its earlier text."""
        self.workspace.policy.at(level)  # Refuses PL1 before anything is made.
        model = model if self.system.model == "ours" else None
        wanted = Sent(level, mode, inferred=bool(model) or self.system.model == "own")
        report(0, "Opening")
        with self.opened() as (connection, ledger):
            self.workspace.refuse_while_forgetting()
            outcome, due = self._clear(connection, ledger, conversations, wanted)
            self.save(ledger)
            try:
                self._write_all(connection, ledger, due, model, report, outcome)
            finally:
                self.save(ledger)
                connection.flush()
            held = connection.held(self.users(ledger))
        return replace(outcome, held=sum(each.conversation in conversations or not each.sources for each in held))

    def _clear(
        self, connection: Connection, ledger: Ledger, conversations: Collection[int], wanted: Sent
    ) -> tuple[Outcome, list[OutgoingMessage]]:
        """Erase what is out of date. Gives the messages that are then missing."""
        held, changed, entries = connection.held(self.users(ledger)), set(), {}
        sources = {id for each in held for id in each.sources}
        for id in dict.fromkeys(conversations):
            before = ledger.get(id, Sent(wanted.level, wanted.mode, inferred=False))
            doubted = before.digests.keys() - sources if before.inferred and not before.owner else ()
            before.withdraw(doubted, everything=False)
            owner, disclosed = self.workspace.store.conversations.info(id).owner_id, before.disclosed or wanted.inferred
            sent = ledger[id] = replace(wanted, disclosed=disclosed, digests=before.digests, owner=owner)
            entries[id] = self.entries(id, sent)
            if outdated := self.outdated(entries[id][0], sent):
                changed.add(id)
                sent.withdraw(outdated, everything=before.inferred)
        mixed = self._mixed(ledger, changed)
        removed = [*withdrawn(held, ledger), *(each for each in held if each.user in mixed)]
        if mixed:
            self._remove_users(connection, mixed)
            for id, sent in ledger.items():
                if self.user(sent.owner) in mixed:
                    sent.digests, entries[id] = {}, self.entries(id, sent)
        elif changed := changed | {each.conversation for each in removed}:
            connection.erase([each.id for each in removed], changed, lambda text: False, self.users(ledger))
        due = [entry for id, (each, _) in entries.items() for entry in each if entry.message not in ledger[id].digests]
        unchanged, unanalysed = sum(len(ledger[id].digests) for id in entries), sum(n for _, n in entries.values())
        return Outcome(0, unchanged, unanalysed, len(removed)), due

    def _write_all(
        self,
        connection: Connection,
        ledger: Ledger,
        due: Sequence[OutgoingMessage],
        model: Complete | None,
        report: Progress,
        outcome: Outcome,
    ) -> None:
        """One message that the model fails on does not hold up the rest, but several in a row do."""
        in_a_row = 0
        for done, entry in enumerate(due):
            self.workspace.refuse_while_forgetting()
            report(done / len(due), "Writing masked messages")
            try:
                self.write(connection, entry, ledger[entry.conversation], model)
                outcome.written, in_a_row = outcome.written + 1, 0
            except ReplyError as error:
                outcome.problem, in_a_row = joined(" ", [error.sentence, self.system.advice]), in_a_row + 1
                if in_a_row == _FAILURES_IN_A_ROW:
                    break
        outcome.failed = len(due) - outcome.written


def withdrawn(held: Iterable[StoredMemory], ledger: Ledger) -> list[StoredMemory]:
    """Our memories whose source the ledger does not list: it was withdrawn, or written just before a crash."""
    listed = {message for sent in ledger.values() for message in sent.digests}
    return [each for each in held if not listed.issuperset(each.sources)]
