"""Files and text that are loaded in the page, within the server's quota and under the right name."""

from dataclasses import dataclass, replace
from typing import Annotated

from pydantic import Field

from inspector.core.conversation import LabelKind, Message, current
from inspector.core.errors import InputError
from inspector.core.words import Phrase
from inspector.detect.languages import language_notices
from inspector.formats import read_text, read_upload
from inspector.formats.reading import Choices, Loaded
from inspector.service.ingest import store
from inspector.service.session import Session, needs

Owner = Annotated[str, Field(max_length=200)]
_CHARACTERS_A_MESSAGE = 1000


@dataclass(frozen=True)
class Uploaded:
    """The conversations' ids, sentences on what was stored and on the files, and the label names that are no type.

    The labels of `held_back` messages wait for an admin to load the same again with `unhide`.
    """

    ids: list[int]
    said: list[str]
    notes: list[str]
    unknown: list[str]
    held_back: int


def upload(
    session: Session,
    files: list[tuple[str, bytes]],
    owner: Owner = "",
    labels: str = "",
    dates: str = "",
    unhide: bool = False,
) -> Uploaded:
    limit, choices = session.quota.file_bytes, _choices(session, labels, dates)
    return _keep(
        session,
        [read_upload(data, name, owner, limit=limit // len(files), choices=choices) for name, data in files],
        unhide,
    )


def paste(
    session: Session,
    text: str,
    owner: Owner = "",
    labels: str = "",
    dates: str = "",
    unhide: bool = False,
    title: Annotated[str, Field(max_length=200)] = "",
) -> Uploaded:
    if not text.strip():
        raise InputError("The box is empty; paste a message or a conversation into it.")
    loaded = read_text(text, "Pasted text", owner, choices=_choices(session, labels, dates), title=title)
    return _keep(session, [loaded], unhide)


def _choices(session: Session, labels: str, dates: str) -> Choices:
    return Choices.parse(labels.splitlines(), dates, session.workspace.policy.types)


def _keep(session: Session, files: list[Loaded], unhide: bool) -> Uploaded:
    if unhide:
        session.require("manage")
    conversations, name = [each for file in files for each in file.conversations], session.annotator.name
    if "manage" not in session.rights:  # Only an admin may bring in labels under other people's names.
        conversations = [replace(c, messages=tuple(_signed(m, name) for m in c.messages)) for c in conversations]
    most = session.quota.messages
    too_much = InputError(
        Phrase("This server keeps up to {n} average messages for you; load less, or forget some.", n=most or 0)
    )
    if most and sum(len(each.messages) for each in conversations) > most:
        raise too_much
    with session.workspace.writing():
        imported = store(session.workspace, conversations, name, unhide=unhide)
        if most:
            messages, characters = session.workspace.store.conversations.totals()
            if messages > most or characters > most * _CHARACTERS_A_MESSAGE:
                raise too_much
    session.runtime.first = next(iter(imported.ids), 0)
    session.runtime.wake()
    unknown = {name for file in files for name in file.unknown} - session.workspace.policy.types.keys()
    notes = [note for file in files for note in file.notes] + language_notices(conversations)
    return Uploaded(imported.ids, imported.sentences(), notes, sorted(unknown), imported.held_back)


def _signed(message: Message, name: str) -> Message:
    """The message with its people's labels as those of one annotator."""
    latest = current(message.versions)
    if latest is None or latest.kind == "detector":
        return message
    kind: LabelKind = "imported" if latest.kind == "imported" else "person"
    return message.with_versions([replace(latest, kind=kind, author=name)])


@needs("manage")
def adopt(session: Session, conversation: int) -> None:
    """Make a sample the user's own, so that it enters reports, exports, training and releases."""
    with session.workspace.writing():
        session.workspace.store.conversations.adopt([conversation])
