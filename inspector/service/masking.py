"""Masking text that is not stored: what a program gives a Shield, and a question on its way to a model.

Stored messages are masked by `Workspace.mask`. Both use the owner's one vault and one set of known values.
"""

import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from hashlib import sha256
from typing import TYPE_CHECKING

from inspector.core.conversation import Conversation, LabelSet, Message
from inspector.core.errors import ModelError
from inspector.core.taxonomy import Policy
from inspector.core.text import well_formed
from inspector.detect import label_sets, remarks
from inspector.detect.base import Detector
from inspector.masking.known import KnownValues
from inspector.masking.mask import Masked, Mode, mask
from inspector.masking.vault import Vault
from inspector.masking.wire.draft import beside_placeholders, draft, known_entries, labelled_values, returning
from inspector.masking.wire.texts import Text
from inspector.service.detecting import detected

if TYPE_CHECKING:  # A Shield without a workspace loads no database.
    from inspector.workspace import Workspace

_MOST_REMEMBERED = 100_000
_Hide = Callable[[int, Message, KnownValues, Vault], Masked]


def labelled(text: str, speaker: str, detector: Detector, workspace: "Workspace | None") -> Message:
    """The text as a message with what the detector finds. A workspace's blocklist and word lists apply."""
    text = workspace.blocklist.cut(text, workspace.blocklist.scope_of(speaker)) if workspace else text
    [found] = label_sets(detector, Conversation((Message("user", well_formed(text)),), well_formed(speaker)))
    if found is None:
        refusal = "The detector could not analyse the text, so it was not masked; try again."
        raise ModelError(" ".join([refusal, *remarks(detector)]))
    return Message("user", text).with_versions([workspace.pins.over(text, found) if workspace else found])


class TextMasker:
    """Masks one owner's texts, and hides from then on whatever it has found. Threads may share it."""

    def __init__(
        self, detector: Detector, policy: Policy, mode: Mode, owner: str, workspace: "Workspace | None"
    ) -> None:
        self._detector, self._policy, self._mode, self._owner = detector, policy, mode, owner
        self._workspace = workspace
        self._lock = threading.Lock()
        self._known, self._vault = KnownValues(), Vault()
        self._found: dict[bytes, LabelSet] = {}  # By a text's hash. It holds offsets and no words.

    def vault(self) -> Vault:
        workspace = self._workspace
        return workspace.vault(workspace.owner_id(self._owner)) if workspace else self._vault

    def mask(self, text: str) -> str:
        message = labelled(text, self._owner, self._detector, self._workspace)
        [masked] = self._masked(
            [message], lambda _, each, known, vault: mask(each, known, vault, self._policy, self._mode)
        )
        return masked.text()

    def mask_texts(self, texts: Sequence[Text]) -> None:
        """Mask a request's texts in place. What an earlier call was given is not read again."""
        workspace, owner = self._workspace, well_formed(self._owner)
        cut = partial(workspace.blocklist.cut, owner_id=workspace.blocklist.scope_of(self._owner)) if workspace else str
        contents = [cut(text.content) for text in texts]
        keys = [
            sha256(repr((t.place[:2], content)).encode()).digest() for t, content in zip(texts, contents, strict=True)
        ]
        found = {at: labels for at, key in enumerate(keys) if (labels := self._found.get(key))}
        found |= detected(
            texts, {at: each for at, each in enumerate(contents) if at not in found}, self._detector, owner
        )
        if len(self._found) > _MOST_REMEMBERED:
            self._found = {}
        messages, vault = [], self.vault()
        for at, (text, content) in enumerate(zip(texts, contents, strict=True)):
            self._found[keys[at]] = found[at]
            labels = beside_placeholders(content, found[at], vault)
            labels = workspace.pins.over(content, labels) if workspace else labels
            messages.append(Message(text.place.role, content).with_versions([labels]))

        def masked(at: int, message: Message, known: KnownValues, vault: Vault) -> Masked:
            place = texts[at].place
            restored = returning(message.content, known_entries(known, vault)) if place.by_cloud else ()
            keep = place.keeps_placeholders(self._policy.proxy.placeholders_in)
            return draft(message, known, vault, self._policy, keep, restored).masked(vault, self._mode)[0]

        for text, each in zip(texts, self._masked(messages, masked), strict=True):
            text.set_content(each.text())

    def _masked(self, messages: list[Message], hide: _Hide) -> list[Masked]:
        """Learn the values of all the messages, and then mask each."""
        workspace = self._workspace
        # The irreversible mode stores no value, so what it found is known to this masker alone.
        if not workspace or self._mode is Mode.IRREVERSIBLE:
            with self._lock:
                for message in messages:
                    for span in message.labels or ():
                        self._known.detect(span.text(message.content), span.type, span.level)
                if not workspace:
                    return [hide(at, message, self._known, self._vault) for at, message in enumerate(messages)]
                messages = [
                    m.with_versions([replace(m.versions[0], spans=tuple(self._known.spans(m)))]) for m in messages
                ]
        with workspace.lock:
            owner_id = workspace.owner_id(self._owner)
            # Something may have been forgotten meanwhile.
            messages = [workspace.blocklist.screen(message, owner_id) for message in messages]
            with workspace.issuing(owner_id) as learn:
                for message in messages if self._mode is not Mode.IRREVERSIBLE else ():
                    learn(labelled_values(message, self._policy))
                known, vault = workspace.known(owner_id), workspace.vault(owner_id)
                return [hide(at, message, known, vault) for at, message in enumerate(messages)]
