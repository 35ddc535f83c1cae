"""Writing exchanges to the workspace. A turn joins its owner's conversation once, however often it is sent."""

import threading
from collections import defaultdict
from collections.abc import Callable, Sequence
from dataclasses import replace

from inspector.core.conversation import Conversation, ConversationInfo, Message
from inspector.core.errors import sentence_of
from inspector.core.taxonomy import Level
from inspector.core.text import well_formed
from inspector.forgetting.execution import receipts
from inspector.masking.mask import Masked
from inspector.service.traffic.exchange import Exchange, Sending
from inspector.store.bulk_import import NewConversation
from inspector.store.database import now
from inspector.store.traffic import ExchangeRow, Swaps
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


def _record(workspace: Workspace, exchanges: Sequence[Exchange], new_ids: dict[Exchange, int]) -> None:
    """Exchanges of one owner."""
    with workspace.lock:
        # The reply may end in another thread meanwhile, and the exchange then comes again.
        taken = [(each, _as_it_may_be_kept(workspace, each)) for each in exchanges]
        if not (kept := [(each, copy) for each, copy in taken if copy]):
            return
        memory = traffic_memory(workspace)
        try:
            with workspace.writing():
                memory.follow_labels()
                line = memory.line(exchanges[0].owner)
                turns = [(turn, copy.time) for _, copy in kept for turn in (*copy.sent, *copy.received)]
                memory.were_stored(line, _store_turns(workspace, line, exchanges[0].owner, turns))
                rows = [_row(workspace, line, each.id or new_ids[each], copy) for each, copy in kept]
                workspace.store.traffic.save(rows, (each.id for each, _ in kept if each.id))
                notes = {digest: note for _, copy in kept for digest, note in copy.notes.items()}
                workspace.store.traffic.add_notes(line.owner_id, notes)
                line.notes.update(notes)
        except BaseException:
            drop_traffic_memory(workspace)
            raise
        for (each, _), row in zip(kept, rows, strict=True):
            if not each.id and each.forgettings == workspace.forgettings:
                memory.keep_bodies(row.id, each.bodies)
            each.id = row.id


def _as_it_may_be_kept(workspace: Workspace, exchange: Exchange) -> Exchange | None:
    """A copy without what the policy does not record, or what a forgetting request since may have been about."""
    copy = replace(exchange)
    if not copy.status:
        copy.received, copy.notes, copy.lost = [], {}, []
    blocklist, owner_id, records = workspace.blocklist, copy.line.owner_id, copy.policy.proxy.record
    doubted = copy.received
    if copy.forgettings != workspace.forgettings:
        since = [each for _, each in receipts(workspace) if each.time >= copy.time and owner_id in each.owner_ids]
        if any("people" in each.asked for each in since):
            return None
        doubted, records = [*copy.sent, *copy.received], records and not since
    refused = {
        digest
        for digest, masked in (doubted if records else ())
        if blocklist.find(text := masked.message.content, owner_id) or blocklist.refuses([digest], [text], owner_id)
    }
    copy.sent, copy.received = (
        [each if records and each.digest not in refused else Sending("", each.masked) for each in sendings]
        for sendings in (copy.sent, copy.received)
    )
    copy.lost = [each for each in copy.lost if not blocklist.find(each, owner_id)]
    return copy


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


def _swaps(masked: Masked) -> Swaps:
    return tuple((swap.span.start, swap.span.end, swap.span.level.value, swap.text) for swap in masked.swaps)


def _row(workspace: Workspace, line: Line, id: int, exchange: Exchange) -> ExchangeRow:
    turns = [(line.stored.get(digest, 0), _swaps(masked)) for digest, masked in (*exchange.sent, *exchange.received)]
    new = [each for each in dict.fromkeys(turns) if each[0] and each not in line.sendings]
    line.sendings.update(zip(new, workspace.store.traffic.add_sendings(new), strict=True))
    sendings, request = [line.sendings.get(each, 0) for each in turns], exchange.reply.request
    return ExchangeRow(
        id,
        line.owner_id,
        line.conversation_id,
        exchange.time[:23],
        request.api,
        workspace.blocklist.cut_name(well_formed(str(request.body.get("model", "")))[:_LONGEST_NAME], line.owner_id),
        exchange.policy.level.value,
        exchange.status,
        1000 * exchange.added,
        [exchange.hidden[level] for level in HIDDEN_LEVELS],
        [exchange.clear[level] for level in HIDDEN_LEVELS],
        request.texts.unread,
        "\n".join(exchange.lost[:_MOST_LOST]),
        sendings[: len(exchange.sent)],
        sendings[len(exchange.sent) :],
    )
