"""Storing conversations, without what is already there or was forgotten."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import partial

from inspector.core.conversation import Conversation, ConversationInfo, LabelSet, Message
from inspector.core.copies import OPENING
from inspector.core.cutting import MARK
from inspector.core.fields import map_strings
from inspector.core.progress import Advance, silent
from inspector.core.titles import retitled
from inspector.core.words import Phrase, tally
from inspector.formats.samples import sample_conversations
from inspector.labels.gold import gold
from inspector.labels.importing import news, unhides
from inspector.service.copies import CopyFinder, Match, sharing_messages
from inspector.store.bulk_import import NewConversation
from inspector.workspace import Workspace

_CHARACTERS_AT_ONCE = 4_000_000
_WEIGHT_OF_A_MESSAGE = 300


@dataclass
class Imported:
    """The conversations that now hold what was imported, and what became of its messages."""

    ids: list[int] = field(default_factory=list)
    added: int = 0
    known: int = 0
    moved: int = 0
    blocked: int = 0
    cut: int = 0
    relabelled: int = 0
    no_longer_gold: int = 0
    unhidden: int = 0
    held_back: int = 0

    def sentences(self) -> list[str]:
        messages = Phrase("{n} new message|{n} new messages", n=self.added)
        conversations = Phrase("{n} conversation|{n} conversations", n=len(self.ids))
        stored = Phrase("Stored {messages} in {conversations}.", messages=messages, conversations=conversations)
        counts = {
            "Messages that were already here": self.known,
            "New messages that stand earlier in the file, and were added at the end": self.moved,
            "Messages blocked because they were forgotten": self.blocked,
            "Messages in which a forgotten value was blocked and cut out": self.cut,
            "Stored messages that got new labels": self.relabelled,
            "Stored messages that are no longer gold": self.no_longer_gold,
            "Stored messages from which labels were removed": self.unhidden,
            "Stored messages left as they were, because the file would remove labels from them": self.held_back,
        }
        return [stored, *(tally(what, count) for what, count in counts.items() if count)]


def store(
    workspace: Workspace,
    conversations: Iterable[Conversation],
    author: str,
    *,
    sample: bool = False,
    unhide: bool = False,
    advance: Advance = silent,
) -> Imported:
    """Store all or nothing. `author` signs labels that name none. What is already here, or forgotten, is left out.

    Labels that would take any from a stored message are held back, unless somebody has agreed to `unhide` its text.
    """
    batch: list[Conversation] = []
    size = 0

    def flush() -> None:
        run.store(batch)
        advance(sum(len(each.messages) for each in batch))
        batch.clear()

    with workspace.writing():
        run = _Import(workspace, workspace.blocklist.cut_name(author), sample, unhide)
        for conversation in conversations:
            batch.append(conversation)
            size += sum(_WEIGHT_OF_A_MESSAGE + len(message.content) for message in conversation.messages)
            if size > _CHARACTERS_AT_ONCE:
                flush()
                size = 0
        flush()
    return run.result


def store_samples(workspace: Workspace) -> list[int]:
    """Samples reach no export, training run or release until somebody adopts them or imports their file."""
    return store(workspace, sample_conversations(), "model", sample=True).ids


class _Import:
    """New conversations are stored together, and unlabelled repeats cost no statement of their own."""

    def __init__(self, workspace: Workspace, author: str, sample: bool, unhide: bool) -> None:
        self.result = Imported()
        self._workspace, self._author, self._sample, self._unhide = workspace, author, sample, unhide
        self._earlier = workspace.store.bulk.last_conversation()
        self._copies = CopyFinder(workspace)
        self._openings: Counter[str] = Counter()
        self._matched: set[int] = set()
        self._new: list[NewConversation] = []

    def store(self, batch: Sequence[Conversation]) -> None:
        workspace, first = self._workspace, len(self.result.ids)
        uuids = [each.uuid or self._made_up_uuid(each) for each in batch]
        identities = [
            workspace.blocklist.digest("conversation", c.owner, uuid) for c, uuid in zip(batch, uuids, strict=True)
        ]
        known = workspace.store.bulk.known(identities)
        unnamed = [each for each in batch if not each.uuid and self._earlier]
        similar = iter(sharing_messages(workspace, unnamed, self._earlier))
        seen = set()
        for conversation, uuid, identity in zip(batch, uuids, identities, strict=True):
            if identity in seen:
                self._add_new()
                known |= workspace.store.bulk.known([identity])
            seen.add(identity)
            others = () if conversation.uuid else next(similar, ())
            self._store_one(conversation, uuid, identity, known.get(identity, {}), others)
        self._add_new()
        if not self._sample:
            workspace.store.conversations.adopt(self.result.ids[first:])

    def _made_up_uuid(self, conversation: Conversation) -> str:
        """The same in every import, so that a message which was forgotten is known when it comes again."""
        digest = self._workspace.blocklist.digest
        opening = digest(*((message.role, message.content) for message in conversation.messages[:OPENING]))
        self._openings[opening] += 1
        return digest(opening, self._openings[opening])[:16]

    def _store_one(
        self,
        conversation: Conversation,
        uuid: str,
        identity: str,
        namesakes: Mapping[int, list[str]],
        similar: Iterable[int],
    ) -> None:
        """`namesakes` are the stored conversations of that identity, and `similar` those that share a message."""
        workspace, messages = self._workspace, conversation.messages
        digests = workspace.blocklist.message_digests(uuid, messages)
        if namesakes and all(message.labels is None for message in messages):
            said = [digest + message.speaker for digest, message in zip(digests, messages, strict=True)]
            if id := next((id for id, stored in namesakes.items() if stored == said), None):
                self.result.known += len(said)
                self._matches(id)
                return
        # Two conversations of one import that have no id are never the same one.
        candidates = [
            id for id in dict.fromkeys([*namesakes, *similar]) if conversation.uuid or id not in self._matched
        ]
        scope = workspace.blocklist.scope_of(conversation.owner)
        match = self._copies.best(conversation, digests, candidates, scope)
        incoming = self._admitted(messages, digests, match, scope)
        if match:
            self._continue(match, incoming, digests)
        elif incoming:
            cut = partial(workspace.blocklist.cut, owner_id=scope)
            rename = partial(workspace.blocklist.cut_name, owner_id=scope)
            extra = map_strings(conversation.extra, cut, rename)
            # In an export, all owners whose name was forgotten are called the same.
            owner_id = workspace.owner_id(conversation.owner, apart=identity if conversation.owner == MARK else "")
            title = conversation.title
            for place, message in enumerate(messages):
                title = retitled(title, message.content, incoming[place].content if place in incoming else "")
            kept = Conversation(tuple(incoming.values()), rename(conversation.owner), cut(title), cut(uuid), extra)
            self._new.append(NewConversation(kept, owner_id, identity, [digests[place] for place in incoming]))

    def _matches(self, id: int) -> None:
        self._add_new()
        self._matched.add(id)
        self.result.ids.append(id)

    def _admitted(
        self, messages: Sequence[Message], digests: Sequence[str], match: Match | None, scope: int
    ) -> dict[int, Message]:
        """By their place, the messages that were not forgotten, without the values that were."""
        incoming, blocklist = {}, self._workspace.blocklist
        for place, message in enumerate(messages):
            if not message.versions and message.labels is not None:
                message = message.with_versions([LabelSet("imported", self._author, message.labels)])
            screened, known_by = (
                blocklist.screen(message, scope),
                (digests[place], (match.digests if match else digests)[place]),
            )
            is_stored = match and place in match.twins
            if not is_stored and blocklist.refuses(known_by, (message.content, screened.content), scope):
                self.result.blocked += 1
            else:
                incoming[place] = screened
                self.result.cut += screened.content != message.content
        return incoming

    def _add_new(self) -> None:
        added = self._workspace.store.bulk.add(self._new, self._sample) if self._new else []
        for (each, *_), (info, ids) in zip(self._new, added, strict=True):
            pairs = zip(each.messages, ids, strict=True)
            self._label_new(info, [(replace(m, id=id).with_versions([]), m) for m, id in pairs if m.versions])
            self.result.ids.append(info.id)
            self.result.added += info.size
        self._new.clear()

    def _continue(self, match: Match, incoming: Mapping[int, Message], digests: list[str]) -> None:
        """Bring a stored conversation up to date. Nothing is taken from it, whatever the copy lacks."""
        self._matches(match.id)
        stored, last = self._workspace.store.conversations, max(match.twins)
        new = {place: message for place, message in incoming.items() if place not in match.twins}
        added = stored.append(match.id, list(new.values()), [match.digests[place] for place in new]) if new else []
        if digests != match.digests:
            held = match.twins | dict(zip(new, added, strict=True))
            stored.add_other_digests({message.id: digests[place] for place, message in held.items()})
        info = stored.info(match.id)
        self._relabel(
            info, [(kept, incoming[place]) for place, kept in match.twins.items() if incoming[place].versions]
        )
        self._label_new(info, zip(added, new.values(), strict=True))
        self.result.added += len(added)
        self.result.known += len(match.twins)
        self.result.moved += sum(place < last for place in new)

    def _label_new(self, info: ConversationInfo, pairs: Iterable[tuple[Message, Message]]) -> None:
        if changes := [(kept, sets) for kept, given in pairs if (sets := news(kept, given, ()))]:
            self._workspace.record(info, changes)

    def _relabel(self, info: ConversationInfo, pairs: Sequence[tuple[Message, Message]]) -> None:
        """Give each stored message the new labels of its incoming twin."""
        workspace, result, changes = self._workspace, self.result, []
        history = workspace.store.labels.history(kept.id for kept, _ in pairs) if pairs else {}
        for kept, given in pairs:
            if not (sets := news(kept, given, history[kept.id])):
                continue
            if (removes := unhides(kept, sets)) and not self._unhide:
                result.held_back += 1
                continue
            changes.append((kept, sets))
            result.relabelled += 1
            result.unhidden += removes
            result.no_longer_gold += bool(gold(kept)) and not gold(kept.with_added(sets))
        if changes:
            workspace.record(info, changes)
            # Their earlier steps would be undone, or redone, under or over labels that those steps never knew.
            workspace.store.steps.clear({v.author for _, sets in changes for v in sets if v.kind == "person"})
