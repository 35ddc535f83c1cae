"""Saving all of a visitor's work in one file, and keeping their workspace small enough for that file to load again."""

from dataclasses import replace

from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.service.session import Session
from inspector.service.work_file import Cover, Work, pack
from inspector.workspace import Workspace

_CHARACTERS_A_MESSAGE = 1000


def work_of(workspace: Workspace) -> Work:
    store = workspace.store
    with workspace.lock:
        infos = store.conversations.infos()
        samples, owners = {info.id: info.sample for info in infos}, {info.owner_id: info.id for info in infos}
        ids = store.conversations.message_ids(None)
        homes = store.conversations.by_message(ids)
        return Work(
            [Cover(id, *cover, samples[id]) for id, cover in sorted(store.releases.covers(samples).items())],
            [(homes[message.id].id, message.with_versions([])) for message in store.conversations.messages(ids)],
            [(id, replace(event, step=None)) for id, events in store.labels.history(ids).items() for event in events],
            [(id, entry) for owner, id in owners.items() for entry in workspace.vault(owner).entries()],
            [(id, note) for id, notes in store.labels.notes(ids).items() for note in notes],
            list(store.corrections.all().items()),
            workspace.pins.listed,
            store.verdicts.of(None),
        )


def _essentials(work: Work) -> Work:
    """Without what can be made again: the detector's labels and the placeholders."""
    return replace(work, vaults=[], labels=[(id, event) for id, event in work.labels if event.kind != "detector"])


def saved_work(session: Session) -> tuple[bytes, bool]:
    """The file, and whether this server would load it. Work that has outgrown the quota is saved all the same."""
    work = work_of(session.workspace)
    data, share = pack(work, session.quota)
    if share > 1:
        data, share = pack(_essentials(work), session.quota)
    return data, share <= 1


def refuse_over_quota(session: Session, most_share: float) -> None:
    """Call this before committing what was loaded. The saved work may take `most_share` of the upload limit."""
    if most := session.quota.messages:
        messages, characters = session.workspace.store.conversations.totals()
        if messages > most or characters > most * _CHARACTERS_A_MESSAGE:
            raise too_many_messages(most)
        if pack(_essentials(work_of(session.workspace)), session.quota)[1] > most_share:
            raise InputError(
                "With that, your work would be too large to save and load again; load less, or forget some."
            )


def too_many_messages(most: int) -> InputError:
    return InputError(
        Phrase("This server keeps up to {n} average messages for you; load less, or forget some.", n=most)
    )
