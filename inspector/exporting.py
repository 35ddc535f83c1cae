"""Writing the workspace's conversations out."""

import json
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, replace
from hashlib import sha256
from io import BytesIO
from pathlib import Path
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo

from inspector.core.conversation import DEFAULT_OWNER, Conversation, Message, Span
from inspector.core.errors import InputError
from inspector.core.taxonomy import Level, Policy
from inspector.disclosure import verdicts
from inspector.formats import docbin, doccano, label_studio, parquet
from inspector.formats.bench import record_of
from inspector.formats.reading import ROLES
from inspector.labels import releases
from inspector.labels.card import card, census
from inspector.masking.mask import Mode
from inspector.workspace import Workspace


def json_lines(records: Iterable[object]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    # JSON allows these three raw, but many programs split lines at them.
    return lines.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}).encode()


def _bench(conversations: Iterable[Conversation]) -> bytes:
    return json_lines(map(record_of, conversations))


def _for_cloud(
    workspace: Workspace, owner_id: int, conversation: Conversation, policy: Policy, mode: Mode
) -> Conversation:
    """Titles, questions and a file's other fields were never analysed, so they stay behind."""
    if waiting := next((message for message in conversation.messages if message.labels is None), None):
        raise InputError(f"Message {waiting.id} is not analysed and would leave in clear; import its file again.")

    def masked(*messages: Message) -> list[str]:
        return [each.text() for each in workspace.mask(owner_id, messages, policy, mode)]

    texts = masked(*conversation.messages)
    people = [conversation.owner, *(name for m in conversation.messages for name in (m.speaker, *m.audience))]
    names = {
        name: masked(Message("user", name, labels=(Span(0, len(name), "Real Name", Level.PL2),)))[0]
        for name in dict.fromkeys(people)
        if name.lower() not in {"", DEFAULT_OWNER, *ROLES}
    }
    messages = tuple(
        Message(
            m.role, text, names.get(m.speaker, m.speaker), m.time, tuple(names.get(n, n) for n in m.audience), id=m.id
        )
        for m, text in zip(conversation.messages, texts, strict=True)
    )
    [uuid] = masked(Message("user", conversation.uuid))
    owner = names.get(conversation.owner, conversation.owner)
    return replace(conversation, messages=messages, owner=owner, uuid=uuid, title="", extra={})


@dataclass(frozen=True)
class Format:
    title: str
    file_name: str
    write: Callable[[Iterable[Conversation]], bytes]


FORMATS = {
    "bench": Format("MemPrivacy-Bench JSONL", "benchmark.jsonl", _bench),
    "cloud": Format("What the cloud gets, without labels", "cloud.jsonl", _bench),
    "label-studio": Format("Label Studio JSON", "label-studio.json", label_studio.write),
    "doccano": Format("doccano JSONL", "doccano.jsonl", lambda each: json_lines(doccano.records(each))),
    "spacy": Format("spaCy DocBin", "messages.spacy", docbin.write),
    "parquet": Format("Parquet", "messages.parquet", parquet.write),
}
LABELLED = [name for name in FORMATS if name != "cloud"]


def _format(name: str, among: Collection[str]) -> Format:
    if name not in among:
        raise InputError(f"The format is not known; use one of {', '.join(among)}.")
    return FORMATS[name]


def export(workspace: Workspace, format: str, policy: Policy, mode: Mode) -> bytes:
    """All but the samples; no bytes if there is nothing else. The lock is let go between conversations."""
    write, stored = _format(format, FORMATS).write, workspace.store.conversations
    reloads, conversations = workspace.revision[0], []
    for info in [info for info in stored.infos() if not info.sample]:
        with workspace.lock:
            if workspace.revision[0] != reloads:
                break
            conversation = stored.read(info.id)
            if format == "cloud":
                conversation = _for_cloud(workspace, info.owner_id, conversation, policy, mode)
        conversations.append(conversation)
    data = write(conversations) if conversations else b""
    # What was forgotten meanwhile must not leave.
    return data if workspace.revision[0] == reloads else export(workspace, format, policy, mode)


def export_release(workspace: Workspace, name: str, format: str, *, fakes: bool = False) -> tuple[str, bytes]:
    """The name and the bytes of a zip, with a file for each split that has messages, the verdicts and the data card."""
    chosen, reloads = _format(format, LABELLED), workspace.revision[0]
    release = releases.find(workspace, name)
    contents = releases.contents(workspace, release)
    hash = contents.hash(workspace)
    judged = verdicts.released(workspace, contents, release.time, words=not fakes)
    if fakes:
        from inspector.labels.faking import faked

        contents, shown = faked(workspace, contents, name)
        release = replace(release, name=shown)
    suffix = Path(chosen.file_name).suffix
    files = {split + suffix: chosen.write(held) for split in releases.SPLITS if (held := contents.of(split))}
    files |= {"verdicts.jsonl": json_lines(judged)} if judged else {}
    sums = {file: sha256(data).hexdigest() for file, data in files.items()}
    files["README.md"] = card(release, hash, census(contents), fakes=fakes, files=sums).encode()
    with ZipFile(packed := BytesIO(), "w") as archive:
        for file, data in files.items():
            archive.writestr(ZipInfo(file), data, ZIP_DEFLATED)  # Undated, so that equal exports are equal bytes.
    if workspace.revision[0] != reloads:
        return export_release(workspace, name, format, fakes=fakes)
    return f"benchmark-{release.name}{'-fakes' * fakes}.zip", packed.getvalue()
