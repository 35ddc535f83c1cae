"""Writing the workspace's conversations out."""

import json
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, replace

from inspector.conversation import DEFAULT_OWNER, Conversation, Message, Span
from inspector.errors import InputError
from inspector.formats.bench import record_of
from inspector.formats.reading import ROLES
from inspector.masking.mask import Mode
from inspector.store.conversations import Heading
from inspector.taxonomy import Level, Policy
from inspector.workspace import Workspace


@dataclass(frozen=True)
class Selection:
    """What an export reads: the user's own conversations, and how to mask them if the format does."""

    workspace: Workspace
    headings: list[Heading]
    policy: Policy
    mode: Mode

    def conversations(self) -> Iterator[Conversation]:
        return (self.workspace.store.conversations.read(heading.id) for heading in self.headings)


def json_lines(records: Iterable[object]) -> bytes:
    lines = "".join(json.dumps(record, ensure_ascii=False) + "\n" for record in records)
    # JSON allows these three raw, but many programs split lines at them.
    return lines.translate({code: f"\\u{code:04x}" for code in (0x85, 0x2028, 0x2029)}).encode()


def _bench(selection: Selection) -> bytes:
    return json_lines(map(record_of, selection.conversations()))


def _cloud(selection: Selection) -> bytes:
    pairs = zip(selection.headings, selection.conversations(), strict=True)
    return json_lines(record_of(_for_cloud(selection, heading, conversation)) for heading, conversation in pairs)


def _for_cloud(selection: Selection, heading: Heading, conversation: Conversation) -> Conversation:
    """Titles, questions and a file's other fields were never analysed, so they stay behind."""
    if waiting := next((message for message in conversation.messages if message.labels is None), None):
        raise InputError(f"Message {waiting.id} is not analysed and would leave in clear; import its file again.")

    def masked(*messages: Message) -> list[str]:
        return [
            each.text()
            for each in selection.workspace.mask(heading.owner_id, messages, selection.policy, selection.mode)
        ]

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
    write: Callable[[Selection], bytes]


FORMATS = {
    "bench": Format("Benchmark, with the current labels", "benchmark.jsonl", _bench),
    "cloud": Format("What the cloud gets, without labels", "cloud.jsonl", _cloud),
}


def export(workspace: Workspace, format: str, policy: Policy, mode: Mode) -> bytes:
    if format not in FORMATS:
        raise InputError(f"The format is not known; use one of {', '.join(FORMATS)}.")
    with workspace.lock:
        headings = [heading for heading in workspace.store.conversations.headings() if not heading.sample]
        return FORMATS[format].write(Selection(workspace, headings, policy, mode))
