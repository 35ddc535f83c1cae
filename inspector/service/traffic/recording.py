"""Writing exchanges to the workspace. A turn joins its owner's conversation once, however often it is sent."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import NamedTuple

from inspector.core.conversation import Conversation, ConversationInfo, Message
from inspector.core.errors import sentence_of
from inspector.core.taxonomy import Level
from inspector.core.text import well_formed
from inspector.forgetting.execution import receipts
from inspector.forgetting.targets import is_distinctive
from inspector.service.traffic.exchange import Exchange, Sending
from inspector.store.bulk_import import NewConversation
from inspector.store.database import now
from inspector.store.traffic import UNRECORDED, ExchangeRow, Swaps
from inspector.workspace import Workspace
from inspector.workspace.traffic import TITLE, Line, drop_traffic_memory, traffic_memory

HIDDEN_LEVELS = Level.PL2, Level.PL3, Level.PL4
_GATHERING, _QUIET = 0.3, 5.0
_LONGEST_NAME, _MOST_LOST = 200, 50


class Recorder:
    """It gathers exchanges for a moment and writes them together, so that no request waits for that.

    `when_quiet` runs once traffic has paused. `problem` is a sentence while recording fails. `writes` counts
    how often it has written `since` it began.
    """

    def __init__(self, workspace: Workspace, when_quiet: Callable[[], None]) -> None:
        self._workspace, self._when_quiet = workspace, when_quiet
        self._waiting: dict[Exchange, None] = {}
        self._changed, self._writing = threading.Condition(), threading.Lock()
        self._is_running = self._is_stopped = False
        self.problem, self.writes, self.since = "", 0, now()[:23]

    def add(self, exchange: Exchange) -> None:
        """Call this when it leaves, and again when it has ended."""
        with self._changed:
            if not self._is_stopped:
                self._waiting[exchange] = None
                self._changed.notify()
                if not self._is_running:
                    self._is_running = True
                    threading.Thread(target=self._run, name="recorder", daemon=True).start()

    def _run(self) -> None:
        while True:
            with self._changed:
                self._changed.wait_for(lambda: self._is_stopped, _GATHERING)
            self.flush()
            with self._changed:
                if not self._changed.wait_for(lambda: self._waiting or self._is_stopped, _QUIET) or self._is_stopped:
                    self._is_running = False
                    break
        with self._writing:
            if not self._is_stopped:
                self._when_quiet()

    def flush(self) -> None:
        """Write what waits. Whoever calls this must not hold the workspace's lock."""
        with self._writing:
            with self._changed:
                waiting, self._waiting = self._waiting, {}
            by_owner = defaultdict(list)
            for exchange in waiting:
                by_owner[exchange.owner].append(exchange)
            try:
                unnumbered = [each for each in waiting if not each.id]
                ids = self._workspace.store.db.ids("exchange", len(unnumbered)) if unnumbered else range(0)
                new = dict(zip(unnumbered, ids, strict=True))
                for exchanges in by_owner.values():
                    _record(self._workspace, exchanges, new)
                    self.problem = ""
            except Exception as error:  # A turn that is lost here is recorded when its client sends it again.
                self.problem = sentence_of(error)
            self.writes += bool(waiting)

    def stop(self) -> None:
        with self._changed:
            self._is_stopped = True
            self._changed.notify()
        self.flush()


class _Entry(NamedTuple):
    """An exchange as it stood at one moment, with what may be kept of it. Its reply may end meanwhile."""

    exchange: Exchange
    status: int
    sent: list[Sending]
    received: list[Sending]
    lost: list[str]
    notes: dict[str, str]


def _record(workspace: Workspace, exchanges: Sequence[Exchange], new_ids: dict[Exchange, int]) -> None:
    """Exchanges of one owner."""
    with workspace.lock:
        if not (entries := list(filter(None, (_entry(workspace, each) for each in exchanges)))):
            return
        memory, traffic, owner = traffic_memory(workspace), workspace.store.traffic, exchanges[0].owner
        try:
            with workspace.writing():
                memory.follow_labels()
                line = memory.line(owner)
                turns = [(turn, each.exchange.time) for each in entries for turn in (*each.sent, *each.received)]
                memory.were_stored(line, _store_turns(workspace, line, owner, turns))
                ways = dict.fromkeys(_way(line, turn) for turn, _ in turns)
                new = [way for way in ways if way[0] and way not in line.sendings]
                line.sendings.update(zip(new, traffic.add_sendings(new), strict=True))
                rows = [_row(workspace, line, each.exchange.id or new_ids[each.exchange], each) for each in entries]
                traffic.save(rows, filter(None, (each.exchange.id for each in entries)))
                notes = {digest: note for each in entries for digest, note in each.notes.items()}
                traffic.add_notes(line.owner_id, notes)
                line.notes.update(notes)
        except BaseException:
            drop_traffic_memory(workspace)
            raise
        for (exchange, *_), row in zip(entries, rows, strict=True):
            if not exchange.id and exchange.forgettings == workspace.forgettings:
                memory.keep_bodies(row.id, exchange.bodies)
            exchange.id = row.id


