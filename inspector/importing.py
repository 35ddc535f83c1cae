"""Storing conversations, without what is already there or was forgotten."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace

from inspector.conversation import Conversation, LabelSet, Message
from inspector.detect import Advance
from inspector.formats import read_file
from inspector.formats.labels import same
from inspector.memory.cutting import Cut
from inspector.resources import SAMPLES
from inspector.store.forgetting import map_strings
from inspector.text import counted
from inspector.workspace import Workspace

# A conversation without an id is known by how it opens, so that a longer copy of it is recognised.
_OPENING = 3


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
    advance: Advance | None = None,
) -> Imported:
    """Store all or nothing. `author` signs labels that name none. What is already here, or forgotten, is left out."""
    result = Imported()
    openings: Counter[str] = Counter()
    with workspace.writing():
        for conversation in conversations:
            if not conversation.uuid:
                opening = workspace.blocklist.digest(*((m.role, m.content) for m in conversation.messages[:_OPENING]))
                openings[opening] += 1
                conversation = replace(conversation, uuid=workspace.blocklist.digest(opening, openings[opening])[:16])
            _store(workspace, conversation, workspace.blocklist.cut(author), sample, result)
            if advance:
                advance(len(conversation.messages))
    return result


def store_samples(workspace: Workspace) -> list[int]:
    """Samples reach no export, training run or release until somebody imports or edits them."""
    return store(workspace, sample_conversations(), "model", sample=True).ids


def sample_conversations() -> list[Conversation]:
    return [each for path in sorted(SAMPLES.glob("*.jsonl")) for each in read_file(path).conversations]


def message_digests(workspace: Workspace, uuid: str, messages: Iterable[Message]) -> list[str]:
    """What each message is known by, in this import and in any later one."""
    seen: Counter[str] = Counter()
    digests = []
    for message in messages:
        said = workspace.blocklist.digest("message", uuid, message.role, message.content)
        seen[said] += 1
        digests.append(workspace.blocklist.digest(said, seen[said]))
    return digests


def _store(workspace: Workspace, conversation: Conversation, author: str, sample: bool, result: Imported) -> None:
    stored, blocklist = workspace.store.conversations, workspace.blocklist
    incoming: dict[str, Message] = {}
    digests = message_digests(workspace, conversation.uuid, conversation.messages)
    for digest, message in zip(digests, conversation.messages, strict=True):
        if digest in blocklist:
            result.blocked += 1
            continue
        if not message.versions and message.labels is not None:
            message = message.with_versions([LabelSet("imported", author, message.labels)])
        incoming[digest] = _screened(workspace, message)
        result.cut += incoming[digest].content != message.content
    if not incoming:
        return
    identity = blocklist.digest("conversation", conversation.owner, conversation.uuid)
    id, twins, new = _continued(workspace, identity, incoming)
    if id is None:
        owner, title, uuid = map(blocklist.cut, (conversation.owner, conversation.title, conversation.uuid))
        screened = Conversation((), owner, title, uuid, map_strings(conversation.extra, blocklist.cut))
        id = stored.add(screened, identity, sample)
    elif not sample:
        stored.adopt([id])
    added = stored.append(id, [incoming[digest] for digest in new], new) if new else []
    pairs = [*twins, *zip(added, (incoming[digest] for digest in new), strict=True)]
    labelled = [kept.id for kept, given in twins if given.versions]
    history = workspace.store.labels.history(labelled) if labelled else dict[int, list[LabelSet]]()
    changes = [(kept, news) for kept, given in pairs if (news := _news(kept, given, history.get(kept.id, ())))]
    if changes:
        workspace.record(stored.heading(id), changes)
    result.ids.append(id)
    result.added += len(added)
    result.known += len(twins)


def _screened(workspace: Workspace, message: Message) -> Message:
    cut = workspace.blocklist.cut
    if ranges := workspace.blocklist.find(message.content):
        message = Cut(message.content, ranges).message(message)
    versions = tuple(replace(version, author=cut(version.author)) for version in message.versions)
    return replace(message, speaker=cut(message.speaker), audience=tuple(map(cut, message.audience)), versions=versions)


def _continued(
    workspace: Workspace, identity: str, incoming: dict[str, Message]
) -> tuple[int | None, list[tuple[Message, Message]], list[str]]:
    """The stored conversation that these messages repeat or continue, their stored twins, and the new ones' digests."""
    stored = workspace.store.conversations
    for id in stored.with_digest(identity):
        messages = stored.messages(stored.message_ids([id]))
        digests = stored.digests(message.id for message in messages)
        twins = list(zip(messages, incoming.items(), strict=False))
        if all(digests[kept.id] == digest or kept.content == given.content for kept, (digest, given) in twins):
            return id, [(kept, given) for kept, (_, given) in twins], list(incoming)[len(twins) :]
    return None, [], list(incoming)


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
