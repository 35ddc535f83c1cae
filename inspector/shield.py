"""Masking for programs that talk to a cloud model."""

import warnings
import weakref
from collections.abc import AsyncIterable, AsyncIterator, Iterable, Iterator
from contextlib import ExitStack
from os import PathLike
from pathlib import Path
from typing import Any, Self

from inspector.core.conversation import DEFAULT_OWNER
from inspector.core.errors import WorkspaceError
from inspector.core.taxonomy import Level, Policy
from inspector.detect import load_detector
from inspector.detect.base import Detector
from inspector.detect.languages import is_unmeasured
from inspector.masking.mask import Mode
from inspector.masking.restore import arestore_stream, pieces, restore, restore_stream
from inspector.masking.restore_json import restore_json
from inspector.masking.wire.request import copied_messages
from inspector.service.masking import TextMasker


class Shield:
    """Masks text on its way to the cloud and restores the reply. Threads may share one.

    `level` is the lowest level to hide. `mode` is "typed", "untyped" or "irreversible". `detector` is "default",
    "rules", "llm", a plugin's name or a `Detector`. The vault starts empty and lives in memory. With `workspace`, it is
    `owner`'s vault there, which all Shields in the process share; that workspace's policy, model, word lists and
    blocklist apply, and it stays open until the last of them is closed, as the end of a `with` block does.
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
        policy, how, opened, model = Policy(Level.parse(level)), Mode.parse(mode), None, None
        with ExitStack() as stack:
            if workspace is not None:
                from inspector.service.detectors import adopted_model
                from inspector.service.workspaces import open_workspace

                opened = stack.enter_context(open_workspace(Path(workspace), create=True))
                policy = opened.policy.at(policy.level)
                model = adopted_model(opened, detector) if isinstance(detector, str) else None
            found = load_detector(detector, model) if isinstance(detector, str) else detector
            self._masker = TextMasker(found, policy, how, owner, opened)
            self._vault, self._policy = self._masker.vault, policy
            self._release = weakref.finalize(self, stack.pop_all().close) if opened else None

    def mask(self, text: str) -> str:
        """The text with its private spans, and every value found in earlier calls, replaced."""
        self._check(text)
        return self._masker.mask(text)

    def mask_messages(self, messages: Iterable[Any]) -> list[Any]:
        """A masked copy of OpenAI-style messages, which are dictionaries or an SDK's objects, with their tool calls.

        Arguments stay valid JSON. Issued placeholders stay as they are in a system message, and are literals elsewhere.
        An image, a sound or a file raises `InputError`, unless the workspace's policy lets it pass.
        """
        copy, texts = copied_messages(messages, self._policy)
        self._check(texts[-1].content if texts else "")
        self._masker.mask_texts(texts)
        return copy

    def _check(self, text: str) -> None:
        if self._release and not self._release.alive:
            raise WorkspaceError("This Shield is closed, so it cannot store a placeholder; make a new one.")
        if is_unmeasured(text):
            warnings.warn("The detector was not measured on this text's language, and may miss more.", stacklevel=3)

    def restore(self, reply: str) -> str:
        """The reply with the values back in. Placeholders that the vault does not hold stay as they are."""
        return restore(reply, self._vault())

    def restore_json(self, text: str) -> str:
        """`restore` for a reply that is JSON: the values are escaped, so that the result is valid too."""
        return restore_json(text, self._vault())

    def restore_stream(self, chunks: Iterable[str | None]) -> Iterator[str]:
        """`restore` for a reply that arrives in chunks, which may split a placeholder anywhere. None is skipped."""
        return restore_stream(chunks, lambda: self._vault())

    def arestore_stream(self, chunks: AsyncIterable[str | None]) -> AsyncIterator[str]:
        """`restore_stream` for an asynchronous stream."""
        return arestore_stream(chunks, lambda: self._vault())

    def unrestored(self, reply: str) -> list[str]:
        """The placeholders in a reply that `restore` has to leave."""
        return [piece.text for piece in pieces(reply, self._vault()) if piece.lost]

    def close(self) -> None:
        """Let go of the workspace, if there is one. Replies can still be restored, from the vault as it was."""
        if self._release and self._release.alive:
            try:
                last = self._vault()
                self._vault = lambda: last
            finally:
                self._release()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
