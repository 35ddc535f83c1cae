"""Masking text that is not stored: what a program gives a Shield, and a question on its way to a model.

Stored messages are masked by `Workspace.mask`. Both use the owner's one vault and one set of known values.
"""

import threading
from collections.abc import Iterable
from contextlib import ExitStack
from dataclasses import replace
from itertools import groupby
from typing import TYPE_CHECKING

from inspector.core.conversation import Conversation, Message, Span
from inspector.core.errors import ModelError
from inspector.core.taxonomy import Policy
from inspector.core.text import well_formed
from inspector.detect import label_sets, remarks
from inspector.detect.base import Detector
from inspector.masking.known import KnownValues
from inspector.masking.mask import Masked, Mode, mask
from inspector.masking.vault import Vault

if TYPE_CHECKING:  # A Shield without a workspace loads no database.
    from inspector.workspace import Workspace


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

    def vault(self) -> Vault:
        workspace = self._workspace
        return workspace.vault(workspace.owner_id(self._owner)) if workspace else self._vault

    def mask(self, text: str) -> str:
        message = labelled(text, self._owner, self._detector, self._workspace)
        # The irreversible mode stores no value, so what it found is known to this masker alone.
        if not self._workspace or self._mode is Mode.IRREVERSIBLE:
            with self._lock:
                _learn(self._known, message, message.labels or ())
                masked = mask(message, self._known, self._vault, self._policy, self._mode)
            if not self._workspace:
                return masked.text()
            message = message.with_versions([replace(message.versions[0], spans=tuple(masked.spans))])
        return self._mask_in(self._workspace, message).text()

    def _mask_in(self, workspace: "Workspace", message: Message) -> Masked:
        with workspace.lock, ExitStack() as stack:
            owner_id = workspace.owner_id(self._owner)
            message = workspace.blocklist.screen(message, owner_id)  # Something may have been forgotten meanwhile.
            hidden = [span for span in message.labels or () if self._policy.hides(span.type, span.level)]
            new = [] if self._mode is Mode.IRREVERSIBLE else _learn(workspace.known(owner_id), message, hidden)
            if new:
                stack.enter_context(workspace.writing())
            [masked] = workspace.mask(owner_id, [message], self._policy, self._mode)
            for level, spans in groupby(sorted(new, key=lambda span: span.level), lambda span: span.level):
                workspace.store.vaults.set_detected(owner_id, (span.text(message.content) for span in spans), level)
        return masked


def _learn(known: KnownValues, message: Message, spans: Iterable[Span]) -> list[Span]:
    """The spans whose value was not known from such text before, or only at a lower level."""
    return [span for span in spans if known.detect(span.text(message.content), span.type, span.level)]
