"""Reading conversations from files. A format is recognised by its content, never by the file's name."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from functools import partial
from io import BufferedReader, BytesIO
from pathlib import Path
from typing import Any

from inspector.core.conversation import Conversation
from inspector.core.errors import at_place
from inspector.core.text import well_formed
from inspector.core.titles import first_words
from inspector.core.words import Phrase, joined
from inspector.formats import archive, memarena
from inspector.formats.content import FORMATS, read_bytes, read_string
from inspector.formats.plugin import plugin_records
from inspector.formats.reading import Choices, Loaded, Reading, Unreadable, megabytes

__all__ = ["MAX_FILE_BYTES", "Choices", "Loaded", "read_file", "read_text", "read_upload"]

MAX_FILE_BYTES = 512 * 2**20


def read_file(
    path: Path, owner: str = "", *, name: str = "", limit: int = MAX_FILE_BYTES, choices: Choices | None = None
) -> Loaded:
    """All of a file's conversations, or of a folder in MemArena's layout, or an InputError.

    `owner` is for conversations that name none. `limit` bounds the bytes of the file, and those that it unpacks to.
    """
    with _reading(name or str(path), owner, choices, limit) as reading:
        if path.is_dir() and memarena.root_of(files := files_in(path, reading)) == "":
            memarena.read(files, "", reading)
        else:
            with path.open("rb") as file:
                _read(file, path.stat().st_size, limit, reading)
    return reading.result(reading.file)


def files_in(folder: Path, reading: Reading) -> memarena.Files:
    """Those of a world's folder, which count against the reading's limit as they are read."""

    def read(path: Path) -> bytes:
        reading.unpack(path.stat().st_size)
        return path.read_bytes()

    paths = [*folder.glob("*.json*"), *folder.glob("eval_instances/*.json*")]
    return {path.relative_to(folder).as_posix(): partial(read, path) for path in sorted(paths)}


def read_upload(data: bytes, name: str, owner: str, *, limit: int, choices: Choices) -> Loaded:
    with _reading(name, owner, choices, limit) as reading:
        _read(BufferedReader(BytesIO(data)), len(data), limit, reading)
    return reading.result(reading.file)


def _read(file: "BufferedReader[Any]", size: int, limit: int, reading: Reading) -> None:
    too_large = Phrase(
        "the file is over {size}; split it, or take the conversations out of its zip", size=megabytes(limit)
    )
    if size > limit:
        raise Unreadable(too_large)
    if file.peek().startswith(archive.MAGIC):
        archive.read(file, reading)
    else:
        read_bytes(file.read(size or limit), reading)  # A pipe has no size to check beforehand.
        if file.read(1):
            raise Unreadable(too_large)


def read_text(text: str, name: str, owner: str = "", *, choices: Choices | None = None, title: str = "") -> Loaded:
    """Pasted text, which `name` stands for in errors. Unlike a file, it may be one message without a speaker.

    Without a `title`, a conversation keeps its own, or gets its first words.
    """
    with _reading(name, owner, choices, MAX_FILE_BYTES) as reading:
        reading.file = ""
        read_string(plugin_records(FORMATS, well_formed(text).encode()) or text, reading, pasted=True)
    title = " ".join(well_formed(title).split())
    reading.conversations = [
        replace(each, title="" if title else each.title or _opening(each)) for each in reading.conversations
    ]
    return reading.result(title or Path(name).stem)


def _opening(conversation: Conversation) -> str:
    messages = conversation.messages
    return first_words(next((each for each in messages if each.role == "user"), messages[0]).content)


@contextmanager
def _reading(name: str, owner: str, choices: Choices | None, limit: int) -> Iterator[Reading]:
    with started(name, owner, choices, limit) as reading:
        yield reading
        if not reading.conversations:
            raise Unreadable("there are no messages; give a file or text with at least one")


@contextmanager
def started(
    name: str, owner: str = "", choices: Choices | None = None, limit: int = MAX_FILE_BYTES
) -> Iterator[Reading]:
    """A reading whose faults become InputErrors that name the place."""
    shown = well_formed(name)
    reading = Reading(Path(shown).stem, well_formed(owner).strip(), choices or Choices(), limit)
    reading.note("File names that are not UTF-8, whose unreadable bytes became U+FFFD", reading.file != Path(name).stem)
    try:
        yield reading
    except OSError as error:
        why = Unreadable(Phrase("{why}; check the path", why=(error.strerror or "it cannot be read").lower()))
        raise at_place(joined(", ", [shown, reading.place]), why) from None
    except Unreadable as error:
        raise at_place(joined(", ", [shown, reading.place]), error) from None
