"""Storing conversations, without what is already there or was forgotten."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace

from inspector.core.conversation import Conversation, ConversationInfo, LabelSet, Message
from inspector.core.cutting import MARK
from inspector.core.progress import Advance, silent
from inspector.core.text import counted
from inspector.formats.labels import same
from inspector.formats.samples import sample_conversations
from inspector.store.bulk_import import NewConversation
from inspector.store.erasure import map_strings
from inspector.workspace import Workspace

# A conversation without an id is known by how it opens, so that a longer copy of it is recognised.
_OPENING = 3
_CHARACTERS_AT_ONCE = 4_000_000
_WEIGHT_OF_A_MESSAGE = 300


@dataclass
class Imported:
    """The conversations that now hold what was imported, and what became of its messages."""

    ids: list[int] = field(default_factory=list)
    added: int = 0
    known: int = 0
    blocked: int = 0
    cut: int = 0

    def sentences(self) -> list[str]:
        said = [f"Stored {counted(self.added, 'new message')} in {counted(len(self.ids), 'conversation')}."]
        counts = {
            "Messages that were already here": self.known,
            "Messages blocked because they were forgotten": self.blocked,
            "Messages in which a forgotten value was blocked and cut out": self.cut,
        }
        return said + [f"{what}: {count:,}." for what, count in counts.items() if count]


def store(
    workspace: Workspace,
    conversations: Iterable[Conversation],
    author: str,
    *,
    sample: bool = False,
    advance: Advance = silent,
) -> Imported:
    """Store all or nothing. `author` signs labels that name none. What is already here, or forgotten, is left out."""
    result = Imported()
    openings: Counter[str] = Counter()
    batch: list[Conversation] = []
    size = 0

    def flush() -> None:
        _store(workspace, batch, workspace.blocklist.cut(author), sample, result)
        advance(sum(len(each.messages) for each in batch))
        batch.clear()

    with workspace.writing():
        for conversation in conversations:
            if not conversation.uuid:
                opening = workspace.blocklist.digest(*((m.role, m.content) for m in conversation.messages[:_OPENING]))
                openings[opening] += 1
                conversation = replace(conversation, uuid=workspace.blocklist.digest(opening, openings[opening])[:16])
            batch.append(conversation)
            size += sum(_WEIGHT_OF_A_MESSAGE + len(message.content) for message in conversation.messages)
            if size > _CHARACTERS_AT_ONCE:
                flush()
                size = 0
        flush()
    return result


def store_samples(workspace: Workspace) -> list[int]:
    """Samples reach no export, training run or release until somebody imports or edits them."""
    return store(workspace, sample_conversations(), "model", sample=True).ids


def _store(workspace: Workspace, batch: Sequence[Conversation], author: str, sample: bool, result: Imported) -> None:
    """New conversations are stored together, and unlabelled repeats cost no statement of their own."""
    stored, bulk, blocklist = workspace.store.conversations, workspace.store.bulk, workspace.blocklist
    identities = [blocklist.digest("conversation", each.owner, each.uuid) for each in batch]
    known, first = bulk.known(identities), len(result.ids)
    new: list[NewConversation] = []

    def add_new() -> None:
        for (each, *_), (info, ids) in zip(new, bulk.add(new, sample) if new else [], strict=True):
            pairs = zip(each.messages, ids, strict=True)
            _label(workspace, info, [(replace(m, id=id).with_versions([]), m) for m, id in pairs if m.versions], {})
            result.ids.append(info.id)
            result.added += info.size
        new.clear()

    for conversation, identity in zip(batch, identities, strict=True):
        if not (incoming := _admitted(workspace, conversation, author, result)):
            continue
        id = None
        if identity in known:
            add_new()
            id = next((id for id, digests in known[identity].items() if digests == list(incoming)), None)
            if id is not None and not any(message.versions for message in incoming.values()):
                result.known += len(incoming)
            else:
                id = _continue(workspace, identity, incoming, result)
        if id is None:
            owner, title, uuid = map(blocklist.cut, (conversation.owner, conversation.title, conversation.uuid))
            extra = map_strings(conversation.extra, blocklist.cut)
            # In an export, all owners whose name was forgotten are called the same.
            owner_id = workspace.owner_id(conversation.owner, apart=identity if conversation.owner == MARK else "")
            kept = Conversation(tuple(incoming.values()), owner, title, uuid, extra)
            new.append(NewConversation(kept, owner_id, identity, list(incoming)))
            known.setdefault(identity, {})
        else:
            result.ids.append(id)
    add_new()
    if not sample:
        stored.adopt(result.ids[first:])


def _admitted(workspace: Workspace, conversation: Conversation, author: str, result: Imported) -> dict[str, Message]:
    """By digest, the messages that were not forgotten, without the values that were."""
    incoming: dict[str, Message] = {}
    digests = workspace.blocklist.message_digests(conversation.uuid, conversation.messages)
    for digest, message in zip(digests, conversation.messages, strict=True):
        if digest in workspace.blocklist:
            result.blocked += 1
            continue
        if not message.versions and message.labels is not None:
            message = message.with_versions([LabelSet("imported", author, message.labels)])
        incoming[digest] = workspace.blocklist.screen(message)
        result.cut += incoming[digest].content != message.content
    return incoming


def _continue(workspace: Workspace, identity: str, incoming: dict[str, Message], result: Imported) -> int | None:
    """Bring the stored conversation that these messages repeat or continue up to date, if there is one."""
    stored = workspace.store.conversations
    for id in stored.with_digest(identity):
        messages = stored.messages_of([id])
        digests = stored.digests(message.id for message in messages)
        twins = list(zip(messages, incoming.items(), strict=False))
        if all(digests[kept.id] == digest or kept.content == given.content for kept, (digest, given) in twins):
            new = list(incoming)[len(twins) :]
            added = stored.append(id, [incoming[digest] for digest in new], new) if new else []
            pairs = zip([*messages[: len(twins)], *added], incoming.values(), strict=True)
            _label(workspace, stored.info(id), pairs, workspace.store.labels.history(digests))
            result.added += len(added)
            result.known += len(twins)
            return id
    return None


def _label(
    workspace: Workspace,
    info: ConversationInfo,
    pairs: Iterable[tuple[Message, Message]],
    history: Mapping[int, Sequence[LabelSet]],
) -> None:
    """Give each stored message the labels of its incoming twin."""
    if changes := [(kept, news) for kept, given in pairs if (news := _news(kept, given, history.get(kept.id, ())))]:
        workspace.record(info, changes)


def _news(kept: Message, given: Message, history: Sequence[LabelSet]) -> list[LabelSet]:
    """The label sets of an incoming message that its stored twin never had, so that an old file undoes no edit."""

    def is_known(version: LabelSet) -> bool:
        signed = version.kind, version.author, version.reviewed
        unsigned = version.kind in ("imported", "detector")
        rivals = [v for v in history if unsigned or (v.kind, v.author, v.reviewed) == signed]
        # A file's labels that the detector had found too are news: they are gold, and the detector's are not.
        return any(
            same(v.spans, version.spans) and (v.kind != "detector" or version.kind == "detector") for v in rivals
        )

    if kept.content != given.content:
        return []
    return [replace(version, action="import") for version in given.versions if not is_known(version)]
