"""Writing the workspace's conversations out."""

import re
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from functools import partial
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from inspector.core.conversation import Conversation, ConversationInfo, Message, Span, is_name, name_span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level, Policy
from inspector.core.words import Phrase
from inspector.detect import load_detector
from inspector.formats import docbin, doccano, label_studio, parquet
from inspector.formats.bench import record_of
from inspector.formats.json_records import json_lines
from inspector.labels.card import card, census
from inspector.labels.people import is_only_name
from inspector.labels.releases import SPLITS, Contents, Leftover
from inspector.masking.mask import Mode
from inspector.service import releases
from inspector.workspace import Workspace

if TYPE_CHECKING:
    from inspector.labels.faking import Faked

# A UUID, a hash or a counter. Any other id may be a phone number, an address or somebody's handle.
_IMPERSONAL_ID = re.compile(
    r"[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}|(?=.*[a-f])[0-9a-f]{16,64}"
    r"|(?:[a-z]|chat|conv|conversation|dialog|dialogue|sample|session|thread|user)?[-_ ]?[0-9]{1,4}",
    re.IGNORECASE,
)


def _bench(conversations: Iterable[Conversation]) -> bytes:
    return json_lines(map(record_of, conversations))


def _for_cloud(
    workspace: Workspace, owner_id: int, conversation: Conversation, policy: Policy, mode: Mode
) -> Conversation:
    """No detector reads titles, questions or a file's other fields, so they stay behind, with most ids."""
    if waiting := next((message for message in conversation.messages if message.in_force is None), None):
        raise InputError(
            Phrase(
                "Message {id} is not analysed and would leave in clear; let the detector finish, in the app or by "
                "importing its file again.",
                id=str(waiting.id),
            )
        )

    digest = workspace.blocklist.digest

    def masked(*messages: Message) -> list[str]:
        return [each.text() for each in workspace.mask(owner_id, messages, policy, mode)]

    def person(name: str) -> str:
        """The policy may let names through, but an address, a number or a handle in their place could be anything."""
        [sent] = masked(Message("user", name, labels=(name_span(name),)))
        is_unread = not policy.hides("Real Name", Level.PL2) and not is_only_name(name)
        return digest("cloud person", workspace.store.releases.secret(), name)[:16] if is_unread else sent

    texts = masked(*conversation.messages)
    people = [conversation.owner, *(name for m in conversation.messages for name in (m.speaker, *m.audience))]
    names = {name: person(name) for name in dict.fromkeys(people) if is_name(name)}
    messages = tuple(
        Message(
            m.role, text, names.get(m.speaker, m.speaker), m.time, tuple(names.get(n, n) for n in m.audience), id=m.id
        )
        for m, text in zip(conversation.messages, texts, strict=True)
    )
    owner = names.get(conversation.owner, conversation.owner)
    is_impersonal = _IMPERSONAL_ID.fullmatch(conversation.uuid)
    uuid = masked(Message("user", conversation.uuid, labels=()))[0] if is_impersonal else None
    return Conversation(messages, owner, uuid=uuid or digest("cloud id", conversation.id)[:16])


@dataclass(frozen=True)
class ExportFormat:
    title: str
    file_name: str
    write: Callable[[Iterable[Conversation]], bytes]


EXPORT_FORMATS = {
    "bench": ExportFormat("MemPrivacy-Bench JSONL", "benchmark.jsonl", _bench),
    "cloud": ExportFormat("What the cloud gets, without labels", "cloud.jsonl", _bench),
    "label-studio": ExportFormat("Label Studio JSON", "label-studio.json", label_studio.write),
    "doccano": ExportFormat("doccano JSONL", "doccano.jsonl", lambda each: json_lines(doccano.records(each))),
    "spacy": ExportFormat("spaCy DocBin", "messages.spacy", docbin.write),
    "parquet": ExportFormat("Parquet", "messages.parquet", parquet.write),
}
LABELLED = [name for name in EXPORT_FORMATS if name != "cloud"]


def _format(name: str, among: Collection[str]) -> ExportFormat:
    if name not in among:
        raise InputError(Phrase("The format is not known; use one of {names}.", names=", ".join(among)))
    return EXPORT_FORMATS[name]


def own_conversations(workspace: Workspace) -> list[Conversation]:
    stored = workspace.store.conversations
    return list(stored.read_all(info.id for info in stored.own()))


