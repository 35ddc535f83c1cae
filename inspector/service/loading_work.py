"""Loading saved work. Its records are checked, and stored in the way that the page's own actions store them."""

from collections import Counter, defaultdict, deque
from collections.abc import Callable, Hashable, Iterable, Sequence
from dataclasses import replace
from datetime import datetime
from functools import wraps
from typing import Any

from inspector.core.conversation import Conversation, LabelSet, Message
from inspector.core.errors import InputError
from inspector.core.words import tally
from inspector.formats.reading import MAX_MESSAGE_CHARACTERS
from inspector.labels.editing import MAX_NAME
from inspector.labels.importing import loses
from inspector.masking.placeholders import UNTYPED, stem_of
from inspector.masking.vault import Entry
from inspector.service.ingest import Imported, store
from inspector.service.pins import add_pin
from inspector.service.rules import correct_rules
from inspector.service.saving_work import refuse_over_quota, too_many_messages
from inspector.service.session import Session
from inspector.service.uploads import Uploaded
from inspector.service.work_file import DAMAGED, Cover, Work, is_work, unpack
from inspector.workspace import Workspace

_SHARE_FOR_IMPORTS = 0.8  # The rest is room for the labels and comments that follow.


def with_saved_work(load: Callable[..., Uploaded]) -> Callable[..., Uploaded]:
    """An upload or a paste that also takes saved work, and that leaves a visitor's work small enough to save."""

    @wraps(load)
    def action(session: Session, **arguments: Any) -> Uploaded:
        files = [data for _, data in arguments.get("files", ())]
        if any(map(is_work, files)):
            if len(files) > 1:
                raise InputError("Saved work is loaded alone; choose that file first, and the others afterwards.")
            return load_work(session, files[0], arguments.get("unhide", False))
        if not session.quota.messages:
            return load(session, **arguments)
        with session.workspace.writing():
            loaded = load(session, **arguments)
            refuse_over_quota(session, _SHARE_FOR_IMPORTS)
        return loaded

    return action


class _UnhidesError(Exception):
    """Rolls a load back. Its argument is the number of stored messages that would lose labels."""


def load_work(session: Session, data: bytes, unhide: bool = False) -> Uploaded:
    """All or nothing. What is already here stays, and is not added twice.

    Work that takes labels from the user's own stored messages waits for `unhide`, as any import does.
    """
    if session.kind == "team":
        raise InputError("Saved work would overrule the team's labels and word lists; load an export instead.")
    try:
        return _load(session, unpack(data, session.quota), unhide)
    except _UnhidesError as error:
        return Uploaded([], ["Nothing was stored."], [], [], held_back=error.args[0])


def _load(session: Session, work: Work, unhide: bool) -> Uploaded:
    workspace, stored = session.workspace, session.workspace.store.conversations
    with workspace.writing():
        saved, before = _messages(work), stored.messages_of([info.id for info in stored.own()])
        imported, ids = _store_messages(session, work, saved)
        numbered = _store_vaults(workspace, work, ids)
        _store_labels(workspace, {ids[id]: workspace.blocklist.screen(saved[id]).versions for id in ids})
        _store_the_rest(workspace, work, ids)
        refuse_over_quota(session, 1)
        after = {message.id: message for message in stored.messages(message.id for message in before)}
        if not unhide and (losing := sum(loses(message, after[message.id]) for message in before)):
            raise _UnhidesError(losing)
    session.runtime.wake()
    said = [*imported.sentences(), "Your saved labels, flags, comments, word lists, rules and verdicts are loaded."]
    lost = len(saved) - len(ids) - imported.blocked
    notes: list[str] = []
    if lost > 0:
        notes.append(tally("Messages that differ from the samples here, skipped with their labels", lost))
    if not numbered:
        notes.append("Placeholders were numbered anew, so do not restore a reply that was written before.")
    return Uploaded(imported.ids, said, notes, [], held_back=0)


def _messages(work: Work) -> dict[int, Message]:
    """By saved id, each message with all its label events as its versions."""
    events = defaultdict(list)
    for id, event in work.labels:
        events[id].append(replace(event, step=None))
    messages = {m.id: replace(m, unplaced=()).with_versions(events[m.id]) for _, m in work.messages}
    covers = {cover.id for cover in work.conversations}
    whole = len(messages) == len(work.messages) and len(covers) == len(work.conversations)
    if not (whole and covers == {id for id, _ in work.messages} and all(map(_is_sound, messages.values()))):
        raise InputError(DAMAGED)
    return messages


def _is_sound(message: Message) -> bool:
    spans = [span for event in message.versions for span in (*event.spans, *event.pinned)]
    ranges = [*((s.start, s.end) for s in spans), *(each for event in message.versions for each in event.settled)]
    try:
        datetime.fromisoformat(message.time or "2000-01-01")
    except ValueError:
        return False
    return (
        len(message.content) <= MAX_MESSAGE_CHARACTERS
        and all(0 <= start < end <= len(message.content) for start, end in ranges)
        and all(0 < len(span.type.strip()) <= MAX_NAME and 0 <= span.score <= 1 for span in spans)
    )


