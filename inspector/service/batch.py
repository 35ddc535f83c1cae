"""Detecting in files without storing anything, one output file for each, so that a stopped run can be taken up."""

import hashlib
import os
from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path

from inspector.core.conversation import Conversation
from inspector.core.errors import InputError, InspectorError, ModelError, is_disk_full
from inspector.core.progress import Advance
from inspector.core.taxonomy import Policy
from inspector.core.words import Phrase
from inspector.detect import Detector, label_sets
from inspector.detect.languages import language_notices
from inspector.detect.pins import Pins
from inspector.formats import Choices, read_file
from inspector.formats.bench import record_of
from inspector.formats.json_records import json_lines


def detected(
    detector: Detector, pins: Pins, conversation: Conversation, advance: Advance | None = None
) -> Conversation:
    """With only the detector's labels. A message that it could not analyse has none."""
    both = zip(conversation.messages, label_sets(detector, conversation, advance), strict=True)
    messages = (each.with_versions([pins.over(each.content, found)] if found else []) for each, found in both)
    return replace(conversation, messages=tuple(messages))


@dataclass(frozen=True)
class Outcome:
    """What there is to say about one file. Unless it is `done`, it has no output, and the next run tries it again."""

    done: bool
    notes: list[str]


@dataclass(frozen=True)
class Batch:
    """It can be sent to another machine that sees the same two paths. The detector is loaded where it is first used."""

    source: Path
    out: Path
    load: Callable[[], Detector]
    policy: Policy
    owner: str
    choices: Choices

    def files(self) -> list[Path]:
        """All but hidden ones and our own output."""
        if not self.source.is_dir():
            return [self.source]
        inside = (path for path in self.source.rglob("*") if path.is_file() and not path.is_relative_to(self.out))
        found = sorted(path for path in inside if not any(p[0] == "." for p in path.relative_to(self.source).parts))
        if not found:
            raise InputError(
                Phrase("{folder} holds no files outside --out; name a folder of logs.", folder=self.source)
            )
        return found

    def claim(self, options: str) -> None:
        """Refuse an output folder that was filled in another way, as its files would pass for done."""
        digest = hashlib.sha256(
            repr((options, self.policy.types, self.policy.allowed, self.owner)).encode()
        ).hexdigest()
        stamp = self.out / ".settings"
        try:
            if stamp.exists() and stamp.read_text("ascii") != digest and any(self.out.rglob("*.jsonl")):
                raise InputError(f"{self.out} was written with another detector or policy; name a new folder.")
            self.out.mkdir(mode=0o700, parents=True, exist_ok=True)
            stamp.write_text(digest, "ascii")
        except OSError as error:
            raise InputError(f"{self.out}: {error.strerror}; name a folder that you can write to.") from None

    def is_done(self, file: Path) -> bool:
        """An output bears the time of the file as it was read, so a log that has grown since is read again."""
        output = self._output(file)
        return output.is_file() and file.is_file() and output.stat().st_mtime_ns == file.stat().st_mtime_ns

    def __call__(self, file: Path) -> Outcome:
        detector, pins = self._loaded
        try:
            written = file.stat().st_mtime_ns
            loaded = read_file(file, self.owner, choices=self.choices)
            self._write(file, (detected(detector, pins, each) for each in loaded.conversations), written)
        except InspectorError as error:
            return Outcome(False, [error.sentence])
        except OSError as error:
            if is_disk_full(error):
                raise
            return Outcome(False, [Phrase("{path}: {why}; check the path.", path=error.filename, why=error.strerror)])
        return Outcome(True, [f"{file}: {note}" for note in (*loaded.notes, *language_notices(loaded.conversations))])

    @cached_property
    def _loaded(self) -> tuple[Detector, Pins]:
        return self.load(), Pins([], self.policy)

    def _output(self, file: Path) -> Path:
        return self.out / f"{file.relative_to(self.source) if file != self.source else file.name}.jsonl"

    def _write(self, file: Path, conversations: Iterator[Conversation], written: int) -> None:
        output = self._output(file)
        draft = output.with_name(f".{output.name}.part")
        output.parent.mkdir(parents=True, exist_ok=True)
        try:
            draft.touch(mode=0o600)
            with draft.open("wb") as lines:
                for conversation in conversations:
                    if any(message.labels is None for message in conversation.messages):
                        raise ModelError(Phrase("{path}: a message could not be analysed; try again.", path=file))
                    lines.write(json_lines([record_of(conversation)]))
            os.utime(draft, ns=(written, written))
            draft.replace(output)
        finally:
            draft.unlink(missing_ok=True)
