"""Giving each text of a request its labels. Only a text that is new goes to the detector."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from inspector.core.conversation import LabelSet, Message, Span, is_name
from inspector.core.cutting import MARK, Cut
from inspector.core.frequency import is_common
from inspector.core.in_force import uncovered
from inspector.core.matcher import spellings
from inspector.core.taxonomy import Level
from inspector.detect import Detector
from inspector.detect.merge import resolve
from inspector.masking.vault import Vault
from inspector.masking.wire.draft import (
    Value,
    beside_placeholders,
    beyond_echoes,
    known_entries,
    restored_span,
    returning,
)
from inspector.masking.wire.texts import Text
from inspector.service.detecting import detected
from inspector.workspace import Workspace
from inspector.workspace.traffic import SeenText, traffic_memory

_SHORTEST_ID, _CALLS_IN_REACH = 4, 20
_OWNER = Span(0, 0, "Account ID/Username", Level.PL2, 1.0, "owner", "It is the id of the request's owner.")


class Reading:
    """One request's texts. Make it and `finish` it under the workspace's lock, and `detect` between without."""

    def __init__(self, workspace: Workspace, detector: Detector, owner: str, texts: Sequence[Text]) -> None:
        self._workspace, self._detector, self._owner, self._texts = workspace, detector, owner, texts
        self._memory = memory = traffic_memory(workspace)
        memory.read_by((detector, workspace.pins))
        memory.follow_labels()
        self.line = memory.line(owner)
        self.turns = [Message(text.place.role, text.content) for text in texts if text.place.kind == "turn"]
        self.digests = list(self._digests())
        self._seen = {at: seen for at, digest in enumerate(self.digests) if (seen := memory.get(digest))}
        missing = [at for at in range(len(texts)) if at not in self._seen]
        self._restored = {at: self._restored_in(texts[at]) for at in missing}
        self._fresh = self._stored(missing)
        self._contents = {at: self._cut(texts[at].content) for at in missing if at not in self._fresh}
        self._found: dict[int, LabelSet] = {}
        self._values: dict[int, list[Value]] = {}

    def _digests(self) -> Iterator[str]:
        blocklist = self._workspace.blocklist
        of_turns = iter(blocklist.message_digests(self.line.uuid, self.turns))
        for text in self._texts:
            place = text.place
            yield next(of_turns) if place.kind == "turn" else blocklist.digest(self.line.uuid, *place[:3], text.content)

    @cached_property
    def _has_returned(self) -> bool:
        return self._workspace.blocklist.cut_name(self._owner, self.line.owner_id) != self._owner

    def _cut(self, text: str) -> str:
        """An owner who was erased and comes back loses only their name: "This is Nina, when do you open?" is new."""
        return Cut(text, self._workspace.blocklist.find(text, self.line.owner_id, names_alone=self._has_returned)).text

    def _restored_in(self, text: Text) -> tuple[Span, ...] | None:
        """None unless the text is exactly what the proxy gave this owner as a reply."""
        note = self.line.note(self._workspace.blocklist.digest("reply", text.content)) if text.place.by_cloud else None
        return None if note is None else tuple(restored_span(a, b, type, Level(level)) for a, b, type, level in note)

    def _stored(self, places: Sequence[int]) -> dict[int, SeenText]:
        ids = {at: id for at in places if (id := self.line.stored.get(self.digests[at]))}
        messages = {each.id: each for each in self._workspace.store.conversations.messages(ids.values())} if ids else {}
        return {
            at: SeenText(message, is_new=False)
            for at, id in ids.items()
            if (message := messages.get(id)) and message.in_force is not None
        }

    def _is_own_reply(self, at: int, content: str) -> bool:
        """The cloud wrote it, so it holds nothing new but what was restored."""
        return self._restored[at] is not None and content == self._texts[at].content

    def detect(self) -> None:
        wanted = {at: content for at, content in self._contents.items() if not self._is_own_reply(at, content)}
        self._found = detected(self._texts, wanted, self._detector, self._owner)

    def finish(self) -> list[SeenText]:
        vault, known = self._workspace.vault(self.line.owner_id), self._workspace.known(self.line.owner_id)
        for at, text in enumerate(self._texts):
            if at in self._seen:
                continue
            seen = self._fresh.get(at) or self._new(at, vault)
            content = seen.message.content
            seen.restored = tuple(beyond_echoes(content, list(self._returning(at, content)), known))
            if seen.is_new:
                seen = self._labelled(at, seen)
            self._seen[at] = seen
            is_stale = seen.is_new and text.place.kind == "turn" and self.digests[at] in self.line.stored
            if not is_stale:  # Else another request has stored it meanwhile, and a person may have labelled it.
                self._memory.put(self.digests[at], seen)
        return [self._seen[at] for at in range(len(self._texts))]

    def _new(self, at: int, vault: Vault) -> SeenText:
        content, found = self._contents[at], self._found.get(at) or LabelSet("detector", self._detector.name)
        spans = list(beside_placeholders(content, found, vault).spans)
        if (
            at in self._found
            and is_name(self._owner)
            and len(self._owner) >= _SHORTEST_ID
            and not is_common(self._owner)
        ):
            spans += uncovered((_OWNER.moved(*each) for each in spellings(self._owner, content)), spans)
        return SeenText(
            Message(self._texts[at].place.role, content).with_versions([replace(found, spans=tuple(spans))])
        )

    def _returning(self, at: int, content: str) -> Iterator[Span]:
        """What the proxy restored: by its note, in a reply that the client has changed, or in a tool's result."""
        place = self._texts[at].place
        if self._is_own_reply(at, content):
            yield from self._restored[at] or ()
        elif place.by_cloud:
            yield from returning(content, self._known_entries)
        elif place.role == "tool" and place.kind == "turn":
            calls = (n for n in range(max(at - _CALLS_IN_REACH, 0), at) if self._texts[n].place.tool)
            yield from returning(content, sorted({value for n in calls for value in self._values_in(n)}))

    @cached_property
    def _known_entries(self) -> list[Value]:
        return known_entries(self._workspace.known(self.line.owner_id), self._workspace.vault(self.line.owner_id))

    def _values_in(self, at: int) -> list[Value]:
        if at not in self._values:
            call = self._seen[at]
            spans = *self._workspace.known(self.line.owner_id).spans(call.message), *call.restored
            self._values[at] = [(span.text(call.message.content), span.type, span.level) for span in spans]
        return self._values[at]

    def _labelled(self, at: int, seen: SeenText) -> SeenText:
        """A message that was forgotten is not stored again. Unless it is short and harmless, it is not sent either.

        A system message is the app's own, and is sent whoever was forgotten with it.
        """
        text, message, blocklist, owner_id = (
            self._texts[at],
            seen.message,
            self._workspace.blocklist,
            self.line.owner_id,
        )
        [found] = message.versions
        found = replace(found, spans=resolve([*uncovered(found.spans, seen.restored), *seen.restored]), action="detect")
        seen.message = message.with_versions([self._workspace.pins.over(message.content, found)])
        if text.place.kind == "turn" and blocklist.refuses(
            [self.digests[at]], [text.content, message.content], owner_id
        ):
            is_private = any(span.level > Level.PL1 for span in seen.message.labels or ())
            known_by = self.digests[at], blocklist.content_digest(text.content)
            is_theirs = all(blocklist.has_message(digest, owner_id) for digest in known_by)
            if text.place.role != "system" and (is_private or is_theirs):
                seen = SeenText(Message(message.role, MARK, labels=()))
            seen.is_blocked = True
        return seen