def _store_messages(session: Session, work: Work, saved: dict[int, Message]) -> tuple[Imported, dict[int, int]]:
    """Gives the report, and each saved message's id here. A file cannot add to the samples, which no quota counts."""
    workspace, stored, cut = session.workspace, session.workspace.store.conversations, session.workspace.blocklist.cut
    covers = {cover.id: cover for cover in work.conversations}
    own = defaultdict(list)
    for id, message in work.messages:
        if not covers[id].sample:
            own[id].append(replace(saved[message.id], id=0).with_versions([]))
    if (most := session.quota.messages) and sum(map(len, own.values())) > most:
        raise too_many_messages(most)
    imported = store(workspace, (_conversation(covers[id], own[id]) for id in own), session.annotator.name)

    homes = stored.by_message(stored.message_ids(None))
    covers_here = workspace.store.releases.covers(info.id for info in homes.values())
    places: defaultdict[Hashable, deque[int]] = defaultdict(deque)
    for message in stored.messages(homes):
        owner, _, uuid, _ = covers_here[homes[message.id].id]
        places[owner, uuid, message.role, message.content].append(message.id)
    ids = {}
    for id, message in work.messages:
        content = workspace.blocklist.screen(saved[message.id]).content
        if free := places[cut(covers[id].owner), cut(covers[id].uuid), message.role, content]:
            ids[message.id] = free.popleft()
    return imported, ids


def _conversation(cover: Cover, messages: list[Message]) -> Conversation:
    if not cover.uuid:
        raise InputError(DAMAGED)
    return Conversation(tuple(messages), cover.owner, cover.title, cover.uuid, cover.extra)


def _store_vaults(workspace: Workspace, work: Work, ids: dict[int, int]) -> bool:
    """So that earlier replies still restore. Says whether every placeholder could keep its number."""
    homes, entries = workspace.store.conversations.by_message(ids.values()), defaultdict(list)
    owners = {id: homes[ids[message.id]].owner_id for id, message in work.messages if message.id in ids}
    for id, entry in work.vaults:
        stem = stem_of(entry.type) if entry.typed else UNTYPED
        if entry.value is not None and not (entry.value and entry.placeholder.stem == stem):
            raise InputError(DAMAGED)
        if id in owners:
            entries[owners[id]].append(
                Entry(entry.placeholder) if workspace.blocklist.find(entry.value or "") else entry
            )
    kept = [workspace.vault(owner).extend(saved) for owner, saved in entries.items()]
    for owner in entries:
        workspace.store.vaults.save(owner, workspace.vault(owner))
    return bool(kept) and all(kept)


def _store_labels(workspace: Workspace, saved: dict[int, Sequence[LabelSet]]) -> None:
    """Undone events join the history too, so the store is asked what counts afterwards."""
    tables, stored, history = workspace.store, workspace.store.conversations, workspace.store.labels.history(saved)
    events = [(id, event) for id in saved for event in _lacking(saved[id], history[id])]
    ids = {id for id, _ in events}
    homes, before, pairs = stored.by_message(ids), stored.messages(ids), defaultdict(list)
    tables.labels.add(events)
    for old, new in zip(before, stored.messages(ids), strict=True):
        pairs[homes[old.id]].append((old, new))
    for info, changed in pairs.items():
        workspace.follow(info, changed)
    tables.steps.clear({event.author for _, event in events if event.kind == "person"})


def _lacking(events: Iterable[LabelSet], history: Iterable[LabelSet]) -> list[LabelSet]:
    """The samples' labels are made anew at each start of a public server, so only people's are known by their time."""

    def identity(event: LabelSet) -> LabelSet:
        time = "" if event.kind in ("detector", "imported") else event.time
        return replace(event, time=time, step=None, undone=False)

    here, lacking = Counter(map(identity, history)), []
    for event in events:
        here[identity(event)] -= 1
        if here[identity(event)] < 0:
            lacking.append(event)
    return lacking


def _store_the_rest(workspace: Workspace, work: Work, ids: dict[int, int]) -> None:
    """Whatever belongs to a message that is not here is left out with it."""
    tables, cut = workspace.store, workspace.blocklist.cut
    notes, corrected = tables.labels.notes(ids.values()), tables.corrections.all()
    known = {(id, note) for id in notes for note in notes[id]}
    for id, saved in work.notes:
        note = replace(saved, author=cut(saved.author), text=cut(saved.text))
        if id in ids and (ids[id], note) not in known:
            tables.labels.add_note(ids[id], note)
    for id, rules in work.rules:
        if id in ids and ids[id] not in corrected:
            correct_rules(workspace, ids[id], rules, cut(rules[0].reviewer) if rules else "")
    listed = {pin.text for pin in workspace.pins.listed}
    for pin in work.pins:
        if pin.text not in listed and cut(pin.text) == pin.text and pin.message_id in (None, *ids):
            add_pin(workspace, replace(pin, author=cut(pin.author), message_id=ids.get(pin.message_id or 0)))
    for verdict in work.verdicts:
        if verdict.message_id in ids:
            names = "assistant_name", "asker_name", "question_text", "author"
            texts: dict[str, Any] = {name: cut(getattr(verdict, name)) for name in names}
            quotes = tuple((ids[id], cut(text)) for id, text in verdict.quotes if id in ids)
            tables.verdicts.add(replace(verdict, message_id=ids[verdict.message_id], quotes=quotes, **texts))
