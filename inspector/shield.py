"""Masking for programs that talk to a cloud model."""

import threading
from collections.abc import Iterable, Iterator
from dataclasses import replace
from os import PathLike
from pathlib import Path

from inspector.core.conversation import DEFAULT_OWNER, Conversation, LabelSet, Message
from inspector.core.errors import ModelError
from inspector.core.taxonomy import Level, Policy
from inspector.detect import Detector, load_detector, remarks
from inspector.masking.mask import Known, Mode, echoes, mask, masked_text
from inspector.masking.placeholders import LITERAL
from inspector.masking.restore import pieces, restore, restore_stream
from inspector.masking.vault import Vault


class Shield:
    """Masks text on its way to the cloud and restores the reply.

    `level` is the lowest level to hide. `mode` is "typed", "untyped" or "irreversible". `detector` is "default",
    "rules", "llm" or a `Detector`. The vault starts empty and lives in memory. With `workspace`, it is `owner`'s vault
    there; that workspace's policy, model, pinned words and blocklist apply, and it stays open until `close`.
    """

    def __init__(
        self,
        level: str = "PL2",
        *,
        mode: str = "typed",
        detector: str | Detector = "default",
        owner: str = DEFAULT_OWNER,
        workspace: str | PathLike[str] | None = None,
    ) -> None:
        self._policy = Policy(Level.parse(level))
        self._mode = Mode.parse(mode)
        self._owner = owner
        self._lock = threading.Lock()
        self._known = Known()
        self._vault = Vault()
        self._workspace = self._pins = model = None
        if workspace is not None:
            from inspector.detect.models import adopted
            from inspector.detect.pins import Pins, read_pins
            from inspector.workspace import Workspace

            self._workspace = opened = Workspace(Path(workspace))
            self._pins = Pins(read_pins(opened.store.db))
            self._owner_id = opened.store.conversations.owner_id(opened.blocklist.cut(owner))
            self._vault = opened.vault(self._owner_id)
            self._policy = replace(opened.policy, level=self._policy.level)
            model = adopted(opened) if detector == "default" else None
        try:
            self._detector = load_detector(detector, model) if isinstance(detector, str) else detector
        except BaseException:
            self.close()
            raise
        self._levels: dict[str, Level] = {}
        for entry in self._vault.entries():
            if entry.value and entry.type != LITERAL:
                self._learn(entry.value, entry.type, entry.level)

    def mask(self, text: str) -> str:
        """The text with its private spans, and every value found in earlier calls, replaced."""
        text = self._workspace.blocklist.cut(text) if self._workspace else text
        [spans] = self._detector(Conversation((Message("user", text),), self._owner))
        if spans is None:
            refusal = "The detector could not analyse the text, so it was not masked; try again."
            raise ModelError(" ".join([refusal, *remarks(self._detector)]))
        labels = LabelSet("detector", self._detector.name, spans)
        labels = self._pins.over(text, labels) if self._pins else labels
        with self._lock:
            for span in labels.spans:
                self._learn(span.text(text), span.type, span.level)
            found = [*labels.spans, *echoes(text, labels.spans, self._known, labels.settled)]
            swaps = mask(text, found, self._vault, self._policy, self._mode)
            if self._workspace:
                self._workspace.store.vaults.save(self._owner_id, self._vault)
            self._vault.unsaved.clear()
        return masked_text(text, swaps)

    def restore(self, reply: str) -> str:
        """The reply with the values back in. Placeholders that the vault does not hold stay as they are."""
        return restore(reply, self._vault)

    def restore_stream(self, chunks: Iterable[str]) -> Iterator[str]:
        """`restore` for a reply that arrives in chunks, which may split a placeholder anywhere."""
        return restore_stream(chunks, self._vault)

    def unrestored(self, reply: str) -> list[str]:
        """The placeholders in a reply that `restore` has to leave."""
        return [piece.text for piece in pieces(reply, self._vault) if piece.lost]

    def close(self) -> None:
        """Let go of the workspace, if there is one."""
        if self._workspace:
            self._workspace.close()

    def _learn(self, value: str, type: str, level: Level) -> None:
        if level > self._levels.get(value, Level.PL1):
            self._levels[value] = level
            self._known.add(value, (type, level))