def export(workspace: Workspace, format: str, policy: Policy, mode: Mode, owner_id: int = 0) -> bytes:
    """Everybody's or one owner's, but no sample; no bytes if there is none. The lock is let go between them."""
    write, stored = _format(format, EXPORT_FORMATS).write, workspace.store.conversations

    def read(info: ConversationInfo) -> Conversation:
        with workspace.lock:
            whole = stored.read(info.id)
            return _for_cloud(workspace, info.owner_id, whole, policy, mode) if format == "cloud" else whole

    def written() -> bytes:
        own = [info for info in stored.own() if owner_id in (0, info.owner_id)]
        return write(list(map(read, own))) if own else b""

    return workspace.read_consistently(written)


class ReleaseZip(NamedTuple):
    """`left` are the messages that hold a real value in spite of the fakes; it is None without fakes."""

    name: str
    data: bytes
    left: list[Leftover] | None


def export_release(workspace: Workspace, name: str, format: str, *, fakes: bool = False) -> ReleaseZip:
    """A zip with a file for each split that has messages, the verdicts and the data card."""
    return workspace.read_consistently(partial(_release_zip, workspace, name, _format(format, LABELLED), fakes))


def _release_zip(workspace: Workspace, name: str, format: ExportFormat, fakes: bool) -> ReleaseZip:
    release = releases.find(workspace, name)
    contents = releases.contents(workspace, release)
    hash, judged = releases.hash_of(workspace, contents), _verdicts(workspace, contents, release.time, words=not fakes)
    left = None
    if fakes:
        faked = _faked(workspace, contents, name)
        contents, release, left = faked.contents, replace(release, name=faked.name), faked.left
    suffix = Path(format.file_name).suffix
    files = {split + suffix: format.write(held) for split in SPLITS if (held := contents.of(split))}
    files |= {"verdicts.jsonl": json_lines(judged)} if judged else {}
    sums = {file: sha256(data).hexdigest() for file, data in files.items()}
    files["README.md"] = card(release, hash, census(contents), left=left, files=sums).encode()
    with ZipFile(packed := BytesIO(), "w") as archive:
        for file, data in files.items():
            archive.writestr(ZipInfo(file), data, ZIP_DEFLATED)  # Undated, so that equal exports are equal bytes.
    return ReleaseZip(f"benchmark-{release.name}{'-fakes' * fakes}.zip", packed.getvalue(), left)


def _faked(workspace: Workspace, contents: Contents, name: str) -> "Faked":
    """Gold is one author's set as it was frozen, so what the cloud's view hides today is swapped as well."""
    from inspector.labels.faking import faked

    store, rules = workspace.store, load_detector("rules")
    owners = sorted({info.owner_id for info in store.conversations.infos(contents.splits)})
    labelled = [(text, type) for id in owners for text, type, level, _ in store.labels.values(id) if level > Level.PL1]
    hidden: dict[int, list[Span]] = {}
    for each in contents.conversations:
        with workspace.lock:
            known = workspace.known(store.conversations.info(each.id).owner_id)
            now = store.conversations.messages(message.id for message in each.messages)
            hidden |= {message.id: known.spans(workspace.pins.until_analysed(message)) for message in now}
        for message, spans in zip(each.messages, rules(each), strict=True):
            hidden[message.id] = [*hidden.get(message.id, ()), *(spans or ())]
    return faked(contents, name, partial(workspace.blocklist.digest, "fake", store.releases.secret()), labelled, hidden)


def _verdicts(workspace: Workspace, contents: Contents, frozen_at: str, *, words: bool) -> list[dict[str, Any]]:
    """The verdicts on a release's conversations as they stood when it was frozen. They quote only what it holds."""
    held = {message.id for message in contents.messages}
    verdicts = workspace.store.verdicts.of(contents.splits, frozen_at)
    conversation_of = workspace.store.conversations.by_message(each.message_id for each in verdicts)
    records = []
    for each in (each for each in verdicts if each.message_id in conversation_of):
        record = {
            "split": contents.splits[conversation_of[each.message_id].id],
            "permitted": each.permitted,
            "label": each.label,
        }
        asked = {
            "after_message": each.message_id,
            "assistant": each.assistant_name,
            "asker": each.asker_name,
            "question": each.question_text,
            "answer": [{"message": id, "text": text} for id, text in each.quotes if id in held],
            "author": each.author,
        }
        records.append(record | asked if words else record)
    return records
