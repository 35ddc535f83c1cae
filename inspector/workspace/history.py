"""One owner's sentences and instructions, as the store holds them."""

from collections.abc import Iterable
from dataclasses import dataclass

from inspector.core.progress import Advance, batched, interruptible, silent
from inspector.disclosure.excerpts import NEIGHBOURS
from inspector.disclosure.history import History
from inspector.disclosure.reader import load_reader, reader_version
from inspector.workspace import Workspace

_MESSAGES_AT_ONCE = 200


@dataclass
class _Latest:
    """A history, and the label event and the reading up to which it goes."""

    state: tuple[int, int, History] | None = None


def read_history(workspace: Workspace, owner_id: int, sample: bool) -> History:
    """Of their samples, or of their other conversations. The last one that was read is cached, and follows edits."""
    store = workspace.store
    with workspace.lock:
        theirs = [each for each in store.conversations.of_owner(owner_id) if each.sample == sample]
        ids, corrected, kept = (
            [each.id for each in theirs],
            store.corrections.all(),
            store.kept_rules.of(owner_id, sample),
        )
        latest = workspace.cache.get("history", _Latest, (theirs, kept, workspace.policy))
        event, reading = store.labels.last_event(), store.findings.last_reading()
        old_event, old_reading, old = latest.state or (0, 0, None)
        findings = old.findings if old and reading == old_reading else store.findings.of(ids)
        edited = store.labels.changed_since(old_event) if old and event != old_event else []
        relabelled = store.conversations.messages(id for id in edited if id in old.sentences.turn_of) if old else []

    def hash(name: str) -> str:
        return workspace.blocklist.digest("rule name", *name.casefold().split())

    if not old:
        history = History(list(store.conversations.read_all(ids)), workspace.policy, corrected, kept, hash, findings)
    elif relabelled or corrected != old.corrected or findings != old.findings:
        history = old.updated(relabelled, corrected, findings)
    else:
        history = old
    latest.state = event, reading, history
    return history


def history_changed(workspace: Workspace) -> None:
    """For a change to a conversation's people, which nothing else shows."""
    workspace.cache.drop("history")


def unread(workspace: Workspace, conversation_ids: Iterable[int] | None = None) -> dict[int, list[int]]:
    """By conversation, the messages in which the instruction reader has yet to look."""
    return workspace.store.findings.unread(reader_version(), conversation_ids)


def read_instructions(workspace: Workspace, waiting: dict[int, list[int]], advance: Advance = silent) -> None:
    """Store the reader's findings in these `unread` messages. Raises ModelError if it cannot be loaded."""
    for conversation_id, ids in waiting.items():
        for batch in batched(ids, _MESSAGES_AT_ONCE):
            while not _read(workspace, conversation_id, batch[0], batch[-1]):
                advance(0)
            advance(len(batch))


def _read(workspace: Workspace, conversation_id: int, first: int, last: int) -> bool:
    """False if something was forgotten meanwhile, so that nothing could be stored."""
    store, reader = workspace.store, interruptible(load_reader)
    with workspace.lock:
        generation, turns = (
            workspace.forgettings,
            store.conversations.around(conversation_id, first, last, 2 * NEIGHBOURS),
        )
    # What an instruction covers may come after it, so the last turns before these are read again.
    start = max(sum(turn.id < first for turn in turns) - NEIGHBOURS, 0)
    wanted = [at for at, turn in enumerate(turns) if start <= at and turn.id <= last and turn.role == "user"]
    findings = reader(turns, set(wanted))
    with workspace.lock:
        if generation == workspace.forgettings:
            store.findings.save(reader_version(), (turns[at].id for at in wanted), findings)
        return generation == workspace.forgettings
