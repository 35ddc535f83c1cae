"""Finding the stored conversation of which an incoming one is a copy, perhaps longer or with messages deleted."""

from collections import Counter
from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import NamedTuple

from inspector.core.conversation import Conversation, Message
from inspector.core.copies import OPENING, displaced, is_copy, twins
from inspector.workspace import Workspace

_TRIED = 3


class Match(NamedTuple):
    """A stored conversation, and its message for each place in the copy that has one.

    `digests` are what the copy's messages are known by in that conversation.
    """

    id: int
    twins: dict[int, Message]
    digests: list[str]


class CopyFinder:
    """Serves one import. Many conversations open alike, so the candidates that were read last are kept."""

    def __init__(self, workspace: Workspace) -> None:
        self._stored, self._blocklist = workspace.store.conversations, workspace.blocklist
        self._read = lru_cache(4 * _TRIED)(self._read_afresh)

    def best(
        self, conversation: Conversation, digests: list[str], candidates: Iterable[int], scope: int
    ) -> Match | None:
        """Of the candidates that the conversation is a copy of, the one that has most of its messages.

        `scope` says whose blocks apply.
        """
        matches = filter(None, (self._match(conversation, digests, id, scope) for id in candidates))
        if best := max(matches, key=lambda match: len(match.twins), default=None):
            self._read.cache_clear()  # It is about to change.
        return best

    def _read_afresh(self, id: int) -> tuple[str, list[Message], dict[int, str]]:
        messages = self._stored.messages_of([id])
        return self._stored.uuid(id), messages, self._stored.digests(message.id for message in messages)

    def _match(self, conversation: Conversation, own_digests: list[str], id: int, scope: int) -> Match | None:
        """Forgotten messages are left out of the comparison, and one that was cut is still known by its digest."""
        blocklist, messages = self._blocklist, conversation.messages
        uuid, kept, digest_of = self._read(id)
        digests = own_digests if conversation.uuid else blocklist.message_digests(uuid, messages)
        texts, held = [blocklist.cut(message.content, scope) for message in messages], set(digest_of.values())
        places = [
            n
            for n, message in enumerate(messages)
            if digests[n] in held
            or not blocklist.refuses((digests[n], own_digests[n]), (message.content, texts[n]), scope)
        ]
        text_of = dict(zip(digests, texts, strict=True))
        given = [messages[place] for place in places]
        # A name tells two people's "Hi" apart, if both copies have it.
        named = {m.speaker for m in kept} & {m.speaker for m in given}
        old = [(text_of.get(digest_of[m.id], m.content), m.speaker in named and m.speaker) for m in kept]
        new = [(texts[n], m.speaker in named and m.speaker) for n, m in zip(places, given, strict=True)]
        if not is_copy(kept, given, shared := twins(old, new)):
            return None
        shared |= displaced(old, new, shared)
        return Match(id, {places[here]: kept[there] for here, there in shared.items()}, digests)


def sharing_messages(workspace: Workspace, conversations: Sequence[Conversation], up_to: int) -> list[list[int]]:
    """For each, the few conversations of its owner, up to that id, that have most of its first and longest messages."""
    probes = [_probes(workspace, each) for each in conversations]
    found = workspace.store.bulk.quoting({probe for each in probes for probe in each}, up_to) if probes else {}
    votes = (Counter(id for probe in each for id in found.get(probe, ())) for each in probes)
    return [
        [id for id, count in each.most_common(_TRIED) if count > 1 or id in found.get(sought[0], ())]
        for each, sought in zip(votes, probes, strict=True)
    ]


def _probes(workspace: Workspace, conversation: Conversation) -> list[tuple[str, str]]:
    texts = [message.content for message in conversation.messages]
    owner = workspace.blocklist.digest("owner", conversation.owner)
    chosen = [*texts[:OPENING], *sorted(texts, key=len)[-OPENING:]]
    scope = workspace.blocklist.scope_of(conversation.owner)
    return [(owner, workspace.blocklist.cut(text, scope)) for text in dict.fromkeys(chosen)]
