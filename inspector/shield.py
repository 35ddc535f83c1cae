"""Masking for programs that talk to a cloud model."""

import threading
from collections.abc import Iterable, Iterator
from os import PathLike
from pathlib import Path

from inspector.conversation import DEFAULT_OWNER, Conversation, LabelSet, Message
from inspector.detect import Detector, load_detector, remarks
from inspector.errors import ModelError
from inspector.masking.mask import Known, Mode, echoes, mask, masked_text
from inspector.masking.placeholders import LITERAL
from inspector.masking.restore import pieces, restore, restore_stream
from inspector.masking.vault import Vault
from inspector.taxonomy import Level, Policy


class Shield:
    """Masks text on its way to the cloud and restores the reply.

    `level` is the lowest level to hide. `mode` is "typed", "untyped" or "irreversible". `detector` is "default",
    "rules", "llm" or a `Detector`. The vault starts empty and lives in memory. With `workspace`, it is `owner`'s vault
    there, that workspace's words to hide always or never apply, and it stays open until `close`.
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
        self._detector = load_detector(detector) if isinstance(detector, str) else detector
        self._owner = owner
        self._lock = threading.Lock()
        self._known = Known()
        self._vault = Vault()
        self._store = self._pins = None
        if workspace is not None:
            from inspector.detect.pins import Pins, read_pins
            from inspector.store import Store

            self._store = Store(Path(workspace))
            self._pins = Pins(read_pins(self._store.db))
            self._owner_id = self._store.conversations.owner_id(owner)
            self._vault = self._store.vaults.read(self._owner_id)
        self._levels: dict[str, Level] = {}
        for entry in self._vault.entries():
            if entry.value and entry.type != LITERAL:
                self._learn(entry.value, entry.type, entry.level)

    def mask(self, text: str) -> str:
        """The text with its private spans, and every value found in earlier calls, replaced."""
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
            if self._store:
                self._store.vaults.save(self._owner_id, self._vault)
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
        if self._store:
            self._store.close()

    def _learn(self, value: str, type: str, level: Level) -> None:
        if level > self._levels.get(value, Level.PL1):
            self._levels[value] = level
            self._known.add(value, (type, level))