def _entry(workspace: Workspace, exchange: Exchange) -> _Entry | None:
    """Without the texts that the policy does not record, or that a forgetting request since may have been about."""
    blocklist, owner_id, records = workspace.blocklist, exchange.line.owner_id, exchange.policy.proxy.record
    status, is_behind = exchange.status, exchange.forgettings != workspace.forgettings
    if is_behind:
        since = [each for _, each in receipts(workspace) if each.time >= exchange.time and owner_id in each.owner_ids]
        if any("people" in each.asked for each in since):
            return None
        records = records and not since

    def kept(turn: Sending, is_screened: bool) -> Sending:
        text = turn.masked.message.content
        is_fit = is_screened or not (
            blocklist.find(text, owner_id) or blocklist.refuses([turn.digest], [text], owner_id)
        )
        return turn if records and is_fit else turn._replace(digest="")

    replies, lost = (exchange.received(), exchange.lost) if status else ([], [])
    notes = dict(exchange.notes) if status else {}
    if not exchange.policy.proxy.record:
        private = (each for turn in (*exchange.sent, *replies) for each in _known_by(workspace, turn))
        notes |= {digest: UNRECORDED for digest in private if digest not in exchange.line.notes}
    sent, received = [kept(turn, not is_behind) for turn in exchange.sent], [kept(turn, False) for turn in replies]
    return _Entry(
        exchange, status, sent, received, [each for each in lost if not blocklist.find(each, owner_id)], notes
    )


def _known_by(workspace: Workspace, turn: Sending) -> list[str]:
    """The digests by which forgetting would block it, if it holds something private."""
    message = turn.masked.message
    if not (turn.digest and turn.masked.swaps) or message.role == "system":
        return []
    return [turn.digest, *[workspace.blocklist.content_digest(message.content)] * is_distinctive(message.content)]


def _store_turns(
    workspace: Workspace, line: Line, owner: str, turns: Sequence[tuple[Sending, str]]
) -> list[tuple[str, int]]:
    """Store those that are new, each with its time. Gives their digests and ids."""
    new: dict[str, Message] = {}
    for (digest, masked), time in turns:
        if digest and digest not in line.stored and digest not in new:
            new[digest] = replace(masked.message, time=time[:19])
    if not new:
        return []
    store, messages, name = workspace.store, list(new.values()), workspace.blocklist.cut_name(owner, line.owner_id)
    if line.conversation_id:
        ids: Sequence[int] = [each.id for each in store.conversations.append(line.conversation_id, messages, list(new))]
    else:
        conversation = Conversation(tuple(messages), name, TITLE, line.uuid)
        [(info, ids)] = store.bulk.add([NewConversation(conversation, line.owner_id, line.identity, list(new))], False)
        line.conversation_id = info.id
    info = ConversationInfo(line.conversation_id, TITLE, name, line.owner_id, False, len(line.stored) + len(new))
    pins, pairs = workspace.pins, zip(messages, ids, strict=True)
    workspace.record(
        info, [(replace(m, id=id).with_versions([]), [pins.over(m.content, m.versions[0])]) for m, id in pairs]
    )
    return list(zip(new, ids, strict=True))


def _way(line: Line, turn: Sending) -> tuple[int, Swaps]:
    """The turn's message, or 0, and how it was masked."""
    swaps = tuple((each.span.start, each.span.end, each.span.level, each.text) for each in turn.masked.swaps)
    return line.stored.get(turn.digest, 0), swaps


def _row(workspace: Workspace, line: Line, id: int, entry: _Entry) -> ExchangeRow:
    exchange, request = entry.exchange, entry.exchange.reply.request
    return ExchangeRow(
        id,
        line.owner_id,
        line.conversation_id,
        exchange.time[:23],
        request.api,
        workspace.blocklist.cut_name(well_formed(str(request.body.get("model", "")))[:_LONGEST_NAME], line.owner_id),
        exchange.policy.level.value,
        entry.status,
        1000 * exchange.added,
        [exchange.hidden[level] for level in HIDDEN_LEVELS],
        [exchange.clear[level] for level in HIDDEN_LEVELS],
        request.texts.unread,
        "\n".join(entry.lost[:_MOST_LOST]),
        [line.sendings.get(_way(line, turn), 0) for turn in entry.sent],
        [line.sendings.get(_way(line, turn), 0) for turn in entry.received],
    )
